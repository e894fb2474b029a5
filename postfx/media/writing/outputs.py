"""Opening the sink for an output's name, so that the name appears only when the output is complete."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from fractions import Fraction
from pathlib import Path

from ...errors import MediaError, ParameterError
from ...files.locks import locked
from ...files.pattern import Pattern
from ...files.staging import Guard, cannot_write, staged, staged_files
from ..extras import Extras
from .formats import Output
from .gif_sink import GifSink
from .sinks import PictureSink, Sink
from .video_sink import VideoSink
from .webp_sink import WebpSink

Rework = Callable[[Path], list[str]]
"""May change a finished file before it gets its name. It gives notices."""


def check_target(name: str, kind: str, guard: Guard, inputs: Iterable[Path] = ()) -> None:
    if name == "-":
        if os.isatty(1):
            raise ParameterError("'-' writes video to standard output, which is a terminal. Pipe it into a program.")
        return
    path = Path(name)
    try:
        if not path.parent.is_dir():
            raise MediaError(f"Cannot write {name}: there is no folder {path.parent}.")
        if not os.access(path.parent, os.W_OK):
            raise MediaError(f"Cannot write {name}: the folder {path.parent} is not writable.")
        with suppress(FileNotFoundError):
            path.stat()  # for its error, if the name is too long or a link leads back to itself
        pattern = Pattern.of(path) if kind == "sequence" else None
        existing = list(pattern.existing().values()) if pattern else [path] * path.exists()
        used = {_identity(file) for file in inputs if os.path.exists(file)} if existing else set()
        for file in existing:
            if _identity(file) in used:
                raise ParameterError(f"{file} is an input, so it cannot also be the output. Choose another name.")
            if not file.is_file():
                raise MediaError(f"Cannot write {file}: it is a folder or a device.")
            guard.check(file)
    except OSError as error:
        raise cannot_write(name, error) from None


@contextmanager
def claimed(name: str, kind: str, guard: Guard, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Checks that the name may be written, and keeps other runs from it until the block ends."""
    check_target(name, kind, guard, inputs)
    with nullcontext() if name == "-" else locked(Path(name)):
        yield


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


@contextmanager
def staged_sink(
    name: str,
    output: Output,
    guard: Guard,
    extras: Extras = Extras(),
    start: Fraction = Fraction(0),
    duration: Fraction | None = None,
    rework: Rework | None = None,
) -> Iterator[Sink]:
    """The block must finish and close the sink. If it raises, whatever had the name before still does."""
    if name == "-":
        yield VideoSink("to the pipe", output, "pipe:1", extras, start, duration)
    elif output.kind == "sequence":
        with _staged_sequence(name, output, guard) as sink:
            yield sink
    else:
        with staged(Path(name), guard) as part:
            if output.kind == "still":
                sink = PictureSink(name, output, part)
            elif output.format == "gif":
                sink = GifSink(name, output, part, extras, start)
            else:
                kind = WebpSink if output.format == "webp" else VideoSink
                sink = kind(name, output, f"file:{part}", extras, start, duration)
            yield sink
            if rework:
                sink.notices += rework(part)


@contextmanager
def _staged_sequence(name: str, output: Output, guard: Guard) -> Iterator[Sink]:
    pattern = Pattern.of(Path(name))
    assert pattern
    with staged_files(Path(name), guard) as folder:
        sink = PictureSink(name, output, folder, pattern)
        yield sink
    if older := len(pattern.existing()) - sink.count:
        sink.notices.append(f"{older} older pictures also match {name}; they were left as they are.")
