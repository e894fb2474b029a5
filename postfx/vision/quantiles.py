"""Order statistics of a few hundred values, for which NumPy's own take ten times as long."""

import math

import numpy as np

from ..gl.arrays import Array


def quantile(values: Array, share: float) -> Array:
    """Along the first axis."""
    ordered, place = np.sort(values, axis=0), share * (len(values) - 1)
    below, above = ordered[math.floor(place)], ordered[math.ceil(place)]
    return np.asarray(below + (above - below) * (place % 1))


def median(values: Array) -> float:
    return float(quantile(values, 0.5))
