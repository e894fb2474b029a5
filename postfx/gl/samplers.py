"""Filters and wraps, and the textures of `sampler3D` uniforms."""

from typing import Any

import numpy as np

from ..errors import FrameError
from .api import delete_name, gl, new_name
from .arrays import FORMAT_OF, Array
from .resources import ResourceCache
from .texture import new_texture, pixel_type, pointer

_NO_VOLUME = np.broadcast_to(np.uint8(0), (1, 1, 1, 4))
_FILTERS = {
    "nearest": "NEAREST", "linear": "LINEAR", "mipmap": "LINEAR_MIPMAP_LINEAR",
    "nearest mipmap": "NEAREST_MIPMAP_NEAREST",
}  # fmt: skip
_WRAPS = {"clamp": "CLAMP_TO_EDGE", "border": "CLAMP_TO_BORDER", "repeat": "REPEAT", "mirror": "MIRRORED_REPEAT"}


def volume_name(resources: ResourceCache, array: Any) -> int:
    """A 3D texture from a depth x height x width x 3 or 4 array, indexed as [z, y, x]."""
    array = _NO_VOLUME if array is None else array
    if not isinstance(array, np.ndarray) or array.shape[3:] not in ((3,), (4,)) or array.dtype not in FORMAT_OF:
        raise FrameError("A sampler3D takes a depth x height x width x 3 or 4 array of uint8, uint16 or float32.")

    def make() -> tuple[int, Array]:
        name, data = new_texture(gl.TEXTURE_3D), np.ascontiguousarray(array)
        depth, height, width, channels = data.shape
        internal, layout = getattr(gl, FORMAT_OF[data.dtype].upper()), gl.RGB if channels == 3 else gl.RGBA
        gl.TexImage3D(
            gl.TEXTURE_3D, 0, internal, width, height, depth, 0, layout, pixel_type(data.dtype), pointer(data)
        )
        return name, array

    key = object() if array.flags.writeable else ("volume", id(array))
    return resources.cached(key, make, lambda entry: delete_name(gl.DeleteTextures, entry[0]))[0]


def bind_sampler(resources: ResourceCache, unit: int, filter: str, wrap: str) -> None:
    """Applies a filter and wrap to the texture that is bound on the active unit."""

    def make() -> int:
        name = new_name(gl.GenSamplers)
        gl.SamplerParameteri(name, gl.TEXTURE_MIN_FILTER, getattr(gl, _FILTERS[filter]))
        gl.SamplerParameteri(name, gl.TEXTURE_MAG_FILTER, gl.NEAREST if "nearest" in filter else gl.LINEAR)
        for key in (gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R):
            gl.SamplerParameteri(name, key, getattr(gl, _WRAPS[wrap]))
        return name

    if "mipmap" in filter:
        gl.GenerateMipmap(gl.TEXTURE_2D)
    key = ("sampler", filter, wrap)
    gl.BindSampler(unit, resources.cached(key, make, lambda name: delete_name(gl.DeleteSamplers, name)))
