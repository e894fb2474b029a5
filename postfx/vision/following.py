"""Following a face between two searches that found it: by its look, and by the model only where that has changed."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Pixels
from ..media.pyramid import Pyramid
from ..media.scaling import cropped, grey_at, square_in
from .detection import FOUND, Face, close_up
from .peaks import peak_near

_JITTER = 0.02  # of a face's size, by which two looks at the same face may differ
_LOOK, _SAME_LOOK = 24, 0.9  # pixels a side; and a correlation
_STRAYING = 0.25  # of a face's size: how far from a straight path its look is searched for


class Sighted(NamedTuple):
    face: Face
    look: Array
    """A tiny grey picture of it, in which it is `_LOOK` pixels high."""
    middle: Array
    """Where the face is in that."""


def sighted(picture: Pixels, face: Face, margin: float = 0.0) -> Sighted:
    """The margin is a share of its size."""
    left, top, right, bottom = square_in(picture, face.x, face.y, (0.5 + margin) * face.size)
    width, height = (max(round(side * _LOOK / face.size), 1) for side in (right - left, bottom - top))
    middle = (face.x - left) * width / (right - left), (face.y - top) * height / (bottom - top)
    return Sighted(face, grey_at(cropped(picture, left, top, right, bottom), (width, height)), np.array(middle))


def _matched(around: Sighted, known: Sighted) -> Face | None:
    """The face that was expected, moved to where the picture has the known look."""
    if any(np.less(around.look.shape, known.look.shape)):
        return None
    scores = cv2.matchTemplate(around.look, known.look, cv2.TM_CCOEFF_NORMED)
    _, correlation, _, (x, y) = cv2.minMaxLoc(scores)
    if correlation < _SAME_LOOK:
        return None
    step = known.middle + peak_near(scores, x, y) - around.middle
    return around.face.moved(step * around.face.size / _LOOK)


def followed(
    picture: Pixels, halved: Callable[[], Pyramid], before: Sighted, after: Sighted, share: float
) -> Face | None:
    """The face that is about that share of the way from one sighting to the next, if it is there."""
    expected = before.face.toward(after.face, share)
    around = sighted(picture, expected, _STRAYING)
    nearer_first = (before, after) if share < 0.5 else (after, before)
    seen = next(filter(None, (_matched(around, each) for each in nearer_first)), None)
    if seen is None:
        seen = close_up(halved(), expected, before.face.tilt)
    if seen is None or seen.score < FOUND:
        return None
    return expected if math.dist(seen[:2], expected[:2]) < _JITTER * expected.size else seen
