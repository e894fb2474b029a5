"""What a frame gives back besides its picture."""

from typing import Any

import numpy as np

from ..gl.arrays import FORMAT_OF, Array, reordered
from ..signals.depth import Depth
from ..signals.layer import Layer
from ..store.signal import Signal
from .draw import RenderTexture
from .graph import Graph
from .in_place import number_at, texture_at
from .node import Node
from .virtual import WHOLE, region_of


def output_at(graph: Graph, node: Node, wanted: Signal | None, order: str) -> Any:
    """A signal's value at that pass, or for None the picture there."""
    picture: RenderTexture = node.input.texture._drawn()
    if wanted is None:
        return _as_a_frame(graph, picture, order)
    if wanted.kind not in ("mask", "shape"):
        value = number_at(graph, node, wanted)
        return value.copy() if isinstance(value, np.ndarray) else value
    texture = texture_at(graph, node, wanted, picture.size)
    if isinstance(wanted, Depth):
        return _read(graph, texture, texture.size, np.dtype(np.float32))[..., 0].copy()
    if not isinstance(wanted, Layer):
        return _read(graph, texture, picture.size, np.dtype(np.uint8))[..., 0].copy()
    if wanted.name in graph.grabs:
        return _as_a_frame(graph, texture, order)
    given = wanted(graph.frame)
    layer = _read(graph, texture, texture.size, given.dtype)
    if given.ndim == 2:
        return layer[..., 0].copy()
    return np.array(reordered(layer[..., : given.shape[2]], order if given.shape[2] > 2 else "rgb"))


def _as_a_frame(graph: Graph, texture: RenderTexture, order: str) -> Array:
    dtype, channels = graph.output_form
    return np.array(reordered(_read(graph, texture, texture.size, dtype)[..., :channels], order))


def _read(graph: Graph, texture: RenderTexture, size: tuple[int, int], dtype: np.dtype[Any]) -> Array:
    if texture.size != size or texture.format != FORMAT_OF[dtype] or texture._has_few_channels:
        texture = region_of(texture, WHOLE, size)
        texture.format = FORMAT_OF[dtype]
    return graph.read_back(texture, np.empty((size[1], size[0], 4), dtype))
