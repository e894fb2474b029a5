"""A picture with its halvings. Any small view of it is then made from few pixels."""

import math

import cv2
import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Pixels, Planes, size_of
from .scaling import as_rgb, cropped, grey_at, resized, rgb_at, without_alpha

_SHORTEST = 64  # pixels along the shorter side of the smallest level
_MOST_AS_RGB = 640 * 360  # pixels; a view of RGB takes one step and not five, but a large level is dear to convert
_FROM_TARGET = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class Pyramid(tuple[Pixels, ...]):
    """The levels, from the picture itself down."""

    @classmethod
    def of(cls, picture: Pixels) -> "Pyramid":
        levels = [picture]
        while min(size := size_of(levels[-1])) >= 2 * _SHORTEST:
            half = size[0] // 2, size[1] // 2
            levels.append((rgb_at if math.prod(half) <= _MOST_AS_RGB else resized)(levels[-1], half))
        return cls(levels)

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self[0])

    def rgb_at(self, size: tuple[int, int]) -> Array:
        return rgb_at(self._level_for(size), size)

    def grey_at(self, size: tuple[int, int]) -> Array:
        return grey_at(self._level_for(size), size)

    def _level_for(self, size: tuple[int, int]) -> Pixels:
        for level in reversed(self):
            width, height = size_of(level)
            if width >= size[0] and height >= size[1]:
                return level
        return self[0]

    def cropped(self, left: int, top: int, right: int, bottom: int) -> "Pyramid":
        """The edges lie within the picture, and count from its top left."""
        is_whole = (left, top, right, bottom) == (0, 0, *self.size)
        return self if is_whole else self.of(cropped(self[0], left, top, right, bottom))

    def view(self, corner: complex, step: complex, size: tuple[int, int]) -> Array:
        """RGB, and black beyond the picture.

        Places are x + yj in the picture's pixels. `corner` is the view's top left, and `step` one pixel along its rows.
        """
        width, height = self.size
        level = self[min(max(int(abs(step) + 0.01).bit_length() - 1, 0), len(self) - 1)]

        def warped(plane: Array, black: float) -> Array:
            across, down, first = plane.shape[1] / width, len(plane) / height, corner + step * (0.5 + 0.5j)
            to_plane = [  # OpenCV counts from the middle of the first pixel
                [across * step.real, -across * step.imag, across * first.real - 0.5],
                [down * step.imag, down * step.real, down * first.imag - 0.5],
            ]
            return cv2.warpAffine(plane, np.array(to_plane), size, flags=_FROM_TARGET, borderValue=(black,))

        if isinstance(level, Planes):
            blacks = 0 if level.encoding.full_range else 16, 128, 128
            return as_rgb(list(map(warped, level.unpadded(), blacks)), level.encoding)
        return without_alpha(warped(level, 0))
