"""The whole graph of one frame: the conversion on the way in, the chain's passes, and the conversion on the way out."""

from collections.abc import Generator
from typing import Any

import numpy as np

from ..gl.arrays import FORMAT_OF, Array
from ..gl.planes import Pixels, Planes, size_of
from ..store.frame import Frame
from .conversions import Conversions
from .draw import RenderTexture, Size
from .graph import Graph, recording
from .node import Node
from .placement import shown_region
from .record import BETWEEN_FLOAT_PASSES, Condition, Layer, Mode, record_all
from .settings import InputSettings
from .virtual import WHOLE, VirtualTexture, as_virtual, plane_format, region_of

_DEPTHS = list(FORMAT_OF.values())

Downloads = list[tuple[RenderTexture, Array]]
"""Each texture with the rows that it fills."""


class FrameGraph(Graph):
    def __init__(self, frame: Frame, chain: Any, settings: InputSettings, pixels: Pixels, order: str = "rgb") -> None:
        """`chain` is any pass, or None for the conversions alone."""
        super().__init__(frame)
        self.chain, self.settings, self.pixels, self.order = chain, settings, pixels, order
        self.is_specialized = settings.specialized
        self.root = None if chain is None else Node(chain)
        frame.opaque = not (settings.has_alpha or (self.root and self.root.makes_alpha))
        self.nodes: list[Node] = []
        self.size = size_of(pixels)
        """Of the result."""
        self.before: RenderTexture | None = None
        """The input, lined up with the result, if that was asked for."""
        self.is_shown = True
        """If not, only what other frames need of it is drawn."""

    def reduce_to(self, pixels: Pixels) -> None:
        """Draws a smaller copy of the input in its place."""
        self.pixels, self.size = pixels, size_of(pixels)

    def resolve(self, is_dry: bool = False) -> None:
        """Works out signals and reads files."""
        root = self.root
        if root and not root.is_off:
            with recording(self):
                nodes = root.members() if root.role == "group" and root.is_plain else [root]
                self.nodes, self.size = root.resolve_all(nodes, size_of(self.pixels), None if is_dry else self.frame)

    @property
    def has_skipped(self) -> bool:
        return bool(self.root and self.root.has_skipped)

    @property
    def lookback(self) -> int:
        """How many earlier frames its signals look at."""
        has_signals = any(
            node.signals or node.children or node.layers or "signals" in node.overrides for node in self.nodes
        )
        return -self.root.signal_range(self.frame.rate)[0] if self.root and (has_signals or self.has_skipped) else 0

    @property
    def has_draws(self) -> bool:
        """False if the frame passes through as it is."""
        return bool(self.nodes or self.settings.converts or not (self.frame.opaque or self.settings.holds_alpha))

    def _mode(self, out: Pixels | None, is_hardware: bool) -> Mode:
        pixels = self.pixels.planes[0] if isinstance(self.pixels, Planes) else self.pixels
        depth = max(FORMAT_OF[pixels.dtype], _format_of(out), key=_DEPTHS.index)
        # Half floats hold 11 bits, too few for a deep frame.
        self.float_format = "rgba16f" if is_hardware and depth == "rgba8" else "rgba32f"
        is_chain = bool(self.root and self.root.role == "group")
        if self.settings.is_extended:
            self.float_format = "rgba32f"
            return Mode(not is_chain or self.chain.fuse, False, self.float_format, is_extended=True)
        clamps = (self.settings.precision or (self.chain.precision if is_chain else "8bit")) == "8bit"
        return Mode(not is_chain or self.chain.fuse, clamps, depth if clamps else BETWEEN_FLOAT_PASSES)

    def record(
        self, out: Pixels | None, is_hardware: bool = False, keeps_before: bool = False
    ) -> Generator[Condition, None, Downloads]:
        """With no `out`, the result is one texture for a screen. Call it inside `recording`."""
        mode, self.is_software = self._mode(out, is_hardware), not is_hardware
        conversions = Conversions(self.settings, mode)
        picture = conversions.from_input(self.pixels, self.order, out)
        before = picture._drawn() if keeps_before else None
        picture, warps, *_ = yield from record_all(
            self, self.nodes, Layer(picture, is_input=self.settings.scale == 1), mode
        )
        if not self.is_shown:
            return []
        is_for_display = self.settings.rolls_off and any(node.maps_to_display for node in self.nodes)
        picture = conversions.to_output(picture, self.frame.opaque, is_for_display)
        if self.nodes and self.settings.dithers and mode.format != "rgba8" and _format_of(out) == "rgba8":
            picture = conversions.dithered(picture, out)
        if before:
            is_lined_up = before.size == picture.size and shown_region(warps) == WHOLE
            self.before = before if is_lined_up else region_of(before, shown_region(warps), picture.size)._drawn()
        if (
            isinstance(out, Planes)
            and isinstance(self.pixels, Planes)
            and (band := _changed_band(picture, self.pixels, out))
        ):
            return _record_band(as_virtual(picture), self.pixels, out, band)
        return record_output(picture, out, self.order, packs=self.is_worth_packing(self.size))


