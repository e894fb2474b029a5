import math
import numbers
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import ParameterError
from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.signal import Signal, evaluate

_FARTHEST = 1000  # in uv


@dataclass(frozen=True)
class Shape(Signal):
    """Each of its numbers may be keyframes, a function of time or a signal."""

    x: float | Callable[..., Any]
    y: float | Callable[..., Any]
    width: float | Callable[..., Any]
    height: float | Callable[..., Any]
    feather: float | Callable[..., Any] = 0.0
    """The width of the soft edge, as a share of the frame's height. Half of it lies outside."""

    kind = "shape"
    example = "0.5,0.5,0.5,0.7,0.1"

    @property
    def operands(self) -> tuple[Any, ...]:
        return self.x, self.y, self.width, self.height, self.feather

    def __post_init__(self) -> None:
        if any(getattr(each, "kind", "") in ("mask", "shape", "table") for each in self.operands):
            raise ParameterError(f"{type(self).__name__} takes numbers, and not masks.")
        if any(map(callable, self.operands)):
            vars(self).update(kind="mask", is_drawn_in_place=True)
        x, y, width, height, feather = fixed = [0.5 if callable(each) else each for each in self.operands]
        is_real = all(isinstance(each, numbers.Real) and math.fabs(each) <= _FARTHEST for each in fixed)
        if not (is_real and width > 0 and height > 0 and feather >= 0):
            raise ParameterError(
                f"{type(self).__name__} takes a centre and a size above 0 in uv, and a feather of 0 or more."
            )
        if min(width, height) > 2 and max(abs(x), abs(y)) > 2:
            raise ParameterError(f"{type(self).__name__} takes uv, from 0 to 1 across the frame, and not pixels.")

    def idleness(self, end: float | None) -> str | None:
        if self.is_drawn_in_place:
            return None
        x, y, width, height, feather = self.operands
        gap = max(abs(x - 0.5) - width / 2, abs(y - 0.5) - height / 2) - 0.5
        return "lies off the frame, which runs from 0 to 1 each way" if gap >= feather else None

    @abstractmethod
    def _depth(self, x: Array, y: Array, half_width: float, half_height: float) -> Array:
        """Pixels inside the edge, for a point that is x and y pixels from the centre."""

    def value(self, frame: Frame) -> Array:
        given = [evaluate(each, frame) if callable(each) else each for each in self.operands]
        return self.drawn(given, frame.width, frame.height)

    def drawn(self, given: Sequence[Any], columns: int, rows: int) -> Array:
        """With those values for its numbers. One with no size is empty."""
        if any(np.ndim(each) for each in given):
            raise ParameterError(f"{type(self).__name__} takes single numbers. Write a point as *Face(), or Face().x.")
        centre_x, centre_y, width, height, feather = np.nan_to_num(np.array(given, float)).clip(-1e4, 1e4).tolist()
        mask, edge = np.zeros((rows, columns), np.uint8), max(feather * rows, 1)
        x = abs(np.arange(columns, dtype=np.float32) + np.float32(0.5 - centre_x * columns))
        y = abs(np.arange(rows, dtype=np.float32)[::-1] + np.float32(0.5 - centre_y * rows))
        halves = width * columns / 2, height * rows / 2
        across, down = (np.flatnonzero(each < half + 2 * edge) for each, half in zip((x, y), halves, strict=True))
        if min(width, height) > 0 and len(across) and len(down):
            cover = np.clip(0.5 + self._depth(x[across], y[down, None], *halves) / edge, 0, 1)
            cover = cover * cover * (3 - 2 * cover) if feather > 0 else cover
            mask[down[0] : down[-1] + 1, across[0] : across[-1] + 1] = np.round(255 * cover)
        return read_only(mask)


class Rect(Shape):
    """A mask of a rectangle, by its centre and its size in uv."""

    def _depth(self, x: Array, y: Array, half_width: float, half_height: float) -> Array:
        across, up = x - half_width, y - half_height
        depth: Array = -np.minimum(np.maximum(across, up), 0) - np.hypot(np.maximum(across, 0), np.maximum(up, 0))
        return depth


class Ellipse(Shape):
    """A mask of an ellipse, by its centre and its size in uv."""

    def _depth(self, x: Array, y: Array, half_width: float, half_height: float) -> Array:
        # How far the point is toward the edge, over how steeply that grows: the true distance near the edge.
        u, v = (x + 1e-3) / max(half_width, 1e-3), y / max(half_height, 1e-3)
        reach = np.hypot(u, v)
        depth: Array = reach * (1 - reach) / np.hypot(u / max(half_width, 1e-3), v / max(half_height, 1e-3))
        return depth
