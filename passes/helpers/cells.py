"""The average colour of each cell of a grid."""

import math
from pathlib import Path
from typing import Any

from postfx import Material, RenderTexture, blit, temporary

_AVERAGE = Material(Path(__file__).with_suffix(".frag"))


def cell_averages(src: RenderTexture, rows: float, aspect: float = 1.0, format: str | None = None) -> dict[str, Any]:
    """`cells` has a texel for each cell, and `grid` is how many cells the frame is wide and high."""
    height = max(src.height / rows, 1)
    width = max(height * aspect, 1)
    grid = src.width / width, src.height / height
    cells = temporary(math.ceil(grid[0]), math.ceil(grid[1]), format)
    blit(src, cells, _AVERAGE, grid=grid, size=src.size, taps=min(math.ceil(height / 2), 8))
    return {"cells": cells, "grid": grid}
