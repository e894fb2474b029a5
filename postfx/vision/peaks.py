"""Finding a peak between the samples."""

import numpy as np

from ..gl.arrays import Array


def peak_of(before: float, at: float, after: float) -> float:
    """Of the parabola through three values, from the middle one."""
    bend, rise = float(before - 2 * at + after), float(after - before)
    return min(max(-0.5 * rise / bend, -1), 1) if bend < -1e-9 else float(np.sign(rise))


def peak_near(scores: Array, x: int, y: int) -> tuple[float, float]:
    """It stays on an edge, beyond which nothing is known."""
    across = peak_of(*scores[y, x - 1 : x + 2]) if 0 < x < scores.shape[1] - 1 else 0
    down = peak_of(*scores[y - 1 : y + 2, x]) if 0 < y < len(scores) - 1 else 0
    return x + across, y + down
