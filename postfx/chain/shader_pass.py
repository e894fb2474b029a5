"""Passes whose parameters come from their shader."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import ParameterError
from ..gl.declarations import Uniform, declarations
from ..gl.material import require_effect
from ..gl.source import Source, load
from ..gl.workspace import SUPPLIED
from .base import COMMON, Effect, Pass, unknown_parameter
from .parameters import Parameter

_RANGE = re.compile(r"(-?\d+(?:\.\d+)?)\s*\.\.\s*(-?\d+(?:\.\d+)?)[:,]?\s*")


class Discovered(Pass):
    """A pass that learns its parameters from a text, not from its class."""

    _declared = COMMON
    _path: Path | None = None
    _text: str | None = None
    _read: tuple[Path, ...] = ()

    def _declare(self, parameters: Iterable[Parameter], path: Path | None, read: Iterable[Path]) -> None:
        own = {parameter.name: parameter for parameter in parameters}
        self._declared = own | {name: common for name, common in COMMON.items() if name not in own}
        self._path = path.absolute() if path else None
        self._read = tuple(file.absolute() for file in read)
        vars(self).update({name: parameter.default for name, parameter in self._declared.items()})

    def _update(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            if name not in self._declared:
                raise unknown_parameter(self._label(), name, self._declared)
            setattr(self, name, value)

    def _parameters(self) -> dict[str, Parameter]:
        return self._declared

    def _label(self) -> str:
        return self._path.name if self._path else "shader"

    def _files(self) -> tuple[Path, ...]:
        return (*self._read, *super()._files())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._label()}>"

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class ShaderPass(Discovered, Effect):
    """A pass made of GLSL that defines `effect()`: text, or a `Path` to it. Its uniforms become parameters."""

    def __init__(self, shader: str | os.PathLike[str], /, **parameters: Any) -> None:
        self._code = require_effect(load(shader))
        self._text = shader if isinstance(shader, str) else None
        uniforms = (u for u in declarations(self._code).uniforms if u.name not in SUPPLIED)
        self._declare(
            map(uniform_parameter, uniforms), None if isinstance(shader, str) else Path(shader), self._code.files
        )
        self._update(parameters)

    def _source(self) -> Source:
        return self._code


def uniform_parameter(uniform: Uniform) -> Parameter:
    """`uniform float amount = 0.5; // 0..1 How much.` gives the default, a slider's range and the help."""
    comment = uniform.origin.written.partition("//")[2].strip() if uniform.origin else ""
    span = _RANGE.match(comment)
    size = int(uniform.type[-1]) if re.fullmatch(r"[biu]?vec[234]", uniform.type) else 1
    if uniform.type.startswith("sampler"):
        kind = "texture"
    elif size > 1 and not uniform.is_array:
        is_color = uniform.type in ("vec3", "vec4") and re.search("colou?r|tint", uniform.name, re.IGNORECASE)
        kind = "color" if is_color else "vector"
    else:
        kinds = {"float": "float", "int": "int", "uint": "int", "bool": "bool"}
        kind = "array" if uniform.is_array else kinds.get(uniform.type, "array")
    details: dict[str, Any] = {
        "help": comment[span.end() :] if span else comment,
        "size": size,
        "slider": (float(span[1]), float(span[2])) if span else None,
    }
    if kind == "int":
        details["minimum"], details["maximum"] = (0, 2**32 - 1) if uniform.type == "uint" else (-(2**31), 2**31 - 1)
    parameter = Parameter(uniform.name, kind, None, **details)
    if kind in ("texture", "array"):
        return parameter
    literal = re.sub(r"^\w+\((.*)\)$", r"\1", uniform.initializer or ",".join("0" * size))
    try:
        default = parameter.parse(re.sub(r"(?<=[\d.])[fFuU]\b", "", literal), "")
    except ParameterError:
        return parameter  # an expression: with no value from us, the shader works it out
    return Parameter(uniform.name, kind, default, **details)
