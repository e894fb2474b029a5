"""Writing beside a target and renaming when complete, so that nothing incomplete ever has the target's name."""

import itertools
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import MediaError
from ..system.interrupts import signals_held

_RETRY_PAUSES = (0.05, 0.1, 0.25, 0.5, 1.0)  # seconds; a virus scanner or an indexer lets go within these

unfinished: set[Path] = set()
"""This process's hidden files, for `discard_unfinished`."""


@dataclass(frozen=True)
class Guard:
    """Says whether a file may be replaced. It is asked before the work, and again just before the rename."""

    overwrite: bool

    def objection(self, existing: Path) -> str | None:
        return None if self.overwrite else f"{existing} already exists"

    def check(self, existing: Path) -> None:
        if objection := self.objection(existing):
            raise MediaError(f"{objection}. Pass -y (in Python, overwrite=True) to replace it.")

    def record(self, finished: Path) -> None:
        """Sees the new file just before it takes the target's name."""


def cannot_write(target: object, error: OSError) -> MediaError:
    return MediaError(f"Cannot write {target}: {error.strerror or error}.")


def discard_unfinished() -> None:
    """For a process that is about to end without unwinding."""
    for path in list(unfinished):
        _remove(path)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


@contextmanager
def _hidden_beside(target: Path, make: Callable[[Path], None], label: object) -> Iterator[Path]:
    part = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    unfinished.add(part)
    try:
        make(part)
        yield part
    except OSError as error:
        if error.filename and part.name not in str(error.filename):
            raise
        raise cannot_write(label, error) from None
    finally:
        if part in unfinished:
            _remove(part)
            unfinished.discard(part)


@contextmanager
def staged(target: Path, guard: Guard = Guard(overwrite=True)) -> Iterator[Path]:
    """An empty hidden file that takes the target's place if the block ends without an error."""
    real = Path(os.path.realpath(target))  # a link keeps pointing at the result
    with _hidden_beside(real, Path.touch, target) as part:
        yield part
        with _keeping(part, real), signals_held():
            _ask_again(guard, target)
            with suppress(OSError):  # there may be no target, and some file systems have no modes
                shutil.copymode(real, part)
            guard.record(part)
            _rename(part, real)


def scratch_folder(beside: Path) -> AbstractContextManager[Path]:
    """A hidden one, on the same disk."""
    return _hidden_beside(beside, Path.mkdir, beside)


@contextmanager
def staged_files(label: Path, guard: Guard) -> Iterator[Path]:
    """A hidden folder beside `label`. If the block ends well its files move out, either all of them or none."""
    with _hidden_beside(label, Path.mkdir, label) as part:
        yield part
        with _keeping(part, label.with_name("frames")), signals_held(), ExitStack() as undo:
            files, earlier = sorted(part.iterdir()), part / "earlier"
            earlier.mkdir()
            undo.callback(earlier.rmdir)
            for file in files:
                target = label.with_name(file.name)
                _ask_again(guard, target)
                if os.path.lexists(target):
                    _rename(target, earlier / file.name)
                    undo.callback(os.rename, earlier / file.name, target)
                _rename(file, target)
                undo.callback(os.rename, target, file)
            undo.pop_all()


def _ask_again(guard: Guard, target: Path) -> None:
    if target.is_dir():
        raise MediaError(f"{target} became a folder during the work, and was left alone.")
    if target.exists() and guard.objection(target):
        raise MediaError(f"{target} appeared or changed during the work, and was left alone.")


def _rename(source: Path, target: Path) -> None:
    for pause in _RETRY_PAUSES:
        with suppress(OSError):
            return os.replace(source, target)
        time.sleep(pause)
    try:
        return os.replace(source, target)
    except OSError as error:
        raise MediaError(f"{cannot_write(target, error)} Another program may have it open.") from None


@contextmanager
def _keeping(part: Path, like: Path) -> Iterator[None]:
    """If the block fails, the finished work stays, under a name that can be seen."""
    try:
        yield
    except (MediaError, OSError) as error:
        unfinished.discard(part)
        names = (like.with_name(f"{like.stem[:60]}.new{n}{like.suffix}") for n in itertools.count(1))
        with suppress(OSError):
            part = part.rename(next(name for name in names if not os.path.lexists(name)))
        cause = cannot_write(like, error) if isinstance(error, OSError) else error
        raise MediaError(f"{cause} The finished work is kept as {part}") from None
