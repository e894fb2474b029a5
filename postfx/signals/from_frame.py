from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ..errors import ParameterError
from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.pictures import Pixels
from ..store.signal import HasCoordinates, Operation, Signal


@dataclass(frozen=True, init=False)
class FromFrame(HasCoordinates):
    """`function(frame, time)` gives a number, a vector or an array. `frame` is a read-only RGB array of uint8.

    `run_up` is how many earlier frames the function remembers, or None for all. With 0 it is called for several frames
    at once, on other threads. Left out, it is called for each frame in order, in one process.
    """

    function: Callable[[Array, float], Any]
    run_up: int | None
    can_split: bool

    def __init__(
        self, function: Callable[[Array, float], Any], run_up: int | Literal["unknown"] | None = "unknown"
    ) -> None:
        if not callable(function):
            raise ParameterError(f"FromFrame takes a function of the frame and the time, not {function!r}.")
        if not (run_up in (None, "unknown") or (isinstance(run_up, int) and run_up >= 0)):
            raise ParameterError(f"FromFrame's run_up is a number of frames, or None for all of them, not {run_up!r}.")
        vars(self).update(function=function, run_up=0 if run_up == "unknown" else run_up, can_split=run_up != "unknown")

    def inputs(self) -> tuple[Signal, ...] | None:
        return (Pixels(),) if self.can_split and self.run_up == 0 else None

    @property
    def as_point(self) -> Signal:
        return Operation("point", self)

    def value(self, frame: Frame) -> Any:
        return self.function(frame.pixels, frame.time)
