"""Textures that can be drawn into, and the pool that lends them."""

import ctypes
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import DriverError, FrameError
from .api import delete_name, gl, new_name

FORMATS = ("rgba8", "rgba16", "rgba16f", "rgba32f", "rg8", "r8", "r16", "r32f")
READS_AS = {"grey8": "rgba8", "grey16": "rgba16", "grey32f": "rgba32f", "rg16": "rgba16", "rg32f": "rgba32f"}
"""For an uploaded mask, depth or flow, which is stored with only the channels that it has."""
SRGB = "srgb8_alpha8"
"""For imported shaders: it is read and written as linear light, and stored as sRGB bytes."""
PACKED = "rgba32ui"
"""Each texel is the bytes of four pixels."""
_TYPES = {
    np.dtype(np.uint8): "UNSIGNED_BYTE",
    np.dtype(np.uint32): "UNSIGNED_INT",
    np.dtype(np.uint16): "UNSIGNED_SHORT",
    np.dtype(np.float32): "FLOAT",
}


def pixel_type(dtype: np.dtype[Any]) -> int:
    return int(getattr(gl, _TYPES[dtype]))


def pointer(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def new_texture(target: int) -> int:
    """A bound texture with linear filtering and clamped edges."""
    name = new_name(gl.GenTextures)
    gl.BindTexture(target, name)
    for key in (gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER):
        gl.TexParameteri(target, key, gl.LINEAR)
    for key in (gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R):
        gl.TexParameteri(target, key, gl.CLAMP_TO_EDGE)
    return name


class GLTexture:
    """Memory on the graphics device. With `layers` it is an array of pictures."""

    def __init__(self, pool: "Pool", width: int, height: int, format: str, layers: int) -> None:
        self.pool, self.width, self.height = pool, width, height
        self.key = width, height, format, layers
        self.kind = gl.TEXTURE_2D_ARRAY if layers else gl.TEXTURE_2D
        self.name = new_texture(self.kind)
        self.last_frame = 0
        self._framebuffer = 0
        if format.startswith("grey"):
            format = format.replace("grey", "r")
            for channel in (gl.TEXTURE_SWIZZLE_G, gl.TEXTURE_SWIZZLE_B):
                gl.TexParameteri(gl.TEXTURE_2D, channel, gl.RED)
        internal, layout = getattr(gl, format.upper()), gl.RGBA_INTEGER if format == PACKED else gl.RGBA
        if layers:
            gl.TexImage3D(self.kind, 0, internal, width, height, layers, 0, layout, gl.UNSIGNED_BYTE, None)
        else:
            gl.TexImage2D(self.kind, 0, internal, width, height, 0, layout, gl.UNSIGNED_BYTE, None)
        if gl.GetError() in (gl.OUT_OF_MEMORY, gl.INVALID_VALUE):
            self.delete()
            what = f"{layers} frames of {width}x{height}" if layers else f"a {width}x{height} texture"
            raise DriverError(f"The OpenGL driver has no memory left for {what}.")

    def bind_target(self, layer: int | None = None) -> None:
        is_new = not self._framebuffer
        if is_new:
            self._framebuffer = new_name(gl.GenFramebuffers)
        gl.BindFramebuffer(gl.FRAMEBUFFER, self._framebuffer)
        if layer is not None:
            gl.FramebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, self.name, 0, layer)
        elif is_new:
            gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, self.name, 0)

    def clear(self, alpha: float = 0.0) -> None:
        self.bind_target()
        gl.ClearBufferfv(gl.COLOR, 0, (ctypes.c_float * 4)(0, 0, 0, alpha))

    def copy_upside_down(self, source: "GLTexture") -> None:
        source.bind_target()
        self.bind_target()
        gl.BindFramebuffer(gl.READ_FRAMEBUFFER, source._framebuffer)
        width, height = self.width, self.height
        gl.BlitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.COLOR_BUFFER_BIT, gl.NEAREST)

    def delete(self) -> None:
        delete_name(gl.DeleteTextures, self.name)
        delete_name(gl.DeleteFramebuffers, self._framebuffer)
        self.name = self._framebuffer = 0


class Pool:
    """Owns every texture of one renderer. One that goes unused for a few frames is deleted."""

    _IDLE_FRAMES = 3

    def __init__(self, max_size: int) -> None:
        self._max_size = max_size
        self._all: set[GLTexture] = set()
        self._free: dict[tuple[int, int, str, int], list[GLTexture]] = {}
        self._released: deque[GLTexture] = deque()
        self._frame = 0

    def check_size(self, width: int, height: int) -> None:
        if max(width, height) > self._max_size:
            raise FrameError(
                f"A {width}x{height} frame is larger than this OpenGL driver's limit of {self._max_size} pixels a "
                "side. Scale it down first."
            )

    def acquire(self, width: int, height: int, format: str, layers: int = 0) -> GLTexture:
        """A texture with undefined contents, lent until it is released."""
        if self._released:
            self._take_back()
        if free := self._free.get((width, height, format, layers)):
            return free.pop()
        self.check_size(width, height)
        texture = GLTexture(self, width, height, format, layers)
        self._all.add(texture)
        return texture

    def release(self, texture: GLTexture) -> None:
        """It needs no context, so a finalizer may call it on any thread."""
        self._released.append(texture)

    def _take_back(self) -> None:
        while self._released:
            texture = self._released.popleft()
            texture.last_frame = self._frame
            self._free.setdefault(texture.key, []).append(texture)

    def next_frame(self) -> None:
        self._take_back()
        self._frame += 1
        for key, textures in list(self._free.items()):
            while textures and textures[0].last_frame < self._frame - self._IDLE_FRAMES:
                self._all.remove(textures[0])
                textures.pop(0).delete()
            if not textures:
                del self._free[key]

    def delete(self) -> None:
        for texture in self._all:
            texture.delete()
        self._all, self._free = set(), {}
