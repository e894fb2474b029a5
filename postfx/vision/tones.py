"""Telling a change of light from a change of what is in view, and evening it out."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from ..gl.arrays import Array
from . import flow
from .shots import gain_between

_BINS = 16
_LEVELS = np.arange(256.0)
_CURVE_WIDTH = 24.0  # levels
_CONTENT_SIGMA = 1.0  # frames


def tones(pixels: Array) -> Array:
    """For each channel, the mean of each sixteenth of the pixels, from dark to light."""
    ordered = np.sort(pixels.reshape(-1, 3), axis=0)
    means: Array = ordered[: len(ordered) // _BINS * _BINS].reshape(_BINS, -1, 3).mean(axis=1, dtype=float)
    return means


def _looked_up(levels: Array, knots: Array, values: Array) -> Array:
    return np.stack([np.interp(levels[..., n], knots[:, n], values[:, n]) for n in range(3)], axis=-1)


def change_of_light(before: Array, after: Array) -> Array:
    """How far each of the `tones` has risen, judged by the parts of the picture that are in both."""
    earlier, later = tones(before), tones(after)
    relit = (before + _looked_up(before, earlier, later - earlier)).clip(0, 255)
    motion = flow.between(flow.grey(after.astype(np.uint8)), flow.grey(relit.astype(np.uint8)), finest=0)
    aligned = flow.warped(before, motion)
    gain = gain_between(aligned, after)
    misfit = cv2.blur(np.abs(aligned * gain - after).sum(axis=2), (3, 3))
    is_in_both = misfit <= 2 * np.median(misfit) + 6
    was, now = tones(aligned[is_in_both]), tones(after[is_in_both])
    return _looked_up(earlier, was, now - was)


def _trend(path: Array, offsets: Array, sigma: float) -> Array:
    """At offset 0, by a line through the nearer points. Unlike a mean, that keeps a fade to its very end."""
    weights = np.exp(-0.5 * np.square(offsets / sigma))
    centred = offsets - np.average(offsets, weights=weights)
    slope_share = centred * centred[offsets == 0] / (np.average(np.square(centred), weights=weights) + 1e-9)
    trend: Array = np.tensordot(weights * (1 + slope_share) / weights.sum(), path, 1)
    return trend


def evened(all_tones: Sequence[Array], changes: Sequence[Array], now: int, sigma: float) -> Array:
    """How far to raise each tone of frame `now`. `changes` are those of light, from each frame to the next."""
    if len(all_tones) < 3:
        return np.zeros((_BINS, 3))
    offsets = np.arange(len(all_tones)) - now
    light = np.cumsum([np.zeros((_BINS, 3)), *changes], axis=0)
    content = np.array(all_tones) - light
    rise = _trend(light, offsets, sigma) - light[now] + _trend(content, offsets, _CONTENT_SIGMA) - content[now]
    # A fade or a switch goes one way, and flicker goes to and fro. No more is taken out than does so.
    steps = np.diff(light.mean(axis=1), axis=0)
    to_and_fro = np.minimum(steps.clip(0).sum(axis=0), -steps.clip(None, 0).sum(axis=0)).max()
    size = np.abs(rise.mean(axis=0)).max()
    limited: Array = rise * min(max(to_and_fro - 1, 0) / (size + 1e-9), 1)
    return limited


def curve(knots: Array, rises: Array) -> Array:
    """A smooth rise for each of 256 levels, through those at the knots, and toward none at black."""
    nearness = np.exp(-np.abs(_LEVELS[:, None, None] - knots) * (math.e / _CURVE_WIDTH))
    level, rise = ((nearness * each).sum(axis=1) / nearness.sum(axis=1) for each in (knots, rises))
    smooth: Array = rise * np.clip((_LEVELS[:, None] + 2) / (level + 2), 0, 1.5)
    return smooth
