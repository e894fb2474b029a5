"""An effect's shader. An instance keeps the text that it first saw, and a new one sees the files as they are now."""

import functools
import weakref
from pathlib import Path
from typing import Any

from ..errors import ShaderError
from ..files.stamps import Stamp, stamp
from ..gl.declarations import declarations
from ..gl.source import Source, load

_in_use: dict[int, tuple[str | Path, Source]] = {}
"""By the instance's id. In the instance it would be copied and pickled, and so never read again."""


def require_effect(source: Source) -> Source:
    found = declarations(source)
    if "effect" not in found.names and not found.macros and (origin := source.origin(0)):
        raise ShaderError(f"{origin.file} must define `vec4 effect(vec4 color, vec2 uv)`.")
    return source


def effect_code(each: Any) -> Source:
    shader, held = type(each).shader(each), _in_use.get(id(each))
    if held is None:
        held = _in_use[id(each)] = shader, _current(shader)
        weakref.finalize(each, _in_use.pop, id(each), None)
    elif held[0] is not shader and held[0] != shader:
        held = _in_use[id(each)] = shader, _current(shader)
    return held[1]


def _current(shader: str | Path) -> Source:
    source, stamps = _loaded(shader)
    if stamps != [stamp(file) for file in source.files]:
        _loaded.cache_clear()
    return _loaded(shader)[0]


@functools.lru_cache(maxsize=256)
def _loaded(shader: str | Path) -> tuple[Source, list[Stamp]]:
    source = require_effect(load(shader))
    return source, [stamp(file) for file in source.files]
