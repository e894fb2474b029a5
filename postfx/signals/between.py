import numbers
from dataclasses import dataclass

from ..errors import ParameterError
from ..store.frame import Frame
from ..store.signal import Signal


@dataclass(frozen=True)
class Between(Signal):
    """1 from START up to END seconds, and otherwise 0. The fades lie inside."""

    start: float
    end: float
    fade: float = 0.0

    kind = "number"
    example = "0,60,1"

    def __post_init__(self) -> None:
        is_real = all(isinstance(each, numbers.Real) for each in (self.start, self.end, self.fade))
        if not (is_real and self.start < self.end and 0 <= self.fade < float("inf")):
            raise ParameterError("Between takes seconds: a start, a later end, and a fade of 0 or more.")

    def idleness(self, end: float | None) -> str | None:
        if self.end <= 0:
            return "ends before the film begins"
        return f"begins after the end, at {end:g} s" if end is not None and self.start >= end else None

    def value(self, frame: Frame) -> float:
        if not self.start <= frame.time < self.end:
            return 0.0
        return min(frame.time - self.start, self.end - frame.time, self.fade) / self.fade if self.fade else 1.0
