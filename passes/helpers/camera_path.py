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


def _path(steps: Sequence[CameraStep]) -> Array:
    """Where a subject often fills the view of a camera at rest, the frames that blame the camera are not believed."""
    movers = np.array([step.mover for step in steps])
    nearness = np.clip(1 - np.abs(np.arange(len(steps)) - np.arange(len(steps))[:, None]) / _REACH, 0, 1)
    blames_subject = nearness @ (movers < 0) / (nearness @ (movers != 0) + 1)
    belief = np.where(movers > 0, np.interp(blames_subject, (0.15, 0.3), (1, 0)), 1)
    return np.cumsum(np.array([step[1:4] for step in steps]) * belief[:, None], axis=0)


@functools.lru_cache(maxsize=4)
def _smoother(moments: tuple[float, ...], sigma: float) -> Array:
    """A matrix that puts each point on a line through those around it. Unlike a mean, that does not lag at the ends."""
    times = np.array(moments)
    apart, elapsed = np.arange(len(times)) - np.arange(len(times))[:, None], times - times[:, None]
    weights = np.exp(-0.5 * np.square(apart / sigma)) * np.clip(1 - np.square(apart / _REACH), 0, 1) ** 2
    weights /= weights.sum(axis=1, keepdims=True)
    mean = (weights * elapsed).sum(axis=1, keepdims=True)
    variance = (weights * np.square(elapsed - mean)).sum(axis=1, keepdims=True)
    return np.asarray(weights * (1 - mean * (elapsed - mean) / (variance + 1e-12)))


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
    times = tuple(np.arange(len(steps)) if np.ptp(gaps) < 0.0015 else np.append(0, gaps.cumsum() / usual))
    sigma, room = max(seconds / usual, 1.5), 1 - 1 / most_zoom

    def within(corrections: Array, room: float) -> Array:
        return np.asarray(corrections / (1 + (_margins(corrections, aspect)[:, None] / room) ** 6) ** (1 / 6))

    # Where there is no room to smooth a wide swing, it is followed, and only the quick shake on it is taken out.
    corrections, gentle = _smoother(times, sigma) @ path - path, _smoother(times, min(sigma, _QUICK))
    for _ in range(3):
        corrections = gentle @ (path + within(corrections, 0.7 * room)) - path
    corrections = within(corrections, room)
    # The zoom eases in before the frame that needs it, and out long after.
    nearness = np.interp(np.arange(len(steps)) - now, (_REACH - BEHIND, -15, 6, AHEAD - 4), (0, 1, 1, 0))
    margin = (_margins(corrections, aspect) * nearness * nearness * (3 - 2 * nearness)).max()
    share = np.clip(margin / _UNSEEN - 1, 0, 1)
    right, up, turn = (share * corrections[now]).tolist()
    return right, up, turn, float(1 / (1 - share * margin))
