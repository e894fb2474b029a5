"""Fitting a coarse mask's edge to the full-size picture.

Around each part of the edge, the colours that are surely inside and surely outside give a linear function that tells
them apart (Fisher's discriminant). Pixels near the edge follow it as far as it does tell them apart, and otherwise
follow the coarse mask. The function varies slowly, so it is found on a small picture, as in a guided filter.
"""

import math

import cv2
import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Pixels, size_of
from ..media.scaling import rgb_of, scaled

_COLOUR_NOISE = 16.0  # levels
_CONTRAST = 1.35
_PAIRS = ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2))


def fitted(picture: Pixels, small: Array, coarse: Array) -> Array:
    """A uint8 mask of the picture's size. `small` is the picture as the model saw it."""
    width, height = size_of(picture)
    if coarse.max() < 0.5:
        return np.zeros((height, width), np.uint8)
    cell = max(round(0.8 * math.sqrt(height * width / coarse.size)), 1)  # pixels a side
    columns, rows = (-(-side // cell) for side in (width, height))
    step_x, step_y = (side * cell / whole for side, whole in zip(coarse.shape[::-1], (width, height), strict=True))
    to_coarse = np.array([[step_x, 0, step_x / 2 - 0.5], [0, step_y, step_y / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    mask = cv2.warpAffine(coarse, to_coarse, (columns, rows), flags=flags, borderMode=cv2.BORDER_REPLICATE)

    function, trust = _discriminant(small, mask)
    soft = cv2.GaussianBlur(mask, (0, 0), 1.6)
    plain = _ramp(cv2.GaussianBlur(mask, (0, 0), 0.7), 0.3, 0.75)
    least = plain + trust * (_ramp(soft, 0.8, 0.98) - plain)
    most = plain + trust * (_ramp(soft, 0.06, 0.35) - plain)

    result = np.zeros((height, width), np.uint8)
    left, top, across, down = cv2.boundingRect(cv2.dilate((most > 0).view(np.uint8), np.ones((5, 5), np.uint8)))
    if across:
        box, part = np.s_[top : top + down, left : left + across], result[top * cell :, left * cell :]
        part = part[: down * cell, : across * cell]
        enlarged = _enlarged(picture, (top, left), function[box], least[box], most[box], cell)
        # The blur keeps the noise of single pixels out of the edge.
        part[:] = cv2.GaussianBlur(enlarged[: len(part), : part.shape[1]], (3, 3), 0)
    return result


def _ramp(values: Array, low: float, high: float) -> Array:
    ramp: Array = np.clip((values - low) * (1 / (high - low)), 0, 1)
    return ramp


def _discriminant(rgb: Array, mask: Array) -> tuple[Array, Array]:
    """For each cell, weights for red, green, blue and 1 that give 0 outside and 1 inside; and how far to trust them."""
    size = (mask.shape[1] + 1) // 2, (mask.shape[0] + 1) // 2
    planes = [plane - np.float32(128) for plane in cv2.split(scaled(rgb, size))]
    mask_there, around = cv2.resize(mask, size), np.ones((3, 3), np.uint8)
    inside = _ramp(cv2.erode(mask_there, around), 0.6, 0.9)
    outside = _ramp(cv2.dilate(mask_there, around), 0.3, 0.05)

    def near(values: Array) -> Array:
        return cv2.GaussianBlur(cv2.resize(values, ((size[0] + 1) // 2, (size[1] + 1) // 2)), (7, 7), 1.2)

    counts = near(inside) + 1e-4, near(outside) + 1e-4
    person, room = (
        [near(side * plane) / count for plane in planes] for side, count in zip((inside, outside), counts, strict=True)
    )
    both, share = inside + outside, counts[0] / (counts[0] + counts[1])
    rr, gg, bb, rg, rb, gb = (
        near(both * planes[i] * planes[j]) / (counts[0] + counts[1])
        - share * person[i] * person[j]
        - (1 - share) * room[i] * room[j]
        + (_COLOUR_NOISE**2 if i == j else 0)
        for i, j in _PAIRS
    )
    # The inverse of that covariance, from its cofactors, times the step from one mean to the other.
    xx, yy, zz = gg * bb - gb * gb, rr * bb - rb * rb, rr * gg - rg * rg
    xy, xz, yz = rb * gb - rg * bb, rg * gb - rb * gg, rg * rb - rr * gb
    step, determinant = np.subtract(person, room), np.maximum(rr * xx + rg * xy + rb * xz, 1)
    direction = (np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]) * step).sum(axis=1) / determinant
    separation = np.maximum((direction * step).sum(axis=0), 1)  # squared, in standard deviations

    weights = direction * (_CONTRAST / separation)
    offset = 0.5 - (weights * (np.add(room, step / 2) + 128)).sum(axis=0)
    trust = _ramp(np.sqrt(separation), 1.5, 3.5) * _ramp(np.minimum(*counts), 0.002, 0.02)
    return cv2.resize(cv2.merge([*weights, offset]), mask.shape[::-1]), cv2.resize(trust, mask.shape[::-1])


def _enlarged(picture: Pixels, first: tuple[int, int], function: Array, least: Array, most: Array, cell: int) -> Array:
    """From `least` to `most`, by the function of each pixel's colour. Only the cells near the edge take any work.

    The cells are those from the `first` row and column on.
    """
    columns = least.shape[1]
    room = cv2.convertScaleAbs(most - least, alpha=255)
    places = np.flatnonzero(cv2.dilate(room, np.ones((3, 3), np.uint8)) > 0)
    result: Array = cv2.resize(cv2.convertScaleAbs(least, alpha=255), None, fx=cell, fy=cell)
    if not len(places):
        return result
    # Each row of a cell is moved as one item, which is several times as quick as moving its pixels.
    runs = (places // columns * (cell - 1) * columns + places)[:, None] + np.arange(cell) * columns

    def items(mask: Array) -> Array:
        return mask.reshape(-1).view(f"V{cell}")

    def cells(mask: Array) -> Array:
        return np.reshape(items(mask).take(runs).view(np.uint8), (len(places), cell * cell, -1))

    (width, height), (row, column), steps = size_of(picture), np.divmod(places[:, None, None], columns), np.arange(cell)
    y, x = (first[0] + row) * cell + steps[:, None], (first[1] + column) * cell + steps
    at = np.minimum(y, height - 1), np.minimum(x, width - 1)
    colours = cv2.cvtColor(rgb_of(picture, *at).reshape(len(places), -1, 3), cv2.COLOR_RGB2RGBA)
    colours[..., 3] = 1
    amount = (colours.astype(np.float32) @ function.reshape(-1, 4, 1).take(places, axis=0)).clip(0, 1)
    added = cv2.convertScaleAbs(amount * cells(cv2.resize(room, None, fx=cell, fy=cell)))
    items(result)[runs.ravel()] = cv2.add(cells(result), added).reshape(-1).view(f"V{cell}")
    return result
