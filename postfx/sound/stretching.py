"""Changing a sound's speed and not its pitch, by overlapping grains of it where their waves agree (WSOLA).

FFmpeg's atempo does that too, but at a low speed it repeats a beat and begins it early, and at a high one it may skip
it. Here each onset is played once, at its own speed and at its exact time.
"""

import math

import numpy as np

from ..gl.arrays import Array

_HOP, _SEARCH = 0.016, 0.008  # seconds. A grain is two hops, and the search finds the period of any voice.
_BLOCKS = 4  # in a hop, among which onsets are looked for
_RISE, _QUIET = 6.0, 1e-7  # of an onset's energy over that before it; and the energy of near silence


class Stretcher:
    """Samples are rows of floats, with a column for each channel. Places count samples from the first."""

    def __init__(self, speed: float, rate: int, channels: int) -> None:
        self._speed, self._block = speed, max(round(_HOP * rate / _BLOCKS), 1)
        self._hop, self._search = self._block * _BLOCKS, round(_SEARCH * rate)
        self._window = np.hanning(2 * self._hop + 1)[:-1, None].astype(np.float32)
        self._margin = math.ceil(6 * self._hop * max(speed, 1))  # how far a grain may stray
        self._samples, self._first = np.zeros((self._margin, channels), np.float32), -self._margin
        self._tail = np.zeros((self._hop, channels), np.float32)
        self._grains, self._last = 0, -self._hop
        self._scanned, self._energies = 0, [_QUIET] * 2 * _BLOCKS
        self._onsets: list[int] = []

    @property
    def _end(self) -> int:
        return self._first + len(self._samples)

    def _part(self, start: int, length: int) -> Array:
        return self._samples[start - self._first : start - self._first + length]

    def _find_onsets(self) -> None:
        """They are kept far enough apart for grains to fit between them, in the input and in the output."""
        count = (self._end - self._scanned) // self._block
        blocks = self._part(self._scanned, count * self._block).reshape(count, self._block, self._samples.shape[1])
        for energy in np.square(blocks).mean(axis=(1, 2)).tolist():
            is_apart = not self._onsets or self._scanned - self._onsets[-1] > 5 * self._hop * max(self._speed, 1)
            if is_apart and energy > _RISE * max(*self._energies[:-1], 100 * _QUIET) >= self._energies[-1]:
                self._onsets = [*self._onsets[-4096:], self._scanned]
            self._scanned, self._energies = self._scanned + self._block, [*self._energies[1:], energy]

    def _centre(self, time: int) -> int:
        """Of the grain that is played about that time."""
        hop, search, centre = self._hop, self._search, round(time * self._speed)
        self._onsets = [each for each in self._onsets[:-1] if each > centre - self._margin] + self._onsets[-1:]
        if self._onsets:
            onset = min(self._onsets, key=lambda each: abs(each - centre))
            if abs(after := time - round(onset / self._speed)) < 1.5 * hop:
                return onset + after
            clear = hop + search + 2 * self._block
            centre = max(centre, onset + clear) if after > 0 else min(centre, onset - clear)
        follows = self._part(self._last, hop).sum(axis=1)  # what would have come next
        near = self._part(centre - hop - search, hop + 2 * search).sum(axis=1)
        loudness = np.cumsum(np.square(np.append(0, near)))
        likeness = np.correlate(near, follows) / np.sqrt(np.maximum(loudness[hop:] - loudness[:-hop], 0) + _QUIET)
        return centre + (int(likeness.argmax()) - search if likeness.any() and time else 0)

    def push(self, samples: Array) -> Array:
        self._samples = np.concatenate([self._samples, samples])
        self._find_onsets()
        hop, made = self._hop, [self._tail[:0]]
        while (time := self._grains * hop) * self._speed + self._margin < self._end:
            self._last = self._centre(time)
            grain = self._part(self._last - hop, 2 * hop) * self._window
            made += [self._tail + grain[:hop]] if time else []
            self._tail, self._grains = grain[hop:], self._grains + 1
        first = max(min(round(time * self._speed) - self._margin, self._last, self._scanned), self._first)
        self._samples, self._first = self._samples[first - self._first :], first
        return np.concatenate(made)

    def flush(self) -> Array:
        remaining = round(self._end / self._speed) - max(self._grains - 1, 0) * self._hop
        return self.push(np.zeros((2 * self._margin, self._samples.shape[1]), np.float32))[: max(remaining, 0)]
