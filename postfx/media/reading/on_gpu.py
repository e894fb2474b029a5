"""Decoding on an NVIDIA card. It gives the same pixels as software, since HEVC is exact to the bit."""

from typing import Any

import av
import numpy as np
from av.codec.hwaccel import HWAccel

from ...gl.context import chosen_path
from ...system.cores import thread_count
from ..convert import as_planes
from ..source import VideoInfo

_PIXELS_A_THREAD = 900_000  # that software decodes while the rest of a render does its work
_LEAST_FRAMES = 60  # in fewer, the card does not make up for its start
_PLANAR = {"nv12": ("yuv420p", np.uint8, 0), "p010le": ("yuv420p10le", np.uint16, 6)}
_CARRIED = "pts", "dts", "duration", "colorspace", "color_range", "color_primaries", "color_trc"


def is_quicker(codec: Any, info: VideoInfo, frames: int | None) -> bool:
    """`codec` is the decoder's context, and `frames` how many will be read."""
    return (
        codec.codec.canonical_name == "hevc"
        and info.pixel_format in ("yuv420p", "yuv420p10le")
        and codec.width * codec.height > _PIXELS_A_THREAD * max(thread_count(), 4)
        and (frames or 0) >= _LEAST_FRAMES
        and chosen_path() != "software"
    )


def accelerator() -> HWAccel:
    """Opening a file with it fails where there is no such card. What the card cannot decode, software does."""
    return HWAccel("cuda", allow_software_fallback=True)


def planar(frame: av.VideoFrame) -> av.VideoFrame:
    """As software would have given it, but for its side data. swscale takes four times as long.

    A card gives the two planes of chroma as one, and ten bits at the top of their sixteen.
    """
    if frame.format.name not in _PLANAR:
        return frame
    format, dtype, shift = _PLANAR[frame.format.name]
    result = av.VideoFrame(frame.width, frame.height, format)
    for name in _CARRIED:
        setattr(result, name, getattr(frame, name))
    luma, chroma = (np.frombuffer(memoryview(plane), dtype).reshape(plane.height, -1) for plane in frame.planes)
    planes = as_planes(result)
    assert planes
    for source, target in zip((luma, chroma[:, ::2], chroma[:, 1::2]), planes.unpadded(), strict=True):
        np.right_shift(source[:, : target.shape[1]], shift, out=target)
    return result
