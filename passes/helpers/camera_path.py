"""From the path that a camera took to the one that was meant."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from postfx.signals import CameraStep

Array = NDArray[np.float64]

BEHIND, AHEAD = 90, 36  # frames
_REACH = 28  # frames on each side that a point of the smooth path depends on
_QUICK = 2.0  # frames
_UNSEEN = 0.0012  # the zoom that the shake of a tripod would need, less 1
_FRAMES = np.arange(BEHIND + 1 + AHEAD, dtype=np.float64)
_APART = _FRAMES - _FRAMES[:, None]
_NEARNESS = np.clip(1 - np.abs(_APART) / _REACH, 0, 1)


def _path(steps: Sequence[CameraStep]) -> Array:
    """Where a subject often fills the view of a camera at rest, the frames that blame the camera are not believed."""
    movers = np.array([step.mover for step in steps])
    nearness = _NEARNESS[: len(steps), : len(steps)]
    blames_subject = nearness @ (movers < 0) / (nearness @ (movers != 0) + 1)
    belief = np.where(movers > 0, np.interp(blames_subject, (0.15, 0.3), (1, 0)), 1)
    return np.cumsum(np.array([step[1:4] for step in steps]) * belief[:, None], axis=0)


@functools.lru_cache(maxsize=4)
def _bell(sigma: float) -> Array:
    return np.asarray(np.exp(-0.5 * np.square(_APART / sigma)) * np.clip(1 - np.square(_APART / _REACH), 0, 1) ** 2)


def _smoothed(path: Array, times: Array, sigma: float) -> Array:
    """Each point is put on a line through those around it. Unlike a mean, that does not lag at the ends."""
    sums = _bell(sigma)[: len(path), : len(path)] @ np.hstack([times**0, times, times**2, path, times * path])
    means = sums / sums[:, :1]
    time, square, place, product = means[:, 1:2], means[:, 2:3], means[:, 3:6], means[:, 6:]
    slope = (product - time * place) / (square - time**2 + 1e-9)
    return np.asarray(place + slope * (times - time))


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
    path, gaps = _path(steps), np.diff([step.time for step in steps])
    gaps = gaps if (gaps > 0).all() else np.full(len(gaps), 1 / 30)  # for a caller who gives no time
    # In frames. Stamps are rounded, and a steady rate should be found so.
    usual = round(float(gaps.mean()), 3) or 0.001
    times = (_FRAMES[: len(steps)] if np.ptp(gaps) < 0.0015 else np.append(0, gaps.cumsum() / usual))[:, None]
    sigma, room = max(seconds / usual, 1.5), 1 - 1 / most_zoom

    def within(corrections: Array, room: float) -> Array:
        return np.asarray(corrections / (1 + (_margins(corrections, aspect)[:, None] / room) ** 6) ** (1 / 6))

    # Where there is no room to smooth a wide swing, it is followed, and only the quick shake on it is taken out.
    corrections = _smoothed(path, times, sigma) - path
    for _ in range(3):
        corrections = _smoothed(path + within(corrections, 0.7 * room), times, min(sigma, _QUICK)) - path
    corrections = within(corrections, room)
    # The zoom eases in before the frame that needs it, and out long after.
    nearness = np.interp(np.arange(len(steps)) - now, (_REACH - BEHIND, -15, 6, AHEAD - 4), (0, 1, 1, 0))
    margin = (_margins(corrections, aspect) * nearness * nearness * (3 - 2 * nearness)).max()
    share = np.clip(margin / _UNSEEN - 1, 0, 1)
    right, up, turn = (share * corrections[now]).tolist()
    return right, up, turn, float(1 / (1 - share * margin))
