import math
import numbers
from dataclasses import astuple, dataclass

from ..errors import ParameterError
from ..store.frame import Frame
from ..store.signal import Signal


@dataclass(frozen=True)
class Lfo(Signal):
    """Swings from LOW to HIGH and back, HZ times a second."""

    hz: float
    low: float = 0.0
    high: float = 1.0

    kind = "number"
    example = "0.5"

    def __post_init__(self) -> None:
        if not (all(isinstance(each, numbers.Real) and math.isfinite(each) for each in astuple(self)) and self.hz > 0):
            raise ParameterError("Lfo takes a rate above 0, and then the lowest and the highest value.")

    def value(self, frame: Frame) -> float:
        return self.low + (self.high - self.low) * (1 - math.cos(math.tau * (self.hz * frame.time % 1))) / 2
