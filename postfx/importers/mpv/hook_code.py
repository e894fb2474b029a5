"""The GLSL around one mpv hook."""

import functools
import re
from pathlib import Path
from typing import NamedTuple

from ...gl.declarations import declarations
from ...gl.source import Source, join, load
from ..dialects import with_packing

_HEAD = "uniform vec2 pf_size;\nout vec4 pf_result;\n#define pf_pos pf_turned(gl_FragCoord.xy / pf_size)"
_COMPUTE_HEAD = """layout(local_size_x = {}, local_size_y = {}) in;
uniform vec2 pf_size;
uniform writeonly image2D out_image;
#define pf_pos ((vec2(gl_GlobalInvocationID.xy) + 0.5) / pf_size)"""
# OpenGL 3.3 has no textureGather(). A hook that finds none falls back on reads that may go past the edge.
_GATHER = """#define NAME_gather(pos, channel) pf_gather_NAME(vec2(pos), channel)
float pf_texel_NAME(ivec2 at, int channel) {
    at = clamp(at, ivec2(0), ivec2(NAME_size) - 1);
    return texelFetch(NAME_raw, ivec2(at.x, pf_down > 0.0 ? at.y : int(NAME_size.y) - 1 - at.y), 0)[channel];
}
vec4 pf_gather_NAME(vec2 pos, int channel) {
    ivec2 low = ivec2(floor(pos * NAME_size - 0.5 + 1.0 / 512.0));
    return vec4(pf_texel_NAME(low + ivec2(0, 1), channel), pf_texel_NAME(low + 1, channel),
                pf_texel_NAME(low + ivec2(1, 0), channel), pf_texel_NAME(low, channel));
}"""
_GLOBALS = {"random": "float", "frame": "int", "input_size": "vec2", "target_size": "vec2", "tex_offset": "vec2"}
_BOUND = """uniform sampler2D NAME_raw;
uniform vec2 NAME_size, NAME_pt;
#define NAME_pos pf_pos
#define NAME_off vec2(0.0)
#define NAME_rot mat2(1.0)
#define NAME_mul 1.0
#define NAME_map(id) ((vec2(id) + 0.5) / pf_size)
#define NAME_tex(pos) textureLod(NAME_raw, pf_turned(vec2(pos)), 0.0)
#define NAME_texOff(off) pf_near_NAME(vec2(off))
vec4 pf_near_NAME(vec2 off) {
    vec4 filtered = NAME_tex(NAME_pos + NAME_pt * off);"""
# The compiler drops one side when the offset is a constant, and a plain read is several times the quicker.
_WHOLE_STEPS = """    ivec2 at = ivec2(gl_FragCoord.xy) + ivec2(off.x, pf_down * off.y);
    if (off == floor(off)) return texelFetch(NAME_raw, clamp(at, ivec2(0), ivec2(NAME_size) - 1), 0);"""
_MASKS = {1: "vec4(c.r, 0.0, 0.0, 1.0)", 2: "vec4(c.rg, 0.0, 1.0)", 3: "vec4(c.rgb, 1.0)", 4: "c"}
_ONE_ROW = """vec4 pf_texture(sampler2D row, float x) { return textureLod(row, vec2(x, 0.5), 0.0); }
vec4 pf_texelFetch(sampler2D row, int x, int level) { return texelFetch(row, ivec2(x, 0), 0); }"""
_LIGHT = """vec4 linearize(vec4 c) { return vec4(pow(max(c.rgb, 0.0), vec3(2.2)), c.a); }
vec4 delinearize(vec4 c) { return vec4(pow(max(c.rgb, 0.0), vec3(1.0 / 2.2)), c.a); }"""
_COLOUR = load(Path(__file__).with_name("hook_colour.glsl"))


class Shape(NamedTuple):
    """All that a hook's program depends on, besides its own code."""

    binds: tuple[tuple[str, bool], ...]
    """Each name, and whether that texture has the target's size."""
    tables: tuple[tuple[str, int], ...]
    """Each name, with its dimensions."""
    parameters: str
    components: int
    top_down: bool
    images: tuple[tuple[str, str], ...] = ()
    """Each name, with its format."""
    threads: tuple[int, ...] = ()
    """Of a compute hook's group."""


def sees_rows(code: Source) -> bool:
    """Whether it can tell which way up its textures are stored. If not, turning its coordinates over is enough."""
    return bool(re.search(r"\w_raw\b|\b(?:gl_FragCoord|dFdy\w*|imageStore|imageLoad)\b", code.text))


@functools.lru_cache(maxsize=1024)
def fragment(code: Source, shape: Shape) -> Source:
    found, text = declarations(code), code.text
    down = 1.0 if shape.top_down else -1.0
    parts: list[Source | str] = [
        f"const float pf_down = {down};",
        f"vec2 pf_turned(vec2 p) {{ return vec2(p.x, {max(-down, 0.0)} + pf_down * p.y); }}",
        _COMPUTE_HEAD.format(*shape.threads) if shape.threads else _HEAD,
        *(f"layout({format}) uniform image2D {name};" for name, format in shape.images),
        shape.parameters,
        *(
            f"uniform {kind} {name};"
            for name, kind in _GLOBALS.items()
            if found.may_use(name) and name not in shape.parameters.split()
        ),
    ]
    if found.may_call("linearize") or found.may_call("delinearize"):
        parts.append(_LIGHT)
    for name, is_same_size in shape.binds:
        text = re.sub(rf"\b{name}_tex\(\s*(?:HOOKED|{name})_pos\s*\)", f"{name}_texOff(0)", text)
        whole_steps = _WHOLE_STEPS * (is_same_size and not shape.threads)
        parts.append(f"{_BOUND}\n{whole_steps}\n    return filtered;\n}}".replace("NAME", name))
        parts += [_GATHER.replace("NAME", name)] * found.may_use(f"{name}_gather")
    text = re.sub(r"(?m)^[ \t]*#.*_gather\b.*$", lambda line: line[0].replace("__VERSION__", "400"), text)
    for name, dimensions in shape.tables:
        parts.append(f"uniform sampler{max(dimensions, 2)}D {name};")
        if dimensions == 1:
            text = re.sub(rf"\b(texture|texelFetch)\s*\(\s*{name}\s*,", rf"pf_\1({name},", text)
    if any(dimensions == 1 for _, dimensions in shape.tables):
        parts.append(_ONE_ROW)
    main = f"void main() {{ vec4 c = hook(); pf_result = {_MASKS[shape.components]}; }}"
    return join([*parts, with_packing(code.with_text(text)), "void main() { hook(); }" if shape.threads else main])


@functools.cache
def conversion(expression: str) -> Source:
    """A draw of our own between two stages. `expression` may use the samplers a and b, and hook_colour.glsl."""
    return join([_COLOUR, f"void main() {{ result = {expression}; }}"])
