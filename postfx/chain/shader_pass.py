"""A pass from GLSL text, or from a shader's file in any format."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import ParameterError
from ..gl.declarations import declarations, used_words
from ..gl.source import load
from ..graph.effect_code import require_effect
from ..graph.loaded import LoadedPass, assign, declare_loaded, textures_read, uniform_parameter
from ..graph.passes import Effect
from ..parameters.declaration import declaration_of, declare

_SUPPLIED = ("time", "time_step", "resolution")


class ShaderPass(LoadedPass, Effect):
    """A pass made of GLSL that defines `effect()`: text, or a `Path` to it. Its uniforms become parameters.

    `name` is what errors and profiles call it.
    Given a shader in another format that postfx reads, it returns what `load_shader` does.
    """

    def __new__(cls, shader: Any = None, /, *more: Any, **parameters: Any) -> Any:
        if cls is not ShaderPass or shader is None or (imported := _imported(shader)) is None:
            return super().__new__(cls)
        assign(imported, parameters)
        return imported

    def __init__(self, shader: str | os.PathLike[str], /, **parameters: Any) -> None:
        code, name = require_effect(load(shader)), None
        if "name" in parameters and all(uniform.name != "name" for uniform in declarations(code).uniforms):
            if not (isinstance(name := parameters.pop("name"), str) and name.isprintable() and name):
                raise ParameterError(f"A shader's name is one line of text, not {name!r:.80}.")
            code = load(shader, name)
        own = [uniform_parameter(uniform) for uniform in declarations(code).uniforms if uniform.name not in _SUPPLIED]
        text, path = (shader, None) if isinstance(shader, str) else (None, Path(shader))
        is_sealed = type(self) is ShaderPass
        needs = textures_read(own, used_words(code)) if is_sealed else frozenset()  # a subclass may fill them itself
        declare_loaded(self, own, path, code.files, text=text, code=code, is_sealed=is_sealed, needs=needs)
        if name:
            declare(self, replace(declaration_of(self), label=name, is_named=True))
        assign(self, parameters)


def _imported(shader: str | os.PathLike[str], is_expected: bool = False) -> LoadedPass | None:
    from ..importers.detect import foreign  # a chain of built-in effects does without the importers

    return foreign(shader, is_expected)


def load_shader(path: str | os.PathLike[str], /, **parameters: Any) -> LoadedPass:
    """A pass from a shader's file, or from its pasted text, in any format that docs/shaders.md lists."""
    is_text = isinstance(path, str) and re.search(r"[\n;{]", path) and not os.path.isfile(path)
    shader = str(path) if is_text else Path(path)
    loaded = _imported(shader, is_expected=True) or ShaderPass(shader)
    assign(loaded, parameters)
    return loaded
