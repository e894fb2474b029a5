"""Drawing a chain from a program's own texture into its own framebuffer."""

import functools
import math
from typing import Any

import numpy as np

from ..errors import FrameError
from ..gl.arrays import FORMAT_OF, Array, read_only
from ..gl.foreign import is_array_like
from ..gl.host import DepthBuffer, HostTexture, checked_framebuffer, checked_viewport
from ..gl.layers import as_layer, named
from ..gl.screen import Screen
from ..gl.source import join
from .draw import Draw, Read, RenderTexture, Size
from .frame_graph import FrameGraph
from .fusion import own_shader
from .graph import current_graph
from .renderer import Renderer
from .settings import InputSettings
from .virtual import WHOLE, region_of

_FROM_HOST, _TO_HOST = (join([own_shader(name)]) for name in ("from_host.frag", "to_host.frag"))
_SETTINGS = InputSettings(holds_alpha=True, most_analysed=960 * 540)


def _copied(texture: HostTexture, depth: DepthBuffer | None = None) -> RenderTexture:
    """So that nothing depends on its filters, and the framebuffer may be the one that it is attached to."""
    copy = RenderTexture(texture.width, texture.height, FORMAT_OF[texture.dtype])
    values = {"is_srgb": texture.is_srgb, "planes": (depth.near, 1 / depth.far) if depth else (0, 0)}
    current_graph().append(Draw(_FROM_HOST, copy, copy.size, {"host": Read(texture, "nearest")}, values, label="copy"))
    return copy


def _layer(name: str, given: Any) -> Any:
    if is_array_like(given):
        return as_layer(given, name)
    depth = given if isinstance(given, DepthBuffer) else None
    texture = HostTexture(depth.texture if depth else given)
    if texture.is_depth and not depth:
        raise FrameError(f"The layer '{name}' is a depth texture. Give it as DepthBuffer(texture, near, far).")
    return functools.partial(_copied, texture, depth)


def _small_copy(renderer: Renderer, texture: HostTexture, size: Size) -> Array:
    with renderer.drawing() as graph:
        small = region_of(_copied(texture), WHOLE, size)
        small.format = "rgba8"
        return read_only(graph.read_back(small, np.empty((size[1], size[0], 4), np.uint8)))


def draw_hosted(
    renderer: Renderer, chain: Any, given: Any, framebuffer: Any, viewport: Any, time: float, layers: Any
) -> None:
    with renderer.context.active():
        texture, target = HostTexture(given), checked_framebuffer(framebuffer)
        viewport = None if viewport is None else checked_viewport(viewport)
        stand_in = np.broadcast_to(texture.dtype.type(0), (texture.height, texture.width, 4))
        own_layers = {name: _layer(name, each) for name, each in named(layers).items()}
        frame = renderer.add_frame(_SETTINGS, stand_in, time, layers=own_layers)
        frame.width, frame.height = size = _SETTINGS.analysed_size((texture.width, texture.height))
        seen: list[Array] = []

        def read_pixels() -> Array:
            seen[:] = seen or [_small_copy(renderer, texture, size)]
            return seen[0]

        frame.read_pixels = read_pixels
        graph = FrameGraph(frame, chain, _SETTINGS, stand_in)
        graph.draw_input, graph.screen_format = functools.partial(_copied, texture), FORMAT_OF[texture.dtype]
        renderer.resolve(graph)
        result = renderer.draw(graph)
        # A later frame may ask for it, when the texture has moved on.
        frame.read_pixels = lambda: seen[0] if seen else np.zeros((size[1], size[0], 4), np.uint8)
        left, bottom, *shown = viewport or (0, 0, *result.size)
        if math.prod(shown):
            with renderer.drawing() as last:
                values = {"picture": result, "is_opaque": frame.opaque}
                last.append(Draw(_TO_HOST, Screen(left, bottom, target), (shown[0], shown[1]), values=values))
