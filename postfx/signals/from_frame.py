from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import ParameterError
from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.signal import Signal


@dataclass(frozen=True)
class FromFrame(Signal):
    """`function(frame, time)` gives a number, a vector or an array. `frame` is a read-only RGB array of uint8."""

    function: Callable[[Array, float], Any]

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ParameterError(f"FromFrame takes a function of the frame and the time, not {self.function!r}.")

    def value(self, frame: Frame) -> Any:
        return self.function(frame.pixels, frame.time)
