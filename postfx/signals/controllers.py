"""Signals that follow a knob, in a live run."""

import math
import numbers
from dataclasses import dataclass
from typing import Any

from ..errors import ParameterError
from ..store.frame import Frame
from ..store.knobs import Knob
from ..store.signal import Signal


def _check_range(low: float, high: float) -> None:
    if not all(isinstance(each, numbers.Real) and math.isfinite(each) for each in (low, high)):
        raise ParameterError("A knob's range is two numbers: its lowest value and its highest.")


def _followed(frame: Frame, knob: Knob, low: float, high: float) -> Any:
    knobs, name = frame.assets.knobs, "midi" if isinstance(knob, int) else "osc"
    if not (knobs.has_midi if name == "midi" else knobs.has_osc):
        raise ParameterError(f"@{name}:{knob} needs a live run with --{name}. Elsewhere, give a number in its place.")
    knobs.in_use.add(knob)
    return (low + (high - low) * knobs.value(knob)).tolist()


@dataclass(frozen=True)
class Midi(Signal):
    """A MIDI controller on any channel, from LOW to HIGH. It needs `--midi`."""

    cc: int
    low: float = 0.0
    high: float = 1.0

    kind = "number"
    example = "1"

    def __post_init__(self) -> None:
        _check_range(self.low, self.high)
        if not (isinstance(self.cc, int) and 0 <= self.cc <= 127):
            raise ParameterError("A MIDI controller has a number from 0 to 127.")

    def value(self, frame: Frame) -> Any:
        return _followed(frame, self.cc, self.low, self.high)


@dataclass(frozen=True)
class Osc(Signal):
    """The number last sent to an OSC address, with 0 as LOW and 1 as HIGH. It needs `--osc`."""

    address: str
    low: float = 0.0
    high: float = 1.0

    kind = "number"
    example = "/fader1"

    def __post_init__(self) -> None:
        _check_range(self.low, self.high)
        if not (isinstance(self.address, str) and self.address.startswith("/")):
            raise ParameterError("An OSC address begins with a slash, as in /fader1.")

    def value(self, frame: Frame) -> Any:
        return _followed(frame, self.address, self.low, self.high)
