import math
import numbers
from abc import abstractmethod
from dataclasses import astuple, dataclass

import numpy as np

from ..errors import ParameterError
from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.signal import Signal

_FARTHEST = 1000  # in uv


@dataclass(frozen=True)
class _Shape(Signal):
    x: float
    y: float
    width: float
    height: float
    feather: float = 0.0
    """The width of the soft edge, as a share of the frame's height. Half of it lies outside."""

    kind = "shape"
    example = "0.5,0.5,0.5,0.7,0.1"

    def __post_init__(self) -> None:
        is_real = all(isinstance(each, numbers.Real) and math.fabs(each) <= _FARTHEST for each in astuple(self))
        if not (is_real and self.width > 0 and self.height > 0 and self.feather >= 0):
            raise ParameterError(
                f"{type(self).__name__} takes a centre and a size above 0 in uv, and a feather of 0 or more."
            )
        if min(self.width, self.height) > 2 and max(abs(self.x), abs(self.y)) > 2:
            raise ParameterError(f"{type(self).__name__} takes uv, from 0 to 1 across the frame, and not pixels.")

    def idleness(self, end: float | None) -> str | None:
        gap = max(abs(self.x - 0.5) - self.width / 2, abs(self.y - 0.5) - self.height / 2) - 0.5
        return "lies off the frame, which runs from 0 to 1 each way" if gap >= self.feather else None

    @abstractmethod
    def _depth(self, x: Array, y: Array, half_width: float, half_height: float) -> Array:
        """Pixels inside the edge, for a point that is x and y pixels from the centre."""

    def value(self, frame: Frame) -> Array:
        x = np.arange(frame.width, dtype=np.float32) + np.float32(0.5 - self.x * frame.width)
        y = np.arange(frame.height, dtype=np.float32)[::-1, None] + np.float32(0.5 - self.y * frame.height)
        depth = self._depth(abs(x), abs(y), float(self.width * frame.width / 2), float(self.height * frame.height / 2))
        cover = np.clip(0.5 + depth / max(self.feather * frame.height, 1), 0, 1)
        mask: Array = np.round(255 * (cover * cover * (3 - 2 * cover) if self.feather else cover)).astype(np.uint8)
        return mask


class Rect(_Shape):
    """A mask of a rectangle, by its centre and its size in uv."""

    def _depth(self, x: Array, y: Array, half_width: float, half_height: float) -> Array:
        across, up = x - half_width, y - half_height
        depth: Array = -np.minimum(np.maximum(across, up), 0) - np.hypot(np.maximum(across, 0), np.maximum(up, 0))
        return depth


class Ellipse(_Shape):
    """A mask of an ellipse, by its centre and its size in uv."""

    def _depth(self, x: Array, y: Array, half_width: float, half_height: float) -> Array:
        # How far the point is toward the edge, over how steeply that grows: the true distance near the edge.
        u, v = (x + 1e-3) / max(half_width, 1e-3), y / max(half_height, 1e-3)
        reach = np.hypot(u, v)
        depth: Array = reach * (1 - reach) / np.hypot(u / max(half_width, 1e-3), v / max(half_height, 1e-3))
        return depth
