"""Making a frame smaller or larger on the processor, quickly."""

from dataclasses import replace

import cv2
import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Pixels, Planes


def scaled(picture: Array, size: tuple[int, int]) -> Array:
    """Without aliasing. Halving is the one averaging that OpenCV does quickly."""
    while (across := 1 + (picture.shape[1] >= 2 * size[0])) * (down := 1 + (picture.shape[0] >= 2 * size[1])) > 1:
        picture = cv2.resize(picture, (picture.shape[1] // across, picture.shape[0] // down))
    return cv2.resize(picture, size)


def resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    if isinstance(pixels, np.ndarray):
        # A live frame lies bottom row first in memory, and OpenCV would copy it to turn it over.
        return scaled(pixels[::-1], size)[::-1] if pixels.strides[0] < 0 else scaled(pixels, size)
    chroma = -(-size[0] >> pixels.chroma_shift[0]), -(-size[1] >> pixels.chroma_shift[1])
    planes = tuple(scaled(plane, chroma if n else size) for n, plane in enumerate(pixels.unpadded()))
    return replace(pixels, width=size[0], height=size[1], planes=planes, owner=None)


def enlarge_into(small: Planes, large: Planes) -> Planes:
    for source, target in zip(small.unpadded(), large.unpadded(), strict=True):
        cv2.resize(source, target.shape[::-1], target)
    return large


def rgb_at(picture: Array, size: tuple[int, int]) -> Array:
    """Scaled, and without a fourth channel."""
    small = scaled(picture, size)
    return cv2.cvtColor(small, cv2.COLOR_RGBA2RGB) if small.shape[2] == 4 else small
