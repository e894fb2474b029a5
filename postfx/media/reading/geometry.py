"""Making decoded frames progressive, upright and of one size, with FFmpeg's filters."""

import struct
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import av
import av.filter
import numpy as np
from PIL import Image

from ...gl.arrays import Array
from ..convert import has_alpha
from ..light import to_light, to_working
from ..source import SAME_SHAPE, Framing, Picture, fit_size
from . import blurred_sides
from .side_data import Crop

Filter = tuple[str, str]


def upright_filters(frame: av.VideoFrame) -> list[Filter]:
    """What undoes a phone's display matrix, to the nearest quarter turn."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return []
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    sideways = abs(b) > abs(a)
    across, down = (c, b) if sideways else (a, d)
    filters = [("transpose", "cclock_flip")] * sideways + [("hflip", "")] * (across < 0)
    filters += [("vflip", ""), ("copy", "")] * (down < 0)  # vflip alone only negates the stride
    return [*filters, ("sidedata", "mode=delete:type=DISPLAYMATRIX")]


def is_tilted(frame: av.VideoFrame) -> bool:
    """Whether its display matrix asks for more than quarter turns."""
    return frame.side_data.get("DISPLAYMATRIX") is not None and 1 < frame.rotation % 90 < 89


def cropped(frame: av.VideoFrame, crop: Crop) -> tuple[int, int]:
    width, height = frame.width - crop[0] - crop[1], frame.height - crop[2] - crop[3]
    return (width, height) if min(width, height) > 0 else (frame.width, frame.height)


def is_sideways(filters: Sequence[Filter]) -> bool:
    return any(name == "transpose" for name, _ in filters)


class Conformer:
    """One picture out for each frame or field that goes in, though a deinterlacer holds one back."""

    def __init__(
        self, shown: tuple[int, int], framing: Framing, upright: Sequence[Filter] = (), crop: Crop = (0, 0, 0, 0)
    ) -> None:
        """`shown` is the size at which a player would show the first frame."""
        if framing.is_for_result(shown):
            framing = replace(framing, size=None)
        self.size = fit_size(framing.size, *shown)
        self.splits_fields = False
        """Set it to get two pictures for each that is interlaced."""
        self._deinterlaces = False
        self._size_changed = False
        widening = shown[0] * self.size[1] / (shown[1] * self.size[0])
        # A side that follows the shape is rounded, which is no reason for bars.
        fit = framing.fit if framing.size and all(framing.size) else "stretch"
        self.has_bars = fit is None and abs(widening - 1) > SAME_SHAPE
        self._fit = "contain" if self.has_bars or fit == "blur" else fit or "stretch"
        self._blurs_sides = fit == "blur"
        self._inner = self.size
        """Of the picture between the bars."""
        self._mirror = framing.mirror
        self._widening = 1.0 if self._fit == "stretch" else widening
        self._upright = upright
        self._crop = crop
        self._shape: Fraction | None = None
        self._key: tuple[object, ...] = ()
        self._graph: av.filter.Graph | None = None
        self._waiting: deque[Picture] = deque()
        self._count = 0

    @property
    def notices(self) -> list[str]:
        """Each is the rest of a sentence that begins with the input's name."""
        happened = {
            "is interlaced; it was deinterlaced": self._deinterlaces,
            "changes size; every frame was fitted to the first": self._size_changed,
            "has another shape than --size, so it lies between bars. See --fit cover and --fit blur": self.has_bars,
        }
        return [notice for notice in happened if happened[notice]]

    def push(self, picture: Picture) -> Iterator[Picture]:
        frame = picture.frame
        self._deinterlaces |= frame.interlaced_frame
        key = (frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range, self._deinterlaces)
        if key != self._key:
            self._size_changed |= bool(self._key) and key[:2] != self._key[:2]
            yield from self.flush()
            self._key, self._graph = key, self._build(frame)
        if self._graph is None:
            yield picture
            return
        self._count += 1
        frame.pts, frame.time_base = self._count, Fraction(1)
        count = 2 if self._deinterlaces and self.splits_fields else 1
        step = picture.duration / count
        self._waiting.extend(replace(picture, time=picture.time + n * step, duration=step) for n in range(count))
        self._graph.push(frame)
        yield from self._drain()

    def fitted_layers(self, layers: Mapping[str, Array], width: int, height: int) -> Mapping[str, Array]:
        """Those of a frame of that size. Each is cropped and given bars as it is, and keeps its own resolution."""
        self._shape = self._shape or Fraction(width, height)
        (left, top, across, down), inner = self._placed(width, height)

        def fitted(layer: Array) -> Array:
            layer = layer[:, ::-1] if self._mirror else layer
            rows, columns = layer.shape[:2]
            layer = layer[rows * top // height : -(-rows * (top + down) // height)]
            layer = layer[:, columns * left // width : -(-columns * (left + across) // width)]
            bars = [(round(layer.shape[1 - n] * (self.size[n] / inner[n] - 1) / 2),) * 2 for n in (1, 0)]
            return np.pad(layer, [*bars, (0, 0)][: layer.ndim]) if inner != self.size else layer

        return {name: fitted(layer) for name, layer in layers.items()}

    def fitted_light(self, pixels: Array) -> Array:
        """The same for floats, which FFmpeg's filters would clip. They are scaled as light."""
        height, width = pixels.shape[:2]
        self._shape = self._shape or Fraction(width, height)
        pixels = pixels[:, ::-1] if self._mirror else pixels
        if (width, height) == self.size and self._widening == 1 and pixels.dtype.kind == "f":
            return pixels
        (left, top, across, down), inner = self._placed(width, height)
        planes = to_light(pixels[top : top + down, left : left + across]).transpose(2, 0, 1)
        # A kernel that overshoots would ring round a light of 100.
        images = (Image.fromarray(each.copy()).resize(inner, Image.Resampling.BILINEAR) for each in planes)
        scaled = np.dstack([np.asarray(image) for image in images])
        bars = [((outer - side) // 2, (outer - side + 1) // 2) for outer, side in zip(self.size, inner, strict=True)]
        padded = np.pad(scaled, [bars[1], bars[0], (0, 0)])
        if self._blurs_sides:
            blurred_sides.fill(padded, bars[0][0], bars[1][0], *inner)
        return to_working(padded)

    def flush(self) -> Iterator[Picture]:
        if self._graph and self._waiting:
            self._graph.push(None)
            yield from self._drain()

    def _drain(self) -> Iterator[Picture]:
        while self._graph and self._waiting:
            try:
                frame = self._graph.pull()
            except (BlockingIOError, EOFError):
                return
            if self._blurs_sides and self._inner != self.size:
                frame = blurred_sides.filled(frame, self._inner)
            yield replace(self._waiting.popleft(), frame=frame)

    def _build(self, frame: av.VideoFrame) -> av.filter.Graph | None:
        mode = "mode=send_field:deint=all" if self.splits_fields else "mode=send_frame:deint=interlaced"
        filters = [("bwdif", mode)] if self._deinterlaces else []
        width, height = cropped(frame, self._crop)
        if (width, height) != (frame.width, frame.height):
            filters.append(("crop", f"{width}:{height}:{self._crop[0]}:{self._crop[2]}:exact=1"))
            filters.append(("copy", ""))  # crop alone only moves the planes' pointers
        filters += self._upright
        width, height = (height, width) if is_sideways(filters) else (width, height)
        self._shape = self._shape or Fraction(width, height)
        filters += [("hflip", "")] if self._mirror else []
        if (width, height) != self.size or self._widening != 1:
            filters += self._fitting(width, height, frame.format)
        if not filters:
            return None
        graph = av.filter.Graph()
        source = graph.add(
            "buffer",
            f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1/1:pixel_aspect=1/1"
            f":colorspace={frame.colorspace}:range={frame.color_range}",
        )
        nodes = [source, *(graph.add(name, arguments or None) for name, arguments in filters), graph.add("buffersink")]
        graph.link_nodes(*nodes).configure()
        return graph

    def _placed(self, width: int, height: int) -> tuple[tuple[int, int, int, int], tuple[int, int]]:
        """The left, top, width and height of the part that is shown; and its size in the result.

        Even with `stretch`, a frame of another shape than the first is fitted inside black bars.
        """
        assert self._shape
        widening = self._widening * width / height / self._shape
        if self._fit == "cover":
            across, down = _part(width, 1 / widening), _part(height, widening)
            return ((width - across) // 2, (height - down) // 2, across, down), self.size
        if self._fit == "contain" or abs(widening - 1) > SAME_SHAPE:
            return (0, 0, width, height), (_part(self.size[0], widening), _part(self.size[1], 1 / widening))
        return (0, 0, width, height), self.size

    def _fitting(self, width: int, height: int, format: av.VideoFormat) -> list[Filter]:
        (left, top, across, down), inner = self._placed(width, height)
        self._inner = inner
        alpha, before, after = has_alpha(format), [], []
        if self._fit == "cover":
            if format.chroma_width(2) == 1:  # luma must not slip against chroma
                left, top = left - left % 2, top - top % 2
            before = [("crop", f"{across}:{down}:{left}:{top}:exact=1"), ("copy", "")]
        elif inner != self.size:
            bars = "black@0" if alpha and self._fit == "contain" else "black"
            after = [("pad", f"{self.size[0]}:{self.size[1]}:-1:-1:{bars}")]
            if format.chroma_width(2) == 1 and not alpha and any(side % 2 for side in self.size):
                after.insert(0, ("format", "yuv444p|yuv444p16le"))  # or pad would round the size down
        kernel = "bilinear" if alpha else "bicubic"  # overshoot would clip colour and alpha by different amounts
        filters = [("scale", f"{inner[0]}:{inner[1]}:flags={kernel}+accurate_rnd+full_chroma_int+full_chroma_inp")]
        if alpha:  # in 16 bits, since premultiplying in 8 loses the colour of faint pixels
            filters = [("format", "gbrap16le"), ("premultiply", "inplace=1"), *filters, ("unpremultiply", "inplace=1")]
        return [*before, *filters, *after]


def _part(side: int, share: float) -> int:
    """An even number of pixels, or the whole side."""
    return side if side * share > side - 1 else min(max(2 * round(side * share / 2), 2), side)
