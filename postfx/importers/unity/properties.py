"""A Unity shader's properties, uniforms and keywords as parameters."""

import re
from typing import Any

from ...errors import ShaderError
from ...parameters.parameter import Parameter
from ..imported import with_default
from .shaderlab import Property, Shader

_GREY = (0.5, 0.5, 0.5, 0.5)
_TEXTURES = {"white": (1, 1, 1, 1), "black": (0, 0, 0, 0), "bump": (0.5, 0.5, 1, 0.5), "red": (1, 0, 0, 0)}
_VARIANTS = re.compile(
    r"^[ \t]*#[ \t]*pragma[ \t]+(multi_compile|shader_feature)(?:_local)?(?:_vertex|_fragment)?[ \t]+(.*)$", re.M
)


def property_parameter(each: Property) -> Parameter:
    name, default, label = each.name, each.default, each.label
    if each.type in ("3d", "cube", "2darray", "cubearray"):
        return Parameter(name, "texture", None, help=label)
    if each.type in ("2d", "rect", "any") and isinstance(default, str):
        return with_default(
            Parameter(name, "texture", None, help=label), _TEXTURES.get(default.lower(), _GREY), each.where
        )
    if each.type in ("color", "vector") and isinstance(default, tuple):
        padded = (*(*default, 0, 0)[:3], (*default[3:], 1)[0])
        return with_default(Parameter(name, each.type, 0, help=label, size=4, pads=True), padded, each.where)
    if each.type in ("float", "int", "integer", "range") and isinstance(default, tuple):
        low, high = each.range if len(each.range) == 2 else (None, None)
        toggles = any("Toggle" in attribute for attribute in each.attributes)
        whole = (each.type.startswith("int") or "IntRange" in each.attributes) and default[0].is_integer()
        return with_default(
            Parameter(name, "int" if whole else "float", 0, low, high, label, is_switch=toggles), default[0], each.where
        )
    raise ShaderError(f"{each.where}: the property {name} has a type or default that postfx does not support.")


def hlsl_parameter(name: str, glsl_type: str, length: int) -> Parameter:
    """For a uniform with no property, which in Unity is zero until a script sets it."""
    if length or glsl_type.startswith("mat"):
        return Parameter(name, "array", None)
    if glsl_type[-1].isdigit():
        return Parameter(name, "vector", (0.0,) * int(glsl_type[-1]), size=int(glsl_type[-1]), pads=True)
    # SPIRV-Cross gives a bool as a uint.
    return (
        Parameter(name, "float", 0.0)
        if glsl_type == "float"
        else Parameter(name, "int", 0, is_switch=glsl_type == "uint")
    )


class Keywords:
    """Each `multi_compile` or `shader_feature` line is a set of keywords of which one is on."""

    def __init__(self, shader: Shader) -> None:
        self._properties = shader.properties
        self._sets: list[list[list[str]]] = []
        for each in shader.passes:
            lines = [
                (kind, re.findall(r"\w+", words)) for code in each.code for kind, words in _VARIANTS.findall(code.text)
            ]
            self._sets.append(
                [["_"] * (kind == "shader_feature" and len(words) == 1) + words for kind, words in lines if words]
            )

    def parameters(self) -> dict[str, Parameter]:
        names = (name for sets in self._sets for names in sets for name in names if name.strip("_"))
        return {name: Parameter(name, "bool", False, help="A keyword.") for name in names}

    def active(self, index: int, values: dict[str, Any]) -> frozenset[str]:
        by_property = {keyword for each in self._properties for keyword in _switched_on(each, values.get(each.name))}
        chosen = []
        for names in self._sets[index]:
            on = [name for name in names if values.get(name) is True] or [name for name in names if name in by_property]
            chosen.append((on or names)[0])
        return frozenset(name for name in chosen if name.strip("_"))


def _switched_on(each: Property, value: Any) -> list[str]:
    """The keywords that a property's attribute ties to its value."""
    for attribute in each.attributes if isinstance(value, (int, float)) else ():
        kind, *arguments = [part.strip() for part in re.split(r"[(),]", attribute) if part.strip()] or [""]
        if kind in ("Toggle", "MaterialToggle") and value:
            return arguments or [f"{each.name.upper()}_ON"]
        if kind == "ToggleOff" and not value:
            return arguments or [f"{each.name.upper()}_OFF"]
        if kind == "KeywordEnum" and 0 <= value < len(arguments):
            return [f"{each.name}_{arguments[int(value)]}".upper().replace(" ", "_")]
    return []
