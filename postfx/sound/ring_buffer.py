"""Sound as it arrives."""

import sys
import threading
from collections import deque

import numpy as np

from ..gl.arrays import Array
from .audio_source import RATE, AudioSource

_LENGTH = 30 * RATE
_OVERDUE = RATE  # samples that are this late will not come
_MOST_MUTES, _FOR_EVER = 256, sys.maxsize


class RingBuffer(AudioSource):
    """Holds the last half minute. One thread writes, and any may read."""

    foresees = False

    def __init__(self) -> None:
        super().__init__()
        self._ring = np.zeros((_LENGTH, 2), np.float32)
        self._lock = threading.Lock()
        self.end = 0
        self._muted: deque[list[int]] = deque(maxlen=_MOST_MUTES)
        """The first and the last sample of each stretch that reads as silence."""

    def write(self, start: int, samples: Array) -> None:
        """What lies before them and was not written is silence. What lay after them is forgotten."""
        stop = start + len(samples)
        with self._lock:
            self._ring[np.arange(max(self.end, stop - _LENGTH), start) % _LENGTH] = 0
            self._ring[np.arange(start, stop)[-_LENGTH:] % _LENGTH] = samples[-_LENGTH:]
            self.end = stop

    def mute(self, is_muted: bool, time: float) -> None:
        """By when a sound was made, so that none gets through by arriving late."""
        is_open = bool(self._muted) and self._muted[-1][1] == _FOR_EVER
        with self._lock:
            if is_muted and not is_open:
                self._muted.append([round(time * RATE), _FOR_EVER])
            elif is_open and not is_muted:
                self._muted[-1][1] = round(time * RATE)

    def fall_silent(self, until: int) -> None:
        if until > self.end:
            self.write(until, self._ring[:0])

    def samples(self, start: int, stop: int) -> Array:
        result = np.zeros((stop - start, 2), np.float32)
        with self._lock:
            first, last = max(start, self.end - _LENGTH), min(stop, self.end)
            if first < last:
                result[first - start : last - start] = self._ring[np.arange(first, last) % _LENGTH]
            for muted_from, muted_until in self._muted:
                result[max(muted_from - start, 0) : max(muted_until - start, 0)] = 0
        return result

    def known_until(self, stop: int) -> int:
        return self.end

    def settled(self, wanted: int) -> int:
        """As far towards `wanted` as it is known what was heard."""
        return max(min(wanted, self.end), wanted - _OVERDUE)

    def position(self, time: float) -> int:
        return self.settled(super().position(time))
