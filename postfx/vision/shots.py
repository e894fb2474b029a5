"""Telling a cut between shots from movement, a flash or a lamp."""

import math

import cv2
import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Pixels, size_of
from ..media.pyramid import Pyramid
from ..media.scaling import largest_channel, rgb_at
from . import flow
from .quantiles import median, quantile

_SIZE = (96, 54)
_ROUGH_ROWS = 4  # of the picture, for each of a thumbnail
_SMOOTHING = 4.0  # pixels of the picture
_NOISE, _TOLERANCE = 4.0, 0.1  # levels; and a share of the brightness
_ALLOWED = (_NOISE + _TOLERANCE * np.arange(256)).astype(np.uint8)  # at each level
_BAR, _STILL = 12, 3  # levels
_BLACK, _WHITE = 12, 243
_LEAST_CAMERA = 0.08  # of the frame
_CHANGED = 0.5  # of the picture


def thumbnail(picture: Pyramid) -> Array:
    """Each of its pixels is the mean of enough of the picture's for noise not to matter."""
    return _smoothed(picture.rgb_at(_SIZE), picture.size)


def rough_thumbnail(picture: Pixels) -> Array:
    """The same from a few of the rows, so fine detail that moves, such as scrolling text, may look like a cut."""
    size = size_of(picture)
    row_step = max(size[1] // (_ROUGH_ROWS * _SIZE[1]), 1)
    return _smoothed(rgb_at(picture, _SIZE, row_step), size)


def _smoothed(small: Array, full_size: tuple[int, int]) -> Array:
    sigma = min(_SMOOTHING * math.sqrt(math.prod(_SIZE) / math.prod(full_size)), 2.5)
    kernel = cv2.getGaussianKernel(round(6 * sigma + 1) | 1, sigma)
    return cv2.sepFilter2D(small, -1, kernel, kernel)  # GaussianBlur would wake OpenCV's threads


def is_blank(picture: Array) -> bool:
    """As in a flash, or with the lens covered."""
    corner = picture.item(0)
    return bool((corner < _BLACK and picture.max() < _BLACK) or (corner > _WHITE and picture.min() > _WHITE))


def gain_between(before: Array, after: Array) -> float:
    """By which most of an RGB picture has become brighter."""
    return median(((after.sum(axis=2) + 9) / (before.sum(axis=2) + 9)).ravel())


def _has_changed(a: Array, b: Array) -> bool:
    """Whether much of it differs, even after allowing for a change of exposure."""

    def differs(other: Array) -> bool:
        allowed = _ALLOWED.take(largest_channel(cv2.max(a, other)))
        return int(np.count_nonzero(largest_channel(cv2.absdiff(a, other)) > allowed)) >= _CHANGED * allowed.size

    return differs(b) and differs(cv2.convertScaleAbs(b, alpha=gain_between(b, a)))


def _is_alike(a: Array, b: Array) -> bool:
    """In its colours and in where its light lies, as is a frame that is smeared by a violent move."""
    first, second = (cv2.calcHist([each], [0, 1, 2], None, [8] * 3, [0, 256] * 3) for each in (a, b))
    correlation = cv2.matchTemplate(flow.grey(a), flow.grey(b), cv2.TM_CCOEFF_NORMED).item()
    return bool(np.minimum(first, second).sum() > 0.55 * first.sum() and 0.65 < correlation < 1)


def _is_relit(a: Array, b: Array) -> bool:
    """As by a flash: whatever the levels, light and dark lie as they did."""
    first, second = (flow.grey(each).astype(np.float32) for each in (a, b))
    first, second = (each - cv2.blur(each, (9, 9)) for each in (first, second))
    return bool(min(first.std(), second.std()) > 1 and np.corrcoef(first.ravel(), second.ravel())[0, 1] > 0.75)


def _picture_in(a: Array, b: Array) -> tuple[slice, slice]:
    """Its rows and columns: those between bars, or those of a camera beside a slide that stands still."""
    is_lit = (largest_channel(cv2.max(a, b)) > _BAR).view(np.uint8)
    left, top, width, height = cv2.boundingRect(is_lit)
    across, down = min(left, _SIZE[0] - left - width), min(top, _SIZE[1] - top - height)
    between_bars = np.s_[down : _SIZE[1] - down, across : _SIZE[0] - across]
    if (across or down) and is_lit[between_bars].mean() > 0.5:
        return between_bars
    differs = (largest_channel(cv2.absdiff(a, b)) > _STILL).view(np.uint8)
    left, top, width, height = cv2.boundingRect(differs)
    camera = np.s_[top : top + height, left : left + width]
    is_of_its_size = _LEAST_CAMERA <= width * height / differs.size <= 0.7 and min(width, height) >= 12
    if not (is_of_its_size and differs[camera].mean() > 0.93):
        return np.s_[:, :]
    rest = a[differs == 0]
    is_slide = (np.abs(rest - quantile(rest, 0.5)).max(axis=1) < _BAR).mean() > 0.5  # most of one is plain paper
    return camera if is_slide else np.s_[:, :]


def is_cut(a: Array, b: Array) -> bool:
    """Between two thumbnails: whether much of the picture has changed, in a way that no motion explains."""
    part = _picture_in(a, b)
    a, b = np.ascontiguousarray(a[part]), np.ascontiguousarray(b[part])
    if not _has_changed(a, b) or _is_relit(a, b):
        return False
    aligned = flow.warped(b, flow.between(flow.grey(a), flow.grey(b)))
    return _has_changed(a, aligned) and not _is_alike(a, aligned)
