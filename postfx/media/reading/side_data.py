"""What a file tells a player about showing its picture, besides the pixels and their tags."""

import re
import struct
from collections.abc import Mapping

import av
from av.stream import Stream

from ..source import FULL, UNSPECIFIED, Mastering

Crop = tuple[int, int, int, int]
"""Pixels to hide at the left, right, top and bottom."""

CAPTIONS = "closed captions"
STEREO = "stereo (3D) layout"
HDR = "HDR mastering data"
DYNAMIC_HDR = "HDR10+ or viewing-room data"
_NAMES = {
    r"spherical": "spherical (360) projection", r"stereo.?3d|3d.reference": STEREO, r"a53": CAPTIONS,
    r"afd": "active format description", r"icc.profile": "colour profile",
    r"dovi|hevc.conf": "Dolby Vision data", r"mastering|content.light": HDR,
    r"ambient|dynamic.hdr": DYNAMIC_HDR, r"s12m": "timecode on each frame",
}  # fmt: skip
_OTHER_MATRICES = {8: "YCgCo", 14: "ICtCp", 15: "Dolby Vision profile 5 (IPT)"}  # by the numbers of ITU-T H.273
_HANDLED = ("cpb_properties", "display_matrix", "frame_cropping", "palette", "skip_samples")
_PLAIN_IF_ZERO = ("stereo_3d", "audio_service_type")  # their first field is 0 for a flat picture, and for main sound

SideData = Mapping[str, bytes]
"""FFmpeg's own structure for each kind."""


def of_stream(stream: Stream) -> SideData:
    found = stream.codec_context.coded_side_data if stream.codec_context else {}
    return {str(kind): value for kind, value in found.items()}


def foreign_encoding(side_data: SideData, frame: av.VideoFrame) -> str | None:
    """The name of a way to store colour that is not YCbCr, and would look green and purple if it were read so."""
    profile, compatibility = struct.unpack_from("2xB4xB", side_data.get("dovi_conf", bytes(8)))
    if profile == 5 or (profile >= 10 and compatibility == 0):
        return f"Dolby Vision profile {profile}"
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


def crop_of(side_data: SideData) -> Crop:
    top, bottom, left, right = struct.unpack_from("<4I", side_data.get("frame_cropping", bytes(16)))
    return left, right, top, bottom


def names(side_data: SideData, frame: av.VideoFrame | None = None) -> list[str]:
    """Of all that postfx does not apply. A frame also has kinds that only concern its decoder."""

    def known(kind: str) -> str | None:
        return next((name for pattern, name in _NAMES.items() if re.search(pattern, kind.lower())), None)

    plain = [kind for kind in _PLAIN_IF_ZERO if side_data.get(kind, b"").startswith(bytes(4))]
    in_stream = [known(kind) or kind.replace("_", " ") for kind in side_data if kind not in (*_HANDLED, *plain)]
    in_frame = [known(each.type.name) for each in frame.side_data[:]] if frame else []
    says_nothing = set(map(known, plain))
    return list(dict.fromkeys(name for name in (*in_stream, *in_frame) if name and name not in says_nothing))
