"""Taking every sample off a tape, in order, for an encoder."""

import sys
import time as clock
from fractions import Fraction

import av
import numpy as np

from ...gl.arrays import Array
from ...sound.audio_source import RATE
from ...sound.ring_buffer import RingBuffer
from ..extras import ADDED, TrackPacket

_PATIENCE = 0.3  # seconds for the last samples to arrive


class Silence:
    """In place of a tape. All of it has arrived."""

    end = sys.maxsize

    def settled(self, stop: int) -> int:
        return stop

    def samples(self, start: int, stop: int) -> Array:
        return np.zeros((stop - start, 2), np.float32)


class Playback:
    def __init__(self, ring_buffer: RingBuffer | Silence, start: float) -> None:
        """Times count from `start` on the tape's clock."""
        self._ring_buffer = ring_buffer
        self._first = self._next = round(start * RATE)

    def until(self, time: Fraction) -> list[TrackPacket]:
        """As far as the sound has arrived."""
        return self._parcels(self._ring_buffer.settled(self._first + round(time * RATE)))

    def rest(self, end: Fraction) -> list[TrackPacket]:
        stop, deadline = self._first + round(end * RATE), clock.monotonic() + _PATIENCE
        while self._ring_buffer.end < stop and clock.monotonic() < deadline:
            clock.sleep(0.01)
        return self._parcels(stop)

    def _parcels(self, stop: int) -> list[TrackPacket]:
        track_packets = []
        while self._next < stop:
            samples = self._ring_buffer.samples(self._next, min(stop, self._next + RATE))
            frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = RATE, self._next - self._first, Fraction(1, RATE)
            track_packets.append(TrackPacket(ADDED, Fraction(frame.pts, RATE), frame))
            self._next += len(samples)
        return track_packets
