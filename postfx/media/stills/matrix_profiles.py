"""Converting from an ICC profile of three curves and a matrix, in floats. Pillow's LittleCMS takes only 8 bits."""

import struct

import numpy as np

from ...gl.arrays import Array
from ..light import to_working

_SRGB_TO_XYZ = np.array([[0.43607, 0.38515, 0.14307], [0.22249, 0.71687, 0.06061], [0.01392, 0.09708, 0.71410]])
"""Adapted to D50."""
_LEVELS = np.linspace(0, 1, 65536)
_PARAMETER_COUNTS = 1, 3, 4, 5, 7


def _tags(profile: bytes) -> dict[bytes, bytes]:
    (count,) = struct.unpack_from(">I", profile, 128)
    entries = struct.iter_unpack(">4s2I", profile[132 : 132 + 12 * count])
    return {name: profile[start : start + length] for name, start, length in entries}


def _fixed(data: bytes, start: int, count: int) -> Array:
    return np.asarray(np.frombuffer(data, ">i4", count, start) / 65536)


def _curve(data: bytes) -> Array:
    """The light of each 16-bit level."""
    if data.startswith(b"curv"):
        table = np.frombuffer(data, ">u2", struct.unpack_from(">I", data, 8)[0], 12)
        if len(table) < 2:
            return np.asarray(_LEVELS ** (table[0] / 256 if len(table) else 1))
        return np.asarray(np.interp(_LEVELS, np.linspace(0, 1, len(table)), table / 65535))
    (kind,) = struct.unpack_from(">H", data, 8)
    given = _fixed(data, 12, _PARAMETER_COUNTS[kind])
    gamma, a, b, c, d, e, f = np.append(given, [1, 1, 0, 0, 0, 0, 0][len(given) :]).tolist()
    power = np.maximum(a * _LEVELS + b, 0) ** gamma
    return np.asarray(power + c if kind < 3 else np.where(d <= _LEVELS, power + e, c * _LEVELS + f))


def to_srgb(words: Array, profile: bytes) -> Array | None:
    """As floats; None if the profile is made of tables."""
    tags = _tags(profile)
    if b"A2B0" in tags or profile[20:24] != b"XYZ ":
        return None
    if b"kTRC" in tags:
        return to_working(_curve(tags[b"kTRC"]).astype(np.float32)[words])
    to_xyz = np.column_stack([_fixed(tags[channel + b"XYZ"], 8, 3) for channel in (b"r", b"g", b"b")])
    curves = [_curve(tags[channel + b"TRC"]).astype(np.float32) for channel in (b"r", b"g", b"b")]
    light = np.dstack([curve[words[..., n]] for n, curve in enumerate(curves)])
    return to_working(light @ np.linalg.solve(_SRGB_TO_XYZ, to_xyz).T.astype(np.float32))
