"""Keeping two runs from one output. The system frees a lock however its process ends."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from ..errors import MediaError
from .staging import cannot_write, unfinished


def hidden_name(path: Path, suffix: str) -> Path:
    """Beside `path`, and short enough for any file system."""
    return path.with_name(f".{os.fsencode(path.name)[-200:].decode(errors='ignore')}{suffix}")


@contextmanager
def locked(output: Path) -> Iterator[None]:
    lock = hidden_name(Path(os.path.realpath(output)), ".lock")
    held = filelock.FileLock(lock, timeout=0, thread_local=False)
    try:
        held.acquire()
    except filelock.Timeout:
        if not lock.exists():  # filelock takes a file that cannot be made for one that another run has just removed
            raise MediaError(f"Cannot write {output}: no file can be made in {lock.parent}.") from None
        raise MediaError(f"Another run is writing {output}. Wait for it, or choose another name.") from None
    except OSError as error:
        raise cannot_write(output, error) from None
    unfinished.add(lock)
    try:
        yield
    finally:
        unfinished.discard(lock)
        with suppress(OSError):  # on Windows it is filelock that removes it
            lock.unlink()
        held.release()
