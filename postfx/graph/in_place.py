"""A signal's value at a pass, where each of its parts follows the picture in its own way."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..gl.layers import missing_layer
from ..signals.depth import NAME as DEPTH
from ..signals.depth import Depth, no_depth
from ..signals.layer import Layer
from ..signals.mask_file import MaskFile
from ..signals.shapes import Shape
from ..store.frame import shape_pixels
from ..store.signal import Not, Operation, Signal, evaluate
from .draw import RenderTexture, Size
from .graph import Graph
from .hiding import hides
from .node import Node
from .placement import Warp, carried, combined, measured_on, placed_mask, placed_point
from .virtual import WHOLE, region_of

_STAND_IN = (0.0, 0.0, 0.0)  # in a dry run


def number_at(graph: Graph, node: Node, given: Any) -> Any:
    """Of a signal, a function of time, or a constant."""
    if not isinstance(given, Signal):
        return evaluate(given, graph.frame) if callable(given) else given
    return placed_point(graph, node, given) if given.kind == "point" else given(measured_on(graph, node, given))


def texture_at(graph: Graph, node: Node, given: Any, size: Size, crops: Sequence[Warp] = ()) -> RenderTexture:
    """It lies on the pass's input after its own `crops`, which give that size."""
    if not graph.executor:
        return graph.texture(_STAND_IN)
    if isinstance(given, Layer):
        return _layer_at(graph, node, given.name, crops)
    if isinstance(given, Depth) and given.is_drawn_in_place:
        return _depth_at(graph, node, crops)
    if isinstance(given, Shape) and given.is_drawn_in_place:
        return graph.texture(given.drawn([number_at(graph, node, each) for each in given.operands], *size))
    if isinstance(given, (Operation, Not)) and given.is_drawn_in_place:
        first, *others = (texture_at(graph, node, each, size, crops) for each in given.operands)
        first = first if first.size == size else region_of(first, WHOLE, size)
        return combined(first, others[0], given.operation) if others else combined(first, inverts=True)
    if getattr(given, "kind", None) == "shape":
        return graph.texture(shape_pixels(given, size))
    if np.ndim(value := number_at(graph, node, given)) < 2:
        return graph.texture(tuple(np.resize(np.asarray(value, float), 3).tolist()))
    value = value.astype(np.float32) if value.dtype in (bool, np.float64) else value
    if isinstance(given, Signal) and given.kind in ("mask", "any"):
        return placed_mask(graph, node, given, value, crops)
    return graph.texture(value)


def lacks_depth(graph: Graph, given: Any) -> bool:
    """Whether it is the layer of depth, and there is none."""
    is_layer = isinstance(given, Depth) and given.is_drawn_in_place
    return bool(graph.executor and is_layer and DEPTH not in (*graph.grabs, *graph.frame.layers))


def _depth_at(graph: Graph, node: Node, crops: Sequence[Warp]) -> RenderTexture:
    if lacks_depth(graph, Depth()):
        raise no_depth(node.label)
    if DEPTH in graph.grabs or callable(graph.frame.layers[DEPTH]):
        return _layer_at(graph, node, DEPTH, crops)
    if Depth not in graph.uploads:
        graph.uploads[Depth] = graph.texture(Depth()(graph.frame))
    return carried(graph, graph.uploads[Depth], [*node.input.warps, *crops])


def _layer_at(graph: Graph, node: Node, name: str, crops: Sequence[Warp]) -> RenderTexture:
    warps, frame = node.input.warps, graph.frame
    if name in graph.grabs:
        texture, passed = graph.grabs[name]
        return carried(graph, texture, [*(warp for warp in warps if warp not in passed), *crops])
    if name not in frame.layers:
        raise missing_layer(name, [*frame.layers, *graph.grabs])
    if isinstance(layer := frame.layers[name], Path):
        layer = MaskFile(layer, 255 if hides(node) else None)(frame)
    if (name, id(layer)) not in graph.uploads:
        graph.uploads[name, id(layer)] = layer() if callable(layer) else graph.texture(layer)
    return carried(graph, graph.uploads[name, id(layer)], [*warps, *crops])
