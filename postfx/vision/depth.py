"""Depth from a model's estimate, and from a camera that leaves holes."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..errors import MediaError
from ..gl.arrays import Array
from ..gl.planes import Pixels, size_of
from ..media.scaling import grey_at, rgb_at
from .model import Model
from .picture_model import run_on, size_for

_MEAN, _SPREAD = np.array([0.485, 0.456, 0.406], np.float32), np.array([0.229, 0.224, 0.225], np.float32)  # ImageNet's
_PATCH = 14  # pixels; Depth Anything's sides are multiples of it
_FARTHEST = 20  # times as far as the nearest
_FITTED_ROWS = 540


def nearness(picture: Pixels, model: Model) -> Array:
    """A model gives inverse depth on a scale of its own. Here most of the picture lies from 0 to 1."""
    small = rgb_at(picture, size_for(model, *size_of(picture), _PATCH))
    outputs = run_on(model, (small / np.float32(255) - _MEAN) / _SPREAD)
    if (estimate := outputs[0].squeeze()).ndim != 2:
        raise MediaError(f"{model.name} must give one depth map, but its first output has shape {outputs[0].shape}.")
    low, high = np.percentile(estimate, (2, 98))
    return np.asarray((estimate - low) / max(high - low, 1e-6), np.float32)


def on_the_scale_of(now: Array, others: Sequence[Array]) -> Array:
    """On the mean scale of the frames around, judged by what has stayed. So nothing pumps when a thing comes near."""
    own, lines = cv2.resize(now, (48, 27)).ravel(), [np.array([1.0, 0.0])]
    for other in (cv2.resize(each, (48, 27)).ravel() for each in others):
        weights, line = np.ones_like(own), lines[0]
        for _ in range(6):
            line = np.linalg.lstsq(np.column_stack([own * weights, weights]), other * weights)[0]
            misfit = np.abs(line[0] * own + line[1] - other)
            weights = 1 / (1 + np.square(misfit / (np.median(misfit) + 1e-3)))
        lines += [line] * bool(0.2 < line[0] < 5)
    gain, offset = np.mean(lines, axis=0)
    return np.asarray(gain * now + offset, np.float32)


def fitted(near: Array, picture: Pixels) -> Array:
    """As distances from about 1, with its edges on the picture's. That is a guided filter."""
    width, height = size_of(picture)
    size = max(round(width * min(_FITTED_ROWS / height, 1)), 1), min(height, _FITTED_ROWS)
    guide, near, reach = grey_at(picture, size) / np.float32(255), cv2.resize(near, size), 2 * size[1] // len(near) + 1

    def around(values: Array) -> Array:
        return cv2.blur(values, (2 * reach + 1,) * 2)

    mean_guide, mean_near = around(guide), around(near)
    slope = (around(guide * near) - mean_guide * mean_near) / (around(guide * guide) - mean_guide**2 + 1e-3)
    window = np.ones((reach + 1,) * 2, np.uint8)
    sharp = around(slope) * guide + around(mean_near - slope * mean_guide)
    sharp = np.clip(sharp, cv2.erode(near, window), cv2.dilate(near, window)).clip(0, None)
    return np.asarray(1 / (1 / _FARTHEST + (1 - 1 / _FARTHEST) * sharp), np.float32)


def filled(depth: Array) -> Array:
    """A hole is 0. It is mostly the shadow that a near thing throws on a far one, so the far side fills it."""
    is_hole = depth <= 0
    if is_hole.all():
        return np.ones_like(depth)
    _, labels = cv2.distanceTransformWithLabels(is_hole.view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
    nearest = depth[~is_hole][labels.astype(int) - 1]
    reach = 2 * (len(depth) // 60) + 3
    return np.where(is_hole, cv2.dilate(nearest, np.ones((reach, reach), np.uint8)), depth)
