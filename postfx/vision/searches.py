"""Where, and at which scales, the face models look."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ..gl.arrays import Array
from . import blazeface
from .changes import Change

TILE = 704  # pixels a side; the model takes 70 bytes for each pixel, on each thread
_TILE_OVERLAP = 96  # pixels; a larger face is found at the next scale
_PATCHES = 128, 192, 256  # pixels a side
_CALL = 64 * 64  # pixels that take as long as a call's own overhead
_COARSEST = 160  # pixels along the shorter side, at which a face that fills the frame is found
_LARGE_FACES_PIXELS = 512 * 288
_VAST = 0.25  # a mask is vast if it has the area of a square with this share of the frame's shorter side


class Search(NamedTuple):
    """A tile of the picture at one scale, in pixels of that scale."""

    scale: float
    left: int
    top: int
    width: int
    height: int


Plan = Sequence[Search | blazeface.Square]


def for_large_faces(width: int, height: int) -> list[Search]:
    """Those of a call or an interview. The finer scale comes first."""
    coarsest = _COARSEST / max(min(width, height), max(width, height) / 8)
    large = max(math.sqrt(_LARGE_FACES_PIXELS / (width * height)), coarsest)
    return [
        Search(scale, 0, 0, round(width * scale), round(height * scale)) for scale in (min(large, 2), min(coarsest, 1))
    ]


def _small_scales(width: int, height: int) -> Iterator[float]:
    scale = 1.0
    while scale > 1.3 * for_large_faces(width, height)[0].scale:
        yield scale
        scale /= 4


@functools.lru_cache(maxsize=8)
def _tiles(width: int, height: int, scale: float, tile: int) -> list[Search]:
    """They are all of one size, so that one net serves them."""

    def spans(length: int) -> list[tuple[int, int]]:
        count = max(math.ceil((length - _TILE_OVERLAP) / (tile - _TILE_OVERLAP)), 1)
        side = math.ceil((length + (count - 1) * _TILE_OVERLAP) / count)
        return [(round(start), side) for start in np.linspace(0, length - side, count)]

    across, down = spans(math.ceil(width * scale)), spans(math.ceil(height * scale))
    return [Search(scale, left, top, wide, high) for top, high in down for left, wide in across]


def for_other_faces(width: int, height: int, tile: int = TILE) -> Plan:
    """Small ones, and those on their side."""
    searches = (search for scale in _small_scales(width, height) for search in _tiles(width, height, scale, tile))
    large, small = blazeface.tiles(width, height)
    return [*searches, *large, *small]


def everywhere(width: int, height: int) -> Plan:
    return [*for_large_faces(width, height), *for_other_faces(width, height)]


def for_large_news(change: Change, width: int, height: int) -> Plan:
    """Those that can find a large, upright face that is new."""
    if not (news := _large_news(change, width, height)).any():
        return []
    finer, coarsest = for_large_faces(width, height)
    return [*_around(news, [finer], width), coarsest]


def for_other_news(change: Change, width: int, height: int, tile: int) -> Plan:
    """Those that can find any other face that is new."""
    plan: list[Search | blazeface.Square] = [*_squares_over(_large_news(change, width, height), width, height)]
    for scale in _small_scales(width, height):
        plan += _around(change.is_new, _tiles(width, height, scale, tile), width)
    return plan


def _large_news(change: Change, width: int, height: int) -> Array:
    """In a picture so small that it has no finer search, every face is a large one."""
    return change.is_large_news if any(_small_scales(width, height)) else change.is_large_news | change.is_new


def _squares_over(mask: Array, width: int, height: int) -> list[blazeface.Square]:
    """Of the large ones: that with the nearest middle to each point, and that of the whole frame for a vast mask."""
    *squares, whole = blazeface.tiles(width, height)[0]
    pixel, is_wide = width / mask.shape[1], width >= height
    points = pixel * np.flatnonzero(mask.any(axis=0 if is_wide else 1))
    middles = np.array([square.x if is_wide else square.y for square in squares])
    nearest = np.abs(points[:, None] - middles).argmin(axis=1)
    near = [square for number, square in enumerate(squares) if number in nearest]
    is_vast = np.count_nonzero(mask) * pixel**2 >= (_VAST * min(width, height)) ** 2
    return [*near, whole] if is_vast else near


def _around(mask: Array, tiles: list[Search], width: int) -> list[Search]:
    """Patches at the scale of those tiles, unless the tiles themselves are less work."""
    scale = tiles[0].scale
    return min(_patches(mask, scale, pixel=scale * width / mask.shape[1]), tiles, key=_cost)


def _cost(searches: list[Search]) -> int:
    return sum(_CALL + each.width * each.height for each in searches)


def _patches(mask: Array, scale: float, pixel: float) -> list[Search]:
    """Squares that hold all of a mask, with room for a face around it. `pixel` is the side of one of the mask's."""
    left, patches = mask.view(np.uint8).copy(), []
    cores = [max(int((side - _TILE_OVERLAP) / pixel), 1) for side in _PATCHES]
    while left.item(first := int(left.argmax())):
        row, column = divmod(first, left.shape[1])
        band = left[row : row + cores[-1]]
        reach = max(column - cores[-1] + 1, 0)
        start = reach + cv2.boundingRect(band[:, reach : column + 1])[0]
        *_, across, down = cv2.boundingRect(taken := band[:, start : start + cores[-1]])
        taken[:] = 0
        side = next(side for side, core in zip(_PATCHES, cores, strict=True) if core >= max(across, down))
        x, y = (round(pixel * middle - side / 2) for middle in (start + across / 2, row + down / 2))
        patches.append(Search(scale, x, y, side, side))
    return patches
