"""RetroArch's GLSL shaders, run as its `gl` driver runs them. Every texture has its top row at v = 0."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...gl.declarations import used_words
from ...gl.mesh import Mesh
from ...gl.source import Source, join, parse
from ...graph.buffers import FRAME, RESULT
from ...graph.draw import Draw, Read, Size
from ..dialects import free_name, modernized
from ..program import DrawContext, ScalingProgram
from ..scaling import AskedSize
from .common import CORNERS, PROJECTION, TURN_OVER, WITH_ALPHA, preset_parameters
from .preset_file import Preset, PresetPass, Sampling, Scale

_EARLIER = ("Prev", *(f"Prev{n}" for n in range(1, 7)))
_OWN_OUTPUT = re.compile(r"(?:layout\s*\([^)]*\)\s*)?\bout[ \t]+(?:\w+[ \t]+)?vec4[ \t]+((?i:\w*frag_?colou?r))[ \t]*;")
_STOCK = """#if defined(VERTEX)
in vec4 VertexCoord; in vec2 TexCoord; out vec2 at; uniform mat4 MVPMatrix;
void main() { gl_Position = MVPMatrix * VertexCoord; at = TexCoord; }
#else
in vec2 at; uniform sampler2D Texture;
void main() { gl_FragColor = vec4(textureLod(Texture, at, 0.0).rgb, 1.0); }
#endif"""


@dataclass(frozen=True)
class _Picture:
    read: Read
    size: Size
    room: Size


@dataclass(frozen=True)
class _Code:
    vertex: Source
    fragment: Source
    words: frozenset[str]
    samplers: tuple[str, ...]


def _code(source: Source, aliases: list[str]) -> _Code:
    text = re.sub(r"^[ \t]*#[ \t]*pragma\b.*$", "", source.text, flags=re.MULTILINE)
    text = re.sub(r"\bruby(?=[A-Z])", "", text)  # an older spelling of every uniform
    for name in set(_OWN_OUTPUT.findall(text)):  # so that there is one output, whichever #if is taken
        text = re.sub(rf"\b{name}\b", "gl_FragColor", _OWN_OUTPUT.sub("", text))
    source = source.with_text(text)
    shared = ["#define PARAMETER_UNIFORM", *(f"#define {alias}_ALIAS" for alias in aliases if alias.isidentifier())]
    output = "out vec4 pf_result;" * ("gl_Frag" in text.replace("gl_FragCoord", ""))
    vertex = join(["#define VERTEX", *shared, modernized(source, "out")])
    samplers = tuple(map(free_name, re.findall(r"\buniform\s+(?:\w+\s+)?sampler2D\s+(\w+)", text)))
    return _Code(vertex, join(["#define FRAGMENT", *shared, output, modernized(source)]), used_words(source), samplers)


@functools.lru_cache(maxsize=512)
def _quad(is_last: bool, extents: tuple[tuple[str, float, float], ...]) -> Mesh:
    """The last pass turns the picture upright."""
    corners = np.abs(CORNERS - (0, 1)) if is_last else CORNERS
    coordinates = {f"{name}TexCoord": CORNERS * extent for name, *extent in extents}
    white = np.ones((6, 4))
    return Mesh(VertexCoord=corners, LUTTexCoord=CORNERS, COLOR=white, Color=white, **coordinates)


def _side(scale: Scale, source: int, viewport: int) -> int:
    return max(int(scale[1] * {"viewport": viewport, "absolute": 1}.get(scale[0], source)), 1)


def _room(size: Size) -> Size:
    """Its textures have sides that are powers of two, and many shaders have come to depend on that."""
    return 1 << (size[0] - 1).bit_length(), 1 << (size[1] - 1).bit_length()


