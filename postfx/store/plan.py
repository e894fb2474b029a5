"""What follows from signals' declarations: which frames each reads, and which can be worked out ahead."""

import functools
import math
import numbers
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .. import limits
from ..errors import ParameterError
from .signal import Signal, inputs_of, key_of

Range = tuple[int, int]
"""The first and the last offset, in frames."""


def frames_in(time_range: tuple[float, float], rate: float) -> Range:
    """At a very high rate it is less than was asked for, since a window has a limit."""
    first, last = (min(math.ceil(abs(seconds) * rate), limits.WINDOW_FRAMES // 4) for seconds in time_range)
    return -first, last


def widest(label: str, ranges: Iterable[Any]) -> Range:
    """It always holds the present."""
    first = last = 0
    for each in ranges:
        is_pair = isinstance(each, (tuple, list)) and len(each) == 2
        if not (is_pair and all(isinstance(end, numbers.Integral) for end in each) and each[0] <= each[1]):
            raise ParameterError(f"{label}: a frame range is a first and a last offset, such as (-2, 3), not {each!r}.")
        first, last = min(first, int(each[0])), max(last, int(each[1]))
    if (count := last - first + 1) > limits.WINDOW_FRAMES:
        raise ParameterError(f"{label} reads a window of {count} frames, and the limit is {limits.WINDOW_FRAMES}.")
    return first, last


class Edge(NamedTuple):
    source: "Step"
    first: int
    last: int
    is_optional: bool


@dataclass(eq=False)
class Step:
    """One signal in a plan."""

    signal: Signal
    key: Hashable
    edges: list[Edge]
    own_range: Range
    reach: Range
    """The frames that its value depends on, through all of its inputs."""
    runs_ahead: bool
    """Whether it declares its inputs, and so do they all."""
    run_up: int | None
    """With that of its inputs."""


@dataclass
class Plan:
    """Of some signals, at a frame rate."""

    rate: float
    roots: list[Step] = field(default_factory=list)
    steps: dict[Hashable, Step] = field(default_factory=dict)
    """Each comes after its inputs."""

    @functools.cached_property
    def reach(self) -> Range:
        return widest("A signal", (root.reach for root in self.roots))

    def step(self, signal: Signal) -> Step:
        if (key := key_of(signal)) not in self.steps:
            self.steps[key] = self._planned(signal, key)
        return self.steps[key]

    def _planned(self, signal: Signal, key: Hashable) -> Step:
        label = type(signal).__name__
        own = widest(label, [signal.frame_range, frames_in(signal.time_range, self.rate)])
        edges = [Edge(self.step(each.signal), *(each.offsets or own), each.is_optional) for each in inputs_of(signal)]
        through = [(edge.first + edge.source.reach[0], edge.last + edge.source.reach[1]) for edge in edges]
        runs_ahead = signal.inputs() is not None and all(edge.source.runs_ahead for edge in edges)
        earlier = [edge.source.run_up for edge in edges]
        is_unbounded = signal.run_up is None or None in earlier
        run_up = None if is_unbounded else (signal.run_up or 0) + max(filter(None, earlier), default=0)
        return Step(signal, key, edges, own, widest(label, [own, *through]), runs_ahead, run_up)


def plan_of(signals: Iterable[Signal], rate: float) -> Plan:
    plan = Plan(rate)
    plan.roots = [plan.step(signal) for signal in signals]
    return plan


def needed_by(root: Step, first: int = 0) -> dict[Step, int]:
    """It and the inputs that it always reads, inputs first, each with the earliest offset at which it is read."""
    found: dict[Step, int] = {}
    for edge in root.edges:
        if not edge.is_optional:
            for step, offset in needed_by(edge.source, first + edge.first).items():
                found[step] = min(offset, found.get(step, offset))
    return found | {root: first}
