"""Compiling one Unity pass to GLSL."""

import re

from ...gl.source import Source
from ..hlsl import Compiled, compile_hlsl
from .shaderlab import INCLUDES

_VERTEX_INPUTS = {
    "POSITION": "vec4(pf_position, 0.0, 1.0)",
    "TEXCOORD": "vec4(pf_corner, 0.0, 1.0)",
    "COLOR": "vec4(1.0)",
    "NORMAL": "vec4(0.0, 0.0, -1.0, 0.0)",
    "TANGENT": "vec4(1.0, 0.0, 0.0, -1.0)",
}
# A blit's mesh runs from 0 to 1 and is projected. The Post Processing package's is already in clip space, and a vertex
# function for that leaves the origin where it is.
_EITHER_MESH = """in vec2 pf_corner;
vec2 pf_position = vec2(0.0);
OWN
void main() {
    pf_main();
    pf_position = gl_Position.xy == vec2(0.0) ? 2.0 * pf_corner - 1.0 : pf_corner;
    pf_main();
}"""
_RESOURCE = re.compile(
    r"(?:\buniform[ \t]+)?\b(?:SAMPLER\(|TEXTURE2D\w*\(|(?:SamplerState|sampler|Texture2D)[ \t]"
    r"|(?:float|half)4[ \t](?=\w+_TexelSize))"
    r"[ \t]*(\w+)[ \t]*\)?;"
)


def compile_pass(source: Source, vertex_entry: str, fragment_entry: str, where: str) -> Compiled:
    def around(vertex: str) -> str:
        return _EITHER_MESH.replace("OWN", vertex.replace("void main()", "void pf_main()"))

    source = source.with_text(_without_duplicates(source))
    return compile_hlsl(source, (vertex_entry, fragment_entry), where, _VERTEX_INPUTS, around)


def _without_duplicates(source: Source) -> str:
    """Each version of Unity's includes declares a little more, so a shader may declare again what ours did."""
    lines, ours = source.text.split("\n"), set()
    for n, (line, origin) in enumerate(zip(lines, source.origins, strict=True)):
        if found := _RESOURCE.findall(line):
            if origin is None or origin.file.startswith(str(INCLUDES)):
                ours.update(found)
            else:
                lines[n] = _RESOURCE.sub(lambda again: "" if again[1] in ours else again[0], line)
    return "\n".join(lines)
