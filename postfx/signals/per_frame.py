from dataclasses import dataclass
from typing import Any

from ..errors import ParameterError
from ..store.frame import Frame
from ..store.signal import Signal


@dataclass(frozen=True)
class PerFrame(Signal):
    """A value for each frame of a batch."""

    values: tuple[Any, ...]
    parameter: str

    kind = "number"

    def value(self, frame: Frame) -> Any:
        index, count = frame.place_in_batch
        if count != len(self.values):
            raise ParameterError(
                f"{self.parameter} has {len(self.values)} values, one for each frame of a batch, and this call has "
                f"{count}. For a value that changes over time, use Keyframes or a function."
            )
        return self.values[index]
