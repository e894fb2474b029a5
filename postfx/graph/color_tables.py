"""Baking a run of colour passes into one table, for a software driver.

The table has an entry for every colour of three bytes. So it gives just what the passes do, and it can take their place
at any frame. One plain read of it costs such a driver a third of what a filtered read of a small table does.
"""

import itertools
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..gl.source import parse
from .analysis import analysis
from .draw import RenderTexture, Size
from .fusion import Stage, StageInUse, own_shader, uniform_names
from .graph import Graph

Filler = Callable[[RenderTexture, range, list[StageInUse]], None]
"""Draws some rows of a table."""

_LOOK_UP = Stage(parse(own_shader("look_up.frag"), "look_up.frag"), clamps=True, rounds=True, is_tabled=True)
_SIDE, _BAND = 4096, 64  # texels, and the rows of one draw
_LEAST_COST, _MOST_CODE = 1.0, 12_000  # of a run, as its analysis has them
_MOST_TABLES = 2  # of 64 MB each
_WAIT, _WAIT_AFTER_CHANGE = 2, 60  # frames for which a run's values must hold


@dataclass
class _Table:
    """For one run with one set of values."""

    run: list[StageInUse]
    """It holds the arrays whose ids are in the key."""
    due: int
    """The frame from which it is filled."""
    texture: RenderTexture | None = None
    rows: int = 0
    """That are filled."""
    last_frame: int = -1


@dataclass
class _Tables:
    """Of one renderer."""

    baked: set[tuple[Stage, ...]] = field(default_factory=set)
    count: int = 0

    def release(self, table: _Table) -> None:
        self.count -= table.texture is not None


def with_tables(graph: Graph, stages: list[StageInUse], size: Size, fill: Filler) -> list[StageInUse]:
    """The stages to draw: a costly run of colour passes gives way to its table, once that is ready."""
    if not graph.is_worth_packing(size):
        return stages
    result: list[StageInUse] = []
    for is_color, group in itertools.groupby(stages, _can_bake):
        run = list(group)
        facts = [analysis(stage.source) for stage, _, _ in run]
        is_costly = sum(each.cost for each in facts) >= _LEAST_COST or any(map(_raises_to_a_power, run))
        if is_color and is_costly and sum(each.length for each in facts) <= _MOST_CODE:
            run = [(stage._replace(is_tabled=True), values, label) for stage, values, label in run]
            if texture := _ready_table(graph, run, fill):
                run = [(_LOOK_UP, {"table": texture}, "table")]
        result += run
    return result


def _can_bake(used: StageInUse) -> bool:
    stage = used[0]
    return stage.maps_color and stage.clamps and stage.rounds and not stage.masked and analysis(stage.source).can_repeat


def _raises_to_a_power(used: StageInUse) -> bool:
    """For three channels, that alone costs more than a read."""
    return "pow(" in used[0].source.text


def _fingerprint(value: Any) -> Hashable:
    """For what may have changed unseen, it is equal to no other."""
    if isinstance(value, np.ndarray):
        return value.tobytes() if value.size <= 16 else object() if value.flags.writeable else id(value)
    if isinstance(value, (tuple, list)):
        return tuple(map(_fingerprint, value))
    return value if isinstance(value, (int, float, str, np.generic, type(None))) else object()


def _ready_table(graph: Graph, run: list[StageInUse], fill: Filler) -> RenderTexture | None:
    if not graph.executor:
        return None
    resources, frame = graph.executor.resources, graph.executor.resources.frames
    stages = tuple(stage for stage, _, _ in run)
    values = tuple(_fingerprint(own.get(name)) for stage, own, _ in run for _, name in uniform_names(stage.source, 1))
    tables = resources.cached("color tables", _Tables, lambda _: None, _WAIT_AFTER_CHANGE)
    # A live run must not miss a frame, so it fills a table before it begins, or else a band at a time.
    in_bands = graph.frame.is_live and (graph.frame.index > 0 or stages in tables.baked)
    wait = 0 if graph.frame.is_live and not in_bands else _WAIT_AFTER_CHANGE if stages in tables.baked else _WAIT
    table = resources.cached((stages, values), lambda: _Table(run, frame + wait), tables.release)
    if graph.is_warm_up:
        fill(unfilled := RenderTexture(_SIDE, _BAND, "rgba8"), range(_BAND), run)
        return unfilled
    if not table.texture and frame >= table.due and tables.count < _MOST_TABLES:
        table.texture, tables.count = RenderTexture(_SIDE, _SIDE, "rgba8"), tables.count + 1
        tables.baked.add(stages)
    if table.texture and table.last_frame != frame:
        end = min(table.rows + _BAND, _SIDE) if in_bands else _SIDE
        for first in range(table.rows, end, _BAND):
            fill(table.texture, range(first, first + _BAND), run)
        table.rows, table.last_frame = end, frame
    return table.texture if table.rows == _SIDE else None
