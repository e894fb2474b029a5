"""Compiling an HLSL vertex function and fragment function to a GLSL program."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..gl.source import Source
from . import spirv
from .compilers import plain_uniforms, remembered, to_glsl, to_spirv

COMBINED = "SPIRV_Cross_Combined"
"""What SPIRV-Cross puts before the joined names of a Texture2D and its SamplerState."""
_FLAGS = ("-D", "--hlsl-dx9-compatible", "--auto-map-bindings", "--auto-map-locations", "-fhlsl_functionality1")
_UNIFORM = re.compile(r"^uniform (\w+) (\w+)(?:\[(\d+)\])?;", re.MULTILINE)
_VARIABLE = r"^(?:layout\(.*?\) )?((?:\w+ )*){direction} (\w+) pf_{direction}_(\w+);$"


@dataclass(frozen=True)
class Compiled:
    vertex: Source
    fragment: Source
    uniforms: dict[str, tuple[str, int]]
    """GLSL type and array length (0 if it is no array) of all that the code declares."""
    used: frozenset[str]


def compile_hlsl(
    source: Source, entries: tuple[str, str], where: str, inputs: Mapping[str, str], around: Callable[[str], str]
) -> Compiled:
    """`inputs` has the GLSL for each semantic that the vertex function takes, and `around` declares what that uses."""
    source, (vertex_entry, fragment_entry) = _forgiven(source), entries
    vertex, fragment = _stage(source, "vert", vertex_entry, where), _stage(source, "frag", fragment_entry, where)

    def vertex_input(match: re.Match[str]) -> str:
        value = inputs.get(match[3].rstrip("0123456789").removeprefix("SV_"), "vec4(0.0)")
        return f"#define pf_in_{match[3]} {match[2]}({value})"

    vertex = re.sub(_VARIABLE.format(direction="in"), vertex_input, vertex, flags=re.MULTILINE)
    vertex = around(vertex)
    written = {m[3]: (m[1], m[2]) for m in re.finditer(_VARIABLE.format(direction="out"), vertex, re.MULTILINE)}

    def fragment_input(match: re.Match[str]) -> str:
        """HLSL joins the stages by semantic, and lets the fragment function take fewer components."""
        semantic, wanted = match[3], match[2]
        if semantic not in written:
            return f"#define pf_in_{semantic} {wanted}({'gl_FragCoord' if semantic == 'VPOS0' else '0'})"
        qualifiers, given = written[semantic]
        padding = ", 0" * max(_components(wanted) - _components(given), 0)
        return (
            f"{qualifiers}in {given} pf_out_{semantic};\n#define pf_in_{semantic} {wanted}(pf_out_{semantic}{padding})"
        )

    fragment = re.sub(_VARIABLE.format(direction="in"), fragment_input, fragment, flags=re.MULTILINE)
    both = vertex + fragment
    uniforms = {name: (kind, int(length or 0)) for kind, name, length in _UNIFORM.findall(both)}
    used = frozenset(re.findall(r"\w+", _UNIFORM.sub("", both))) & uniforms.keys()
    origin = (source.origin(len(source.origins)),)
    stages = [Source(text, origin * (text.count("\n") + 1)) for text in (vertex, fragment)]
    return Compiled(stages[0], stages[1], uniforms, frozenset(used))


def _forgiven(source: Source) -> Source:
    """Allows what Microsoft's compiler forgives and glslang does not, and drops the pragmas meant for the host."""
    text = re.sub(r"^[ \t]*#[ \t]*pragma\b.*$", "", source.text, flags=re.MULTILINE)
    text = re.sub(r"\b0[xX][0-9a-fA-F]+([0-9a-fA-F]{8})(?=[uU]?\b)", r"0x\1", text)  # cut to 32 bits
    # A function may assign to a uniform. The code after its declaration gets a private copy.
    for name in set(re.findall(r"[;{})]\s*(\w+)(?:\.\w+)?\s*[-+*/]?=(?!=)", text)):
        for found in re.finditer(rf"(?:^|(?<=;))[ \t]*(?:uniform\s+)?(\w+)\s+{name}\s*;", text, re.MULTILINE):
            if text.count("{", 0, found.start()) == text.count("}", 0, found.start()):
                rest = re.sub(rf"(?<![.\w]){name}\b(?!\s*:)", f"pf_copy{name}", text[found.end() :])
                text = f"{text[: found.end()]} static {found[1]} pf_copy{name} = {name};{rest}"
                break
    return _redefining(source.with_text(text))


def _redefining(source: Source) -> Source:
    """That compiler only warns of a macro that is defined twice."""
    lines = [
        (written, origin)
        for line, origin in zip(source.text.split("\n"), source.origins, strict=True)
        for written in (*(f"#undef {name}" for name in re.findall(r"^\s*#\s*define\s+(\w+)", line)), line)
    ]
    return Source("\n".join(line for line, _ in lines), tuple(origin for _, origin in lines), source.files)


def _components(glsl_type: str) -> int:
    return int(glsl_type[-1]) if glsl_type[-1].isdigit() else 1


def _stage(source: Source, stage: str, entry: str, where: str) -> str:
    def translated() -> str:
        module = spirv.with_hlsl_remainders(to_spirv(source, stage, where, _FLAGS, entry))
        names = {
            (direction, at): f"pf_target{at}" if (stage, direction) == ("frag", "out") else f"pf_{direction}_{semantic}"
            for direction, at, semantic in spirv.interface(module)
        }
        return plain_uniforms(to_glsl(module, names, where))

    return remembered((stage, entry, source.text), translated)
