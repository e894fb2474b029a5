"""Black bars: they are flat, they are as wide on one side as on the other, and they end at a straight, hard edge."""

import functools

import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Pixels, Planes, size_of
from .quantiles import median

_BLACK, _FLAT, _STEP = 24, 6, 10  # levels
_DARK = 52  # the most luma or green that a bar can have
_SAMPLES = 32  # along an edge
_LEAST_PICTURE = 0.2  # of a side


def _pair_of_bars(grey: Array) -> int:
    """How many rows each has, above and below. A logo or a line of subtitles may lie in one."""
    rows = len(grey)
    if (level := median(grey[[0, -1]].ravel())) > _BLACK:
        return 0
    is_bar = (np.abs(grey.astype(np.int16) - level) <= _FLAT).mean(axis=1) >= 0.97
    counts = [int(np.argmin(each)) for each in (is_bar, is_bar[::-1])]
    count = max(counts)
    if is_bar.all() or count < 2 or rows - 2 * count < _LEAST_PICTURE * rows:
        return 0
    # In a dark scene there is no such line, or only on one side.
    inner, outer = grey[[count + 1, -count - 2]], grey[[count - 2, 1 - count or -1]]
    has_edges = ((inner.astype(np.int16) - level > _STEP).mean(axis=1) >= 0.4).all()
    is_black_outside = ((np.abs(outer.astype(np.int16) - level) <= _FLAT).mean(axis=1) >= 0.5).all()
    return count if has_edges and is_black_outside and min(counts) >= 1 else 0


def has_dark_edges(picture: Pixels) -> bool:
    """Above and below, or at both sides. A few pixels tell, and most pictures need no closer look."""
    luma_or_green = picture.planes[0] if isinstance(picture, Planes) else picture[..., 1]
    is_dark = luma_or_green[_edge_samples(*size_of(picture))] <= _DARK
    return bool(is_dark.sum(axis=1).max() >= 0.8 * _SAMPLES)


@functools.lru_cache(maxsize=4)
def _edge_samples(width: int, height: int) -> tuple[Array, Array]:
    """Their rows and their columns: first along the top and the bottom, and then along the sides."""
    ends, along = np.array([[0], [1]]), (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    rows = np.stack(np.broadcast_arrays(ends * (height - 1), along * height)).astype(int)
    columns = np.stack(np.broadcast_arrays(along * width, ends * (width - 1))).astype(int)
    return rows.reshape(2, -1), columns.reshape(2, -1)


def bars_of(grey: Array) -> tuple[int, int]:
    """The pixels that they take on the left and the right; and above and below."""
    down = _pair_of_bars(grey) if min(grey.shape) >= 16 else 0
    across = _pair_of_bars(grey[down : len(grey) - down].T) if min(grey.shape) >= 16 else 0
    if across and not down:  # bars on all four sides leave too little of a row for the first look
        down = _pair_of_bars(grey[:, across:-across])
    return across, down
