"""Sound as it arrives."""

import threading

import numpy as np

from ..gl.arrays import Array
from .audio_source import RATE, AudioSource

_LENGTH = 30 * RATE
_OVERDUE = RATE  # samples that are this late will not come


class RingBuffer(AudioSource):
    """Holds the last half minute. One thread writes, and any may read."""

    foresees = False

    def __init__(self) -> None:
        super().__init__()
        self._ring = np.zeros((_LENGTH, 2), np.float32)
        self._lock = threading.Lock()
        self.end = 0

    def write(self, start: int, samples: Array) -> None:
        """What lies before them and was not written is silence. What lay after them is forgotten."""
        stop = start + len(samples)
        with self._lock:
            self._ring[np.arange(max(self.end, stop - _LENGTH), start) % _LENGTH] = 0
            self._ring[np.arange(start, stop)[-_LENGTH:] % _LENGTH] = samples[-_LENGTH:]
            self.end = stop

    def fall_silent(self, until: int) -> None:
        if until > self.end:
            self.write(until, self._ring[:0])

    def samples(self, start: int, stop: int) -> Array:
        result = np.zeros((stop - start, 2), np.float32)
        with self._lock:
            first, last = max(start, self.end - _LENGTH), min(stop, self.end)
            if first < last:
                result[first - start : last - start] = self._ring[np.arange(first, last) % _LENGTH]
        return result

    def known_until(self, stop: int) -> int:
        return self.end

    def settled(self, wanted: int) -> int:
        """As far towards `wanted` as it is known what was heard."""
        return max(min(wanted, self.end), wanted - _OVERDUE)

    def position(self, time: float) -> int:
        return self.settled(super().position(time))
