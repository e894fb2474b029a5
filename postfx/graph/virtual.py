"""A picture that has not been drawn yet, so that further effects can still join its draw.

Joining never changes the picture. An effect that reads its neighbours joins by working out the effects before it again
at each pixel that it reads, if that costs less than drawing them.
"""

import functools
import math
from typing import Any

import numpy as np

from ..gl.arrays import FORMAT_OF, Array
from ..gl.planes import Pixels, Planes
from ..gl.source import Source
from ..gl.state import TEXTURE_UNITS
from ..gl.texture import PACKED
from .analysis import Analysis, analysis
from .color_tables import with_tables
from .draw import Draw, Read, RenderTexture, Size, Upload, uploaded
from .fusion import Fusion, InputLayout, OutputLayout, Stage, StageInUse, fragment, inlined, uniform_names
from .graph import Graph, current_graph

Region = tuple[float, float, float, float]
"""Left, bottom, right and top, in uv."""
WHOLE: Region = (0.0, 0.0, 1.0, 1.0)

# Costs are in units of the cheapest full-size draw.
_MOST_EXTRA_WORK = 1.7  # about what it costs to write a picture and read it again
_STAGE_COST, _YUV_COST = 0.09, 0.6
_SHARED_BY = 4  # pixels of a block, for each read that they have in common
_GATHERED = 32  # pixels
_INPUT_UNITS = 5
# A compiler's time grows with the square of a program's length, and a block holds eight copies of the code.
_MOST_STAGES, _CODE_LIMIT, _BLOCK_CODE_LIMIT = 64, 40_000, 12_000


