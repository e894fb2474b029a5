"""Between FFmpeg's frames and what the engine draws: YUV planes where it can, RGB arrays otherwise."""

import re
from typing import Any

import av
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter

from ..gl.arrays import Array, as_bytes, as_words
from ..gl.planes import Encoding, Planes
from .source import FULL, LIMITED, LUMA_WEIGHTS, ColorTags
from .yuv import alpha_of, from_deep_rgb, to_deep_rgb, to_rgb

# swscale's quick paths truncate, which darkens a picture by more than a level each time.
_EXACT = (
    Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT | Interpolation.FULL_CHR_H_INP
)
_PLANAR = re.compile(r"yuv[ja]?(420|422|444|440|411)p(?:(9|10|12|14|16)le)?")
_CHROMA_SHIFTS = {"420": (1, 1), "422": (1, 0), "444": (0, 0), "440": (0, 1), "411": (2, 0)}
_SWS_MATRICES: dict[int, Any] = {1: "itu709", 4: "fcc", 5: "itu601", 6: "itu601", 7: "smpte240m", 9: "bt2020"}


def bit_depth(format: av.VideoFormat) -> int:
    return max(8, *(component.bits for component in format.components))


def has_alpha(format: av.VideoFormat) -> bool:
    return format.has_palette or any(component.is_alpha for component in format.components)


def is_yuv(format: av.VideoFormat) -> bool:
    return len(format.components) >= 3 and not (format.is_rgb or format.has_palette or "xyz" in format.name)


def as_planes(frame: av.VideoFrame) -> Planes | None:
    """Views of a frame's own memory, if it is planar YUV. Alpha is a fourth plane."""
    planar = _PLANAR.fullmatch(frame.format.name)
    if not planar:
        return None
    color, dtype = ColorTags.of(frame), np.uint16 if planar[2] else np.uint8
    views = tuple(np.frombuffer(memoryview(plane), dtype).reshape(plane.height, -1) for plane in frame.planes)
    encoding = Encoding(*LUMA_WEIGHTS[color.matrix], color.full_range, int(planar[2] or 8))
    return Planes(frame.width, frame.height, views, encoding, _CHROMA_SHIFTS[planar[1]], frame)


def from_array(array: Array) -> av.VideoFrame:
    formats = {(1, 3): "rgb24", (1, 4): "rgba", (2, 3): "rgb48le", (2, 4): "rgba64le"}
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(array), formats[array.itemsize, array.shape[2]])
    ColorTags().tag(frame, is_rgb=True)
    return frame


def _deep_frame(array: Array, format: str, color: ColorTags) -> av.VideoFrame:
    frame = av.VideoFrame(array.shape[1], array.shape[0], format)
    color.tag(frame, is_rgb=False)
    planes = as_planes(frame)
    assert planes
    from_deep_rgb(array, planes)
    return frame


class Converter:
    """Keeps swscale's tables from one frame to the next. One thread at a time."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()

    def drawable(self, frame: av.VideoFrame | Array) -> Planes | Array:
        """Planes if it is YUV with no alpha; else an array."""
        if isinstance(frame, np.ndarray):
            return frame
        if is_yuv(frame.format) and not has_alpha(frame.format):
            return self._planes(frame)
        return self.array(frame, deep=bit_depth(frame.format) > 8, alpha=has_alpha(frame.format))

    def array(self, frame: Any, *, deep: bool, alpha: bool) -> Array:
        """From a codec's frame; an array that the chain drew only loses a channel that is not wanted."""
        if isinstance(frame, np.ndarray):
            return frame if alpha else frame[..., :3]
        if not is_yuv(frame.format):
            format = ("rgba64le" if alpha else "rgb48le") if deep else ("rgba" if alpha else "rgb24")
            return self._reformatter.reformat(frame, format=format, interpolation=_EXACT, threads=1).to_ndarray()
        planes = self._planes(frame)
        if deep or planes.encoding.bits > 8:
            array = to_deep_rgb(planes, 3 + alpha)
            array = array if deep else as_bytes(array)
        else:
            array = to_rgb(planes, 3 + alpha)
        if alpha and has_alpha(frame.format):
            array[..., 3] = alpha_of(planes, array.dtype)
        return array

    def _planes(self, frame: av.VideoFrame) -> Planes:
        """Of any YUV. The samples of a packed or semi-planar format, such as UYVY and P010, get a plane each."""
        if planes := as_planes(frame):
            return planes
        bits, color = bit_depth(frame.format), ColorTags.of(frame)
        shifts = int(frame.format.chroma_width(2) == 1), int(frame.format.chroma_height(2) == 1)
        layout = next(name for name, each in _CHROMA_SHIFTS.items() if each == shifts)
        format = f"yuv{'a' if has_alpha(frame.format) else ''}{layout}p{f'{bits}le' if bits > 8 else ''}"
        planar = self._reformatter.reformat(frame, format=format, interpolation=_EXACT, threads=1)
        color.tag(planar, is_rgb=False)
        planes = as_planes(planar)
        assert planes
        return planes

    def encodable(self, frame: Any, size: tuple[int, int], format: str, color: ColorTags) -> av.VideoFrame:
        if isinstance(frame, Planes):
            drawn: av.VideoFrame = frame.owner
            return drawn
        if isinstance(frame, av.VideoFrame) and (frame.width, frame.height) != size:
            frame = self.array(frame, deep=bit_depth(frame.format) > 8, alpha=True)
        if isinstance(frame, np.ndarray):
            extra = ((0, size[1] - frame.shape[0]), (0, size[0] - frame.shape[1]), (0, 0))
            array = np.pad(frame, extra, "edge") if any(after for _, after in extra) else frame
            if _PLANAR.fullmatch(format) and bit_depth(av.VideoFormat(format)) > 8:
                return _deep_frame(array, format, color)
            if format == "yuv420p" and array.dtype != np.uint8:  # swscale dithers on the way down
                frame = _deep_frame(array, "yuv420p16le", color)
            else:
                frame = from_array(as_bytes(array) if bit_depth(av.VideoFormat(format)) == 8 else as_words(array))
        is_rgb = av.VideoFormat(format).is_rgb
        keeps_matrix = is_rgb or frame.colorspace == color.matrix
        result = self._reformatter.reformat(
            frame,
            format=format,
            dst_colorspace=None if keeps_matrix else _SWS_MATRICES[color.matrix],
            dst_color_range=FULL if is_rgb or color.full_range else LIMITED,
            interpolation=_EXACT,
            threads=1,
        )
        color.tag(result, is_rgb)
        return result
