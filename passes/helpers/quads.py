"""A quad for each row of a table, for effects that work face by face."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from postfx import Mesh

_CORNERS = [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]


@functools.lru_cache(maxsize=16)
def quads(count: int) -> Mesh:
    return Mesh(number=np.repeat(np.arange(count), 6), corner=np.tile(_CORNERS, (count, 1)))


def table(rows: Sequence[Sequence[float]]) -> NDArray[np.float32]:
    """A texture in which row n, from the bottom, holds those numbers four to a texel."""
    return np.array(rows[::-1], np.float32).reshape(len(rows), -1, 4)
