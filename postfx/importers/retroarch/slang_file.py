"""One `.slang` file: its two stages as GLSL, and what its pragmas say."""

import re
from dataclasses import dataclass
from pathlib import Path

from ...errors import ShaderError
from ...gl.source import Source, join, parse
from ...gl.texture import SRGB
from .. import spirv
from ..compilers import plain_uniforms, remembered, to_glsl, to_spirv
from ..dialects import with_packing

STAGE = re.compile(r"^[ \t]*#pragma[ \t]+stage[ \t]+(vertex|fragment)\b", re.MULTILINE)
PREFIX = "pf_u"
"""On each member of a uniform block."""

_HEAD = "#version 450\n#define _HAS_ORIGINALASPECT_UNIFORMS\n#define _HAS_FRAMETIME_UNIFORMS"
_PRAGMA = re.compile(r"[ \t]*#[ \t]*pragma\b")
_UNIFORM = re.compile(r"^uniform (?:\w+ )+(\w+)(?:\[\d+\])*;", re.MULTILINE)
_INTERPOLATED = re.compile(r"^(flat|noperspective) in (\w+ \w+;)$", re.MULTILINE)
_FORMATS = {
    "R8_UNORM": "r8",
    "R8G8_UNORM": "rg8",
    "R8G8B8A8_UNORM": "rgba8",
    "R8G8B8A8_SRGB": SRGB,
    "A2B10G10R10_UNORM_PACK32": "rgba16",
    **dict.fromkeys(("R16_SFLOAT", "R32_SFLOAT"), "r32f"),
    **dict.fromkeys(("R16G16_SFLOAT", "R16G16B16A16_SFLOAT"), "rgba16f"),
    **dict.fromkeys(("R32G32_SFLOAT", "R32G32B32A32_SFLOAT"), "rgba32f"),
}


@dataclass(frozen=True)
class SlangFile:
    source: Source
    vertex: Source
    fragment: Source
    uniforms: frozenset[str]
    """Those that its code uses, without the prefix. Samplers are among them."""
    name: str
    format: str


def read_slang(text: str, path: Path) -> SlangFile:
    source = parse(text, str(path), path, once=False)
    vertex, fragment = (_compiled(source, stage, path) for stage in ("vertex", "fragment"))
    for qualifier, variable in _INTERPOLATED.findall(fragment.text):  # Vulkan needs it on one side, and OpenGL on both
        vertex = vertex.with_text(re.sub(rf"(?m)^out {variable}$", rf"{qualifier} \g<0>", vertex.text))
    both = vertex.text + fragment.text
    used = set(re.findall(r"\w+", _UNIFORM.sub("", both))).intersection(_UNIFORM.findall(both))
    if (format := _pragma(source, "format") or "R8G8B8A8_UNORM") not in _FORMATS:
        raise ShaderError(f"{path} draws into {format}, a format that postfx does not have.")
    uniforms = frozenset(name.removeprefix(PREFIX) for name in used)
    return SlangFile(source, vertex, fragment, uniforms, _pragma(source, "name"), _FORMATS[format])


def _pragma(source: Source, key: str) -> str:
    found = re.search(rf"^[ \t]*#pragma[ \t]+{key}[ \t]+(\w+)", source.text, re.MULTILINE)
    return found[1] if found else ""


def _only(source: Source, stage: str) -> Source:
    """The lines of one stage, and those before either."""
    lines, current = [], stage
    for line in source.text.split("\n"):
        if found := STAGE.match(line):
            current = found[1]
        lines.append(line if current == stage and not _PRAGMA.match(line) else "")
    return source.with_text("\n".join(lines))


def _compiled(source: Source, stage: str, path: Path) -> Source:
    if stage not in STAGE.findall(source.text):
        raise ShaderError(f"{path} has no `#pragma stage {stage}`.")
    own = join([_HEAD, _only(source, stage)])

    def translated() -> str:
        module = to_spirv(own, stage[:4], str(path))
        between = "out" if stage == "vertex" else "in"  # the stages are joined by location, and not by name
        names = {
            (direction, at): f"pf_between{at}" if direction == between else f"pf_{direction}{at}"
            for direction, at, _ in spirv.interface(module)
        }
        return plain_uniforms(to_glsl(module, names, str(path), ["--remove-unused-variables"]), PREFIX)

    glsl = remembered((stage, own.text), translated)
    return with_packing(Source(glsl, (source.origin(0),) * (glsl.count("\n") + 1)))
