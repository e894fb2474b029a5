"""Plain GLSL with `main()`: glslViewer, The Book of Shaders, GLSL Sandbox, three.js, p5.js, and wrapped Shadertoys."""

import re
from dataclasses import replace
from typing import Any

from ..gl.declarations import Uniform, declarations, used_words
from ..gl.source import Source, join
from ..graph.buffers import FRAME, RESULT
from ..graph.draw import Draw, Read, Size
from ..graph.loaded import textures_read, uniform_parameter
from . import shadertoy
from .dialects import free_name, modernized
from .program import QUAD, DrawContext, ImportedProgram, shown

_RESERVED = re.compile(r"u_(time|delta|frame|date|resolution|mouse|tex0|\w+Resolution)")
"""Those that are never parameters. Any other that a host supplies is one too, and is supplied while it is not set."""
_FRAMES = "u_tex0 u_texture u_texture0 u_texture_0 u_image tDiffuse tInput inputBuffer tex0 uTexture uSampler iChannel0"
_LAST_RESULTS = ("backbuffer", "u_backbuffer", "bb")
_ALIASES = {
    "iTime": "u_time time uTime iGlobalTime",
    "iTimeDelta": "u_delta",
    "iFrame": "u_frame",
    "iDate": "u_date",
    "iResolution": "u_resolution u_tex0Resolution resolution uResolution canvasSize",
    "iMouse": "u_mouse uMouse",
}
_MEANINGS = {name: meaning for meaning, names in _ALIASES.items() for name in (meaning, *names.split())}
_MEANINGS |= {name: name for name in ("iFrameRate", "mouse", "texelSize", "surfaceSize")}
_UNDECLARED = {
    "iResolution": "vec3", "iTime": "float", "iTimeDelta": "float", "iFrameRate": "float", "iFrame": "int",
    "iMouse": "vec4", "iDate": "vec4", **{f"iChannel{n}": "sampler2D" for n in range(4)},
}  # fmt: skip
_VARYING = re.compile(r"(?:^|(?<=;))\s*(?:in|varying)\s+(?:\w+p\s+)?(vec[234])\s+(\w+)\s*;", re.MULTILINE)
_VERTEX_VALUES = {
    "v_color": "vec4(1.0)",
    "v_normal": "vec4(0.0, 0.0, 1.0, 0.0)",
    "v_position": "gl_Position",
    "vTexCoord": "vec4(pf_corner.x, pf_from_top ? 1.0 - pf_corner.y : pf_corner.y, 0.0, 1.0)",
    "surfacePosition": "vec4((pf_corner - 0.5) * pf_surface, 0.0, 1.0)",
}
_TURNS_OVER = re.compile(r"\b(\w+)\.[yt]\s*=\s*1\.0?\s*-\s*\1\.[yt]\b|vec2\(\s*(\w+)\.x\s*,\s*1\.0?\s*-\s*\2\.y")
_LAST, _MOST_BUFFERS = "<last>", 32


def _vertex_shader(source: Source) -> Source:
    varyings = {name: kind for kind, name in _VARYING.findall(source.text)}
    return join(
        [
            *(f"out {kind} {name};" for name, kind in varyings.items()),
            "in vec2 pf_corner; uniform bool pf_from_top; uniform vec2 pf_surface;",
            "void main() {\n    gl_Position = vec4(2.0 * pf_corner - 1.0, 0.0, 1.0);",
            *(f"{n} = {k}({_VERTEX_VALUES.get(n, 'vec4(pf_corner, 0.0, 1.0)')});" for n, k in varyings.items()),
            "}",
        ]
    )


def _buffer_size(uniform: Uniform, size: Size) -> Size:
    """glslViewer reads `// 512x512` or `// 0.5` after the declaration."""
    comment = uniform.origin.written.partition("//")[2].strip() if uniform.origin else ""
    if fixed := re.match(r"(\d{1,9})x(\d{1,9})", comment):
        return max(int(fixed[1]), 1), max(int(fixed[2]), 1)
    scale = float(comment) if re.fullmatch(r"\d{0,9}\.\d+", comment) else 1
    return max(int(size[0] * scale), 1), max(int(size[1] * scale), 1)


