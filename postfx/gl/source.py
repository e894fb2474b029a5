"""Shader text that remembers which file and line each of its lines came from."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .. import limits
from ..errors import ShaderError, suggestion
from ..files.confinement import check_file

LIBRARY = Path(__file__).parent / "include"

_COMMENT = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_INCLUDE = re.compile(r'\s*#\s*include\s*(?:"([^"]+)"|<([^>]+)>)\s*$')
_OPTIONAL_INCLUDE = re.compile(r'\s*#\s*pragma\s+include_optional\s*"([^"]+)"')
_OURS_TO_WRITE = re.compile(r"\s*#\s*(version|line)\b")


class Origin(NamedTuple):
    file: str
    line: int
    written: str
    """The line as its author wrote it, comment included."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, eq=False)
class Source:
    text: str
    origins: tuple[Origin | None, ...]
    """One for each line; None where postfx wrote the line."""
    files: tuple[Path, ...] = ()
    """The user's files that went into it."""

    def origin(self, line: int) -> Origin | None:
        """Where a line (from 1) came from. A fault found in our own lines began in the user's last line before them."""
        return next(filter(None, reversed(self.origins[:line])), None) or next(filter(None, self.origins), None)

    def with_text(self, text: str) -> "Source":
        """The same lines, reworded."""
        return Source(text, self.origins, self.files)


def join(parts: Iterable[Source | str]) -> Source:
    sources = [p if isinstance(p, Source) else Source(p, (None,) * (p.count("\n") + 1)) for p in parts]
    return Source(
        "\n".join(source.text for source in sources),
        tuple(origin for source in sources for origin in source.origins),
        tuple(dict.fromkeys(file for source in sources for file in source.files)),
    )


def read_text(path: Path, limit: int = limits.SHADER_BYTES) -> str:
    check_file(path)
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise ShaderError(f"Cannot read the shader {path}: {error.strerror}.") from None
    check_length(text, path, limit)
    if "\0" in text:
        raise ShaderError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text


def check_length(text: str, path: Path, limit: int = limits.SHADER_BYTES) -> None:
    if len(text) > limit:
        raise ShaderError(f"{path} is larger than the limit for a shader, {limit >> 20} MiB.")


def strip_comments(text: str) -> str:
    """Blanks comments, keeping every line where it was."""
    return _COMMENT.sub(lambda m: m[0] if m[0][0] == '"' else " " + "\n" * m[0].count("\n"), text)


def load(shader: str | os.PathLike[str], name: str = "<shader>") -> Source:
    """A `Path` is a file and a `str` is the text itself."""
    if isinstance(shader, str):
        return parse(shader, name)
    path = Path(shader)
    return parse(read_text(path), str(path), path)


def parse(
    text: str, name: str, path: Path | None = None, library: Path = LIBRARY, first_line: int = 1, once: bool = True
) -> Source:
    """Removes comments and expands includes: each file `once`, or else wherever it is named."""
    limit = limits.SHADER_BYTES if once else limits.HOOK_FILE_BYTES
    lines: list[str] = []
    origins: list[Origin] = []
    seen = [path.resolve()] if path else []
    size = 0

    def expand(text: str, name: str, folder: Path, stack: tuple[Path, ...], first_line: int = 1) -> None:
        nonlocal size
        size += len(text)
        if size > limit:
            raise ShaderError(f"{name} takes the shader past its limit of {limit >> 20} MiB.")
        text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).replace("\xa0", " ")
        for number, (code, written) in enumerate(zip(_code_lines(text), text.split("\n"), strict=True), first_line):
            origin = Origin(name, number, written)
            if optional := _OPTIONAL_INCLUDE.match(code):
                code = f'#include "{optional[1]}"' if in_any_case(folder, optional[1]) else ""
            include = _INCLUDE.match(code)
            lines.append("" if include or _OURS_TO_WRITE.match(code) else code)
            origins.append(origin)
            if not include:
                continue
            target = _find_include(include[1] or include[2], folder, library, origin)
            if target in stack:
                raise ShaderError(f"{origin}: include cycle: {' -> '.join(p.name for p in (*stack, target))}.")
            if len(stack) > limits.INCLUDE_DEPTH:
                raise ShaderError(f"{origin}: includes are nested deeper than the limit, {limits.INCLUDE_DEPTH}.")
            if target not in seen or not once:
                seen.append(target)
                expand(read_text(target), str(target), target.parent, (*stack, target))

    expand(text, name, path.parent if path else Path(), tuple(seen), first_line)
    return Source(
        "\n".join(lines), tuple(origins), tuple(file for file in dict.fromkeys(seen) if library not in file.parents)
    )


def _code_lines(text: str) -> list[str]:
    """Lines without comments. A continued line is joined to its first, since GLSL 3.30 has no continuation."""
    lines = strip_comments(text).split("\n")
    for number in reversed(range(len(lines) - 1)):
        if lines[number].rstrip().endswith("\\"):
            lines[number : number + 2] = [lines[number].rstrip()[:-1] + " " + lines[number + 1], ""]
    return lines


def in_any_case(folder: Path, name: str) -> Path | None:
    """A file as it is named on Windows, where shaders are often written: letter case and slashes do not matter."""
    for part in Path(name.replace("\\", "/")).parts:
        siblings = sorted(folder.glob("*")) if os.path.isdir(folder) and not os.path.exists(folder / part) else []
        folder = next((each for each in siblings if each.name.lower() == part.lower()), folder / part)
    return folder if os.path.isfile(folder) else None


def _find_include(name: str, folder: Path, library: Path, origin: Origin) -> Path:
    name = name.replace("\\", "/")
    ours = {file.name.lower(): file for file in library.iterdir()}
    # Our stand-ins for Unity's packages. A project's copy of StdLib.hlsl would declare again what we supply.
    file = name.replace("PostProcessing/Common.hlsl", "Fullscreen.hlsl").rpartition("/")[2]
    stand_in = in_any_case(library / "packages", file)
    if name.startswith("Packages/com.unity.render-pipelines.") and library != LIBRARY:
        return stand_in or library / "packages" / "Core.hlsl"  # what a shader then lacks, the compiler names
    if stand_in and (name.startswith("Packages/com.unity.") or library in folder.parents):
        return stand_in
    if not name.startswith("postfx/"):
        # Unity also looks from the project's root.
        for base in (folder, *(folder.absolute().parents if name.startswith(("Assets/", "Packages/")) else ())):
            if found := in_any_case(base, name):
                return stand_in if stand_in and "define UNITY_POSTFX_STDLIB" in read_text(found) else found.resolve()
    if stand_in and ("PostProcessing" in name or stand_in.name == "StdLib.hlsl"):
        return stand_in
    if found := ours.get(name.removeprefix("postfx/").lower()):
        return found
    hint = suggestion(name, (f"postfx/{known}" for known in ours)) if name.startswith("postfx/") else ""
    raise ShaderError(f"{origin}: cannot find the include '{name}'. {hint}".strip())
