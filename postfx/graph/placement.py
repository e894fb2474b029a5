"""Keeping masks and points on what they name, while passes move the picture."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..gl.arrays import Array
from ..gl.declarations import isolated, prefix
from ..gl.source import Source, join, parse
from ..signals.faces import Faces, FaceTracks, mask_of_faces
from ..store.frame import Frame
from ..store.signal import Look, Mover, Signal, key_of
from .afterimages import has_afterimage, with_afterimages
from .draw import Draw, RenderTexture, Size
from .fusion import Stage, own_shader, prelude
from .graph import Graph
from .node import Node
from .virtual import WHOLE, Region, region_of, with_stage

_COMBINE = Stage(parse(own_shader("combine_masks.frag"), "combine_masks.frag"))
_OPERATIONS = ("or", "and", "add", "subtract", "multiply", "divide")
_MAP_SIDE = 64


@dataclass(frozen=True, eq=False)
class Warp:
    """How one pass moves pixels. With neither a region nor code, that is not known."""

    size: Size
    """Of its result."""
    region: Region | None = None
    code: Source | None = None
    """Defines `source_uv()`."""
    values: dict[str, Any] = field(default_factory=dict)
    is_partial: bool = False
    """Whether the picture still shows where it was, too."""


def shown_region(warps: Sequence[Warp]) -> Region:
    """The part of the picture before them that their crops leave."""
    shown = WHOLE
    for left, bottom, right, top in (warp.region for warp in warps if warp.region):
        x, y, width, height = shown[0], shown[1], shown[2] - shown[0], shown[3] - shown[1]
        shown = x + left * width, y + bottom * height, x + right * width, y + top * height
    return shown


@functools.lru_cache(maxsize=64)
def _program(code: Source, main: str) -> Source:
    return join([prelude(), isolated(code, 1), own_shader(main)])


def _draw_warp(graph: Graph, warp: Warp, main: str, target: RenderTexture, values: dict[str, Any]) -> RenderTexture:
    assert warp.code
    supplied = graph.supplied(warp.size)
    values |= supplied | {prefix(1) + name: value for name, value in (supplied | warp.values).items()}
    graph.add(Draw(_program(warp.code, main), target, target.size, values=values, label=main.removesuffix(".glsl")))
    return target


def carried(graph: Graph, mask: RenderTexture, warps: Sequence[Warp]) -> RenderTexture:
    for warp in warps:
        if warp.region:
            mask = region_of(mask, warp.region, warp.size)._drawn()
        elif warp.code:
            moved = RenderTexture(*warp.size, mask.format)
            mask = _draw_warp(graph, warp, "carry_mask.glsl", moved, {"pf_source": mask, "pf_partly": warp.is_partial})
    return mask


def combined(
    mask: RenderTexture, other: RenderTexture | None = None, operation: str = "or", inverts: bool = False
) -> RenderTexture:
    values = {"other": other and other._drawn(), "operation": _OPERATIONS.index(operation), "inverts": inverts}
    return with_stage(mask, _COMBINE, values, "combine masks", "rgba8", False)._drawn()


def measured_on(graph: Graph, node: Node, signal: Signal) -> Frame:
    is_here = signal.measured_after and node.changes.calls_for_a_look(signal)
    return node.frame_here if node.frame_here and is_here else graph.frame


def placed_mask(graph: Graph, node: Node, signal: Signal, value: Any, own: Sequence[Warp] = ()) -> RenderTexture:
    """`value` is the signal's on the input. It follows the warps before the pass, and then the pass's `own`."""
    before: Sequence[Warp] = node.input.warps
    if signal.kind == "mask" and (inner := signal.inverse_of):  # what comes in from beyond the edge is outside it
        value = inner(graph.frame) if graph.executor else value
        return combined(placed_mask(graph, node, inner, value, own), inverts=True)
    if not (here := _second_look(node, signal)):
        return carried(graph, graph.texture(value), [*before, *own])
    mask = graph.texture(signal(here))
    if signal.second_look == "add":
        mask = combined(mask, carried(graph, graph.texture(value), before))
    if isinstance(signal, Faces) and has_afterimage(node):
        faces = placed_point(graph, node, FaceTracks())
        mask = combined(mask, graph.texture(mask_of_faces(faces, here.width, here.height)))
    return carried(graph, mask, own)


def placed_point(graph: Graph, node: Node, signal: Signal) -> Any:
    """A point's value in the pass's input."""
    frame, warps, here = graph.frame, node.input.warps, _second_look(node, signal)
    if not (warps or here):
        return signal(frame)

    def placed() -> Any:
        width, height = node.input.texture.size
        looks = [
            Look(frame, _mover(graph, warps, frame.width / frame.height, width / height), not node.changes.is_lost)
        ]
        value = signal.moved([*looks, Look(here, _mover(graph, (), 1, 1))] if here else looks)
        is_every_face = isinstance(signal, FaceTracks) and signal.finds_all
        return with_afterimages(frame, node, signal, value) if is_every_face and has_afterimage(node) else value

    return frame.once((node.scope, key_of(signal)), placed, signal)


def _second_look(node: Node, signal: Signal) -> Frame | None:
    return node.frame_here if signal.second_look and node.changes.calls_for_a_look(signal) else None


def _mover(graph: Graph, warps: Sequence[Warp], aspect_before: float, aspect_after: float) -> Mover:
    def move(x: float, y: float) -> tuple[tuple[float, float], Array]:
        point, matrix = np.array([x, y], float), np.diag([1 / aspect_before, 1])
        for warp in warps:
            if warp.region:
                step = np.diag(1 / np.subtract(warp.region[2:], warp.region[:2]))
                point, matrix = step @ (point - warp.region[:2]), step @ matrix
            elif warp.code:
                point, step = _through_map(_map_of(graph, warp), point)
                matrix = step @ matrix
        return (float(point[0]), float(point[1])), np.diag([aspect_after, 1]) @ matrix

    return move


def moved_on(graph: Graph, warps: Sequence[Warp], x: float, y: float) -> tuple[float, float]:
    """Where the warps put a place."""
    return _mover(graph, warps, 1, 1)(x, y)[0]


def moved_back(graph: Graph, warps: Sequence[Warp], x: float, y: float) -> tuple[float, float]:
    """Where they took it from."""
    point = np.array([x, y], float)
    for warp in reversed(warps):
        if warp.region:
            point = warp.region[:2] + point * np.subtract(warp.region[2:], warp.region[:2])
        elif warp.code:
            grid, place = _map_of(graph, warp), point * _MAP_SIDE - 0.5
            column, row = cell = place.astype(int).clip(0, _MAP_SIDE - 2)
            slope = np.column_stack([grid[row, column + 1], grid[row + 1, column]]) - grid[row, column][:, None]
            point = grid[row, column] + slope @ (place - cell)
    return float(point[0]), float(point[1])


def _map_of(graph: Graph, warp: Warp) -> Array:
    """`source_uv()` on a grid, bottom row first."""

    def drawn() -> Array:
        grid = RenderTexture(_MAP_SIDE, _MAP_SIDE, "rgba32f")
        _draw_warp(graph, warp, "warp_map.glsl", grid, {"pf_side": _MAP_SIDE})
        return np.nan_to_num(graph.read_back(grid, np.empty((_MAP_SIDE, _MAP_SIDE, 4), np.float32))[::-1, :, :2])

    return graph.frame.once(warp, drawn)


def _through_map(grid: Array, point: Array) -> tuple[Array, Array]:
    """Where the warp puts a point, and its derivative there. It is taken to be straight around the nearest entry."""
    distances = np.square(grid[:-1, :-1] - point).sum(axis=2)
    row, column = np.unravel_index(distances.argmin(), distances.shape)
    nearest = grid[row, column]
    slope = np.column_stack([grid[row, column + 1] - nearest, grid[row + 1, column] - nearest]) * _MAP_SIDE
    step = np.linalg.pinv(slope.astype(float))
    return (np.array([column, row]) + 0.5) / _MAP_SIDE + step @ (point - nearest), step
