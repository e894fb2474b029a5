"""Moving pixels between arrays and textures.

Arrays have row 0 at the top and textures at the bottom, so each direction may cost one flipping copy. Here that goes
through a scratch array.
"""

import ctypes
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from .api import gl
from .arrays import Array
from .texture import GLTexture, pixel_type, pointer

_STRIP_PIXELS = 1 << 18  # so that a large picture is not held twice


def layout_of(array: Array, bgr: bool) -> tuple[int, int]:
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.dtype == np.uint32:
        return gl.RGB_INTEGER if channels == 3 else gl.RGBA_INTEGER, pixel_type(array.dtype)
    name = {1: "RED", 2: "RG", 3: "BGR" if bgr else "RGB", 4: "BGRA" if bgr else "RGBA"}[channels]
    return getattr(gl, name), pixel_type(array.dtype)


def write_pixels(texture: GLTexture, layout: tuple[int, int], data: ctypes.c_void_p, rows: range | None = None) -> None:
    rows = rows or range(texture.height)
    gl.BindTexture(gl.TEXTURE_2D, texture.name)
    gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, rows.start, texture.width, len(rows), *layout, data)


def read_pixels(texture: GLTexture, layout: tuple[int, int], data: ctypes.c_void_p) -> None:
    texture.bind_target()
    gl.ReadPixels(0, 0, texture.width, texture.height, *layout, data)


def _row_length(array: Array) -> int | None:
    """Pixels from one row to the next, if OpenGL can walk the array where it lies."""
    pixel = array.itemsize * math.prod(array.shape[2:])
    walkable = array[0].flags.c_contiguous and array.strides[0] >= array[0].nbytes and array.strides[0] % pixel == 0
    return array.strides[0] // pixel if walkable else None


def is_packed_rgb(array: Array) -> bool:
    return array.dtype == np.uint8 and array.shape[2:] == (3,) and array.strides[1:] == (3, 1) and array.shape[1] > 1


def _add_alpha(rgb: Array, rgba: Array) -> None:
    """Each pixel is copied as one word, with the first byte of the next. That takes a third of the driver's time."""
    height, width = rgb.shape[:2]
    overlapping = np.lib.stride_tricks.as_strided(rgb, (height, width - 1, 4), rgb.strides, writeable=False)
    opaque = np.array([0, 0, 0, 255], np.uint8).view(np.uint32)
    np.bitwise_or(overlapping.view(np.uint32), opaque, out=rgba[:, :-1].view(np.uint32))
    rgba[:, -1, :3], rgba[:, -1, 3] = rgb[:, -1], 255


class DirectTransfers:
    """Arrays here are in texture order, row 0 first: pass `frame[::-1]` for a picture."""

    def __init__(self) -> None:
        self._scratch = np.empty(0, np.uint8)

    def _scratch_of(self, shape: tuple[int, ...], dtype: DTypeLike = np.uint8) -> Array:
        size = math.prod(shape) * np.dtype(dtype).itemsize
        if len(self._scratch) < size:
            self._scratch = np.empty(size, np.uint8)
        return self._scratch[:size].view(dtype).reshape(shape)

    def upload(self, array: Array, texture: GLTexture, bgr: bool = False) -> None:
        if is_packed_rgb(array):
            rows = max(_STRIP_PIXELS // array.shape[1], 1)
            for first in range(0, len(array), rows):
                strip = array[first : first + rows]
                _add_alpha(strip, padded := self._scratch_of((*strip.shape[:2], 4)))
                write_pixels(texture, layout_of(padded, bgr), pointer(padded), range(first, first + len(strip)))
        elif row_length := _row_length(array):
            gl.PixelStorei(gl.UNPACK_ROW_LENGTH, row_length)
            write_pixels(texture, layout_of(array, bgr), pointer(array))
            gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
        else:
            scratch = self._scratch_of(array.shape, array.dtype)
            np.copyto(scratch, array)
            write_pixels(texture, layout_of(array, bgr), pointer(scratch))

    def download(self, pairs: Sequence[tuple[GLTexture, Array]], bgr: bool = False) -> None:
        """Fills each array from its texture."""
        for texture, array in pairs:
            if row_length := _row_length(array):
                gl.PixelStorei(gl.PACK_ROW_LENGTH, row_length)
                read_pixels(texture, layout_of(array, bgr), pointer(array))
                gl.PixelStorei(gl.PACK_ROW_LENGTH, 0)
            else:
                scratch = self._scratch_of(array.shape, array.dtype)
                read_pixels(texture, layout_of(array, bgr), pointer(scratch))
                np.copyto(array, scratch)

    def interleave(self, halves: Sequence[GLTexture], texture: GLTexture, first_row: int) -> None:
        """Copies the even rows and the odd rows, four pixels to a texel, into a texture of bytes."""
        rows = self._scratch_of((2 * halves[0].height, halves[0].width, 4), np.uint32)
        self.download([(half, rows[first::2]) for first, half in enumerate(halves)])
        gl.BindTexture(gl.TEXTURE_2D, texture.name)
        gl.TexSubImage2D(
            gl.TEXTURE_2D, 0, 0, first_row, texture.width, len(rows), gl.RGBA, gl.UNSIGNED_BYTE, pointer(rows)
        )

    def delete(self) -> None:
        self._scratch = np.empty(0, np.uint8)
