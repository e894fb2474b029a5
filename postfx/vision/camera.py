"""How the camera has moved between two frames, as told by points all over the picture."""

import cmath
import math

import cv2
import numpy as np

from ..gl.arrays import Array
from ..media.pyramid import Pyramid
from .quantiles import median

_PIXELS = 512 * 288
_CELLS = 180  # each gives one point, so that a busy subject has no more say than the room that it takes
_WINDOW = 13, 13
_ENOUGH = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.01
_UNLIKE = 25  # levels
_FEWEST = 6  # points
_AT_REST, _SLOW = 0.2, 0.8  # pixels


def picture(frame: Pyramid) -> Array:
    width, height = frame.size
    scale = min(math.sqrt(_PIXELS / (width * height)), 1)
    return frame.grey_at((max(round(width * scale), 1), max(round(height * scale), 1)))


def _points(picture: Array) -> Array:
    """The best corner of each cell that has one."""
    strength = cv2.cornerMinEigenVal(cv2.pyrDown(picture), 5)[4:-4, 4:-4]
    side = max(round(math.sqrt(strength.size / _CELLS)), 2)
    rows, columns = (length // side for length in strength.shape)
    grid = strength[: rows * side, : columns * side].reshape(rows, side, columns, side)
    cells = grid.swapaxes(1, 2).reshape(rows, columns, side * side)
    row, column = np.nonzero(cells.max(axis=2) > min(2e-5, 0.02 * cells.max(initial=1e-6)))
    down, across = np.divmod(cells.argmax(axis=2)[row, column], side)
    return 2 * np.column_stack([column * side + across + 4, row * side + down + 4]).astype(np.float32)


def _matches(before: Array, after: Array, points: Array) -> tuple[Array, Array]:
    """Those of the points that are found again, and where."""
    after = cv2.convertScaleAbs(after, alpha=(cv2.mean(before)[0] + 1) / (cv2.mean(after)[0] + 1))  # for flicker
    there, is_found, errors = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=_WINDOW, maxLevel=4, criteria=_ENOUGH
    )
    is_sound = (is_found.ravel() > 0) & (errors.ravel() < _UNLIKE)
    return points[is_sound], there[is_sound]


def _fitted(here: Array, there: Array, weights: Array) -> tuple[complex, complex]:
    """The turn with its scale, and the shift, that bring the points nearest. Points are complex numbers."""
    middle, moved = weights @ here / weights.sum(), weights @ there / weights.sum()
    spread = np.sum(weights * np.abs(here - middle) ** 2) + 1e-9
    turn = np.sum(weights * (there - moved) * np.conj(here - middle)) / spread
    return complex(turn), complex(moved - turn * middle)


def _extent(values: Array) -> float:
    """Of the middle four fifths."""
    ordered, skipped = np.sort(values), len(values) // 10
    return float(ordered[-1 - skipped] - ordered[skipped]) if len(values) >= _FEWEST else 0.0


def _seems_on_a_tripod(points: Array, distances: Array, width: int, height: int) -> bool:
    """Then what moves is a subject, however many points it has."""
    moving, at_rest = points[distances >= _SLOW], points[distances < _AT_REST]
    is_all_around = _extent(at_rest.real) > 0.5 * width and _extent(at_rest.imag) > 0.35 * height  # unlike a logo
    is_before_a_wall = _extent(moving.real) < 0.45 * width
    is_small = len(moving) < 0.5 * _CELLS and len(points) - len(moving) >= max(_FEWEST - 2, 0.05 * len(points))
    return len(at_rest) > (0.15 if is_all_around else 0.3) * len(points) or is_before_a_wall or is_small


def _is_a_swarm(here: Array, there: Array, distances: Array, width: int) -> bool:
    """Birds and snow each go their own way, over ground that rests. What a camera moves, it moves all alike."""
    is_moving, at_rest = distances >= _SLOW, here[distances < _AT_REST]
    if is_moving.sum() < _FEWEST or len(at_rest) < 2 * _FEWEST or _extent(at_rest.real) < 0.4 * width:
        return False
    turn, shift = _fitted(here[is_moving], there[is_moving], np.ones(is_moving.sum()))
    return bool(median(np.abs(there - turn * here - shift)[is_moving]) > 0.45)


def movement(before: Array, after: Array) -> tuple[float, float, float, int]:
    """Of the scene: right and up in heights, and radians anticlockwise about the middle.

    Where most points move, the last is 1 if that is the camera's doing and -1 if it is a subject's. Else it is 0.
    """
    height, width = before.shape
    if min(width, height) <= 24 or len(points := _points(before)) < _FEWEST:
        return 0.0, 0.0, 0.0, 0
    here, there = ((each - ((width - 1) / 2, (height - 1) / 2)) @ (1, 1j) for each in _matches(before, after, points))
    if len(here) < max(_FEWEST, 0.15 * len(points)):
        return 0.0, 0.0, 0.0, 0
    distances = np.abs(there - here)
    verdict = int(median(distances) >= _SLOW)
    if _seems_on_a_tripod(here, distances, width, height) or _is_a_swarm(here, there, distances, width):
        here, there, verdict = here[distances < _SLOW], there[distances < _SLOW], -verdict
    if len(here) < _FEWEST:
        return 0.0, 0.0, 0.0, verdict
    turn, shift = 1 + 0j, complex(median((there - here).real), median((there - here).imag))
    for _ in range(6):  # each round gives less weight to the points that disagree with the rest
        misfit = np.abs(there - turn * here - shift)
        turn, shift = _fitted(here, there, 1 / (1 + np.square(misfit / (1.5 * median(misfit) + 0.05))) ** 2)
    if abs(shift) + abs(turn - 1) * height / 2 < _AT_REST and (distances < _AT_REST).mean() > 0.15:
        return 0.0, 0.0, 0.0, verdict
    return shift.real / height, -shift.imag / height, -cmath.phase(turn), verdict
