"""OpenEXR pictures."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from ... import limits
from ...errors import MediaError
from ...gl.arrays import Array
from ..light import to_light, to_working
from .still import Still, as_rgb

SIGNATURE = b"v/1\x01"
_BT709 = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329)
_LARGEST_HALF = 65504.0


def _size(window: Any) -> tuple[int, int]:
    width, height = (int(last) - int(first) + 1 for first, last in zip(*window, strict=True))
    return width, height


def _picture_channels(names: list[str]) -> list[str]:
    """The plain ones, or else those of the layer that a renderer calls its whole picture."""
    layers = [name[:-1] for name in names if name == "R" or name.endswith(".R")]
    layers.sort(key=lambda layer: (layer != "", not layer.lower().endswith(("combined.", "beauty.", "rgba."))))
    for layer in layers:
        if all(layer + channel in names for channel in "GB"):
            return [layer + channel for channel in "RGBA" if layer + channel in names]
    grey = "Y" if "Y" in names else next((name for name in names if name != "A"), "A")
    return [grey, *(["A"] if "A" in names and grey != "A" else [])]


def _in_display_window(samples: Array, data: Any, display: Any) -> tuple[Array, bool]:
    """And whether that cuts any off."""
    (width, height), (left, top) = _size(display), (int(a) - int(b) for a, b in zip(data[0], display[0], strict=True))
    shown = np.zeros((height, width, samples.shape[2]), np.float32)
    inside = samples[max(-top, 0) : max(height - top, 0), max(-left, 0) : max(width - left, 0)]
    shown[max(top, 0) :, max(left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return shown, inside.size < samples.size


def decode(path: Path) -> Still:
    import OpenEXR

    data = path.read_bytes()
    header = OpenEXR.File(io.BytesIO(data), header_only=True).header()
    for window in ("dataWindow", "displayWindow"):
        limits.check_frame_size(*_size(header[window]), str(path))
    file = OpenEXR.File(io.BytesIO(data), separate_channels=True)
    if not file.parts:
        raise MediaError(f"Cannot read the picture {path}: it is truncated or damaged.")
    channels, header = file.channels(), file.header()
    names = _picture_channels(list(channels))
    if "RY" in channels or any(channels[name].pixels.dtype.kind == "O" for name in names):
        raise MediaError(f"{path} holds deep samples, or luma and chroma. Export it as a flat RGB picture.")
    samples = as_rgb(np.dstack([channels[name].pixels for name in names]))
    light, is_cut = _in_display_window(samples, header["dataWindow"], header["displayWindow"])
    unread = [name for name in channels if name not in names]
    happened = {
        f"has further channels, which were left out: {', '.join(unread[:8])}": unread,
        f"has {len(file.parts)} parts, and only the first was read": len(file.parts) > 1,
        "reaches past its display window, and was cut to it": is_cut,
        "has other primaries than BT.709's, and was left so: -e color_space converts it": not np.allclose(
            header.get("chromaticities", _BT709), _BT709, atol=0.002
        ),
    }
    light = np.nan_to_num(light, posinf=_LARGEST_HALF, neginf=0)
    return Still(to_working(light), notices=tuple(filter(happened.get, happened)), float_bits=8 * samples.itemsize)


def write(path: Path, pixels: Array, is_half: bool) -> None:
    import OpenEXR

    light = to_light(pixels)
    light = light.clip(-_LARGEST_HALF, _LARGEST_HALF).astype(np.float16) if is_half else light
    header, data = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}, io.BytesIO()
    OpenEXR.File(header, {"RGBA"[: light.shape[2]]: np.ascontiguousarray(light)}).write(data)
    path.write_bytes(data.getvalue())
