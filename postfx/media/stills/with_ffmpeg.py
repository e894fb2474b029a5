"""Studio formats, which Pillow cannot read or cuts to 8 bits."""

from pathlib import Path
from typing import Any

import av
import numpy as np

from ... import limits
from ...gl.arrays import Array
from ..convert import Converter, bit_depth, has_alpha
from ..light import to_working
from ..source import ColorTags
from .still import Still, as_rgb

_SIGNATURES = {
    b"#?RADIANCE": "hdr", b"#?RGBE": "hdr", b"PF\n": "pfm", b"SDPX": "dpx", b"XPDS": "dpx", b"P7\n": "pam",
}  # fmt: skip
_DPX_TRANSFER, _DPX_LOGARITHMIC = 801, (1, 3)


def codec_of(head: bytes) -> str | None:
    return next((codec for signature, codec in _SIGNATURES.items() if head.startswith(signature)), None)


def decode(path: Path, codec: str) -> Still:
    decoder: Any = av.CodecContext.create(codec, "r")
    decoder.options = {"max_pixels": str(limits.FRAME_PIXELS)}
    data = path.read_bytes()
    frame = [*decoder.decode(av.Packet(data)), *decoder.decode(None)][0]
    limits.check_frame_size(frame.width, frame.height, str(path))
    if "f16" in frame.format.name or "f32" in frame.format.name:
        return Still(to_working(_floats(frame)), float_bits=32)
    ColorTags.of(frame).tag(frame, frame.format.is_rgb)
    pixels = Converter().array(frame, deep=bit_depth(frame.format) > 8, alpha=has_alpha(frame.format))
    if codec == "dpx" and data[_DPX_TRANSFER] in _DPX_LOGARITHMIC:
        return Still(
            pixels, notices=("is logarithmic, and was left so: it looks flat until color_space or a LUT is applied",)
        )
    return Still(pixels)


def _floats(frame: av.VideoFrame) -> Array:
    """Not through swscale, which rounds them to 16-bit integers first."""
    dtype, count = f"<f{bit_depth(frame.format) // 8}", len(frame.format.components) // len(frame.planes)
    rows = (np.frombuffer(memoryview(plane), dtype).reshape(frame.height, -1) for plane in frame.planes)
    samples = np.dstack([plane[:, : frame.width * count].reshape(frame.height, -1, count) for plane in rows])
    samples = np.nan_to_num(samples.astype(np.float32))
    return samples[..., [2, 0, 1, 3][: samples.shape[2]]] if frame.format.is_rgb else as_rgb(samples)
