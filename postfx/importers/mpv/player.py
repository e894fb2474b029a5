"""The stages of a video player, through which hooks are run."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ... import limits
from ...gl.declarations import declarations
from ...gl.program import NO_VERTEX_STAGE
from ...graph.buffers import FRAME, RESULT
from ...graph.draw import Draw, Read, Size
from ..scaling import resampled
from .hook_code import Shape, conversion, fragment, sees_rows
from .hook_file import Hook, HookFile

_PLANES = ("LUMA", "CHROMA")
STAGES = (
    *_PLANES, "RGB", "LUMA_SCALED", "CHROMA_SCALED", "NATIVE", "MAIN", "LINEAR", "SIGMOID", "PREKERNEL", "POSTKERNEL",
    "SCALED", "PREOUTPUT", "OUTPUT",
)  # fmt: skip


@dataclass(frozen=True)
class _Picture:
    buffer: str
    size: Size
    components: int = 3
    offset: tuple[float, float] = (0.0, 0.0)
    """In its pixels, to the right and down."""


class _Missing(Exception):
    """A hook names a texture that is not there, as when the hook that saves it did not run. It is then left out."""


class Loaded(NamedTuple):
    """A file, with what gives the values of its parameters."""

    file: HookFile
    value: Callable[[str], Any]


def words_of(hook: Hook) -> tuple[str, ...]:
    return (*hook.width.words, *hook.height.words, *hook.when.words)


def is_side(word: str) -> bool:
    return word.partition(".")[2] in ("w", "h", "width", "height")


@dataclass(frozen=True)
class Layout:
    """What follows from the hooks as a whole."""

    stages: frozenset[str]
    has_planes: bool
    binds_planes: bool
    halves_chroma: bool
    """For hooks that ask how large it is, which are there to enlarge it. Any other keeps all of the frame's colour."""
    top_down: bool

    @classmethod
    def of(cls, hooks: Sequence[Hook]) -> "Layout":
        stages = frozenset(stage for hook in hooks for stage in hook.stages)
        sized = {word.partition(".")[0] for hook in hooks for word in words_of(hook)}
        binds_planes = any(name in _PLANES for hook in hooks for name in hook.binds)
        has_planes = any(stage.startswith(_PLANES) for stage in stages)
        halves = "CHROMA" in stages and bool(sized & {"CHROMA", "LUMA"})
        return cls(
            stages, has_planes, binds_planes, halves, any(hook.compute or sees_rows(hook.code) for hook in hooks)
        )


class Player:
    """One frame's way through the stages. It lists draws, and makes none."""

    def __init__(self, files: Sequence[Loaded], layout: Layout, size: Size, screen: Size) -> None:
        self._files, self._layout, self._size, self._screen = files, layout, size, screen
        self._tables = {name: table for each in files for name, table in each.file.tables.items()}
        self._images = {name: image for each in files for name, image in each.file.images.items()}
        self._saved: dict[str, _Picture] = {}
        self._draws: list[Draw] = []
        self._input = _Picture(FRAME, size)
        """What the scaler will be given, as far as it has come."""
        self.values: Mapping[str, Any] | None = None
        """The uniforms that every hook has. Without them only sizes are worked out."""
        self.hooks_run = 0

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
        is_input = stage in STAGES[STAGES.index("NATIVE") : STAGES.index("POSTKERNEL")]
        for loaded, hook in ((each, hook) for each in self._files for hook in each.file.hooks if stage in hook.stages):
            self._saved[stage], self._input = picture, picture if is_input else self._input
            try:
                result = self._hooked(loaded, hook, picture)
            except _Missing:
                continue
            if hook.save in ("HOOKED", stage):
                picture = result or picture
            elif result:
                self._saved[hook.save] = result
        self._input = picture if is_input else self._input
        if stage != "OUTPUT":
            self._saved[stage] = picture
        return picture

    def _hooked(self, loaded: Loaded, hook: Hook, hooked: _Picture) -> _Picture | None:
        def picture(name: str) -> _Picture:
            if (found := hooked if name == "HOOKED" else self._saved.get(name)) is None:
                raise _Missing
            return found

        def look_up(word: str) -> float:
            if not is_side(word):
                return float(loaded.file.constants[word] if word in loaded.file.constants else loaded.value(word))
            name, _, side = word.partition(".")
            size = {"OUTPUT": self._screen, "NATIVE_CROPPED": self._input.size}.get(name) or picture(name).size
            return size[side.startswith("h")]

        if not hook.when(look_up):
            return None
        bound = {name: picture(name) for name in hook.binds if name not in (*self._tables, *self._images)}
        if "HOOKED" in bound:  # it goes by the name of its stage too
            bound = {stage: hooked for stage in hook.stages if self._saved.get(stage) is hooked} | bound
        width, height = (max(math.floor(side(look_up) + 0.5), 1) for side in (hook.width, hook.height))
        limits.check_frame_size(width, height, f"The result of the hook at {hook.where}")
        offset = (
            hooked.offset[0] * width / hooked.size[0] + hook.offset[0],
            hooked.offset[1] * height / hooked.size[1] + hook.offset[1],
        )
        result = _Picture(str(len(self._draws)), (width, height), hook.components or hooked.components, offset)
        self.hooks_run += 1
        if self.values is not None:
            values = {**self.values, "input_size": self._input.size, "tex_offset": self._input.offset}
            values |= {name: loaded.value(name) for name in loaded.file.declarations} | {"pf_size": result.size}
            self._draws.append(self._draw(loaded.file, hook, bound, result, values))
        return result

    def _draw(
        self, file: HookFile, hook: Hook, bound: dict[str, _Picture], result: _Picture, values: dict[str, Any]
    ) -> Draw:
        words, known = declarations(hook.code).words, self._tables | file.tables
        tables = {name: known[name] for name in hook.binds if name in known}
        images = {name: self._images[name] for name in hook.binds if name in self._images}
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
            tuple((name, format) for name, (_, _, format) in images.items()),
            hook.compute[2:],
        )
        draw = Draw(fragment(hook.code, shape), result.buffer, result.size, reads, values, images=images)
        draw.format = _format(result.components)
        if hook.compute:
            draw.vertex = NO_VERTEX_STAGE
            draw.groups = math.ceil(result.size[0] / hook.compute[0]), math.ceil(result.size[1] / hook.compute[1])
        return draw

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
