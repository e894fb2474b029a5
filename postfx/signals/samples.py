"""A few of the picture's pixels, for statistics."""

from dataclasses import dataclass

import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Planes
from ..store.frame import Frame
from ..store.pictures import Decoded
from ..store.signal import Signal

_SIDE = 64


def _grid(height: int, width: int) -> tuple[Array, ...]:
    return np.ix_(*(((np.arange(_SIDE) + 0.5) * side / _SIDE).astype(int) for side in (height, width)))


@dataclass(frozen=True)
class Samples(Signal):
    """Rows of RGB from 0 to 1, taken on a grid. A pass reads it with `self.signal()`."""

    kind = "table"
    has_text = False
    reads_pixels = True
    measured_after = "passes"

    def inputs(self) -> tuple[Signal, ...]:
        return (Decoded(),)

    def value(self, frame: Frame) -> Array:
        if isinstance(picture := Decoded()(frame), Planes):
            from ..media.scaling import rgb_of  # it loads OpenCV

            return self.of(rgb_of(picture, *_grid(picture.height, picture.width)))
        return self.of(picture[..., :3] if frame.opaque else picture)

    @staticmethod
    def of(picture: Array) -> Array:
        """Of any RGB or RGBA array. What is transparent is left out, unless all is."""
        white = 1 if picture.dtype.kind == "f" else np.iinfo(picture.dtype).max
        samples = np.nan_to_num(picture[_grid(*picture.shape[:2])].reshape(_SIDE * _SIDE, -1) / white).clip(0, 1)
        is_shown = (samples[:, 3:] > 0.5).all(axis=1)
        return np.asarray(samples[is_shown, :3] if is_shown.any() else np.full((1, 3), 0.5))
