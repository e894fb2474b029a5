"""The sound of a file at any moment, for signals."""

import os
from fractions import Fraction

import numpy as np

from ...gl.arrays import Array
from ...sound.audio_source import LONGEST_REACH, RATE, AudioSource
from ..extras import TrackPacket
from .samples import Decoder
from .song import Song

_SECONDS = 8
_PART = _SECONDS * RATE
_RUN_UP, _RUN_OUT = Fraction(1, 2), Fraction(1, 10)  # seconds, for the decoder and the resampler to settle


class SoundFile(AudioSource):
    """Decodes in parts of a fixed length, each from a fresh start.

    A decoder's noise and a resampler's phase depend on where they began. This way a cut, a segment and the whole all
    hear the same samples.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__()
        self._song = Song(path)
        self._parts: dict[int, Array] = {}
        self._next = 0
        self._overlap: list[TrackPacket] = []

    def known_until(self, stop: int) -> int:
        return -(-stop // _PART) * _PART

    def samples(self, start: int, stop: int) -> Array:
        number = (stop - 1) // _PART
        if number < 0:
            return np.zeros((stop - start, 2), np.float32)
        if number not in self._parts:
            self._parts = {n: part for n, part in self._parts.items() if abs(n - number) == 1}
            self._parts[number] = self._decoded(number)
        first = number * _PART - LONGEST_REACH
        return self._parts[number][start - first : stop - first]

    def _decoded(self, number: int) -> Array:
        part, first = np.zeros((LONGEST_REACH + _PART, 2), np.float32), number * _PART - LONGEST_REACH

        def write(position: int, samples: Array) -> None:
            inside = samples[max(first - position, 0) : max(first + len(part) - position, 0)]
            part[max(position - first, 0) :][: len(inside)] = inside

        start, end = number * _SECONDS - _RUN_UP, (number + 1) * _SECONDS + _RUN_OUT
        if number != self._next:
            self._song.go_to(start)
            self._overlap = []
        track_packets = self._overlap + self._song.until(end)
        self._next, self._overlap = number + 1, [each for each in track_packets if (each.time or 0) >= start + _SECONDS]
        decoder = Decoder(self._song.track, write)
        decoder.hear(track_packets)
        decoder.flush()
        return np.clip(np.nan_to_num(part, copy=False), -8, 8, out=part)
