"""How loud a sound is, from 0 to 1, against the loudest of the seconds around."""

import functools

import numpy as np

from ..gl.arrays import Array
from .audio_source import RATE, AudioSource, Measure, stereo_magnitudes

BANDS = ("sound", "bass", "mid", "treble", "beat")

_HOP = 256
_WINDOW = np.hanning(1024).astype(np.float32)
_EDGES = np.searchsorted(np.fft.rfftfreq(len(_WINDOW), 1 / RATE), (20, 200, 2500, 16_000))
_TO_POWER = 2 / np.mean(_WINDOW**2)
_BEFORE = range(4, 14)  # the rows that a beat must stand above
_FAINTEST = {"sound": 1, "bass": 0.12, "mid": 0.03, "treble": 0.002, "beat": 0.1}
"""A band's loudest counts as at least this share of the whole's power, so that what spills into it stays low."""
_HISS, _HEARD = 10**-6.2, 10**-5.4  # power: an empty room must not be turned up to the top


def _rows(stereo: Array) -> Array:
    """The power of each band. A beat's is that of a sudden rise."""
    spectrum = stereo_magnitudes(stereo, _WINDOW, _HOP)[:, : _EDGES[-1]]
    power = _TO_POWER * np.add.reduceat(spectrum**2, _EDGES[:-1], axis=1, dtype=float)
    height, lead = np.sqrt(power), _BEFORE[-1]
    before = np.max([height[lead - back : -back] for back in _BEFORE], axis=0)
    rise = np.maximum(height[lead:] - before, 0).sum(axis=1)
    return np.column_stack([power[lead:].sum(axis=1), power[lead:], rise**2])


def fading(measure: Measure, hold: float, release: float) -> Array:
    """A weight for each row, oldest first: 1 for `hold` seconds, then falling, to reach 0 as the row is forgotten."""
    age = np.arange(measure.kept)[::-1] * measure.hop / RATE
    weights: Array = np.exp(-np.maximum(age - hold, 0) / release) * np.minimum((age[0] - age) / (0.2 * age[0]), 1)
    return weights


def loudest(measure: Measure, rows: Array) -> float:
    """Of one column. Looking ahead keeps the hush before a song's first drum from filling the range."""
    return float((rows * _memory(measure)[: len(rows)]).max())


@functools.cache
def _memory(measure: Measure) -> Array:
    return np.concatenate([fading(measure, 2, 8), np.linspace(2, 0, measure.foreseen).clip(0, 1)])


def audible(power: float) -> float:
    return float(np.clip((power - _HISS) / (_HEARD - _HISS), 0, 1))


_LEVELS = Measure(_HOP, len(_WINDOW) + _BEFORE[-1] * _HOP, 12 * RATE // _HOP, _rows, 2 * RATE // _HOP)
_RELEASE = fading(_LEVELS, hold=0.035, release=0.1)[-RATE // _HOP :]  # held so that no frame misses a peak


def level(audio: AudioSource, band: str, time: float) -> float:
    rows = audio.recent(_LEVELS, time)
    if not (gate := audible(whole := loudest(_LEVELS, rows[:, 0]))):
        return 0.0
    own = rows[:, BANDS.index(band)]
    share = own[: _LEVELS.kept][-len(_RELEASE) :] / max(loudest(_LEVELS, own), _FAINTEST[band] * whole)
    if band == "beat":  # a hit is a whole pulse, and a murmur none
        share = np.clip((share - 0.15) / 0.2, 0, 1)
    return gate * max(float((share * _RELEASE).max()) ** 0.75 - 0.005, 0) / 0.995
