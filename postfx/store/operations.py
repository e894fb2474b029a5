"""What the operators on signals work out."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..gl.arrays import Array

_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)

OPERATIONS: dict[str, Callable[..., Any]] = {
    "and": np.minimum,
    "or": np.maximum,
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "x": lambda point: point[0],
    "y": lambda point: point[1],
    "point": lambda point: point,
}
"""By their names in a chain file."""


def coverage(mask: Any) -> Array:
    """From 0 to 1, with one channel. A number is the same all over."""
    mask = np.asarray(mask)
    levels = np.atleast_3d(mask / np.float32(np.iinfo(mask.dtype).max if mask.dtype.kind == "u" else 1)).clip(0, 1)
    grey = levels[..., :3] @ _LUMA[: levels.shape[2]] if levels.shape[2] > 1 else levels[..., 0]
    return np.asarray(grey * levels[..., 3:].prod(axis=2), np.float32)


def of_numbers(operation: str, values: Sequence[Any]) -> Any:
    with np.errstate(all="ignore"):  # a parameter is held to its range, and takes its default for NaN
        result = np.asarray(OPERATIONS[operation](*(np.asarray(value, float) for value in values)))
    return tuple(result.tolist()) if result.ndim == 1 else result if result.ndim else float(result)


def of_masks(operation: str, masks: Sequence[Any], width: int, height: int) -> Array:
    """As bytes, at that size."""

    def stretched(levels: Array) -> Array:
        rows, columns = (np.arange(n) * own // n for n, own in zip((height, width), levels.shape, strict=True))
        return np.asarray(levels[np.ix_(rows, columns)])

    with np.errstate(all="ignore"):
        result = OPERATIONS[operation](*(stretched(coverage(mask)) for mask in masks))
    return np.asarray(np.round(np.nan_to_num(result).clip(0, 1) * 255), np.uint8)