class Plain(ImportedProgram):
    def __init__(self, source: Source) -> None:
        found = declarations(source)
        if "mainImage" in found.names:
            lacking = sorted((found.words & _UNDECLARED.keys()) - found.names - found.macros)
            source = join([*(f"uniform {_UNDECLARED[name]} {name};" for name in lacking), source])
        found, used = declarations(source), used_words(source)
        self._uniforms = {uniform.name: uniform for uniform in found.uniforms}
        samplers = [name for name, uniform in self._uniforms.items() if uniform.type == "sampler2D"]
        self._supplied = {
            name: _MEANINGS[name]
            for name, uniform in self._uniforms.items()
            if name in _MEANINGS and not uniform.is_array and (not uniform.initializer or _RESERVED.fullmatch(name))
        }
        self._sources = {name: FRAME for name in samplers if name in _FRAMES.split()}
        self._sources |= {name: _LAST for name in samplers if name in _LAST_RESULTS and name in used}

        is_old = found.words & {"gl_FragColor", "gl_FragData"} and not re.search(r"^\s*out\s", source.text, re.M)
        self._fragment = join(["out vec4 pf_result;" if is_old else "", modernized(source)])
        self._vertex, self._buffers = _vertex_shader(source), {}
        for kind, stem in (("BUFFER", "u_buffer"), ("DOUBLE_BUFFER", "u_doubleBuffer")):
            for n in range(_MOST_BUFFERS):
                if f"{kind}_{n}" in found.words - found.macros and f"{stem}{n}" in samplers:
                    self._buffers[f"{stem}{n}"] = join([f"#define {kind}_{n}", self._fragment])
                    self._sources[f"{stem}{n}"] = f"{stem}{n}"
        # p5.js keeps a picture's top row first. Its filters get vTexCoord to match, and its sketches turn it over.
        self._is_p5 = "vTexCoord" in found.names and "tex0" in samplers and "gl_FragCoord" not in used
        self._turns_over = bool(_TURNS_OVER.search(source.text))

        own = [uniform_parameter(each) for name, each in self._uniforms.items() if not _RESERVED.fullmatch(name)]
        self.parameters = [replace(p, default=None) if p.name in self._supplied else p for p in own]
        self.files, self.needs = source.files, textures_read(own, used - self._sources.keys())
        meanings = {meaning for name, meaning in self._supplied.items() if name in used}
        self.preroll = None if "iFrame" in meanings or set(self._sources.values()) - {FRAME} else 0
        self.reads_step = bool(meanings & {"iTimeDelta", "iFrameRate"})

    def _values(self, context: DrawContext) -> dict[str, Any]:
        (width, height), (x, y) = context.size, context.frame.mouse[:2]
        known = shadertoy.built_ins(context)
        known |= {
            "mouse": (x / width, y / height),
            "texelSize": (1 / width, 1 / height),
            "surfaceSize": (width / height, 1),
        }
        values = {free_name(name): value for name, value in context.values.items()}
        for name, meaning in self._supplied.items():
            if context.values.get(name) is None:
                value, kind = known[meaning], self._uniforms[name].type
                parts = (*value, 0, 0) if isinstance(value, tuple) else (value,) * 4
                values[name] = parts[: int(kind[-1])] if kind[-1].isdigit() else parts[0]
        for name, value in context.values.items():
            if f"{name}Resolution" in self._uniforms and self._uniforms[name].type == "sampler2D":
                values[f"{name}Resolution"] = (
                    context.size if value is None and name in self._sources else context.size_of(value)
                )
        return values | {"pf_surface": known["surfaceSize"]}

    def draws(self, context: DrawContext) -> list[Draw]:
        reads = {name: Read(source) for name, source in self._sources.items() if context.values.get(name) is None}
        values = self._values(context)
        if self._is_p5 and "tex0" in reads:
            reads["tex0"], values["pf_from_top"] = Read(FRAME, top_down=True), not self._turns_over
        main = Draw(self._fragment, RESULT, context.size, reads, values, vertex=self._vertex, mesh=QUAD)
        draws = [
            replace(
                main,
                fragment=code,
                target=name,
                size=size,
                format="rgba32f",
                kept=1,
                values=values | {"u_resolution": size},
            )
            for name, code in self._buffers.items()
            for size in [_buffer_size(self._uniforms[name], context.size)]
        ]
        if _LAST not in self._sources.values():
            return [*draws, main]
        return [*draws, replace(main, target=_LAST, kept=1), shown(_LAST, context.size)]
