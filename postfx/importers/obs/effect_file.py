"""What OBS's effect language adds to HLSL: annotated uniforms, sampler states and techniques. Nothing here draws."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...errors import ShaderError
from ...gl.source import Source, in_any_case
from ...parameters.parameter import Parameter
from ..imported import with_default

_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'[^'\n]*')"""
_UNIFORM = re.compile(
    rf'\buniform\s+(\w+)\s+(\w+)\s*(?:<((?:{_STRING}|[^">])*+)>)?\s*(?:=\s*((?:{_STRING}|[^";])*+))?;', re.DOTALL
)
# Text for the plug-in's dialog. Real ones often lack their semicolon.
_NOTE = re.compile(
    rf'\buniform\s+string\s+\w+\s*(?:<(?:{_STRING}|[^">])*+>)?\s*(?:=(?:\s*{_STRING})++)?\s*;?', re.DOTALL
)
_ANNOTATION = re.compile(rf'\w+\s+(\w+)\s*=\s*((?:{_STRING}|[^";])*+)', re.DOTALL)
_SAMPLER = re.compile(r"\bsampler_state\s+(\w+)\s*\{([^{}]*)\}\s*;?")
_TECHNIQUE = re.compile(r"\btechnique\s+(\w+)\s*\{((?:[^{}]|\{[^{}]*\})*+)\}\s*;?")
_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_WRAPS = {"border": "border", "wrap": "repeat", "repeat": "repeat", "mirror": "mirror"}
_FROM_GLSL = {"fract": "frac", "mix": "lerp", "mod": "pf_mod", "inversesqrt": "rsqrt"}
_PROJECTION = (
    "static float4x4 ViewProj = float4x4(2 / pf_size.x, 0, 0, 0, 0, 2 / pf_size.y, 0, 0, 0, 0, 1, 0, -1, -1, 0, 1);"
)


@dataclass(frozen=True)
class Uniform:
    type: str
    name: str
    annotations: dict[str, str]
    default: str
    where: str


@dataclass(frozen=True)
class EffectFile:
    hlsl: Source
    """Line for line."""
    uniforms: list[Uniform]
    samplers: dict[str, tuple[str, str]]
    """The filter and the wrap of each."""
    functions: tuple[str, str]
    """Those of the last pass, vertex and pixel. The plug-in draws each pass in place of the one before."""


def read_effect(source: Source, path: Path) -> EffectFile:
    uniforms: list[Uniform] = []
    samplers: dict[str, tuple[str, str]] = {}
    techniques: dict[str, str] = {}

    def in_place_of(found: re.Match[str], text: str) -> str:
        return text + "\n" * found[0].count("\n")

    def uniform(found: re.Match[str]) -> str:
        kind, name = found[1].lower() if found[1].lower().startswith("texture") else found[1], found[2]
        if name == "ViewProj":
            return in_place_of(found, _PROJECTION)
        annotations = {key: _unquoted(value) for key, value in _ANNOTATION.findall(found[3] or "")}
        where = source.origin(found.string.count("\n", 0, found.start()) + 1) or path
        uniforms.append(Uniform(kind, name, annotations, _unquoted(found[4] or ""), str(where)))
        return in_place_of(found, f"uniform {kind} {name};")

    def sampler(found: re.Match[str]) -> str:
        state = dict(re.findall(r"(\w+)\s*=\s*(\w+)", found[2].lower()))
        is_linear = re.search("linear|anisotropic", state.get("filter", "point"))
        samplers[found[1]] = "linear" if is_linear else "nearest", _WRAPS.get(state.get("addressu", ""), "clamp")
        return in_place_of(found, f"SamplerState {found[1]};")

    def technique(found: re.Match[str]) -> str:
        techniques.setdefault(found[1], found[2])
        return in_place_of(found, "")

    text = _NOTE.sub(lambda found: in_place_of(found, ""), source.text)
    text = _as_hlsl(_TECHNIQUE.sub(technique, _SAMPLER.sub(sampler, _UNIFORM.sub(uniform, text))))
    return EffectFile(source.with_text(text), uniforms, samplers, _last_pass(techniques, path))


def _unquoted(text: str) -> str:
    return text.strip().strip('"')


def _last_pass(techniques: dict[str, str], path: Path) -> tuple[str, str]:
    technique = techniques.get("Draw") or next(iter(techniques.values()), "")
    stages = dict(re.findall(r"\b(vertex|pixel)_shader\s*=\s*(\w+)", technique))
    if len(stages) < 2:
        raise ShaderError(f"{path} needs a `technique Draw` with a vertex_shader and a pixel_shader.")
    return stages["vertex"], stages["pixel"]


def _as_hlsl(text: str) -> str:
    """OBS hands a function's body to the driver. So a shader written on Linux or macOS may call GLSL's functions."""
    text = re.sub(r":([ \t]*)(TARGET|POSITION)\b", r":\1SV_\2", re.sub(r"\btexture2d\b", "Texture2D", text))
    for name, replacement in _FROM_GLSL.items():
        if not re.search(rf"\b(?:define|float\d?)\s+{name}\b", text):
            text = re.sub(rf"\b{name}(?=\s*\()", replacement, text)
    return text


def _numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text.replace("true", "1").replace("false", "0"))]


def parameter_of(uniform: Uniform, path: Path) -> Parameter:
    """A slider's ends are no limit, since real defaults lie beyond them."""
    name, notes, numbers = uniform.name, uniform.annotations, _numbers(uniform.default)
    values = [key for key in notes if re.fullmatch(r"option_\d+_value", key)]
    options = ", ".join(f"{notes[key]}: {notes.get(key.replace('value', 'label'), '')}" for key in values)
    help = " ".join(f"{notes.get('label', '')} {options}".split())
    if uniform.type.startswith("texture"):
        folders = (
            path.parent,
            path.absolute().parent.parent / "textures",
        )  # the second is where the plug-in keeps its own
        file = next(filter(None, (in_any_case(folder, uniform.default) for folder in folders)), None)
        parameter = Parameter(name, "texture", None, help=help)
        return with_default(parameter, file, uniform.where) if file else parameter
    if uniform.type == "bool":
        return Parameter(name, "bool", any(numbers), help=help)
    if not (shape := re.fullmatch(r"(float|int)([234]?)", uniform.type)):
        return Parameter(name, "array", None, help=help)
    ends = [*_numbers(notes.get("minimum", ""))[:1], *_numbers(notes.get("maximum", ""))[:1]]
    ends = [number for key in values for number in _numbers(notes[key])] or ends
    parameter = Parameter(name, shape[1], 0, help=help, slider=(min(ends), max(ends)) if len(set(ends)) > 1 else None)
    default: Any = (numbers or [0])[0]
    if size := int(shape[2] or 0):
        is_color = uniform.type == "float4" and notes.get("widget_type") != "slider"
        parameter = replace(parameter, kind="color" if is_color else "vector", size=size)
        default = (numbers * size if len(numbers) == 1 else [*numbers, *[float(is_color)] * size])[:size]
    elif shape[1] == "int":
        with suppress(OverflowError):
            default = int(default)
    return with_default(parameter, default, uniform.where)