def _changed_band(picture: RenderTexture, source: Planes, out: Planes) -> range | None:
    """The rows of blocks, from the top, outside which the passes say that they leave the input as it is."""
    last = as_virtual(picture)
    rows = [values.get("changed_rows") if stage.blend == "normal" else None for stage, values, _ in last.stages]
    is_alike = (
        last.layout == "blocks" and last.fits_blocks and (last.size, source.encoding) == (size_of(out), out.encoding)
    )
    ranges = [each for each in rows if isinstance(each, range)]
    if not (is_alike and rows and len(ranges) == len(rows)):
        return None
    low, high = (
        min((each.start for each in ranges if each), default=0),
        max((each.stop for each in ranges if each), default=1),
    )
    first = min(max((out.height - high) // 2, 0), out.height // 2 - 1)
    return range(first, min(max((out.height - low + 1) // 2, first + 1), out.height // 2))


def _record_band(last: VirtualTexture, source: Planes, out: Planes, band: range) -> Downloads:
    """A caption covers few rows. The rest are copied, which is quicker and loses nothing."""
    for theirs, ours in zip(source.unpadded(), out.unpadded(), strict=True):
        ours[:] = theirs
    last.uniforms["pf_first_row"] = band.start
    return _record_planes(last, out, [rows[band.start : band.stop] for rows in out.blocks()])


def _record_planes(last: VirtualTexture, out: Planes, blocks: list[Array]) -> Downloads:
    last.uniforms = {"pf_first_row": 0, **last.uniforms, "pf_from_rgb": out.encoding.from_rgb()}
    planes = [(RenderTexture(rows.shape[1], rows.shape[0], plane_format(rows)), rows) for rows in blocks]
    last.draw_into(tuple(texture for texture, _ in planes), "yuv")
    return planes


def _format_of(out: Pixels | None) -> str:
    return FORMAT_OF[out.dtype] if isinstance(out, np.ndarray) else "rgba8"


def record_output(picture: RenderTexture, out: Pixels | None, order: str = "rgb", packs: bool = False) -> Downloads:
    """If it `packs`, an array of bytes is drawn in blocks too, which a software driver does more quickly."""
    size: Size = picture.size if out is None else size_of(out)
    if picture.size != size:
        picture = region_of(picture, WHOLE, size)
    last = as_virtual(picture)
    if isinstance(out, Planes):
        return _record_planes(last if last.fits_blocks else as_virtual(last._drawn()), out, out.blocks())
    if out is not None and packs and last.stages and last.fits_blocks and _can_pack(out):
        words = out.reshape(len(out), -1).view(np.uint32).reshape(len(out), -1, out.shape[2])
        halves = last.draw_packed(is_bgr=order == "bgr", has_alpha=out.shape[2] == 4, is_upward=False)
        return [(half, words[first::2]) for first, half in enumerate(halves)]
    if last is picture or picture.format != _format_of(out):
        last.format = _format_of(out)
        picture = last._drawn()
    return [(picture, np.empty(0) if out is None else out[::-1])]


def _can_pack(out: Array) -> bool:
    return out.dtype == np.uint8 and out.flags.c_contiguous and out.shape[1] % 4 == len(out) % 2 == 0


def dry_run(graph: FrameGraph, out: Pixels | None, is_hardware: bool = False) -> FrameGraph:
    """Lists the draws, with every pass awake."""
    graph.resolve(is_dry=True)
    if isinstance(out, np.ndarray):
        out = np.empty((graph.size[1], graph.size[0], out.shape[2]), out.dtype)
    with recording(graph):
        for _ in graph.record(out, is_hardware):
            pass
    return graph
