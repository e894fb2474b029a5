"""Dense optical flow, by OpenCV's DIS."""

import functools
from typing import Any

import cv2
import numpy as np

from ..gl.arrays import Array

_LEAST_SIDE = 48  # DIS fails, or crashes, on less


def grey(rgb: Array) -> Array:
    return cv2.cvtColor(rgb, cv2.COLOR_RGBA2GRAY if rgb.shape[2] == 4 else cv2.COLOR_RGB2GRAY)


def between(a: Array, b: Array, finest: int = 1, refinements: int = 0) -> Array:
    """For each pixel of `a`, the step in pixels to the same point in `b`. It stops at `finest` halvings."""
    height, width = a.shape
    if min(width, height) < _LEAST_SIDE:
        padding = (0, max(_LEAST_SIDE - height, 0)), (0, max(_LEAST_SIDE - width, 0))
        return between(np.pad(a, padding, "edge"), np.pad(b, padding, "edge"), finest, refinements)[:height, :width]
    finder: Any = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    finder.setFinestScale(finest)
    finder.setVariationalRefinementIterations(refinements)
    flow: Array = np.nan_to_num(finder.calc(np.ascontiguousarray(a), np.ascontiguousarray(b), None), copy=False)
    return flow


@functools.lru_cache(maxsize=8)
def pixel_grid(width: int, height: int) -> Array:
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)


def warped(picture: Array, flow: Array) -> Array:
    """`b`, moved to where its points are in `a`."""
    places = flow + pixel_grid(flow.shape[1], flow.shape[0])
    return cv2.remap(picture, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
