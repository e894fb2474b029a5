"""What a GPU does to a large picture on its way in or out, so that the processor need not.

It turns the rows over. And it converts three-byte pixels where the driver is Mesa, which would do that on the
processor: the bytes cross as they are, four to a texel. NVIDIA's driver is quicker left to itself.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from .api import gl
from .arrays import Array
from .draw import FULL_SCREEN, built_in_shader, draw_call
from .resources import ResourceCache
from .texture import GLTexture
from .transfer import is_packed_rgb

_WORTH_A_DRAW = 200_000  # pixels


def upload(resources: ResourceCache, rows: Array, texture: GLTexture, is_bgr: bool) -> None:
    if not _crosses_as_bytes(resources, rows, texture):
        resources.transfers.upload(rows, texture, is_bgr)
        return
    with _borrowed(resources, texture.width * 3 // 4, texture.height, "rgba8") as staged:
        resources.transfers.upload(rows.reshape(len(rows), -1, 4), staged)
        _convert(resources, "from_rgb_bytes.frag", staged, texture, is_bgr)


def download(resources: ResourceCache, texture: GLTexture, rows: Array, is_bgr: bool) -> None:
    if _crosses_as_bytes(resources, rows, texture):
        with _borrowed(resources, texture.width * 3 // 4, texture.height, "rgba8") as staged:
            _convert(resources, "to_rgb_bytes.frag", texture, staged, is_bgr)
            resources.transfers.download([(staged, rows[::-1].reshape(len(rows), -1, 4, copy=False))])
    elif rows.strides[0] < 0 and _is_worth_a_draw(resources, texture):
        with _borrowed(resources, *texture.key[:3]) as staged:
            staged.copy_upside_down(texture)
            resources.transfers.download([(staged, rows[::-1])], is_bgr)
    else:
        resources.transfers.download([(texture, rows)], is_bgr)


def _is_worth_a_draw(resources: ResourceCache, texture: GLTexture) -> bool:
    is_large = texture.width * texture.height >= _WORTH_A_DRAW
    return resources.capabilities.hardware_path and is_large and texture.key[2].startswith("rgba")


def _crosses_as_bytes(resources: ResourceCache, rows: Array, texture: GLTexture) -> bool:
    fits = texture.width % 4 == 0 and texture.key[2] == "rgba8"
    return is_packed_rgb(rows) and fits and resources.capabilities.is_mesa and _is_worth_a_draw(resources, texture)


@contextmanager
def _borrowed(resources: ResourceCache, width: int, height: int, format: str) -> Iterator[GLTexture]:
    texture = resources.pool.acquire(width, height, format)
    try:
        yield texture
    finally:
        resources.pool.release(texture)


def _convert(resources: ResourceCache, shader: str, source: GLTexture, target: GLTexture, is_bgr: bool) -> None:
    program = resources.program(FULL_SCREEN, built_in_shader(shader))
    target.bind_target()
    program.use({"is_bgr": is_bgr})
    binding = gl.TEXTURE_2D, source.name, "linear", "clamp"
    draw_call(resources, program, [binding], (0, 0, target.width, target.height), state=None, mesh=None)