class RetroArch(ScalingProgram):
    def __init__(self, preset: Preset, texts: dict[Path, str]) -> None:
        self._preset, self._passes = preset, list(preset.passes)
        sources = {path: parse(text, str(path), path) for path, text in texts.items()}
        codes = {path: _code(source, [each.alias for each in preset.passes]) for path, source in sources.items()}
        self._codes = [codes[each.path] for each in preset.passes]
        if preset.passes[-1].scales:
            self._passes.append(PresetPass(Path()))
            self._codes.append(_code(join([_STOCK]), []))

        own = preset_parameters(preset, texts)
        self._asked = AskedSize(own)
        self._own = list(own)
        self.parameters = [*own.values(), *self._asked.parameters]
        self.files = list(
            dict.fromkeys([*preset.files, *(file for source in sources.values() for file in source.files)])
        )
        words = frozenset().union(*(code.words for code in self._codes))
        self._depth = max((n for n, name in enumerate(_EARLIER, 1) if f"{name}Texture" in words), default=0)
        self.preroll = None if "FrameCount" in words or preset.feedback is not None else self._depth

    def output_size(self, size: Size, value: Callable[[str], Any]) -> Size:
        return self._asked(size, value) or size

    def _pictures(self, context: DrawContext) -> list[_Picture]:
        """What each pass reads: the frame, and then the results of all but the last."""
        size, pictures = context.size, []
        largest = (max(*_room(size), 256),) * 2
        for number, each in enumerate(self._passes):
            pictures.append(_Picture(Read(f"pass {number}", each.input.filter, each.input.wrap), size, _room(largest)))
            across, down = each.scales or (("source", 1.0),) * 2
            size, largest = (
                (_side(across, before[0], context.out_size[0]), _side(down, before[1], context.out_size[1]))
                for before in (size, largest)
            )
        return pictures

    def _seen_by(self, number: int, pictures: list[_Picture], frame_index: int) -> dict[str, _Picture]:
        """By the start of their uniforms' names."""
        first = pictures[0]
        seen = {"": pictures[number], "Orig": first}
        for age, name in enumerate(_EARLIER[: self._depth], 1):  # the first frame stands in for those before it
            seen[name] = replace(first, read=first.read._replace(offset=-min(age, frame_index)))
        if (feedback := self._preset.feedback) is not None:
            seen["Feedback"] = replace(pictures[feedback + 1], read=pictures[feedback + 1].read._replace(offset=-1))
        for n, picture in enumerate(pictures[: number + 1]):
            names = [f"PassPrev{number + 1 - n}", *((f"Pass{n}", self._passes[n - 1].alias) if n else ())]
            seen |= dict.fromkeys(filter(None, names), picture)
        return seen

    def draws(self, context: DrawContext) -> list[Draw]:
        pictures, index = self._pictures(context), context.frame.index
        shared = {free_name(name): context.values[name] for name in self._own} | {
            "MVPMatrix": PROJECTION,
            "FrameDirection": 1,
            "FinalViewportSize": context.out_size,
        }
        tables = {
            name: Read(context.values[name], sampling.filter, sampling.wrap, top_down=True)
            for name, (_, sampling) in self._preset.textures.items()
        }
        first = pictures[0]
        draws = [
            Draw(TURN_OVER, "pass 0", first.size, {"frame": Read(FRAME, "nearest")}, kept=self._depth, room=first.room)
        ]
        for number, (each, code) in enumerate(zip(self._passes, self._codes, strict=True)):
            into = pictures[number + 1] if number + 1 < len(pictures) else None
            size, count = into.size if into else context.out_size, index % (each.frame_count_mod or index + 1)
            reads = dict.fromkeys(code.samplers, pictures[number].read)  # a sampler of any other name is unit 0
            reads |= {name: read for name, read in tables.items() if name in code.words}
            values, extents = shared | {"OutputSize": size, "FrameCount": count}, []
            for name, picture in self._seen_by(number, pictures, index).items():
                if f"{name}Texture" in code.words:
                    reads[f"{name}Texture"] = picture.read
                if not name or f"{name}TexCoord" in code.words:
                    extents.append((name, picture.size[0] / picture.room[0], picture.size[1] / picture.room[1]))
                values |= {f"{name}InputSize": picture.size, f"{name}TextureSize": picture.room}
            target, kept = into.read.source if into else RESULT, number == self._preset.feedback
            mesh, room = _quad(into is None, tuple(extents)), into.room if into else None
            draws.append(Draw(code.fragment, target, size, reads, values, each.format, kept, code.vertex, mesh, room))
        if not context.frame.opaque:
            draws[-1] = replace(draws[-1], target="last", format="rgba8")
            draws.append(Draw(WITH_ALPHA, RESULT, context.out_size, {"last": Read("last"), "frame": Read(FRAME)}))
        return draws


def from_shader(text: str, path: Path) -> RetroArch:
    return RetroArch(Preset([PresetPass(path, Sampling())]), {path: text})
