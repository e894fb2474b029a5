"""A mask of faces."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..gl.arrays import Array

_PIXELS = 640 * 360
_LEAST_FACE = 16  # pixels of the mask


class Head(NamedTuple):
    """In pixels from the top left."""

    x: float
    y: float
    size: float
    cover: float
    tilt: float
    """Degrees clockwise."""


def covering(faces: list[Head], width: int, height: int) -> Array:
    """A rounded box over each: forehead, ears and chin, with a soft edge beyond."""
    smallest = min((each.size for each in faces), default=height)
    scale = min(max(math.sqrt(_PIXELS / (width * height)), _LEAST_FACE / smallest), 1)
    columns, rows = max(round(width * scale), 1), max(round(height * scale), 1)
    mask = np.zeros((rows, columns), np.uint8)
    xs, ys = ((np.arange(n, dtype=np.float32) + 0.5) * (whole / n) for n, whole in ((columns, width), (rows, height)))
    for face, size in ((each, each.size * each.cover) for each in faces):
        left, right = xs.searchsorted([face.x - size, face.x + size])
        top, bottom = ys.searchsorted([face.y - size, face.y + size])
        x, y = (xs[left:right] - face.x) / size, (ys[top:bottom, None] - face.y) / size
        cos, sin = math.cos(math.radians(face.tilt)), math.sin(math.radians(face.tilt))
        across, down = abs(x * cos + y * sin) / 0.58, abs(y * cos - x * sin + 0.03) / 0.7
        reach = across * across * across + down * down * down
        if reach.size:
            cover = cv2.convertScaleAbs(np.clip((1.35 - reach) / 0.35, 0, 1), alpha=255)
            np.maximum(mask[top:bottom, left:right], cover, out=mask[top:bottom, left:right])
    return mask
