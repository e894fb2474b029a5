from dataclasses import dataclass

from ..store.frame import Frame
from ..store.signal import Signal


@dataclass(frozen=True)
class InputTime(Signal):
    """Seconds into the input. Unlike an effect's time, it begins again when a live run loops a file."""

    kind = "number"
    has_text = False

    def value(self, frame: Frame) -> float:
        return frame.time if frame.input_time is None else frame.input_time
