"""mpv's user shaders, run through the stages of a video player."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ... import limits
from ...errors import ShaderError, suggestion
from ...gl.declarations import declarations
from ...graph.buffers import FRAME, RESULT
from ...graph.draw import Draw, Read, Size
from ..program import DrawContext, ScalingProgram
from ..scaling import AskedSize, resampled
from .hook_code import Shape, conversion, fragment, sees_rows
from .hook_file import Hook, HookFile, read_hooks

_PLANES = ("LUMA", "CHROMA")
_STAGES = (
    *_PLANES, "RGB", "LUMA_SCALED", "CHROMA_SCALED", "NATIVE", "MAIN", "LINEAR", "SIGMOID", "PREKERNEL", "POSTKERNEL",
    "SCALED", "PREOUTPUT", "OUTPUT",
)  # fmt: skip
_NEVER_THERE = ("ALPHA", "ALPHA_SCALED", "XYZ")
_LIKELY_SCALES = (2, 3, 4)


@dataclass(frozen=True)
class _Picture:
    buffer: str
    size: Size
    components: int = 3
    offset: tuple[float, float] = (0.0, 0.0)
    """In its pixels, to the right and down."""


class _Missing(Exception):
    """A hook names a texture that is not there, as when the hook that saves it did not run. It is then left out."""


class Hooks(ScalingProgram):
    minds_alpha = True

    def __init__(self, text: str, path: Path) -> None:
        self._file = file = read_hooks(text, path)
        self._asked = AskedSize(file.declarations)
        self.parameters = [*file.parameters, *self._asked.parameters]
        self.files = list(dict.fromkeys([path, *(each for hook in file.hooks for each in hook.code.files)]))
        self.preroll = None if any(declarations(hook.code).may_use("frame") for hook in file.hooks) else 0
        self._layout = _Layout.of(file)
        known = {*_STAGES, *_NEVER_THERE, *file.tables, *(hook.save for hook in file.hooks), "HOOKED", "NATIVE_CROPPED"}
        for hook in file.hooks:
            for name in (name for name in hook.stages if name not in (*_STAGES, *_NEVER_THERE)):
                raise ShaderError(f"{hook.where}: there is no stage '{name}' to hook. {suggestion(name, _STAGES)}")
            for name in {*hook.binds, *(word.partition(".")[0] for word in _words(hook) if _is_side(word))} - known:
                raise ShaderError(
                    f"{hook.where}: this hook reads the texture '{name}', and nothing in the file saves it."
                )
            for name in {word for word in _words(hook) if word.isidentifier()} - {*file.declarations, *file.constants}:
                raise ShaderError(f"{hook.where}: '{name}' is not a PARAM of this file.")
        if not any(stage in _STAGES for hook in file.hooks for stage in hook.stages):
            raise ShaderError(f"{path} hooks only {', '.join(file.hooks[0].stages)}, which postfx does not have.")

    def output_size(self, size: Size, value: Callable[[str], Any]) -> Size:
        """A hook asks how large the screen is. The answer is the size that, given that answer, the hooks arrive at."""

        def reached(screen: Size) -> Size:
            return _Player(self._file, self._layout, size, screen, value).up_to_the_scaler().size

        if asked := self._asked(size, value):
            return asked
        for scale in _LIKELY_SCALES:
            if (result := reached((size[0] * scale, size[1] * scale))) != size and reached(result) == result:
                return result
        return size

    def draws(self, context: DrawContext) -> list[Draw]:
        frame, player = (
            context.frame,
            _Player(self._file, self._layout, context.size, context.out_size, context.values.get),
        )
        chance = (round(frame.time * 1000) + 1) * 0.6180339887 % 1
        player.values = {**context.values, "input_size": context.size, "target_size": context.out_size}
        player.values = {"frame": frame.index, "random": chance} | player.values
        return player.all(frame.opaque)


def _words(hook: Hook) -> tuple[str, ...]:
    return (*hook.width.words, *hook.height.words, *hook.when.words)


def _is_side(word: str) -> bool:
    return word.partition(".")[2] in ("w", "h", "width", "height")


@dataclass(frozen=True)
class _Layout:
    """What follows from a file as a whole."""

    stages: frozenset[str]
    has_planes: bool
    binds_planes: bool
    halves_chroma: bool
    """For hooks that ask how large it is, which are there to enlarge it. Any other keeps all of the frame's colour."""
    top_down: bool

    @classmethod
    def of(cls, file: HookFile) -> "_Layout":
        stages = frozenset(stage for hook in file.hooks for stage in hook.stages)
        sized = {word.partition(".")[0] for hook in file.hooks for word in _words(hook)}
        binds_planes = any(name in _PLANES for hook in file.hooks for name in hook.binds)
        has_planes = any(stage.startswith(_PLANES) for stage in stages)
        halves = "CHROMA" in stages and bool(sized & {"CHROMA", "LUMA"})
        return cls(stages, has_planes, binds_planes, halves, any(sees_rows(hook.code) for hook in file.hooks))


