"""A few of the picture's pixels, for statistics."""

from dataclasses import dataclass

import numpy as np

from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.pictures import Packed
from ..store.signal import Signal

_SIDE = 64


@dataclass(frozen=True)
class Samples(Signal):
    """Rows of RGB from 0 to 1, taken on a grid. A pass reads it with `self.signal()`."""

    kind = "table"
    has_text = False
    reads_pixels = True
    measured_after = "passes"

    def inputs(self) -> tuple[Signal, ...]:
        return (Packed(),)

    def value(self, frame: Frame) -> Array:
        return self.of(frame.packed[..., :3] if frame.opaque else frame.packed)

    @staticmethod
    def of(picture: Array) -> Array:
        """Of any RGB or RGBA array. What is transparent is left out, unless all is."""
        rows, columns = (((np.arange(_SIDE) + 0.5) * side / _SIDE).astype(int) for side in picture.shape[:2])
        white = 1 if picture.dtype.kind == "f" else np.iinfo(picture.dtype).max
        samples = np.nan_to_num(picture[np.ix_(rows, columns)].reshape(_SIDE * _SIDE, -1) / white).clip(0, 1)
        is_shown = (samples[:, 3:] > 0.5).all(axis=1)
        return np.asarray(samples[is_shown, :3] if is_shown.any() else np.full((1, 3), 0.5))
