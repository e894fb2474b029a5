"""The first face model, which knows upright faces of about 10 to 300 pixels in a picture of any size."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..gl.arrays import Array
from .known_models import FACES

MULTIPLE = 32  # of which each side must be
_STRIDES = 8, 16, 32  # pixels between the cells of each of its three grids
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
    outputs = FACES(np.array([cv2.split(rgb)[::-1]], np.float32))
    seen = []
    for grid, stride in enumerate(_STRIDES):
        is_face, is_object, boxes, features = (each[0] for each in outputs[grid :: len(_STRIDES)])
        squared_scores = (is_face * is_object).ravel()
        for cell in np.flatnonzero(squared_scores >= least_score**2).tolist():
            row, column = divmod(cell, rgb.shape[1] // stride)
            x, y, *logarithms = boxes[cell].tolist()
            steps = complex(x, y), *features[cell].view(np.complex64).tolist()
            center, eye, other_eye, nose, *lips = (stride * (complex(column, row) + step) for step in steps)
            width, height = (stride * math.exp(min(each, _LARGEST)) for each in logarithms)
            score = math.sqrt(squared_scores.item(cell))
            seen.append(Sighting(center, width, height, (eye + other_eye) / 2, nose, sum(lips) / 2, score))
    rectangles = [(c.real - width / 2, c.imag - height / 2, width, height) for c, width, height, *_ in seen]
    return [seen[n] for n in cv2.dnn.NMSBoxes(rectangles, [each.score for each in seen], 0, _OVERLAP)] if seen else []
