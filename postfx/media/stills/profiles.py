"""Colour profiles: converting from them with LittleCMS, and making one from the numbers that HEIC and AVIF give."""

import functools
import io
import struct
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image, ImageCms

from ...gl.arrays import Array, as_words
from ..source import BT709, BT2020, HLG, PQ, ColorTags
from . import matrix_profiles
from .still import Still

_DISPLAY_P3, _LINEAR = 12, 8
_PRIMARIES = {
    BT709: ("sRGB", (0.4360, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7139)),
    BT2020: ("BT.2020", (0.6734, 0.2790, -0.0019), (0.1657, 0.6753, 0.0300), (0.1251, 0.0457, 0.7968)),
    _DISPLAY_P3: ("Display P3", (0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)),
}
"""Red, green and blue as XYZ, adapted to D50."""
_D50 = (0.9642, 1.0, 0.8249)
_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}


def mode_of(profile: bytes) -> str | None:
    """Pillow's name for the pixels that a profile describes."""
    return _MODES.get(profile[16:20])


@functools.lru_cache(maxsize=4)
def transform_to_srgb(profile: bytes) -> Any:
    """None if the profile is damaged."""
    try:
        return ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode_of(profile) or "", "RGB"
        )
    except ImageCms.PyCMSError:
        return None


def _converted(rgb: Array, profile: bytes) -> Array:
    image = Image.fromarray(np.ascontiguousarray(rgb[..., 0] if mode_of(profile) == "L" else rgb))
    return np.asarray(transform_to_srgb(profile).apply(image))


@functools.lru_cache(maxsize=4)
def _is_srgb(profile: bytes) -> bool:
    levels = np.arange(0, 256, 17, dtype=np.uint8)
    probe = np.stack(np.meshgrid(levels, levels, levels), -1).reshape(1, -1, 3)
    probe = probe[..., [0, 0, 0]] if mode_of(profile) == "L" else probe
    return bool(np.abs(_converted(probe, profile) - probe.astype(int)).max() <= 2)


def _through_tables(words: Array, profile: bytes) -> Array:
    """Pillow converts only 8 bits, so this goes between levels that lie far enough apart to hide its rounding."""
    cell, part = np.divmod(np.minimum(words, 65534), 5 * 257)
    shares, total = part / np.float32(5 * 257), np.zeros(words.shape, np.float32)
    for corner in np.ndindex(2, 2, 2):
        weight = np.where(corner, shares, 1 - shares).prod(axis=2, keepdims=True)
        total += weight * _converted((5 * (cell + corner)).astype(np.uint8), profile)
    return as_words(total / 255)


def in_srgb(still: Still) -> Still:
    """For where a profile cannot go along."""
    tags = dict(still.tags)
    profile, pixels = tags.pop("icc_profile", None), still.pixels
    if not profile:
        return still
    if transform_to_srgb(profile) is None or mode_of(profile) == "CMYK":
        return replace(still, tags=tags, notices=(*still.notices, "has an unusable colour profile, which was ignored"))
    if _is_srgb(profile):
        return replace(still, tags=tags)
    if pixels.dtype == np.uint8:
        rgb = _converted(pixels[..., :3], profile)
    elif (exact := matrix_profiles.to_srgb(pixels[..., :3], profile)) is not None:
        rgb = as_words(exact)
    else:
        rgb = _through_tables(pixels[..., :3], profile)
    notice = "has a colour profile that cannot go along, so it was converted to sRGB"
    return replace(still, pixels=np.dstack([rgb, pixels[..., 3:]]), tags=tags, notices=(*still.notices, notice))


def for_rgb(still: Still) -> Still:
    """A grey picture's profile cannot stay on its RGB pixels."""
    return still if mode_of(still.tags.get("icc_profile", b"")) == "RGB" else in_srgb(still)


def with_colour_numbers(still: Still, primaries: int, transfer: int) -> Still:
    """Applies the numbers of ITU-T H.273, unless there is a profile."""
    if "icc_profile" in still.tags:
        return still
    if transfer in (PQ, HLG):
        return replace(still, color=ColorTags(BT2020, primaries, transfer))
    if primaries not in (BT2020, _DISPLAY_P3) and transfer != _LINEAR:
        return still
    profile = _profile(primaries if primaries in _PRIMARIES else BT709, transfer == _LINEAR)
    return replace(still, tags={**still.tags, "icc_profile": profile})


def _profile(primaries: int, linear: bool) -> bytes:
    """A display profile of ICC version 4."""

    def fixed(*numbers: float) -> bytes:
        return struct.pack(f">{len(numbers)}i", *(round(number * 65536) for number in numbers))

    def text(words: str) -> bytes:
        return struct.pack(">4s4x2I4s2I", b"mluc", 1, 12, b"enUS", 2 * len(words), 28) + words.encode("utf-16-be")

    name, *corners = _PRIMARIES[primaries]
    shape = (1, 1, 0, 1, 0) if linear else (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
    tags = {b"desc": text(f"Linear {name}" if linear else name), b"cprt": text("No copyright")}
    for key, xyz in zip((b"wtpt", b"rXYZ", b"gXYZ", b"bXYZ"), (_D50, *corners), strict=True):
        tags[key] = b"XYZ \0\0\0\0" + fixed(*xyz)
    tags |= dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), struct.pack(">4s4xH2x", b"para", 3) + fixed(*shape))
    start, table, body = 132 + 12 * len(tags), b"", b""
    for key, data in tags.items():
        table += struct.pack(">4s2I", key, start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    head = struct.pack(">I4xI12s6H4s28x", start + len(body), 4 << 24, b"mntrRGB XYZ ", 2000, 1, 1, 0, 0, 0, b"acsp")
    return (head + fixed(*_D50)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body
