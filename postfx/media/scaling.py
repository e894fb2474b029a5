"""Making a frame smaller or larger on the processor, quickly."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Encoding, Pixels, Planes, size_of

_MOST_ROWS = 32_000  # that OpenCV remaps at once
_BAND = 90_000  # pixels; OpenCV resizes so many on the caller's thread


def scaled(picture: Array, size: tuple[int, int]) -> Array:
    """Without aliasing. Halving is the one averaging that OpenCV does quickly."""
    while (across := 1 + (picture.shape[1] > 2 * size[0])) * (down := 1 + (picture.shape[0] > 2 * size[1])) > 1:
        picture = _resized_once(picture, picture.shape[1] // across, picture.shape[0] // down)
    return _resized_once(picture, *size)


def _resized_once(picture: Array, width: int, height: int) -> Array:
    """Halving goes band by band. Once woken, OpenCV's own threads spin for longer than all of it takes."""
    if len(picture) != 2 * height or width * height <= _BAND or cv2.getNumThreads() == 1:
        return cv2.resize(picture, (width, height))
    result, rows = np.empty((height, width, *picture.shape[2:]), picture.dtype), max(_BAND // width, 1)
    for top in range(0, height, rows):
        band = result[top : top + rows]
        cv2.resize(picture[2 * top : 2 * (top + rows)], (width, len(band)), band)
    return result


def resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    if isinstance(pixels, np.ndarray):
        # A live frame lies bottom row first in memory, and OpenCV would copy it to turn it over.
        return scaled(pixels[::-1], size)[::-1] if pixels.strides[0] < 0 else scaled(pixels, size)
    chroma = -(-size[0] >> pixels.chroma_shift[0]), -(-size[1] >> pixels.chroma_shift[1])
    planes = tuple(scaled(plane, chroma if n else size) for n, plane in enumerate(pixels.unpadded()))
    return replace(pixels, width=size[0], height=size[1], planes=planes, owner=None)


def enlarge_into(small: Planes, large: Planes) -> Planes:
    for source, target in zip(small.unpadded(), large.unpadded(), strict=True):
        cv2.resize(source, target.shape[::-1], target)
    return large


def as_rgb(planes: list[Array], encoding: Encoding) -> Array:
    """From Y, U and V of one size."""
    return cv2.transform(cv2.merge(planes), encoding.to_rgb() * [1, 1, 1, 255])


def rgb_at(picture: Pixels, size: tuple[int, int], row_step: int = 1) -> Array:
    """Scaled, and without a fourth channel. Planes are scaled first, so that few pixels are converted.

    With a `row_step`, only one row in so many is read, and fine detail may alias.
    """
    rows = np.s_[row_step // 2 :: row_step]
    if isinstance(picture, Planes):
        planes = [plane[rows] for plane in picture.unpadded()]
        return as_rgb([plane if size_of(plane) == size else scaled(plane, size) for plane in planes], picture.encoding)
    return without_alpha(scaled(picture[rows], size))


def without_alpha(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_RGBA2RGB) if picture.shape[2] == 4 else picture


def largest_channel(rgb: Array) -> Array:
    red, green, blue = cv2.split(rgb)
    return cv2.max(cv2.max(red, green), blue)


def grey_at(picture: Pixels, size: tuple[int, int]) -> Array:
    if isinstance(picture, Planes):
        luma = scaled(picture.unpadded()[0], size)
        return luma if picture.encoding.full_range else cv2.addWeighted(luma, 255 / 219, luma, 0, -16 * 255 / 219)
    return scaled(cv2.cvtColor(picture, cv2.COLOR_RGBA2GRAY if picture.shape[2] == 4 else cv2.COLOR_RGB2GRAY), size)


def square_in(picture: Pixels, x: float, y: float, reach: float) -> tuple[int, int, int, int]:
    """Edges for `cropped`: of what lies within that reach of a place, or else of the nearest pixel."""
    width, height = size_of(picture)
    left, top = min(max(round(x - reach), 0), width - 1), min(max(round(y - reach), 0), height - 1)
    return left, top, min(max(round(x + reach), left + 1), width), min(max(round(y + reach), top + 1), height)


def cropped(picture: Pixels, left: int, top: int, right: int, bottom: int) -> Pixels:
    """A view. The edges lie within the picture, and count from its top left."""
    if isinstance(picture, np.ndarray):
        return picture[top:bottom, left:right]
    across, down = picture.chroma_shift
    width, height = right - left, bottom - top
    chroma = (plane[top >> down :, left >> across :][: -(-height >> down)] for plane in picture.planes[1:])
    return replace(picture, width=width, height=height, planes=(picture.planes[0][top:bottom, left:], *chroma))


def rgb_of(picture: Pixels, rows: Array, columns: Array) -> Array:
    """Of the pixels at those indices."""
    if isinstance(picture, np.ndarray) and picture.strides[0] < 0:  # OpenCV would copy it to turn it over
        return rgb_of(picture[::-1], len(picture) - 1 - rows, columns)
    shape = np.broadcast_shapes(rows.shape, columns.shape)
    places = np.empty((*shape, 2), np.int16)
    places[..., 0], places[..., 1] = columns, rows
    at_luma = places.reshape(-1, shape[-1], 2)
    if isinstance(picture, np.ndarray):
        return without_alpha(_gathered(picture, at_luma)).reshape(*shape, 3)
    across, down = picture.chroma_shift
    at_chroma = at_luma >> across if across == down else at_luma >> np.array([across, down], np.int16)
    planes = [_gathered(plane, at_chroma if n else at_luma) for n, plane in enumerate(picture.planes)]
    return as_rgb(planes, picture.encoding).reshape(*shape, 3)


def _gathered(plane: Array, places: Array) -> Array:
    """It takes a fifth of the time of NumPy's indexing."""
    no_second_map: Any = None
    bands = (places[first : first + _MOST_ROWS] for first in range(0, len(places), _MOST_ROWS))
    return np.concatenate([cv2.remap(plane, band, no_second_map, cv2.INTER_NEAREST) for band in bands])
