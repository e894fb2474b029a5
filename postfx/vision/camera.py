"""How the camera has moved between two frames, as told by points all over the picture."""

import math

import cv2
import numpy as np

from ..gl.arrays import Array
from .flow import grey
from .network import scaled

_PIXELS = 640 * 360
_CELLS = 240  # each gives one point, so that a busy subject has no more say than the room that it takes
_WINDOW = 15, 15
_FEWEST = 6  # points
_AT_REST = 0.2  # pixels
_TRIPOD = 0.35  # the share of points at rest that shows the camera to be so
_NONE = np.empty(0, np.float32)


def picture(rgb: Array) -> Array:
    height, width = rgb.shape[:2]
    scale = min(math.sqrt(_PIXELS / (width * height)), 1)
    return scaled(grey(rgb), (max(round(width * scale), 1), max(round(height * scale), 1)))


def _points(picture: Array) -> Array:
    """The best corner of each cell that has one."""
    strength = cv2.cornerMinEigenVal(cv2.pyrDown(picture), 5)[4:-4, 4:-4]
    side = max(round(math.sqrt(strength.size / _CELLS)), 2)
    rows, columns = (length // side for length in strength.shape)
    cells = strength[: rows * side, : columns * side].reshape(rows, side, columns, side).swapaxes(1, 2)
    cells = cells.reshape(rows, columns, side * side)
    row, column = np.nonzero(cells.max(axis=2) > min(2e-5, 0.02 * cells.max(initial=1e-6)))
    down, across = np.divmod(cells.argmax(axis=2)[row, column], side)
    return 2 * np.column_stack([column * side + across + 4, row * side + down + 4]).astype(np.float32)


def _matches(before: Array, after: Array) -> tuple[Array, Array]:
    """Points that are followed there and back to where they began."""
    points = _points(before) if min(before.shape) > 24 else _NONE
    if len(points) < _FEWEST:
        return _NONE, _NONE
    after = cv2.convertScaleAbs(after, alpha=(before.mean() + 1) / (after.mean() + 1))  # flicker is no movement
    there, is_found, _ = cv2.calcOpticalFlowPyrLK(before, after, points, points.copy(), winSize=_WINDOW, maxLevel=4)
    back, _, _ = cv2.calcOpticalFlowPyrLK(after, before, there, points.copy(), winSize=_WINDOW, maxLevel=4)
    is_sound = is_found.ravel().astype(bool) & (np.hypot(*(back - points).T) < 0.5)
    if is_sound.mean() < 0.15:
        return _NONE, _NONE
    return points[is_sound], there[is_sound]


def movement(before: Array, after: Array) -> tuple[float, float, float]:
    """Of the scene: right and up in heights, and radians anticlockwise about the middle."""
    height, width = before.shape
    here, there = _matches(before, after)
    if len(here) < _FEWEST:
        return 0.0, 0.0, 0.0
    middle = np.array([width - 1, height - 1], np.float32) / 2
    here, there = here - middle, there - middle
    distances = np.hypot(*(there - here).T)
    if (distances < _AT_REST).mean() > _TRIPOD:  # then what moves is a subject, however large
        here, there = here[distances < 3 * _AT_REST], there[distances < 3 * _AT_REST]
    tolerance = min(0.4 + 0.1 * float(np.median(distances)), 2.0)
    matrix, _ = cv2.estimateAffinePartial2D(here, there, ransacReprojThreshold=tolerance, confidence=0.999)
    if matrix is None or not np.isfinite(matrix).all():
        return 0.0, 0.0, 0.0
    return float(matrix[0, 2] / height), float(-matrix[1, 2] / height), -math.atan2(matrix[1, 0], matrix[0, 0])
