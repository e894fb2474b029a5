"""glslang and SPIRV-Cross, which turn HLSL and Vulkan's GLSL into ours. The user installs them."""

import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from ..errors import PostFXError, ShaderError
from ..files.staging import staged
from ..gl.program import describe_log
from ..gl.source import Source
from ..version import __version__

INSTALL_HINT = (
    "Install glslang and SPIRV-Cross: `sudo apt install glslang-tools spirv-cross`, "
    "`brew install glslang spirv-cross`, or on Windows `winget install KhronosGroup.VulkanSDK`."
)
_TOOLS = ("glslangValidator", "spirv-cross")
_SECONDS = 60
_BLOCK = re.compile(r"^struct (\w+)\n\{\n([^}]*?)^\};\n+uniform \1 (\w+);\n", re.MULTILINE)
_MEMBER = re.compile(r"(\w+(?:\[\d+\])*;)$")


def missing_tools() -> list[str]:
    return [tool for tool in _TOOLS if not shutil.which(tool)]


def remembered(key: Sequence[str], translate: Callable[[], str]) -> str:
    """From the cache on disk, if this text has been compiled before."""
    digest = hashlib.sha256(json.dumps([__version__, *key]).encode()).hexdigest()
    cached = platformdirs.user_cache_path("postfx") / f"{digest}.glsl"
    with suppress(OSError):
        return cached.read_text(encoding="utf-8")
    glsl = translate()
    with suppress(OSError, PostFXError):  # a home folder that cannot be written costs only time
        cached.parent.mkdir(parents=True, exist_ok=True)
        with staged(cached) as part:
            part.write_text(glsl, encoding="utf-8")
    return glsl


def _run(command: list[str], where: str, text: str = "") -> subprocess.CompletedProcess[str]:
    if missing := missing_tools():
        raise ShaderError(f"{where}: this kind of shader needs {' and '.join(missing)}. {INSTALL_HINT}")
    try:
        return subprocess.run(
            command, input=text, capture_output=True, encoding="ascii", errors="replace", timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ShaderError(f"{where}: {command[0]} had not finished after {_SECONDS} seconds.") from None


def to_spirv(source: Source, stage: str, where: str, flags: Sequence[str] = (), entry: str = "main") -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "stage.spv")
        command = [_TOOLS[0], "--stdin", "-V", *flags, "-S", stage, "-e", entry, "-o", str(file)]
        result = _run(command, where, source.text + "\n")
        if "Entry point not found" in result.stdout and not re.search(r"ERROR: \w+:\d+:", result.stdout):
            raise ShaderError(f"{where}: there is no function named '{entry}'.")
        if result.returncode or not file.exists():
            said = result.stdout + result.stderr
            log = re.sub(r"^.*(compilation terminated|SPIR-V is not generated).*$", "", said, flags=re.MULTILINE)
            raise ShaderError(describe_log(log or "glslang crashed on this shader", source))
        return file.read_bytes()


def to_glsl(module: bytes, names: dict[tuple[str, int], str], where: str, flags: Sequence[str] = ()) -> str:
    """`names` are for the variables that are "in" or "out" at a location."""
    flags = [*flags, "--no-es", "--no-420pack-extension", "--glsl-emit-ubo-as-plain-uniforms"]
    for (direction, location), name in names.items():
        flags += ["--rename-interface-variable", direction, str(location), name]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "stage.spv")).write_bytes(module)
        for version in ("330", "400"):  # a program that needs the second is compiled again as that
            if not (result := _run([_TOOLS[1], str(file), "--version", version, *flags], where)).returncode:
                return re.sub(r"^#version.*$", "", result.stdout, flags=re.MULTILINE)
    raise ShaderError(f"{where}: this pass uses something that OpenGL 3.3 lacks: {result.stderr.strip()}")


def plain_uniforms(glsl: str, prefix: str = "") -> str:
    """SPIRV-Cross gathers uniforms in structs. Set free, they keep their names and both stages share them."""
    declared: set[str] = set()
    for block in list(_BLOCK.finditer(glsl)):
        members = [_MEMBER.sub(rf"{prefix}\1", member.strip()) for member in block[2].splitlines()]
        glsl = glsl.replace(block[0], "".join(f"uniform {member}\n" for member in members if member not in declared))
        glsl = re.sub(rf"(?<![\w.]){block[3]}\.", prefix, glsl)
        declared.update(members)
    return glsl
