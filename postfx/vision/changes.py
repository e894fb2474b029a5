"""Where a picture shows something that the one before did not, as against the same things in other places."""

from typing import NamedTuple

import cv2
import numpy as np

from ..gl.arrays import Array
from ..media.pyramid import Pyramid
from . import flow

_NOISE, _TOLERANCE = 6.0, 0.06  # levels; and a share of the brightness
_FEATURES, _WELL_LIT = 0.0015, 120  # the least strength of a corner, from that level up
_SHRINK = 4  # of the frame, to the small picture
_GRID = 3  # pixels of that
_AROUND = np.ones((3, 3), np.uint8)


class Change(NamedTuple):
    steps_back: Array
    """On a coarse grid over the small picture: the step to the same point in the one before."""
    is_new: Array
    """Where no such step explains a patch that has features, as a face does and an edge or a smear does not."""
    is_large_news: Array
    """Where that is so of a patch as large as a near face, with or without features."""


def picture(frame: Pyramid) -> Array:
    """The smallest face that can be found is five of its pixels high."""
    width, height = frame.size
    return frame.grey_at((max(width // _SHRINK, 1), max(height // _SHRINK, 1)))


def between(before: Array, after: Array) -> Change:
    steps_back = flow.between(after, before)
    expected = flow.warped(before, steps_back)
    # Being one pixel out is no change.
    excess = cv2.max(
        cv2.subtract(after, cv2.dilate(expected, _AROUND)), cv2.subtract(cv2.erode(expected, _AROUND), after)
    )
    is_odd = (excess > cv2.convertScaleAbs(after, alpha=_TOLERANCE, beta=_NOISE)).view(np.uint8)
    light = cv2.blur(after, (9, 9)).astype(np.float32)
    has_features = cv2.cornerMinEigenVal(after, 5) >= _FEATURES * np.square(np.minimum(light / _WELL_LIT, 1))
    is_small_thing = (cv2.boxFilter(is_odd, -1, (5, 5), normalize=False) >= 8) & has_features
    is_large_thing = cv2.boxFilter(is_odd, -1, (15, 15), normalize=False) >= 75
    return Change(steps_back[::_GRID, ::_GRID].copy(), is_small_thing, is_large_thing)


def step_back_at(change: Change, x: float, y: float) -> tuple[float, float]:
    """In the frame's pixels."""
    rows, columns = change.steps_back.shape[:2]
    row, column = (min(max(round(at / (_SHRINK * _GRID)), 0), count - 1) for at, count in ((y, rows), (x, columns)))
    across, down = change.steps_back[row, column].tolist()
    return _SHRINK * across, _SHRINK * down
