"""The files that a chain's picture depends on."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import PostFXError
from ..files.pattern import files_in
from ..gl.source import Source
from ..store.signal import files_of
from ..system.plugins import is_built_in
from .description import Description


def own_code(part: Description) -> Source | None:
    """The shader of a user's `Effect`, which is not among its settings."""
    with suppress(PostFXError):  # drawing it will say what is wrong
        return None if is_built_in(part.each) else part.code
    return None


def source_files(part: Description) -> tuple[Path, ...]:
    """Those that define this one pass."""
    return part.declared.files or (code.files if (code := own_code(part)) else ())


def asset_files(whole: Description) -> tuple[Path, ...]:
    """Those that are read when it draws, in another process too."""
    found: list[Any] = []
    for part in whole.parts(off_too=True):
        found += [*part.settings().values(), *(file for signal in part.own_signals for file in files_of(signal))]
        found += () if part.declared.files else source_files(part)
    paths = (value for value in found if isinstance(value, Path))
    return tuple(dict.fromkeys(file for path in paths for file in files_in(path) or [path]))


def all_files(whole: Description) -> tuple[Path, ...]:
    return (*asset_files(whole), *(file for part in whole.parts(off_too=True) for file in part.declared.files))