class _Player:
    """One frame's way through the stages. It lists draws, and makes none."""

    def __init__(self, file: HookFile, layout: _Layout, size: Size, screen: Size, value: Callable[[str], Any]) -> None:
        self._file, self._layout, self._size, self._screen, self._value = file, layout, size, screen, value
        self._saved: dict[str, _Picture] = {}
        self._draws: list[Draw] = []
        self.values: Mapping[str, Any] | None = None
        """The uniforms. Without them only sizes are worked out."""

    def _convert(self, expression: str, *reads: _Picture, size: Size | None = None, components: int = 3) -> _Picture:
        result = replace(reads[0], buffer=str(len(self._draws)), size=size or reads[0].size, components=components)
        samplers = {name: Read(picture.buffer) for name, picture in zip("ab", reads, strict=False)}
        self._draws.append(
            Draw(conversion(expression), result.buffer, result.size, samplers, format=_format(components))
        )
        return result

    def _scaled(self, picture: _Picture, size: Size) -> _Picture:
        if picture.size == size:  # players would sooner be half a pixel out than soften the picture
            picture = replace(picture, offset=(round(picture.offset[0]), round(picture.offset[1])))
            if picture.offset == (0, 0):
                return picture
        name, (right, down) = str(len(self._draws)), picture.offset
        self._draws += resampled(
            picture.buffer, name, picture.size, size, (right, down if self._layout.top_down else -down)
        )
        return _Picture(name, size, picture.components)

    def _stage(self, stage: str, picture: _Picture) -> _Picture:
        for hook in (hook for hook in self._file.hooks if stage in hook.stages):
            self._saved[stage] = picture
            try:
                result = self._hooked(hook, picture)
            except _Missing:
                continue
            if hook.save in ("HOOKED", stage):
                picture = result or picture
            elif result:
                self._saved[hook.save] = result
        if stage != "OUTPUT":
            self._saved[stage] = picture
        return picture

    def _hooked(self, hook: Hook, hooked: _Picture) -> _Picture | None:
        def picture(name: str) -> _Picture:
            if (found := hooked if name == "HOOKED" else self._saved.get(name)) is None:
                raise _Missing
            return found

        def look_up(word: str) -> float:
            if not _is_side(word):
                return float(self._file.constants[word] if word in self._file.constants else self._value(word))
            name, _, side = word.partition(".")
            size = {"OUTPUT": self._screen, "NATIVE_CROPPED": self._size}.get(name) or picture(name).size
            return size[side.startswith("h")]

        if not hook.when(look_up):
            return None
        bound = {name: picture(name) for name in hook.binds if name not in self._file.tables}
        if "HOOKED" in bound:  # it goes by the name of its stage too
            bound = {stage: hooked for stage in hook.stages if self._saved.get(stage) is hooked} | bound
        width, height = (max(math.floor(side(look_up) + 0.5), 1) for side in (hook.width, hook.height))
        limits.check_frame_size(width, height, f"The result of the hook at {hook.where}")
        offset = (
            hooked.offset[0] * width / hooked.size[0] + hook.offset[0],
            hooked.offset[1] * height / hooked.size[1] + hook.offset[1],
        )
        result = _Picture(str(len(self._draws)), (width, height), hook.components or hooked.components, offset)
        if self.values is not None:
            self._draws.append(self._draw(hook, bound, result, dict(self.values, pf_size=result.size)))
        return result

    def _draw(self, hook: Hook, bound: dict[str, _Picture], result: _Picture, values: dict[str, Any]) -> Draw:
        file, words = self._file, declarations(hook.code).words
        tables = {name: file.tables[name] for name in hook.binds if name in file.tables}
        reads = {name: Read(table.texels, table.filter, table.wrap) for name, table in tables.items()}
        for name, picture in bound.items():
            reads[f"{name}_raw"] = Read(picture.buffer)
            values |= {f"{name}_size": picture.size, f"{name}_pt": (1 / picture.size[0], 1 / picture.size[1])}
        own = [f"#define {name} {number}" for name, number in file.constants.items()]
        own += [text.format(values[name]) for name, text in file.declarations.items() if name in words]
        shape = Shape(
            tuple((name, picture.size == result.size) for name, picture in bound.items()),
            tuple((name, table.dimensions) for name, table in tables.items()),
            "\n".join(own),
            result.components,
            self._layout.top_down,
        )
        return Draw(fragment(hook.code, shape), result.buffer, result.size, reads, values, _format(result.components))

    def up_to_the_scaler(self) -> _Picture:
        layout, picture = self._layout, _Picture(FRAME, self._size)
        if layout.top_down:
            picture = self._convert("TURNED(a)", picture)
        chroma_size = ((self._size[0] + 1) // 2, (self._size[1] + 1) // 2) if layout.halves_chroma else self._size
        self._saved = {"LUMA": picture, "CHROMA": replace(picture, size=chroma_size)}  # for their sizes, at least
        if layout.has_planes or layout.binds_planes:
            self._saved["LUMA"] = self._convert("luma(A)", picture, components=1)
            self._saved["CHROMA"] = self._convert("chroma(A)", picture, size=chroma_size, components=2)
        if layout.has_planes:
            luma, chroma = (self._stage(name, self._saved[name]) for name in _PLANES)
            luma = self._stage("LUMA_SCALED", luma)
            if layout.stages & {"CHROMA", "CHROMA_SCALED"} or max(map(abs, luma.offset)) >= 1:
                x, y = (chroma.offset[n] - luma.offset[n] * chroma.size[n] / luma.size[n] for n in (0, 1))
                chroma = self._stage("CHROMA_SCALED", self._scaled(replace(chroma, offset=(x, y)), luma.size))
            picture = self._convert("merged(A, B)", luma, chroma)
        else:
            picture = self._stage("RGB", picture)
        return self._stage("MAIN", self._stage("NATIVE", picture))

    def all(self, is_opaque: bool) -> list[Draw]:
        picture, stages = self.up_to_the_scaler(), self._layout.stages
        if is_linear := bool(stages & {"LINEAR", "SIGMOID"}):
            picture = self._stage("LINEAR", self._convert("linear(A)", picture))
        if "SIGMOID" in stages:
            picture = self._stage("SIGMOID", self._convert("sigmoid(A)", picture))
        picture = self._stage("POSTKERNEL", self._scaled(self._stage("PREKERNEL", picture), self._screen))
        picture = self._stage("SCALED", self._convert("unsigmoid(A)", picture) if "SIGMOID" in stages else picture)
        picture = self._convert("encoded(A)", picture) if is_linear else picture
        picture = self._scaled(self._stage("OUTPUT", self._stage("PREOUTPUT", picture)), self._screen)

        is_last = bool(self._draws) and self._draws[-1].target == picture.buffer
        if not (is_last and is_opaque and picture.components == 3 and not self._layout.top_down):
            color = "TURNED(a)" if self._layout.top_down else "A"
            self._convert(f"vec4({color}.rgb, B.a)", picture, _Picture(FRAME, self._size))
        return [*self._draws[:-1], replace(self._draws[-1], target=RESULT)]


def _format(components: int) -> str:
    return "r32f" if components == 1 else "float"
