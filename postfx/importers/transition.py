"""GL Transitions: a function `transition(uv)` that mixes `getFromColor` and `getToColor` by `progress`."""

import re
from dataclasses import replace
from pathlib import Path

from ..gl.declarations import Uniform, declarations, used_words
from ..gl.source import Source, join
from ..graph.buffers import FRAME, RESULT
from ..graph.draw import Draw, Read
from ..graph.loaded import textures_read, uniform_parameter
from ..parameters.parameter import Parameter
from .dialects import free_name, modernized
from .program import DrawContext, ImportedProgram
from .scaling import resampled

_PRELUDE = """uniform sampler2D pf_from, pf_to;
uniform vec2 pf_size, pf_shown;
uniform float progress, ratio;
out vec4 pf_result;
vec4 getFromColor(vec2 uv) { return textureLod(pf_from, uv, 0.0); }
vec4 getToColor(vec2 uv) { return textureLod(pf_to, 0.5 + (uv - 0.5) * pf_shown, 0.0); }"""
# Not every transition is exact at its ends, and there a film may rest for minutes.
_MAIN = """void main() {
    vec2 pf_uv = gl_FragCoord.xy / pf_size;
    pf_result = progress <= 0.0 ? getFromColor(pf_uv) : progress >= 1.0 ? getToColor(pf_uv) : transition(pf_uv);
}"""
_OWN = (
    Parameter("at", "float", 0.0, help="When it begins, in seconds.", slider=(0, 10)),
    Parameter("length", "float", 1.0, 0, None, "How long it takes, in seconds.", slider=(0, 5)),
    Parameter(
        "progress", "float", None, 0, 1, "From the frame to `to`. It follows `at` and `length` unless it is set."
    ),
    Parameter("to", "texture", None, help="A picture, video or pass. It fills the frame.", starts_at="at"),
)
_REDECLARED = re.compile(r"\buniform\s+(?:\w+p\s+)?float\s+(?:progress|ratio)\s*;")


def _parameter(uniform: Uniform) -> Parameter:
    """The default stands in a comment: `vec2 a; // = vec2(0.5)`, or `float a /* = 1 */, b /* = 2 */;`."""
    line, value = uniform.origin.written if uniform.origin else "", r"\s*=\s*(\w+\s*\([^)]*\)|[-+\w.]+)"
    written = re.search(rf"\b{uniform.name}\s*/\*{value}", line) or re.search(rf";\s*/[/*]{value}", line)
    if written is None or uniform.origin is None:
        return uniform_parameter(uniform)
    origin = uniform.origin._replace(written=line[written.end() :])
    return uniform_parameter(replace(uniform, initializer="".join(written[1].split()), origin=origin))


class Transition(ImportedProgram):
    def __init__(self, source: Source) -> None:
        source = source.with_text(_REDECLARED.sub(lambda found: "\n" * found[0].count("\n"), source.text))
        taken = {parameter.name for parameter in _OWN}
        self._uniforms = {f"own_{u.name}" if u.name in taken else u.name: u for u in declarations(source).uniforms}
        self.parameters = [*_OWN, *(replace(_parameter(u), name=name) for name, u in self._uniforms.items())]
        self.files, self.needs = source.files, textures_read(self.parameters, {"to", *used_words(source)})
        self._fragment = join([_PRELUDE, modernized(source), _MAIN])

    def draws(self, context: DrawContext) -> list[Draw]:
        at, length, progress, to = (context.values[parameter.name] for parameter in _OWN)
        if progress is None:
            progress = min(max((context.frame.time - at) / length, 0), 1) if length else float(context.frame.time >= at)
        to = context.frame.picture(to, at) if isinstance(to, Path) else to
        (width, height), (to_width, to_height) = context.size, context.size_of(to)
        zoom = max(width / to_width, height / to_height)
        values = {free_name(uniform.name): context.values[name] for name, uniform in self._uniforms.items()}
        values |= {"progress": progress, "ratio": width / height, "pf_size": context.size}
        values["pf_shown"] = width / (zoom * to_width), height / (zoom * to_height)
        if zoom >= 0.5:
            return [Draw(self._fragment, RESULT, context.size, {"pf_from": Read(FRAME), "pf_to": Read(to)}, values)]
        fitted = round(to_width * zoom), round(to_height * zoom)  # a bilinear read would skip pixels of a large photo
        reads = {"pf_from": Read(FRAME), "pf_to": Read("to")}
        return [
            *resampled(to, "to", (to_width, to_height), fitted),
            Draw(self._fragment, RESULT, context.size, reads, values),
        ]
