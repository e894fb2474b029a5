"""OpenEXR pictures."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from ... import limits
from ...errors import MediaError
from ...gl.arrays import Array, read_only
from ..light import to_light, to_working
from .still import Still, as_rgb

SIGNATURE = b"v/1\x01"
CHANNELS, PRIMARIES = "further channels", "chromaticities"
"""Among a still's tags."""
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


def _layers(channels: dict[str, Array]) -> dict[str, Array]:
    """Each by its whole name, and by the last part of that. Depth is also `depth`, whatever the renderer calls it."""
    groups: dict[str, dict[str, Array]] = {}
    for name, samples in channels.items():
        layer, _, channel = name.rpartition(".")
        groups.setdefault(layer or name, {})[channel] = samples.astype(np.float32)
    layers = {}
    for name, group in groups.items():
        ordered = [group[channel] for channel in sorted(group, key=lambda each: "RGBXYZUVWA".find(each.upper()))][:4]
        layers[name] = read_only(np.dstack(ordered) if len(ordered) > 1 else ordered[0])
    layers = {name.rpartition(".")[2]: layer for name, layer in reversed(layers.items())} | layers
    depth = next((layer for name, layer in layers.items() if name.lower() in ("z", "depth", "zdepth")), None)
    return layers if depth is None else layers | {"depth": np.atleast_3d(depth)[..., 0]}


def _in_display_window(samples: Array, data: Any, display: Any) -> tuple[Array, bool]:
    """And whether that cuts any off."""
    (width, height), (left, top) = _size(display), (int(a) - int(b) for a, b in zip(data[0], display[0], strict=True))
    shown = np.zeros((height, width, samples.shape[2]), samples.dtype)
    inside = samples[max(-top, 0) : max(height - top, 0), max(-left, 0) : max(width - left, 0)]
    shown[max(top, 0) :, max(left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return shown, inside.size < samples.size


def _channels_of(file: Any, path: Path) -> tuple[dict[str, Array], bool]:
    """Of every part, in the display window; and whether that cuts any off. A part's name goes before plain names."""
    channels: dict[str, Array] = {}
    is_cut = False
    for part in file.parts:
        for name, channel in part.channels.items():
            if name.endswith("RY") or channel.pixels.dtype.kind == "O":
                raise MediaError(f"{path} holds deep samples, or luma and chroma. Export it as a flat RGB picture.")
            if len(file.parts) > 1 and "." not in name and part.name().lower() not in ("", "rgba", "rgb"):
                name = f"{part.name()}.{name}"
            window = part.header["dataWindow"], file.header()["displayWindow"]
            shown, is_larger = _in_display_window(channel.pixels[..., None], *window)
            channels[name], is_cut = shown[..., 0], is_cut or is_larger
    return channels, is_cut


def decode(path: Path) -> Still:
    import OpenEXR

    data = path.read_bytes()
    for part in OpenEXR.File(io.BytesIO(data), header_only=True).parts:
        for window in ("dataWindow", "displayWindow"):
            limits.check_frame_size(*_size(part.header[window]), str(path))
    file = OpenEXR.File(io.BytesIO(data), separate_channels=True)
    if not file.parts:
        raise MediaError(f"Cannot read the picture {path}: it is truncated or damaged.")
    (channels, is_cut), header = _channels_of(file, path), file.header()
    names = _picture_channels(list(channels))
    samples = as_rgb(np.dstack([channels[name] for name in names]))
    others = {name: each for name, each in channels.items() if name not in names}
    tags: dict[str, Any] = {CHANNELS: others} if others else {}
    if not np.allclose(header.get(PRIMARIES, _BT709), _BT709, atol=0.002):
        tags[PRIMARIES] = header[PRIMARIES]
    happened = {
        "reaches past its display window, and was cut to it": is_cut,
        "has other primaries than BT.709's, and was left so: -e color_space converts it": PRIMARIES in tags,
    }
    stored, aspect = samples.astype(np.float32), float(header.get("pixelAspectRatio", 1))
    return Still(
        to_working(np.nan_to_num(stored, posinf=_LARGEST_HALF, neginf=0)),
        tags,
        tuple(filter(happened.get, happened)),
        float_bits=8 * samples.itemsize,
        layers=_layers(channels if len(names) < 3 else others),
        stored=stored,
        pixel_aspect=aspect if 0.1 <= aspect <= 10 else 1.0,
    )


def write(path: Path, pixels: Array, is_half: bool, tags: dict[str, Any]) -> None:
    import OpenEXR

    light = to_light(pixels)
    light = light.clip(-_LARGEST_HALF, _LARGEST_HALF).astype(np.float16) if is_half else light
    header, data = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}, io.BytesIO()
    header |= {PRIMARIES: tags[PRIMARIES]} if PRIMARIES in tags else {}
    channels = {"RGBA"[: light.shape[2]]: light, **tags.get(CHANNELS, {})}
    OpenEXR.File(header, {name: np.ascontiguousarray(each) for name, each in channels.items()}).write(data)
    path.write_bytes(data.getvalue())
