"""The Interactive Shader Format, versions 1 and 2."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import ShaderError
from ..gl.declarations import declarations
from ..gl.source import join, load, parse
from ..graph.buffers import FRAME, RESULT
from ..graph.draw import Draw, Read
from ..graph.loaded import textures_read
from ..parameters.parameter import Parameter
from .arithmetic import evaluate
from .dialects import free_name, modernized
from .imported import date, parse_json, with_default
from .program import QUAD, DrawContext, ImportedProgram, shown
from .sound import IsfSound

HEADER = re.compile(r"\A(?:\s|//[^\n]*\n|/\*(?!\s*\{)(?:[^*]|\*(?!/))*+\*/)*+/\*\s*(\{\s*[\"}].*?)\*/", re.DOTALL)

_PRELUDE = Path(__file__).with_suffix(".glsl").read_text(encoding="utf-8")
_VERTEX_PRELUDE = """in vec2 pf_corner;
out vec2 isf_FragNormCoord;
void isf_vertShaderInit() {
    isf_FragNormCoord = pf_corner;
    gl_Position = vec4(2.0 * pf_corner - 1.0, 0.0, 1.0);
}"""
_TYPES = {
    "event": ("bool", "bool", 1),
    "bool": ("bool", "bool", 1),
    "long": ("int", "int", 1),
    "float": ("float", "float", 1),
    "point2d": ("vec2", "vector", 2),
    "color": ("vec4", "color", 4),
    "image": ("sampler2D", "texture", 1),
    "audio": ("sampler2D", "texture", 1),
    "audiofft": ("sampler2D", "texture", 1),
}
"""The GLSL type, the kind of parameter, and its size."""
_MOST_PASSES = 64


@dataclass(frozen=True)
class _Buffer:
    width: str = "$WIDTH"
    height: str = "$HEIGHT"
    format: str = "rgba8"
    persistent: bool = False


def _is_on(flag: Any) -> bool:
    return str(flag).lower() not in ("false", "no", "0", "0.0", "none", "")


class Isf(ImportedProgram):
    def __init__(self, text: str, path: Path) -> None:
        match = HEADER.match(text)
        assert match
        self._header_text, self._path = text[: match.end()], path
        # Hosts forgive a comma before a closing bracket.
        header_json = re.sub(r'("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])', r"\1", match[1])
        header = parse_json("\n" * text.count("\n", 0, match.start(1)) + header_json, path)
        try:
            parameters, types = self._read_inputs(header)
            self._read_passes(header)
        except (AttributeError, KeyError, TypeError, ValueError, IndexError, OverflowError) as error:
            raise ShaderError(f"{path}: the ISF header has a missing or misshapen entry ({error}).") from None

        uniforms = []
        for name, kind in (types | dict.fromkeys(self._buffers, "sampler2D")).items():
            if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
                raise ShaderError(f"{self._where(name)}: {name!r} cannot be the name of a GLSL variable.")
            uniforms.append(f"uniform {kind} {free_name(name)};")
            if kind == "sampler2D":  # what the reference host declares, and some shaders have come to use
                size = f"IMG_SIZE({free_name(name)})"
                uniforms.append(f"#define _{name}_imgSize {size}\n#define _{name}_imgRect vec4(0.0, 0.0, {size})")
        fragment = parse(text, str(path), path)
        vertex_path = next((p for p in map(path.with_suffix, (".vs", ".VS", ".vert")) if p.is_file()), None)
        vertex = modernized(load(vertex_path), "out") if vertex_path else "void main() { isf_vertShaderInit(); }"
        self._vertex = join([_PRELUDE, *uniforms, _VERTEX_PRELUDE, vertex])
        self._fragment = join(
            [_PRELUDE, *uniforms, "in vec2 isf_FragNormCoord;\nout vec4 pf_result;", modernized(fragment)]
        )
        own = declarations(fragment).words | (declarations(load(vertex_path)).words if vertex_path else frozenset())
        remembers = "FRAMEINDEX" in own or any(buffer.persistent for buffer in self._buffers.values())
        self.parameters, self.files = parameters, (*fragment.files, *self._vertex.files)
        self.preroll, self.reads_step, self.needs = (
            None if remembers else 0,
            "TIMEDELTA" in own,
            textures_read(parameters, own),
        )

    def _where(self, word: str) -> str:
        line = self._header_text.count("\n", 0, max(self._header_text.find(f'"{word}"'), 0)) + 1
        return f"{self._path}:{line}"

    def _read_inputs(self, header: dict[str, Any]) -> tuple[list[Parameter], dict[str, str]]:
        inputs = [(str(entry["NAME"]), entry["TYPE"].lower(), entry) for entry in header.get("INPUTS") or []]
        images = [name for name, kind, _ in inputs if kind == "image"]
        self._frame = next((name for name in ("inputImage", "startImage", *images) if name in images), "")
        parameters, types = [], {}
        for name, kind, entry in inputs:
            if kind not in _TYPES:
                raise ShaderError(
                    f"{self._where(name)}: '{name}' is an input of type {entry['TYPE']}, which is not supported."
                )
            types[name] = _TYPES[kind][0]
            if name != self._frame:
                parameters.append(self._parameter(name, kind, entry))
        imported = header.get("IMPORTED") or {}
        for name, entry in imported.items() if isinstance(imported, dict) else ((str(e["NAME"]), e) for e in imported):
            if entry.get("TYPE") == "cube":
                raise ShaderError(f"{self._where(name)}: '{name}' is a cube map, which postfx does not support.")
            types[name] = "sampler2D"
            parameters.append(
                with_default(Parameter(name, "texture", None), self._path.parent / entry["PATH"], self._where(name))
            )
        return parameters, types

    def _parameter(self, name: str, isf_type: str, entry: dict[str, Any]) -> Parameter:
        _, kind, size = _TYPES[isf_type]
        help, default, values = str(entry.get("LABEL", "")), entry.get("DEFAULT"), entry.get("VALUES")
        low, high = (min(values), max(values)) if values else (entry.get("MIN"), entry.get("MAX"))
        if isf_type.startswith("audio"):
            sound = IsfSound(f"{self._path.name}: {name}", isf_type == "audiofft", max(int(high or 0), 0))
            return Parameter(name, kind, sound, help=help)
        if kind == "texture":
            return Parameter(name, kind, None, help=help)
        if kind == "bool":
            return Parameter(name, kind, _is_on(default), help=help)
        if size > 1:
            default = (
                [*map(float, default or ()), 0, 0, 0, 1][:size] if len(default or ()) != 3 else (default or ())[:size]
            )
            slider = (min(low), max(high)) if isinstance(low, list) and isinstance(high, list) else None
            return with_default(
                Parameter(name, kind, 0, help=help, size=size, slider=slider), default, self._where(name)
            )
        if values:
            labelled = zip(values, entry.get("LABELS", []), strict=False)
            help += " " + ", ".join(f"{value}: {label}" for value, label in labelled)
        low, high = (None if end is None else float(end) for end in (low, high))
        default = (
            float(default)
            if default is not None
            else values[0]
            if values
            else (low or 0)
            if (high or 0) < 0 or (low or 0) > 0
            else 0
        )
        return with_default(
            Parameter(name, kind, 0, low, high, help.strip()),
            int(default) if kind == "int" else default,
            self._where(name),
        )

    def _read_passes(self, header: dict[str, Any]) -> None:
        kept = header.get("PERSISTENT_BUFFERS") or {}  # version 1
        settings: dict[str, dict[str, Any]] = {
            name: {**(kept[name] if isinstance(kept, dict) else {}), "PERSISTENT": True} for name in kept
        }
        passes = header.get("PASSES") or [{}]
        if len(passes) > _MOST_PASSES:
            raise ShaderError(f"{self._where('PASSES')}: the limit is {_MOST_PASSES} passes.")
        self._targets: list[str] = [entry.get("TARGET") or "" for entry in passes]
        for name, entry in zip(self._targets, passes, strict=True):
            if name:
                settings.setdefault(name, {}).update({key.upper(): value for key, value in entry.items()})
        self._buffers = {
            str(name): _Buffer(
                str(entry.get("WIDTH", "$WIDTH")),
                str(entry.get("HEIGHT", "$HEIGHT")),
                "rgba32f" if _is_on(entry.get("FLOAT")) else "rgba8",
                _is_on(entry.get("PERSISTENT")),
            )
            for name, entry in settings.items()
        }

    def _side(self, expression: str, variables: dict[str, Any]) -> int:
        try:
            return max(int(evaluate(expression, variables)), 1)
        except ValueError as error:
            raise ShaderError(
                f"{self._where(expression)}: the size '{expression[:80]}' cannot be worked out: {error}."
            ) from None

    def draws(self, context: DrawContext) -> list[Draw]:
        frame, variables = context.frame, {**context.values, "WIDTH": context.size[0], "HEIGHT": context.size[1]}
        values = {free_name(name): value for name, value in context.values.items()}
        values |= {
            "TIME": frame.time,
            "TIMEDELTA": frame.step,
            "FRAMEINDEX": frame.index,
            "DATE": date(frame, january=1),
        }
        reads = {free_name(self._frame): Read(FRAME)} | {free_name(name): Read(name) for name in self._buffers}
        draws = []
        for index, name in enumerate(self._targets):
            buffer = self._buffers.get(name, _Buffer())
            size = self._side(buffer.width, variables), self._side(buffer.height, variables)
            own = values | {"PASSINDEX": index, "RENDERSIZE": size}
            draws.append(
                Draw(
                    self._fragment,
                    name or RESULT,
                    size,
                    reads,
                    own,
                    buffer.format,
                    buffer.persistent,
                    self._vertex,
                    QUAD,
                )
            )
        if last := self._targets[-1]:
            draws.append(shown(last, context.size))
        return draws
