"""Moving three-byte pixels to and from a GPU.

A GPU has no such format, so its driver would convert each pixel on the processor. Here the bytes cross as they are,
four to a texel, and a draw converts them.
"""

import functools
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .api import gl
from .arrays import Array
from .draw import FULL_SCREEN, draw_call
from .resources import ResourceCache
from .source import Source, join
from .texture import GLTexture

_WORTH_A_DRAW = 200_000  # pixels


def is_suited(rows: Array, texture: GLTexture) -> bool:
    is_rgb = rows.dtype == np.uint8 and rows.shape[2:] == (3,) and rows.strides[1:] == (3, 1)
    is_large = texture.width * texture.height >= _WORTH_A_DRAW
    return is_rgb and is_large and texture.width % 4 == 0 and texture.key[2] == "rgba8"


def upload(resources: ResourceCache, rows: Array, texture: GLTexture, is_bgr: bool) -> None:
    staging = resources.pool.acquire(texture.width * 3 // 4, texture.height, "rgba8")
    resources.transfers.upload(rows.reshape(len(rows), -1, 4), staging)
    _convert(resources, "from_rgb_bytes.frag", staging, texture, is_bgr)
    resources.pool.release(staging)


def download(resources: ResourceCache, texture: GLTexture, rows: Array, is_bgr: bool) -> Callable[[], None]:
    """As the transfers' own."""
    staging = resources.pool.acquire(texture.width * 3 // 4, texture.height, "rgba8")
    _convert(resources, "to_rgb_bytes.frag", texture, staging, is_bgr)
    finish = resources.transfers.download([(staging, rows.reshape(len(rows), -1, 4, copy=False))])
    resources.pool.release(staging)
    return finish


@functools.cache
def _shader(name: str) -> Source:
    return join([(Path(__file__).parent / "shaders" / name).read_text(encoding="utf-8")])


def _convert(resources: ResourceCache, shader: str, source: GLTexture, target: GLTexture, is_bgr: bool) -> None:
    program = resources.program(FULL_SCREEN, _shader(shader))
    target.bind_target()
    program.use({"is_bgr": is_bgr})
    binding = gl.TEXTURE_2D, source.name, "linear", "clamp"
    draw_call(resources, program, [binding], (0, 0, target.width, target.height), state=None, mesh=None)
