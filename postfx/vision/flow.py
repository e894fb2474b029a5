"""Dense optical flow, by OpenCV's DIS."""

import functools
import math
from typing import Any

import cv2
import numpy as np

from ..gl.arrays import Array
from ..media.pyramid import Pyramid

_WORTH_HALVING = 320 * 180  # pixels
_LEAST_SIDE = 48  # DIS fails, or crashes, on less


def grey(rgb: Array) -> Array:
    return cv2.cvtColor(rgb, cv2.COLOR_RGBA2GRAY if rgb.shape[2] == 4 else cv2.COLOR_RGB2GRAY)


def reduced(picture: Pyramid, most: int) -> Array:
    """Grey and at half size, but with no more than `most` pixels. A small picture keeps its size."""
    width, height = picture.size
    scale = math.sqrt(min(max(width * height / 4, _WORTH_HALVING), most, width * height) / (width * height))
    return picture.grey_at((max(round(width * scale), 1), max(round(height * scale), 1)))


def as_texture(flow: Array) -> Array:
    """How far each point has come, in uv, from where the flow finds it."""
    height, width = flow.shape[:2]
    return cv2.multiply(flow, np.array([-1 / width, 1 / height, 0, 0]))


def between(a: Array, b: Array, finest: int = 1, refinements: int = 0) -> Array:
    """For each pixel of `a`, the step in pixels to the same point in `b`. It stops at `finest` halvings."""
    height, width = a.shape
    if min(width, height) < _LEAST_SIDE:
        padding = (0, max(_LEAST_SIDE - height, 0)), (0, max(_LEAST_SIDE - width, 0))
        return between(np.pad(a, padding, "edge"), np.pad(b, padding, "edge"), finest, refinements)[:height, :width]
    finder: Any = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    finder.setFinestScale(finest)
    finder.setGradientDescentIterations(8)
    finder.setVariationalRefinementIterations(refinements)
    flow: Array = finder.calc(np.ascontiguousarray(a), np.ascontiguousarray(b), None)
    return cv2.patchNaNs(flow, 0)


@functools.lru_cache(maxsize=8)
def pixel_grid(width: int, height: int) -> Array:
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)


def places(flow: Array) -> Array:
    """For each pixel of `a`, where the same point is in `b`."""
    return cv2.add(flow, pixel_grid(flow.shape[1], flow.shape[0]))


def sampled(picture: Array, places: Array) -> Array:
    no_second_map: Any = None
    return cv2.remap(picture, places, no_second_map, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def warped(picture: Array, flow: Array) -> Array:
    """`b`, moved to where its points are in `a`."""
    return sampled(picture, places(flow))


def joined(first: Array, second: Array) -> Array:
    """From `a` to `b`, and on from there to `c`."""
    return cv2.add(first, warped(second, first))


def reversed_flow(flow: Array) -> Array:
    """From `b` to `a`."""
    backward = -flow
    return warped(backward, warped(backward, backward))
