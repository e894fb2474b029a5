"""What a file tells a player about showing its picture, besides the pixels and their tags."""

import re
import struct
import threading
from typing import Any, cast

import av
from av.container import InputContainer

from ..source import FULL, UNSPECIFIED, Mastering

Crop = tuple[int, int, int, int]
"""Pixels to hide at the left, right, top and bottom."""

CAPTIONS = "closed captions"
STEREO = "stereo (3D) layout"
HDR = "HDR mastering data"
DYNAMIC_HDR = "HDR10+ or viewing-room data"
_NAMES = {
    r"spherical": "spherical (360) projection", r"stereo ?3d|3d.reference": STEREO, r"a53|closed captions": CAPTIONS,
    r"afd|active format": "active format description", r"icc.profile": "colour profile",
    r"dovi|dolby": "Dolby Vision data", r"mastering|content.light": HDR,
    r"ambient|dynamic.*hdr|hdr10|hdr dynamic": DYNAMIC_HDR,
    r"s12m|smpte 12": "timecode on each frame",
}  # fmt: skip
_OTHER_MATRICES = {8: "YCgCo", 14: "ICtCp", 15: "Dolby Vision profile 5 (IPT)"}  # by the numbers of ITU-T H.273
_HANDLED = re.compile(r"cpb|display ?matrix|3x3|frame cropping|palette|skip samples")
_STREAM = re.compile(r"^ *Stream #0:(\d+)", re.MULTILINE)
_BLOCK = re.compile(r"^    Side data:\n((?:      .*\n)+)", re.MULTILINE)
_logging = threading.Lock()


def of_streams(container: InputContainer) -> dict[int, dict[str, str]]:
    """For each stream, FFmpeg's description of each kind. PyAV 18 gives it only as part of the log."""
    with _logging:
        level = av.logging.get_level()
        av.logging.set_level(av.logging.INFO)
        try:
            _, *parts = _STREAM.split(cast(Any, container).dumps_format())  # PyAV 18's stubs lack it
        finally:
            av.logging.set_level(level)
    found: dict[int, dict[str, str]] = {}
    for index, text in zip(parts[::2], parts[1::2], strict=True):
        lines = (line.strip().partition(":") for block in _BLOCK.findall(text) for line in block.splitlines())
        found.setdefault(int(index), {kind.lower(): detail for kind, _, detail in lines})
    return found


def foreign_encoding(side_data: dict[str, str], frame: av.VideoFrame) -> str | None:
    """The name of a way to store colour that is not YCbCr, and would look green and purple if it were read so."""
    record = next((detail for kind, detail in side_data.items() if kind.startswith("dovi")), "")
    profile = re.search(r"profile: (\d+)", record)
    if profile and (profile[1] == "5" or (int(profile[1]) >= 10 and "compatibility id: 0" in record)):
        return f"Dolby Vision profile {profile[1]}"
    has_dolby_data = any(each.type.name.startswith("DOVI") for each in frame.side_data[:])
    if has_dolby_data and not profile and frame.colorspace == UNSPECIFIED and frame.color_range == FULL:
        return "Dolby Vision profile 5"  # a bare stream, which has no record
    return _OTHER_MATRICES.get(frame.colorspace)


def mastering_of(frame: av.VideoFrame) -> Mastering:
    """From FFmpeg's own structures."""
    found = {each.type.name: bytes(each) for each in frame.side_data[:]}
    *parts, has_primaries, has_luminance = struct.unpack_from("22i", found.get("MASTERING_DISPLAY_METADATA", bytes(88)))
    display = [a / (b or 1) for a, b in zip(parts[::2], parts[1::2], strict=True) if has_primaries and has_luminance]
    levels = struct.unpack_from("2I", found["CONTENT_LIGHT_LEVEL"]) if "CONTENT_LIGHT_LEVEL" in found else ()
    return Mastering(tuple(display), levels)


def crop_of(side_data: dict[str, str]) -> Crop:
    sides = re.search(r"(\d+)/(\d+)/(\d+)/(\d+)", side_data.get("frame cropping", ""))
    left, right, top, bottom = map(int, sides.groups()) if sides else (0, 0, 0, 0)
    return left, right, top, bottom


def names(side_data: dict[str, str], frame: av.VideoFrame | None = None) -> list[str]:
    """Of all that postfx does not apply. A frame also has kinds that only concern its decoder."""

    def known(kind: str) -> str | None:
        return next((name for pattern, name in _NAMES.items() if re.search(pattern, kind.lower())), None)

    kinds = [kind for kind, detail in side_data.items() if not _HANDLED.search(kind) and not detail.startswith(" 2D")]
    in_frame = [known(each.type.name) for each in frame.side_data[:]] if frame else []
    is_flat = side_data.get("stereo 3d", "").startswith(" 2D")
    found = [*(known(kind) or kind for kind in kinds), *in_frame]
    return list(dict.fromkeys(name for name in found if name and not (is_flat and name == STEREO)))
