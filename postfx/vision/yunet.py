"""The first face model, which knows upright faces of about 10 to 300 pixels in a picture of any size."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..gl.arrays import Array
from .known_models import FACES, YUNET_STRIDES

MULTIPLE = 32  # of which each side must be
_LEAST_SIDE = 64  # OpenCV 4 gives noise for less
_OVERLAP = 0.4  # of two boxes' union; with more, they are one face
_LARGEST = 12  # the logarithm of a size, in cells


class Sighting(NamedTuple):
    """Places are x + yj, in pixels from the top left."""

    center: complex
    width: float
    height: float
    eyes: complex
    nose: complex
    mouth: complex
    score: float


def padded(length: float) -> int:
    """The least side that it takes."""
    return max(MULTIPLE * math.ceil(round(length) / MULTIPLE), _LEAST_SIDE)


def look(rgb: Array, least_score: float) -> list[Sighting]:
    """The picture's sides are `padded`."""
    ((cells,),) = FACES(np.array([cv2.split(rgb)[::-1]], np.float32))
    seen = []
    for cell in np.flatnonzero(cells[:, 0] * cells[:, 1] >= least_score**2).tolist():
        is_face, is_object, x, y, log_width, log_height, *features = cells[cell].tolist()
        place, stride = _place_of(cell, rgb.shape[1], len(rgb))
        steps = complex(x, y), *map(complex, features[::2], features[1::2])
        center, eye, other_eye, nose, *lips = (stride * (place + step) for step in steps)
        width, height = (stride * math.exp(min(each, _LARGEST)) for each in (log_width, log_height))
        score = math.sqrt(is_face * is_object)
        seen.append(Sighting(center, width, height, (eye + other_eye) / 2, nose, sum(lips) / 2, score))
    rectangles = [(c.real - width / 2, c.imag - height / 2, width, height) for c, width, height, *_ in seen]
    return [seen[n] for n in cv2.dnn.NMSBoxes(rectangles, [each.score for each in seen], 0, _OVERLAP)] if seen else []


def _place_of(cell: int, width: int, height: int) -> tuple[complex, int]:
    """Its column and row in its grid, and that grid's stride."""
    for stride in YUNET_STRIDES:
        row, column = divmod(cell, width // stride)
        if row < height // stride:
            break
        cell -= (width // stride) * (height // stride)
    return complex(column, row), stride
