"""The whole graph of one frame: the conversion on the way in, the chain's passes, and the conversion on the way out."""

import math
from collections.abc import Callable, Generator
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..gl.arrays import FORMAT_OF, Array
from ..gl.planes import Pixels, Planes, size_of
from ..store.frame import Frame
from ..store.signal import Signal
from .conversions import Conversions
from .draw import RenderTexture, Size
from .graph import Graph, recording
from .node import Node
from .placement import Warp, shown_region
from .record import Condition, Mode, Place, record_all
from .settings import InputSettings
from .virtual import WHOLE, VirtualTexture, as_virtual, plane_format, region_of

_DEPTHS = list(FORMAT_OF.values())
_LARGE_FRAME = 6_000_000  # pixels, from which memory matters more to a software driver than speed does
_PLAIN_CHAIN = SimpleNamespace(precision="8bit", fuse=True)  # for a pass that is drawn alone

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
        self.warps: tuple[Warp, ...] = ()
        """In a live run: from the input to the result."""
        self.out: Pixels | None = None
        """What is being filled."""
        self.may_resize = False
        """Whether an array of another size takes the place of `out`, if a pass in Python gives that size."""
        self.draw_input: Callable[[], RenderTexture] | None = None
        """Gives the input, if that is already a texture and `pixels` only stand for it."""
        self.screen_format = "rgba8"
        self.is_shown = True
        """If not, only what other frames need of it is drawn."""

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
    def signals(self) -> list[Signal]:
        """Those that its passes read, awake or not."""
        has_any = self.has_skipped or any(
            node.signals or node.children or node.texture_passes or "signals" in node.overrides for node in self.nodes
        )
        return self.root.root_signals if self.root and has_any else []

    @property
    def has_draws(self) -> bool:
        """False if the frame passes through as it is."""
        return bool(self.nodes or self.settings.converts or not (self.frame.opaque or self.settings.holds_alpha))

    @property
    def must_be_run(self) -> bool:
        """A first frame is, even with no draws, so that the passes that it leaves out are compiled."""
        return self.has_draws or (self.has_skipped and not self.frame.index)

    def _mode(self, out: Pixels | None, is_hardware: bool) -> Mode:
        pixels = self.pixels.planes[0] if isinstance(self.pixels, Planes) else self.pixels
        depth = max(FORMAT_OF[pixels.dtype], _format_of(out), key=_DEPTHS.index)
        is_extended, precision = self.settings.is_extended, self.settings.precision
        # Half floats hold 11 bits, too few for a deep frame.
        is_worth_halving = is_hardware or math.prod(size_of(self.pixels)) >= _LARGE_FRAME
        self.float_format = "rgba16f" if is_worth_halving and depth == "rgba8" and not is_extended else "rgba32f"
        chain = self.chain if self.root and self.root.role == "group" else _PLAIN_CHAIN
        return Mode(True, True, depth, is_extended).inside(chain, precision)

    def _as_uploaded(self, out: Pixels | None, conversions: Conversions) -> Pixels:
        """A software driver reads planes quickly only when one draw takes them all the way to planes."""
        pixels = self.pixels
        if not (self.is_software and isinstance(pixels, Planes) and pixels.encoding.bits == 8):
            return pixels
        is_one_draw = isinstance(out, Planes) and pixels.in_blocks and (not self.root or self.root.is_pointwise)
        if any(conversions.overshoot) or is_one_draw:
            return pixels
        from ..media.yuv import to_rgb  # planes come from a codec, which is loaded by now

        return to_rgb(pixels, 4, bottom_up=True)  # it takes four channels much quicker than three

    def record(
        self, out: Pixels | None, is_hardware: bool = False, keeps_before: bool = False
    ) -> Generator[Condition, None, Downloads]:
        """With no `out`, the result is one texture for a screen. Call it inside `recording`."""
        mode, self.is_software = self._mode(out, is_hardware), not is_hardware
        conversions = Conversions(self.settings, mode)
        if isinstance(out, np.ndarray):
            self.output_form = out.dtype, out.shape[2]
        if self.draw_input:
            picture = self.draw_input()
        else:
            picture = conversions.from_input(self._as_uploaded(out, conversions), self.order, out)
        before = picture._drawn() if keeps_before else None
        passes = record_all(self, self.nodes, Place(picture), mode)
        del picture  # so that a frame that waits part way along the chain does not hold its input too
        picture, warps, *_ = yield from passes
        if not self.is_shown:
            return []
        if self.may_resize and isinstance(out, np.ndarray) and picture.size != size_of(out):
            out = np.empty((picture.height, picture.width, out.shape[2]), out.dtype)
        self.warps = warps if self.settings.is_live else ()
        self.out, self.size = out, picture.size if out is None else size_of(out)
        self.grabs.clear()
        self.uploads.clear()
        is_for_display = self.settings.rolls_off and any(node.maps_to_display for node in self.nodes)
        picture = conversions.to_output(picture, self.frame.opaque, is_for_display)
        if self.nodes and self.settings.dithers and mode.format != "rgba8" and _format_of(out) == "rgba8":
            picture = conversions.dithered(picture, out)
        if before:
            is_lined_up = before.size == picture.size and shown_region(warps) == WHOLE
            self.before = before if is_lined_up else region_of(before, shown_region(warps), picture.size)._drawn()
        return record_output(picture, out, self.order, self.is_worth_packing(self.size), self.screen_format)


def _record_planes(last: VirtualTexture, out: Planes, blocks: list[Array]) -> Downloads:
    last.uniforms = {**last.uniforms, "pf_from_rgb": out.encoding.from_rgb()}
    planes = [(RenderTexture(rows.shape[1], rows.shape[0], plane_format(rows)), rows) for rows in blocks]
    last.draw_into(tuple(texture for texture, _ in planes), "yuv")
    return planes


def _format_of(out: Pixels | None) -> str:
    return FORMAT_OF[out.dtype] if isinstance(out, np.ndarray) else "rgba8"


def record_output(
    picture: RenderTexture, out: Pixels | None, order: str = "rgb", packs: bool = False, screen_format: str = "rgba8"
) -> Downloads:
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
    format = screen_format if out is None else _format_of(out)
    if last is picture or picture.format != format or picture._has_few_channels:
        last.format = format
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
