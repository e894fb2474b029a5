"""Which frames of a film get the work that the others can do without."""

import math
from dataclasses import dataclass

from ..store.frame import Frame
from ..store.signal import Input, Signal
from .shots import may_be_unrelated, shot_inputs


@dataclass(frozen=True)
class Due(Signal):
    """Whether it begins a period, or is at an end of a shot. That goes by its time, so a cut of a film has the same."""

    period: float
    """Seconds."""

    has_text = False

    def inputs(self) -> tuple[Input, ...]:
        return shot_inputs(-1, 1)

    def value(self, frame: Frame) -> bool:
        before, after = frame.neighbour(-1), frame.neighbour(1)
        if before is None or after is None or may_be_unrelated(before, frame) or may_be_unrelated(frame, after):
            return True
        return begins_a_period(frame, before, self.period)


def begins_a_period(frame: Frame, before: Frame, period: float) -> bool:
    return math.floor(frame.time / period + 1e-6) != math.floor(before.time / period + 1e-6)
