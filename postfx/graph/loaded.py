"""Passes whose parameters come from their shader."""

import re
from collections.abc import Container, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import ParameterError
from ..gl.declarations import Uniform
from ..parameters.declaration import COMMON, Declaration, declaration_of, declare
from ..parameters.parameter import Parameter
from .passes import Pass

_RANGE = re.compile(r"(-?\d+(?:\.\d+)?)\s*\.\.\s*(-?\d+(?:\.\d+)?)[:,]?\s*")


class LoadedPass(Pass):
    """A pass that learns its parameters from a text, not from its class.

    Any name may be a uniform's, so subclasses keep their own under two underscores, which GLSL reserves.
    """

    def hides(self, masked: bool) -> bool:
        """Under a mask, a shader that is not ours may well be a mosaic."""
        return masked

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {declaration_of(self).label}>"

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


def declare_loaded(
    each: LoadedPass, parameters: Iterable[Parameter], path: Path | None, files: Iterable[Path], **more: Any
) -> None:
    own = {parameter.name: parameter for parameter in parameters}
    own |= {name: common for name, common in COMMON.items() if name not in own}
    label, read = more.pop("label", path.name if path else "shader"), tuple(file.absolute() for file in files)
    declare(each, Declaration(label, own, path=path and path.absolute(), files=read, **more))
    vars(each).update({name: parameter.default for name, parameter in own.items()})


def textures_read(parameters: Iterable[Parameter], words: Container[str]) -> frozenset[str]:
    return frozenset(p.name for p in parameters if p.kind == "texture" and p.default is None and p.name in words)


def assign(each: Pass, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(each, declaration_of(each).parameter(name).name, value)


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
    # A shader has only its uniforms' names with which to say these.
    details["is_point"] = uniform.type == "vec2" and uniform.name.lower() in ("center", "centre", "position")
    details["mask"] = "covers" if kind == "texture" and uniform.name == "mask" else None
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
