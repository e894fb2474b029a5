"""Where each MIDI controller and OSC address was last put. Any thread may turn one."""

import math
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..gl.arrays import Array

Knob = int | str
"""A controller's number, or an address."""

MOST_KNOBS = 512
_EASING = 0.05  # seconds in which about two thirds of a move is made


class _Move(NamedTuple):
    start: Array
    end: Array
    moment: float

    def now(self) -> Array:
        place: Array = self.end + (self.start - self.end) * math.exp((self.moment - time.perf_counter()) / _EASING)
        return place


class Knobs:
    def __init__(self, has_midi: bool = False, has_osc: bool = False) -> None:
        self.has_midi, self.has_osc = has_midi, has_osc
        self.last_turned: Knob | None = None
        self.in_use: set[Knob] = set()
        """Those that a signal has read, for which there is always room."""
        self._moves: dict[Knob, _Move] = {}

    def turn(self, knob: Knob, value: ArrayLike) -> None:
        end = np.squeeze(np.asarray(value, float))
        if not np.isfinite(end).all() or end.size > 4:
            return
        if knob not in self._moves and len(self._moves) >= MOST_KNOBS:
            self._moves = {each: move for each, move in self._moves.copy().items() if each in self.in_use}
        start = self.value(knob)
        self._moves[knob] = _Move(start if start.shape in ((), end.shape) else end, end, time.perf_counter())
        self.last_turned = knob

    @property
    def is_moving(self) -> bool:
        """Whether one that a signal reads has yet to come to rest."""
        since = time.perf_counter() - 10 * _EASING
        return any(move.moment > since for knob, move in self._moves.copy().items() if knob in self.in_use)

    def value(self, knob: Knob) -> Array:
        """0 until it is first turned. Then it eases, so that a controller's 128 steps do not show."""
        move = self._moves.get(knob)
        return move.now() if move else np.zeros(())