class VirtualTexture(RenderTexture):
    def __init__(self, size: Size, format: str, layout: InputLayout, uniforms: dict[str, Any]) -> None:
        super().__init__(*size, format)
        self.layout = layout
        self.uniforms = uniforms
        """Those that belong to no stage, such as the input."""
        self.stages: list[StageInUse] = []
        self.purpose = "convert"
        self.is_virtual = True

    def _facts(self) -> list[Analysis]:
        return [analysis(stage.source) for stage, _, _ in self.stages]

    def _can_inline(self, reads: float, in_blocks: bool) -> bool:
        """`reads` is for each of this picture's pixels."""
        cost = _YUV_COST if self.layout in ("planes", "blocks") else 0.0
        for facts in self._facts():
            if not facts.can_repeat:
                return False
            shared_by = _SHARED_BY if in_blocks and facts.uses_blocks else 1
            cost += _STAGE_COST + (facts.cost + cost * facts.reads) / shared_by
        return cost * reads <= _MOST_EXTRA_WORK

    def accepts(self, stage: Stage) -> bool:
        if not self.stages and self.layout in ("texture", "region"):
            return True
        new, members = analysis(stage.source), self._facts()
        samplers = sum(facts.samplers for facts in (*members, new)) + sum(each[0].masked for each in self.stages)
        has_room = samplers + stage.masked <= TEXTURE_UNITS - _INPUT_UNITS and len(members) < _MOST_STAGES
        is_short = sum(facts.length for facts in members) < _CODE_LIMIT
        if new.filters or not (has_room and is_short and all(facts.can_share for facts in (*members, new))):
            return False
        return not new.reads or self._can_inline(new.reads / (_SHARED_BY if new.uses_blocks else 1), new.uses_blocks)

    @property
    def fits_blocks(self) -> bool:
        members = self._facts()
        is_short = sum(facts.length for facts in members) <= _BLOCK_CODE_LIMIT
        return is_short and all(facts.can_repeat for facts in members)

    def _fusion(self, graph: Graph) -> tuple[Fusion, list[StageInUse]]:
        used = self.stages if self.layout == "colors" else with_tables(graph, self.stages, self.size, _fill_table)
        stages = tuple([stage for stage, _, _ in used])
        is_specialized = graph.is_specialized or graph.is_worth_packing(self.size)
        return Fusion(stages, self.layout, not graph.frame.opaque, is_specialized), used

    def _values(self, graph: Graph, stages: list[StageInUse], size: Size) -> dict[str, Any]:
        supplied = graph.supplied(self.size)
        values = {**self.uniforms, **supplied, "resolution": size}
        supplied["pf_opacity"] = 1.0
        for n, (stage, own, _) in enumerate(stages, 1):
            for compiled, name in uniform_names(stage.source, n):
                values[compiled] = own[name] if name in own else supplied.get(name)
        return values

    def read_by(self, source: Source, effect: Source, size: Size) -> tuple[Source, dict[str, Any]] | None:
        """The program and uniforms with which a material reads it undrawn; None if it must be drawn first.

        `effect` is the material's `source`, with its names set apart.
        """
        reader = analysis(source)
        if not self.is_virtual or reader.filters or reader.uses_color or reader.reads_frames:
            return None
        samplers = sum(facts.samplers + 1 for facts in (*self._facts(), reader))
        shrink = math.prod(self.size) / math.prod(size)
        # A loop's rounds are a guess. One that gathers many pixels into one hardly reads any of them twice.
        reads = min(reader.reads / shrink, 1.0) if shrink >= _GATHERED else reader.reads / shrink
        if samplers > TEXTURE_UNITS - _INPUT_UNITS or not self._can_inline(reads, reader.uses_blocks):
            return None
        graph = current_graph()
        fusion, stages = self._fusion(graph)
        if not graph.compiles(program := inlined(fusion, effect)):
            return None
        return program, self._values(graph, stages, size) | {"pf_size": self.size}

    def draw_into(self, target: RenderTexture | tuple[RenderTexture, ...], writes: OutputLayout = "texture") -> None:
        graph = current_graph()
        first = target[0] if isinstance(target, tuple) else target
        fusion, stages = self._fusion(graph)
        program = fragment(fusion, writes, first.format)
        if len(self.stages) > 1 and not graph.compiles(program):
            # Apart, either the pass at fault is named, or all compile and only their company was the trouble.
            before = VirtualTexture(self.size, self.format, self.layout, self.uniforms)
            before.stages, self.stages = self.stages[:-1], self.stages[-1:]
            self.layout, self.uniforms = "texture", {**self.uniforms, "pf_source": before._drawn()}
            self.draw_into(target, writes)
            return
        values = self._values(graph, stages, self.size)
        label = " + ".join([label for _, _, label in self.stages]) or self.purpose
        graph.draws.append(Draw(program, target, first.size, {}, values, label=label, shaded=self.size))

    def draw_packed(self, is_bgr: bool, has_alpha: bool, is_upward: bool) -> tuple[RenderTexture, RenderTexture]:
        """In blocks, as bytes: the upper row of each, and the lower."""
        upper, lower = (RenderTexture(self.width // 4, self.height // 2, PACKED) for _ in range(2))
        self.uniforms |= {"pf_bgr": is_bgr, "pf_has_alpha": has_alpha, "pf_upward": is_upward}
        self.draw_into((upper, lower), "bytes")
        return upper, lower

    def _draw_through_blocks(self, target: RenderTexture, first_row: int = 0) -> None:
        """A software driver shades blocks so much more quickly that it pays to copy the result."""
        upper, lower = self.draw_packed(is_bgr=False, has_alpha=True, is_upward=True)
        draw = current_graph().draws[-1]
        draw.unpacks_to = (lower, upper), target, first_row

    def _drawn(self) -> RenderTexture:
        if self.is_virtual:
            is_work = self.stages or self.layout in ("planes", "blocks")
            if is_work and self.format == "rgba8" and current_graph().is_worth_packing(self.size) and self.fits_blocks:
                self._draw_through_blocks(self)
            else:
                self.draw_into(self)
            self.is_virtual, self.stages, self.uniforms = False, [], {}
        return self


def _fill_table(table: RenderTexture, rows: range, stages: list[StageInUse]) -> None:
    part = VirtualTexture((table.width, len(rows)), "rgba8", "colors", {"pf_first_color": rows.start * table.width})
    part.stages = list(stages)
    with current_graph().unprofiled():
        part._draw_through_blocks(table, rows.start)


def as_virtual(picture: RenderTexture) -> VirtualTexture:
    if isinstance(picture, VirtualTexture) and picture.is_virtual:
        return picture
    return VirtualTexture(picture.size, picture.format, "texture", {"pf_source": picture})


def with_stage(
    picture: RenderTexture, stage: Stage, values: dict[str, Any], label: str, format: str, fuse: bool
) -> VirtualTexture:
    """The picture after one more effect. If it was virtual, it is used up."""
    result = as_virtual(picture)
    if (result.stages and not fuse) or not result.accepts(stage):
        result = as_virtual(result._drawn())
    source = result.uniforms.get("pf_source")
    if isinstance(source, RenderTexture) and source._upload and not result.stages and _covers(stage):
        result.uniforms["pf_source"] = _black(source.size)  # which spares the upload
    result.stages.append((stage, values, label))
    result.format = format
    return result


def _covers(stage: Stage) -> bool:
    """Whether nothing of its input shows in its result."""
    facts = analysis(stage.source)
    ignores_input = facts.is_pointwise and not facts.uses_rgb and current_graph().frame.opaque
    return ignores_input and stage.blend == "normal" and not stage.fades


@functools.lru_cache(maxsize=8)
def _black(size: Size) -> Array:
    return np.broadcast_to(np.uint8(0), (size[1], size[0], 3))


def region_of(picture: RenderTexture, region: Region, size: Size, smooth: bool = True) -> VirtualTexture:
    """A part of a picture, scaled. Unless it is `smooth`, shrinking by more than half skips pixels."""
    left, bottom, right, top = region
    shrink = min(picture.width * (right - left) / size[0], picture.height * (top - bottom) / size[1])
    level = math.log2(shrink) if smooth and shrink >= 2 else 0.0
    uniforms = {
        "pf_source": Read(picture._drawn(), "mipmap" if level else "linear"),
        "pf_region": region,
        "pf_level": level,
    }
    result = VirtualTexture(size, picture.format, "region", uniforms)
    result.purpose = "scale"
    return result


def plane_format(rows: Array) -> str:
    channels = {1: "r", 2: "rg", 4: "rgba"}[rows.shape[2] if rows.ndim == 3 else 1]
    return f"{channels}{8 * rows.itemsize}"


def input_texture(pixels: Pixels, order: str, in_blocks: bool, overshoot: tuple[float, float]) -> RenderTexture:
    """YUV is converted by whichever draw first reads it, and kept so far below 0 and above 1."""
    if not isinstance(pixels, Planes):
        return uploaded(Upload(pixels[::-1], FORMAT_OF[pixels.dtype], bgr=order == "bgr"))
    in_blocks = in_blocks and pixels.in_blocks
    uniforms: dict[str, Any] = {"pf_to_rgb": pixels.encoding.to_rgb(), "pf_chroma_shift": pixels.chroma_shift}
    uniforms["pf_overshoot"] = overshoot
    for n, rows in enumerate(pixels.blocks() if in_blocks else pixels.unpadded()):
        uniforms[f"pf_plane{n}"] = uploaded(Upload(rows, plane_format(rows)))
    format = FORMAT_OF[pixels.planes[0].dtype]
    return VirtualTexture((pixels.width, pixels.height), format, "blocks" if in_blocks else "planes", uniforms)
