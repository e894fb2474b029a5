"""A sound that can be asked what it was like at a moment."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..gl.arrays import Array

RATE = 44_100
"""Samples a second, of all sound that is measured or recorded live. It is Shadertoy's."""
LONGEST_REACH = 8192
AHEAD = 0.025
"""Seconds past a frame's time that it hears, where they exist: a measure lags by half its window."""


@dataclass(frozen=True)
class Measure:
    """A row of numbers for every `hop` samples, each from the `reach` samples before it and nothing else."""

    hop: int
    reach: int
    kept: int
    """How many rows a signal looks back over."""
    work: Callable[[Array], Array]
    """Rows, from just enough stereo samples for them."""
    foreseen: int = 0
    """How many rows it also looks ahead, where that can be done."""


class AudioSource(ABC):
    """What it tells depends on the time alone, and not on what was asked before, so cuts agree with the whole."""

    foresees = True

    def __init__(self) -> None:
        self._rows: dict[Measure, tuple[int, Array]] = {}

    @abstractmethod
    def samples(self, start: int, stop: int) -> Array:
        """Stereo float32, with silence where there is no sound."""

    @abstractmethod
    def known_until(self, stop: int) -> int:
        """The latest `stop` that costs nothing more, once this one has been read."""

    def position(self, time: float) -> int:
        """The samples before this one are those that a frame hears."""
        return round((time + AHEAD) * RATE)

    def latest(self, time: float, count: int) -> Array:
        stop = self.position(time)
        return self.samples(stop - count, stop)

    def recent(self, measure: Measure, time: float) -> Array:
        """The rows that a frame looks back over, oldest first, and then any that it foresees."""
        first = self.position(time) // measure.hop - measure.kept + 1
        last = first + measure.kept - 1 + measure.foreseen * self.foresees
        start, rows = self._rows.get(measure, (first, np.empty(0)))
        if not start <= first <= start + len(rows):
            start, rows = first, rows[:0]
        while (number := start + len(rows)) <= last:
            begin = number * measure.hop
            stop = max(min(self.known_until(begin), begin + RATE), begin) // measure.hop * measure.hop
            new = measure.work(self.samples(begin - measure.reach, stop))
            start, rows = first, np.concatenate([rows[first - start :], new]) if len(rows) else new
        self._rows[measure] = start, rows
        return rows[first - start : last + 1 - start]


class Silence(AudioSource):
    def samples(self, start: int, stop: int) -> Array:
        return np.zeros((stop - start, 2), np.float32)

    def known_until(self, stop: int) -> int:
        return stop + RATE


def magnitudes(mono: Array, window: Array, hop: int) -> Array:
    """Of the Fourier transform of each stretch as long as the window, over that length."""
    stretches = np.lib.stride_tricks.sliding_window_view(mono, len(window))[::hop]
    result: Array = np.abs(np.fft.rfft(stretches * (window / len(window))))
    return result


def stereo_magnitudes(stereo: Array, window: Array, hop: int) -> Array:
    """By the mean power of the channels. Their sum would be silence where they are in opposite phase."""
    left, right = (magnitudes(channel, window, hop) for channel in stereo.T)
    result: Array = np.sqrt((left * left + right * right) / 2)
    return result


def wave_of(stereo: Array) -> Array:
    """The mean of the channels, with one turned over if that is plainly what it needs."""
    mid, side = (stereo[:, 0] + stereo[:, 1]) / 2, (stereo[:, 0] - stereo[:, 1]) / 2
    wave: Array = side if side @ side > 4 * (mid @ mid) else mid
    return wave
