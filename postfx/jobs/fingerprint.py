"""Telling whether earlier work is still good. What goes into a fingerprint is part of a stored format."""

import dataclasses
import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from ..chain.chain import Chain
from ..chain.migration import earlier_defaults, picture_changes
from ..chain.names import effects
from ..errors import cannot_read
from ..files.pattern import files_in
from ..graph.description import Description, describe
from ..graph.files_used import own_code
from ..graph.hiding import default_metadata
from ..graph.loaded import LoadedPass
from ..graph.passes import Pass
from ..media.options import Options
from ..media.source import VideoInfo
from ..signals.keyframes import Keyframes
from ..signals.text import spelling
from ..store.signal import Signal, files_of
from .retiming import split_for_retiming

_HASHED_BYTES = 16 << 20


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _changed_fields(value: Any) -> dict[str, Any]:
    """Defaults are left out, so that an option added in a later release changes no fingerprint."""
    return {
        f.name: _plain(getattr(value, f.name)) for f in dataclasses.fields(value) if getattr(value, f.name) != f.default
    }


def _plain(value: Any) -> Any:
    if isinstance(value, Pass):
        return _describe(describe(value))
    if isinstance(value, Path) and not value.is_file() and (files := files_in(value)):
        return list(map(file_stamp, files))
    if isinstance(value, Path):
        try:
            return _digest(value.read_bytes()) if value.stat().st_size <= _HASHED_BYTES else file_stamp(value)
        except OSError as error:
            raise cannot_read(value, error) from None
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, np.ndarray):
        return [value.shape, value.dtype.name, _digest(value.tobytes())]
    if isinstance(value, Signal) and (text := spelling(value)):
        return [text, *map(_plain, files)] if (files := files_of(value)) else text
    if callable(value) and not isinstance(value, Keyframes):
        return _digest(cloudpickle.dumps(value))
    return _changed_fields(value) if dataclasses.is_dataclass(value) else value


def _describe(each: Description) -> list[Any]:
    files = {name: value for name, value in each.settings().items() if isinstance(value, Path)}
    changed = {name: _plain(value) for name, value in (each.changed() | files).items()}
    for name, first in earlier_defaults(each.each).items():  # what is left out has the first release's default
        changed[name] = _plain(getattr(each.each, name))
        if changed[name] == first:
            del changed[name]
    if isinstance(chain := each.each, Chain):
        return [chain.precision, chain.fuse, changed, *map(_plain, chain.passes)]
    if isinstance(each.each, LoadedPass):
        return [each.declared.text, changed, *map(_plain, each.declared.files)]
    if effects().get(each.label) is type(each.each):
        return [each.label, changed]
    return [_digest(cloudpickle.dumps(each.each)), changed]


def of_settings(chain: Chain, options: Options, info: VideoInfo | None = None) -> str:
    """A digest; then, if there are effects of the user's own, a + and the digest of their shaders.

    Work that an earlier release stored has the same only if that release drew the same picture. `info` is the input.
    """
    whole = describe(chain)
    shaders = [code.text for part in whole.parts(off_too=True) if (code := own_code(part))]
    changes = picture_changes(whole) | _input_changes(options, info)
    if options.hdr == "keep" and any(part.light_range == "display" for part in whole.parts()):
        changes.add("highlights follow the pass")
    if (options.fps or options.speed != 1 or options.interpolate) and split_for_retiming(chain, options.interpolate)[0]:
        changes.add("retimed after")
    changes |= {"private"} if (options.metadata or default_metadata(whole)) == "private" else set()
    plain = [
        _plain(chain),
        _plain(replace(options, fit=None) if options.fit == "stretch" else options),
        *sorted(changes),
    ]
    settings = _digest(json.dumps(plain, sort_keys=True, default=str).encode())
    return f"{settings}+{_digest(json.dumps(shaders).encode())}" if shaders else settings


def _input_changes(options: Options, info: VideoInfo | None) -> set[str]:
    if info is None:
        found = {"bars": bool(options.size and all(options.size) and not options.fit)}
    else:
        found = {"bars": info.has_bars, "deep": info.bits > 8, "alpha": info.alpha}
    found["light"] = options.hdr == "keep"
    return {name for name, is_found in found.items() if is_found}


def of_batch(settings: str) -> str:
    """It differs from any that an earlier release stored, since a batch does not open the inputs that it skips."""
    return f"batch {settings}"


def is_drawn_as_before(options: Options, info: VideoInfo) -> bool:
    """Whether nothing about this input makes the picture differ from an earlier release's."""
    return _input_changes(options, info) <= _input_changes(options, None)


def of_job(settings: str, inputs: Iterable[Path]) -> str:
    first, plus, shaders = settings.partition("+")
    stamps = ([path.name, *file_stamp(path)] for path in inputs if path.exists())
    return _digest(json.dumps([first, *stamps]).encode()) + plus + shaders
