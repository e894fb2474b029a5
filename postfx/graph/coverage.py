"""Where a pass takes effect: its mask and its opacity, with those of the chains that it is in."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..gl.arrays import Array
from ..store.frame import shape_pixels
from ..store.operations import coverage
from .draw import RenderTexture, Size
from .graph import Graph
from .in_place import texture_at
from .node import Node
from .placement import placed_mask
from .virtual import WHOLE, region_of

_ROWS = 90


def _with_its_chains(node: Node) -> Iterator[Node]:
    yield node
    if node.outer and node.outer.is_group:
        yield from _with_its_chains(node.outer)


def opacity_of(node: Node) -> float:
    return float(
        np.prod([each.values["opacity"] for each in _with_its_chains(node) if "opacity" in each.declared.common])
    )


def mask_of(graph: Graph, node: Node, but_for: type | tuple[()] = ()) -> Array | None:
    """From 0 to 1, on a coarse grid over the pass's input, top row first. None if there is no mask."""
    width, height = node.input.texture.size
    size = min(max(round(_ROWS * width / height), 1), 8 * _ROWS), _ROWS
    masked = [each for each in _with_its_chains(node) if each.common("mask") is not None]
    masked = [each for each in masked if not isinstance(each.each.mask, but_for)]
    if not (masked and graph.executor):
        return None
    return np.asarray(np.prod([_on_grid(graph, _mask_at(graph, each, node, size), size) for each in masked], axis=0))


def _mask_at(graph: Graph, owner: Node, node: Node, size: Size) -> Any:
    """A chain's mask is put in its place only after its passes are drawn."""
    signal, value = owner.signals.get("mask"), owner.values["mask"]
    if signal and signal.is_drawn_in_place:
        return texture_at(graph, node, signal, size)
    if signal and signal.kind == "shape":
        return shape_pixels(signal, size)
    if signal and isinstance(value, np.ndarray) and node.input.warps:
        return placed_mask(graph, node, signal, value)
    return value


def _on_grid(graph: Graph, mask: Any, size: Size) -> Array:
    width, height = size
    if isinstance(mask, RenderTexture):
        small = region_of(mask, WHOLE, size)
        small.format = "rgba8"
        mask = graph.read_back(small, np.empty((height, width, 4), np.uint8))
    elif isinstance(mask, tuple):
        mask = np.array([[mask]], np.float32)
    elif not isinstance(mask, np.ndarray):  # a pass, which is still to be drawn
        return np.ones((height, width), np.float32)
    rows, columns = (
        ((np.arange(n) + 0.5) * side / n).astype(int) for n, side in zip((height, width), mask.shape, strict=False)
    )
    return coverage(mask[np.ix_(rows, columns)])


def largest_patch(mask: Array) -> float:
    """The size of the largest thing that a mask covers, in frame heights; 0 if it covers the surroundings.

    That is its longer side, or twice its shorter one if it is a strip, such as a line of letters.
    """
    is_covered = mask > 0.5 * mask.max(initial=0.01)
    border = np.concatenate([is_covered[0], is_covered[-1], is_covered[:, 0], is_covered[:, -1]])
    if border.mean() > 0.6:
        return 0.0
    across, up = _run_lengths(is_covered), _run_lengths(is_covered.T).T
    return float(np.minimum(2 * np.minimum(across, up), np.maximum(across, up)).max() / len(mask))


def _run_lengths(is_covered: Array) -> Array:
    """For each covered cell, how long its unbroken part of the row is."""
    padded = np.pad(is_covered, ((0, 0), (1, 0)))
    runs = np.cumsum(~padded.ravel())
    lengths = np.bincount(runs, padded.ravel())[runs].reshape(padded.shape)
    return np.where(is_covered, lengths[:, 1:], 0)
