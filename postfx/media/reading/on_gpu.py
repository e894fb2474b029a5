"""Decoding on an NVIDIA card. It gives the same pixels as software, since HEVC is exact to the bit."""

import os
from typing import Any

from av.codec.hwaccel import HWAccel

from ...system.cores import thread_count
from ..source import VideoInfo

_PIXELS_A_THREAD = 900_000  # that software decodes while the rest of a render does its work
_LEAST_FRAMES = 60  # in fewer, the card does not make up for its start


def is_quicker(codec: Any, info: VideoInfo, frames: int | None) -> bool:
    """`codec` is the decoder's context, and `frames` how many will be read."""
    return (
        codec.codec.canonical_name == "hevc"
        and info.pixel_format in ("yuv420p", "yuv420p10le")
        and codec.width * codec.height > _PIXELS_A_THREAD * max(thread_count(), 4)
        and (frames or 0) >= _LEAST_FRAMES
        and os.environ.get("POSTFX_PATH", "").lower() != "software"
    )


def accelerator() -> HWAccel:
    """Opening a file with it fails where there is no such card. What the card cannot decode, software does."""
    return HWAccel("cuda", allow_software_fallback=True)
