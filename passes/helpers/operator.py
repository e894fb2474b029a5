"""Moving a view as a camera operator does. Everything is in uv."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

_PATIENCE = np.array([0.15, 0.12, 0.2])  # of the view: how far the subject may stray across, up and in size
_SETTLED = 0.02
_QUICKNESS = np.array([4.2, 3.6, 2.2])  # of a critically damped spring, in radians a second


@dataclass
class Operator:
    """A view is its centre, and its size as a share of the largest that fits."""

    view: Numbers | None = None
    goal: Numbers = field(default_factory=lambda: np.zeros(3))
    speed: Numbers = field(default_factory=lambda: np.zeros(3))
    is_following: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(3, bool))
    time: float = 0.0

    def follow(self, wanted: Numbers, soon: Numbers, largest: Numbers, time: float, jumps: bool) -> Numbers:
        """Once it moves, it aims at what is wanted `soon`. `largest` is the width and height of a view of size 1."""
        elapsed, self.time = min(time - self.time, 0.25) or 1 / 30, time
        if self.view is None or jumps:
            self.view, self.goal, self.speed = wanted.copy(), wanted.copy(), np.zeros(3)
            self.is_following[:] = False
            return self.view
        extent = np.append(largest, 1) * self.view[2]
        astray = np.abs(wanted - self.view) / extent
        has_settled = (astray < _SETTLED) & (np.abs(self.speed) / extent < 2 * _SETTLED)
        is_leaving = np.abs(soon - self.view) / extent > 2 * _PATIENCE  # to wait would mean a jolt to catch up
        self.is_following = (self.is_following & ~has_settled) | (astray > _PATIENCE) | is_leaving
        # The goal itself eases, so that a move begins gently and the subject's fidgets do not come through.
        self.goal += self.is_following * (soon - self.goal) * (1 - math.exp(-6 * elapsed))
        offset = self.view - self.goal
        push, decay = (self.speed + _QUICKNESS * offset) * elapsed, np.exp(-_QUICKNESS * elapsed)
        self.view, self.speed = self.goal + (offset + push) * decay, (self.speed - _QUICKNESS * push) * decay
        return np.asarray(self.view)

    def shows(self, low: Numbers, high: Numbers, largest: Numbers) -> bool:
        """Whether that box is in view, as any is before there is a view."""
        if self.view is None:
            return True
        half = largest * self.view[2] / 2
        return bool((self.view[:2] - half <= low).all() and (high <= self.view[:2] + half).all())

    def keep_in_view(self, low: Numbers, high: Numbers, largest: Numbers) -> None:
        """Drags the view as far as it must to show that box, or the middle of one that does not fit."""
        assert self.view is not None
        self.view[2] = max(self.view[2], min(((high - low) / largest).max(), 1))
        half = largest * self.view[2] / 2
        middle, slack = (low + high) / 2, np.maximum(half - (high - low) / 2, 0.1 * half)
        held = np.clip(self.view[:2], middle - slack, middle + slack)
        self.is_following[:2] |= held != self.view[:2]
        self.goal[:2] += held - self.view[:2]
        self.view[:2] = held
