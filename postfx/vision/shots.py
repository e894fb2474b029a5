"""Telling a cut between shots from movement, a flash or a lamp."""

import math

import cv2
import numpy as np

from ..gl.arrays import Array
from . import flow
from .network import rgb_at

_SIZE = (96, 54)
_SMOOTHING = 4.0  # pixels of the picture
_NOISE, _TOLERANCE = 4.0, 0.1  # levels; and a share of the brightness
_CHANGED = 0.5  # of the picture


def thumbnail(rgb: Array) -> Array:
    """Each of its pixels is the mean of enough of the picture's for noise not to matter."""
    small = rgb_at(rgb, _SIZE)
    sigma = min(_SMOOTHING * math.sqrt(small.size / 3 / (rgb.shape[0] * rgb.shape[1])), 2.5)
    return cv2.GaussianBlur(small, (0, 0), sigma)


def is_blank(picture: Array) -> bool:
    """As in a flash, or with the lens covered."""
    return bool(picture.max() < 12 or picture.min() > 243)


def _changed_share(a: Array, b: Array) -> float:
    """Of the pixels that differ, even after allowing for a change of exposure."""
    first, second = a.astype(np.float32), b.astype(np.float32)
    gain = np.median((first.sum(axis=2) + 9) / (second.sum(axis=2) + 9))
    shares = []
    for other in (second, np.minimum(second * gain, 255)):
        allowed = _NOISE + _TOLERANCE * np.maximum(first, other).max(axis=2)
        shares.append(float((np.abs(first - other).max(axis=2) > allowed).mean()))
    return min(shares)


def is_cut(a: Array, b: Array) -> bool:
    """Between two thumbnails: whether much of the picture has changed, in a way that no motion explains."""
    if _changed_share(a, b) < _CHANGED:
        return False
    return _changed_share(a, flow.warped(b, flow.between(flow.grey(a), flow.grey(b), finest=1))) >= _CHANGED
