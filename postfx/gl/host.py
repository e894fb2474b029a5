"""A program's own textures and framebuffers, in the context that it lends."""

import ctypes
import math
import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import FrameError, ParameterError
from .api import gl


@dataclass(frozen=True)
class DepthBuffer:
    """An OpenGL depth texture of a perspective camera, with the distances of its near and far planes, as a layer."""

    texture: Any
    near: float
    far: float

    def __post_init__(self) -> None:
        is_real = all(isinstance(each, numbers.Real) for each in (self.near, self.far))
        if not (is_real and 0 < self.near < self.far and math.isfinite(self.near)):
            raise ParameterError("DepthBuffer takes a texture, a near plane above 0, and a far plane beyond that.")


def name_of(given: Any, what: str) -> int:
    """From a number, or from moderngl's or pyglet's object."""
    name = next((getattr(given, key) for key in ("glo", "id", "value") if hasattr(given, key)), given)
    if not isinstance(name, numbers.Integral) or isinstance(name, bool) or not 0 <= int(name) < 2**32:
        raise ParameterError(f"The {what} is given by its OpenGL name, which is a whole number, not {given!r:.80}.")
    return int(name)


def _asked(query: Any, *about: int) -> int:
    value = ctypes.c_int()
    query(*about, ctypes.byref(value))
    return value.value


class HostTexture:
    """As much of a `GLTexture` as it takes to read one."""

    def __init__(self, given: Any) -> None:
        self.kind, self.name = gl.TEXTURE_2D, name_of(given, "texture")
        if not gl.IsTexture(self.name):
            raise FrameError(f"{self.name} is not the name of a texture in this OpenGL context.")
        gl.BindTexture(gl.TEXTURE_2D, self.name)
        if gl.GetError():
            raise FrameError(f"Texture {self.name} is not a GL_TEXTURE_2D. If it is multisampled, resolve it first.")
        self.width, self.height, format, red_type, red_bits, depth_bits = (
            _asked(gl.GetTexLevelParameteriv, gl.TEXTURE_2D, 0, getattr(gl, f"TEXTURE_{key}"))
            for key in ("WIDTH", "HEIGHT", "INTERNAL_FORMAT", "RED_TYPE", "RED_SIZE", "DEPTH_SIZE")
        )
        if not (self.width and self.height):
            raise FrameError(f"Texture {self.name} has no picture yet.")
        if red_type in (gl.INT, gl.UNSIGNED_INT):
            raise FrameError(f"Texture {self.name} holds integers. Give an 8-bit, sRGB or float texture.")
        self.is_srgb, self.is_depth = format in (gl.SRGB8, gl.SRGB8_ALPHA8, gl.SRGB, gl.SRGB_ALPHA), depth_bits > 0
        is_float = red_type == gl.FLOAT or self.is_depth
        self.dtype = np.dtype(np.float32 if is_float else np.uint16 if red_bits > 8 else np.uint8)


def checked_framebuffer(given: Any) -> int:
    name = name_of(given, "framebuffer")
    if name and not gl.IsFramebuffer(name):
        raise FrameError(f"{name} is not the name of a framebuffer in this OpenGL context.")
    gl.BindFramebuffer(gl.FRAMEBUFFER, name)
    if (status := gl.CheckFramebufferStatus(gl.FRAMEBUFFER)) != gl.FRAMEBUFFER_COMPLETE:
        cause = "the context has no window" if status == gl.FRAMEBUFFER_UNDEFINED else f"its status is {status:#x}"
        raise FrameError(f"Framebuffer {name} is incomplete: {cause}.")
    return name


def checked_viewport(given: Any) -> tuple[int, int, int, int]:
    is_whole = isinstance(given, (tuple, list)) and all(isinstance(each, numbers.Integral) for each in given)
    if not (is_whole and len(given) == 4 and min(given[2:]) >= 0):
        raise ParameterError(f"'viewport' takes x, y, width and height in pixels, not {given!r:.80}.")
    left, bottom, width, height = map(int, given)
    return left, bottom, width, height
