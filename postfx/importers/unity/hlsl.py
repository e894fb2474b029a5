"""Compiling one Unity pass to GLSL, with glslang and SPIRV-Cross."""

import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ...errors import PostFXError, ShaderError
from ...gl.program import describe_log
from ...gl.source import Source
from ...staging import staged
from ...version import __version__
from . import spirv
from .shaderlab import INCLUDES

INSTALL_HINT = (
    "Install glslang and SPIRV-Cross: `sudo apt install glslang-tools spirv-cross`, "
    "`brew install glslang spirv-cross`, or on Windows the Vulkan SDK."
)
_TOOLS = ("glslangValidator", "spirv-cross")
_SECONDS = 60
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
_BLOCK = re.compile(r"^struct (\w+)\n\{\n([^}]*?)^\};\n+uniform \1 (\w+);\n", re.MULTILINE)
_UNIFORM = re.compile(r"^uniform (\w+) (\w+)(?:\[(\d+)\])?;", re.MULTILINE)
_VARIABLE = r"^(?:layout\(.*?\) )?((?:\w+ )*){direction} (\w+) pf_{direction}_(\w+);$"


@dataclass(frozen=True)
class Compiled:
    vertex: Source
    fragment: Source
    uniforms: dict[str, tuple[str, int]]
    """GLSL type and array length (0 if it is no array) of all that the code declares."""
    used: frozenset[str]


def missing_tools() -> list[str]:
    return [tool for tool in _TOOLS if not shutil.which(tool)]


def compile_pass(source: Source, vertex_entry: str, fragment_entry: str, where: str) -> Compiled:
    source = _as_unity_reads_it(source)
    vertex, fragment = _stage(source, "vert", vertex_entry, where), _stage(source, "frag", fragment_entry, where)

    def vertex_input(match: re.Match[str]) -> str:
        value = _VERTEX_INPUTS.get(match[3].rstrip("0123456789").removeprefix("SV_"), "vec4(0.0)")
        return f"#define pf_in_{match[3]} {match[2]}({value})"

    vertex = re.sub(_VARIABLE.format(direction="in"), vertex_input, vertex, flags=re.MULTILINE)
    vertex = _EITHER_MESH.replace("OWN", vertex.replace("void main()", "void pf_main()"))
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


def _as_unity_reads_it(source: Source) -> Source:
    """Allows things that Unity's compiler forgives and glslang does not, and drops the pragmas meant for Unity."""
    text = re.sub(r"^[ \t]*#[ \t]*pragma\b.*$", "", source.text, flags=re.MULTILINE)
    text = re.sub(r"\b0[xX][0-9a-fA-F]+([0-9a-fA-F]{8})(?=[uU]?\b)", r"0x\1", text)  # cut to 32 bits
    text = _without_duplicates(source.with_text(text))
    # A function may assign to a uniform. The code after its declaration gets a private copy.
    for name in set(re.findall(r"[;{})]\s*(\w+)(?:\.\w+)?\s*[-+*/]?=(?!=)", text)):
        for found in re.finditer(rf"(?:^|(?<=;))[ \t]*(?:uniform\s+)?(\w+)\s+{name}\s*;", text, re.MULTILINE):
            if text.count("{", 0, found.start()) == text.count("}", 0, found.start()):
                rest = re.sub(rf"(?<![.\w]){name}\b(?!\s*:)", f"pf_copy{name}", text[found.end() :])
                text = f"{text[: found.end()]} static {found[1]} pf_copy{name} = {name};{rest}"
                break
    return _redefining(source.with_text(text))


def _redefining(source: Source) -> Source:
    """Unity only warns of a macro that is defined twice."""
    lines = [
        (written, origin)
        for line, origin in zip(source.text.split("\n"), source.origins, strict=True)
        for written in (*(f"#undef {name}" for name in re.findall(r"^\s*#\s*define\s+(\w+)", line)), line)
    ]
    return Source("\n".join(line for line, _ in lines), tuple(origin for _, origin in lines), source.files)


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


def _components(glsl_type: str) -> int:
    return int(glsl_type[-1]) if glsl_type[-1].isdigit() else 1


def _stage(source: Source, stage: str, entry: str, where: str) -> str:
    """GLSL for one stage, from the cache on disk if this text has been compiled before."""
    digest = hashlib.sha256(json.dumps([__version__, stage, entry, source.text]).encode()).hexdigest()
    cached = platformdirs.user_cache_path("postfx") / f"{digest}.glsl"
    with suppress(OSError):
        return cached.read_text(encoding="utf-8")
    glsl = _plain_uniforms(_translate(source, stage, entry, where))
    with suppress(OSError, PostFXError):  # a home folder that cannot be written costs only time
        cached.parent.mkdir(parents=True, exist_ok=True)
        with staged(cached) as part:
            part.write_text(glsl, encoding="utf-8")
    return glsl


def _run(command: list[str], where: str, text: str = "") -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command, input=text, capture_output=True, encoding="ascii", errors="replace", timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ShaderError(f"{where}: {command[0]} had not finished after {_SECONDS} seconds.") from None


def _translate(source: Source, stage: str, entry: str, where: str) -> str:
    if missing := missing_tools():
        raise ShaderError(f"{where}: a Unity shader needs {' and '.join(missing)}. {INSTALL_HINT}")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "stage.spv")
        flags = "--stdin -D -V --hlsl-dx9-compatible --auto-map-bindings --auto-map-locations -fhlsl_functionality1"
        result = _run([_TOOLS[0], *flags.split(), "-S", stage, "-e", entry, "-o", str(file)], where, source.text + "\n")
        if "Entry point not found" in result.stdout and not re.search(r"ERROR: \w+:\d+:", result.stdout):
            raise ShaderError(f"{where}: there is no function named '{entry}'.")
        if result.returncode or not file.exists():
            log = re.sub(
                r"^.*(compilation terminated|SPIR-V is not generated).*$", "", result.stdout + result.stderr, flags=re.M
            )
            raise ShaderError(describe_log(log or "glslang crashed on this shader", source))
        module = spirv.with_hlsl_remainders(file.read_bytes())
        file.write_bytes(module)
        command = [
            _TOOLS[1],
            str(file),
            "--version",
            "330",
            "--no-es",
            "--no-420pack-extension",
            "--glsl-emit-ubo-as-plain-uniforms",
        ]
        for direction, location, semantic in spirv.interface(module):
            name = f"pf_target{location}" if (stage, direction) == ("frag", "out") else f"pf_{direction}_{semantic}"
            command += ["--rename-interface-variable", direction, str(location), name]
        result = _run(command, where)
    if result.returncode:
        raise ShaderError(f"{where}: this pass uses something that OpenGL 3.3 lacks: {result.stderr.strip()}")
    return re.sub(r"^#version.*$", "", result.stdout, flags=re.MULTILINE)


def _plain_uniforms(glsl: str) -> str:
    """SPIRV-Cross gathers uniforms in structs. Set free, they keep their names and both stages share them."""
    for block in list(_BLOCK.finditer(glsl)):
        glsl = glsl.replace(block[0], "".join(f"uniform {member.strip()}\n" for member in block[2].splitlines()))
        glsl = re.sub(rf"\b{block[3]}\.", "", glsl)
    return glsl
