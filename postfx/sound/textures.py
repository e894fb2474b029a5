"""Sound as a texture: Shadertoy's, ISF's, and our own for drawing bars. An array's last row is the texture's first."""

import numpy as np

from ..gl.arrays import Array
from .audio_source import RATE, AudioSource, Measure, magnitudes, stereo_magnitudes, wave_of
from .levels import audible, fading, loudest

_REFRESH = RATE // 60
_BLACKMAN = np.blackman(2049)[:-1].astype(np.float32)
_ANALYSER = Measure(_REFRESH, 2048, 48, lambda stereo: stereo_magnitudes(stereo, _BLACKMAN, _REFRESH)[:, :512])
_SMOOTHING = 0.2 * 0.8 ** np.arange(_ANALYSER.kept)[::-1, None]


def shadertoy(audio: AudioSource, time: float) -> Array:
    """What a browser's AnalyserNode gives at its defaults on a 60 Hz display, in red."""
    decibels = 20 * np.log10((audio.recent(_ANALYSER, time) * _SMOOTHING).sum(axis=0) + 1e-12)
    texture = np.zeros((2, 512, 3), np.uint8)
    texture[0, :, 0] = np.clip(128 * (1 + wave_of(audio.latest(time, 1024)[:512])), 0, 255)
    texture[1, :, 0] = np.clip(255 * (decibels + 100) / 70, 0, 255)
    return texture


_HANN = np.hanning(1024).astype(np.float32)
_ISF_TILT = np.log10(np.maximum(np.arange(512) * RATE / 512, 10)) / np.log(RATE / 512)


def isf(audio: AudioSource, time: float, is_spectrum: bool, most: int | None) -> Array:
    """A grey row for each channel. As in the ISF Editor, a spectrum is scaled by its own peak and tilted upward."""
    channels = audio.latest(time, 1024).T[::-1]
    rows = 0.5 + channels / 2
    if is_spectrum:
        rows = np.array([magnitudes(channel, _HANN, 1)[0, :512] for channel in channels])
        rows = 2 * _ISF_TILT * rows / max(rows.max(), 1e-3)
    if most and most < rows.shape[1]:
        edges = np.linspace(0, rows.shape[1], most + 1).astype(int)
        rows = np.add.reduceat(rows, edges[:-1], axis=1) / np.diff(edges)
    return rows.astype(np.float32)


_WIDTH = 256
_LONG = np.hanning(4096).astype(np.float32)
_PITCHES = np.geomspace(40, 14_000, _WIDTH + 1) * len(_LONG) / RATE  # in bins
_TILT = np.sqrt(_PITCHES[:-1] / _PITCHES[-1])  # music loses about 3 dB an octave
_RANGE = 36  # dB


def _by_pitch(stereo: Array) -> Array:
    """Each band's strongest bin, or a value between two where bands are narrower. Last comes the whole's power."""
    spectrum = stereo_magnitudes(stereo, _LONG, _REFRESH)
    bins, past = _PITCHES.astype(int), _PITCHES[:-1] % 1
    between = spectrum[:, bins[:-1]] * (1 - past) + spectrum[:, bins[:-1] + 1] * past
    strongest = np.maximum.reduceat(spectrum, bins, axis=1)[:, :-1]
    bands = _TILT * np.where(np.diff(_PITCHES) < 1, between, strongest)
    return np.column_stack([bands, bands.max(axis=1), 2 * (spectrum**2).sum(axis=1) / np.mean(_LONG**2)])


_BANDS = Measure(_REFRESH, len(_LONG), 8 * 60, _by_pitch, 2 * 60)
_RELEASE = fading(_BANDS, hold=0.02, release=0.07)[-30:, None]


def bands(audio: AudioSource, time: float) -> Array:
    """Grey. Below, levels by pitch; above, the wave. Both adapt to the loudness."""
    rows = audio.recent(_BANDS, time + 0.02)  # its window is longer
    peak, power = (loudest(_BANDS, rows[:, column]) + 1e-12 for column in (-2, -1))
    share = (rows[: _BANDS.kept][-len(_RELEASE) :, :_WIDTH] * _RELEASE).max(axis=0) / peak
    levels = np.clip(1 + 20 * np.log10(share + 1e-9) / _RANGE, 0, 1)
    wave = np.convolve(wave_of(audio.latest(time, 8 * _WIDTH + 30)), np.hanning(31) / 15, "valid")[::4]
    # Centred on its steepest rise through zero, so that a held note stands still.
    middle = wave[_WIDTH // 2 :][: _WIDTH + 1]
    start = np.argmax(np.diff(middle) * ((middle[:-1] <= 0) & (middle[1:] > 0)))
    shown = np.tanh(wave[start : start + _WIDTH] / np.sqrt(3 * power))
    return np.array([0.5 + audible(power) * shown / 2, audible(power) * levels], np.float32)
