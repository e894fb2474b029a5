"""From the path that a camera took to the one that was meant."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from postfx.signals import CameraStep

Array = NDArray[np.float64]

BEHIND, AHEAD = 90, 36  # frames
_REACH = 28  # frames on each side that a point of the smooth path depends on
_UNSEEN = 0.0012  # the zoom that the shake of a tripod would need, less 1


def _smooth(path: Array, times: Array, seconds: float) -> Array:
    """Each point lies on a line through those around it. Unlike a mean, that does not lag where a shot ends."""
    apart = np.arange(len(times)) - np.arange(len(times))[:, None]
    elapsed = times - times[:, None]
    sigma = max(seconds / np.median(np.diff(times)), 1.5)  # in frames
    weights = np.exp(-0.5 * np.square(apart / sigma)) * np.clip(1 - np.square(apart / _REACH), 0, 1) ** 2
    weights /= weights.sum(axis=1, keepdims=True)
    mean = (weights * elapsed).sum(axis=1, keepdims=True)
    variance = (weights * np.square(elapsed - mean)).sum(axis=1, keepdims=True)
    return np.asarray((weights * (1 - mean * (elapsed - mean) / (variance + 1e-12))) @ path)


def _margins(corrections: Array, aspect: float) -> Array:
    """The share of each side of the frame that a correction could leave bare."""
    right, up, turn = np.abs(corrections).T
    across = (2 * (right + turn * up) + turn) / aspect
    return np.asarray(np.maximum(across, 2 * (up + turn * right) + turn * aspect))


def correction(
    steps: Sequence[CameraStep], now: int, aspect: float, seconds: float, most_zoom: float
) -> tuple[float, float, float, float]:
    """How far to move frame `now` right and up and to turn it, and the zoom that hides the border."""
    if len(steps) < 3 or most_zoom <= 1:
        return 0, 0, 0, 1
    times, path = np.array([step.time for step in steps]), np.cumsum([step[1:4] for step in steps], axis=0)
    if (np.diff(times) <= 0).any():  # a caller who gives no time
        times = np.arange(len(steps)) / 30
    corrections = _smooth(path, times, seconds) - path
    room = 1 - 1 / most_zoom
    corrections /= (1 + (_margins(corrections, aspect)[:, None] / room) ** 4) ** 0.25
    # The zoom eases in before the frame that needs it, and out long after.
    nearness = np.interp(np.arange(len(steps)) - now, (_REACH - BEHIND, -15, 6, AHEAD - 4), (0, 1, 1, 0))
    margin = (_margins(corrections, aspect) * nearness * nearness * (3 - 2 * nearness)).max()
    share = np.clip(margin / _UNSEEN - 1, 0, 1)
    right, up, turn = (share * corrections[now]).tolist()
    return right, up, turn, float(1 / (1 - share * margin))
