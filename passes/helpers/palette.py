"""The colours of a picture in a few numbers, and the grade that takes one picture's to another's."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]])
_BANDS = 8  # each holds as many pixels, from dark to light
_LEVELS = np.linspace(0, 1, 64)
_BAR = 0.02


def palette(samples: Array) -> Array:
    """A row for each band: its luma, its two colour differences, and how far those spread.

    After those come red, green and blue, each in bands of its own.
    """
    ycc = samples @ _TO_YCC.T
    ordered = np.repeat(np.sort(_without_bars(samples), axis=0), 1 + _BANDS // len(samples), axis=0)
    channels = [band.mean(axis=0) for band in np.array_split(ordered, _BANDS)]
    ycc = ycc[ycc[:, 0] > _BAR] if (ycc[:, 0] > _BAR).mean() > 0.3 else ycc
    bands = np.array_split(np.repeat(ycc[ycc[:, 0].argsort()], 1 + _BANDS // len(ycc), axis=0), _BANDS)
    # The median is the cast of the light. A mean would be that of the most colourful thing.
    casts = [(np.median(band[:, 1:], axis=0) + band[:, 1:].mean(axis=0)) / 2 for band in bands]
    spreads = [np.hypot(*(band[:, 1:] - cast).T).mean() for band, cast in zip(bands, casts, strict=True)]
    return np.column_stack([[band[:, 0].mean() for band in bands], casts, spreads, channels])


def _without_bars(samples: Array) -> Array:
    """Of a square grid of them: those in the rows and columns that are not all black."""
    if (side := math.isqrt(len(samples))) ** 2 != len(samples) or side < 8:
        return samples
    grid = samples.reshape(side, side, 3)
    rows, columns = (grid.max(axis=(axis, 2)) > _BAR for axis in (1, 0))
    return grid[np.ix_(rows, columns)].reshape(-1, 3) if rows.sum() * columns.sum() >= 64 else samples


def _cast(own: Array, wanted: Array) -> dict[str, Any]:
    """The best gain and lift for each channel. Another scene leaves much unexplained, and other light none."""
    own_centred, wanted_centred = own - own.mean(axis=0), wanted - wanted.mean(axis=0)
    gain = (own_centred * wanted_centred).sum(axis=0) / (np.square(own_centred).sum(axis=0) + 1e-9)
    misfit = (wanted_centred - gain * own_centred).std(axis=0) / (wanted_centred.std(axis=0) + 1e-9)
    is_plausible = gain.min() > 0.25 and gain.max() < 4 and own_centred.std(axis=0).min() > 0.02
    share = np.interp(misfit.max(), (0.03, 0.07), (1, 0)) * is_plausible
    return {"gain": tuple(gain), "lift": tuple(wanted.mean(axis=0) - gain * own.mean(axis=0)), "is_cast": float(share)}


def _smoothly(levels: Array, values: Array) -> Array:
    nearness = np.exp(-np.abs(_LEVELS[:, None] - levels) / 0.09)
    return np.asarray(nearness @ values / nearness.sum(axis=1, keepdims=True))


def grade(own: Array, wanted: Array) -> dict[str, Any]:
    """The uniforms of match_color.frag."""
    # Black and white move only as far as the tones near them ask, and no part of the curve gets very steep or flat.
    black = np.clip(wanted[0, 0] - own[0, 0] * min(wanted[1, 0] / (own[1, 0] + 1e-6), 1.5), 0, 0.15)
    top = min(wanted[-1, 0] + (1 - own[-1, 0]) * (wanted[-1, 0] + 0.05) / (own[-1, 0] + 0.05), 1)
    curve = np.interp(_LEVELS, [0, *own[:, 0], 1], [black, *wanted[:, 0], top])
    slopes = np.convolve(np.pad(np.diff(curve) * 63, 4, "edge"), np.hanning(9) / 4, "valid").clip(0.3, 2.5)
    smooth = np.append(0, slopes.cumsum() / 63)
    smooth += (wanted[:, 0] - np.interp(own[:, 0], _LEVELS, smooth)).mean()
    saturation = np.clip((wanted[:, 3].mean() + 0.002) / (own[:, 3].mean() + 0.002), 0, 1.6)
    shift = _smoothly(own[:, 0], wanted[:, 1:3] - saturation * own[:, 1:3])
    table = np.column_stack([smooth.clip(0, 1), shift, np.ones(64)])
    return {"table": table[None].astype(np.float32), "saturation": saturation} | _cast(own[:, 4:], wanted[:, 4:])
