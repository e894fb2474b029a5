"""Drawing the frames of a film, where a pass or a signal may wait for later ones."""

import functools
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np

from ..gl.planes import Pixels, size_of
from ..signals.face_report import FaceCount
from ..store.frame import Frame
from ..store.handoff import Handoff
from . import timing
from .description import describe
from .face_counts import counted
from .frame_graph import FrameGraph
from .record import Condition
from .renderer import Finish, Renderer
from .settings import InputSettings
from .window import check_memory

T = TypeVar("T")
Role = Literal["preroll", "shown", "lookahead", "analysed"]
"""The frames before and after those that are shown are there only because passes look at them. One that is analysed
goes through every pass, and is not read back."""
Moment = Callable[[], AbstractContextManager[object]]
"""Gives the chain, for the length of a block, the settings that it had when a frame came."""


class Drawn(NamedTuple):
    pixels: Pixels | None
    """None where no pass touched the frame."""
    finish: Finish
    faces: FaceCount | None
    outputs: list[Any]


_Steps = Generator[Condition, None, Drawn]


@dataclass(eq=False)
class _InFlight(Generic[T]):
    tag: T
    role: Role
    steps: _Steps
    is_ready: Condition
    moment: Moment
    has_begun: bool = False


class Film(Generic[T]):
    """Each frame goes as far along the chain as it can, the oldest first. So each pass sees the frames in order."""

    def __init__(
        self,
        renderer: Renderer,
        chain: Any,
        settings: InputSettings,
        blank: Callable[[], Pixels],
        overlaps: bool,
        handoff: Handoff | None = None,
    ) -> None:
        self._renderer, self._chain, self._settings, self._blank = renderer, chain, settings, blank
        self._overlaps = overlaps
        whole = describe(chain)
        self._lookahead = timing.lookahead(whole, settings.rate)
        self._remembers = any(signal.run_up != 0 for signal in whole.all_signals)
        self._in_flight: deque[_InFlight[T]] = deque()
        self._size = (1, 1)
        renderer.forget(is_film=True)
        renderer.store.handoff = handoff
        renderer.store.declare(whole.root_signals, settings.rate)
        self._reach = renderer.store.plan.reach

    @functools.cached_property
    def _draws_preroll(self) -> bool:
        return timing.draws_its_preroll(describe(self._chain))

    def add(self, pixels: Pixels, time: float, step: float, tag: T, role: Role, moment: Moment, **extras: Any) -> None:
        """The `extras` are as for `Renderer.add_frame`."""
        frame = self._renderer.add_frame(self._settings, pixels, time, step, **extras)
        self._size = size_of(pixels)
        if not frame.index:
            check_memory("A signal", self._reach[1] - self._reach[0], *self._size, 8)
        with moment():
            graph = FrameGraph(frame, self._chain, self._settings, pixels)
        graph.is_shown = role == "shown"
        is_ready = functools.partial(self._has_later_frames, frame)
        self._in_flight.append(_InFlight(tag, role, self._steps(graph, role), is_ready, moment))

    def _has_later_frames(self, frame: Frame) -> bool:
        scheduler = frame.store.scheduler
        return frame.can_see(self._reach[1] + (scheduler.frames_ahead(*self._size) if scheduler else 0))

    def end(self) -> None:
        """No more frames will be added."""
        store = self._renderer.store
        store.is_open = False
        if store.scheduler and not any(each.role == "lookahead" for each in self._in_flight):
            store.scheduler.submit(store)

    def close(self) -> None:
        while self._in_flight:
            self._in_flight.pop().steps.close()
        self._renderer.forget()

    def _steps(self, graph: FrameGraph, role: Role) -> _Steps:
        renderer, finish = self._renderer, lambda: None
        is_drawn = role != "preroll" or self._draws_preroll
        if is_drawn or self._remembers:
            renderer.resolve(graph)
        if is_drawn and graph.must_be_run:
            graph.may_resize = self._settings.is_size_open
            downloads = yield from renderer.steps(graph, self._blank())
            if graph.is_shown:
                self._keep_size_of(graph)
                if self._overlaps and not graph.stopwatch:
                    finish = renderer.download_later(graph, downloads)
                else:
                    renderer.download(graph, downloads)
        else:
            renderer.finish(graph)
        return Drawn(graph.out if graph.has_draws else None, finish, counted(graph.faces), graph.outputs)

    def _keep_size_of(self, graph: FrameGraph) -> None:
        """The first frame that is shown sets the size of all."""
        if graph.may_resize and isinstance(graph.out, np.ndarray):
            self._blank = functools.partial(np.empty, graph.out.shape, graph.out.dtype)
            self._settings = replace(self._settings, is_size_open=False)

    def _next_ready(self) -> _InFlight[T] | None:
        if self._in_flight and self._in_flight[0].role == "lookahead":  # no frame is left to wait for these
            self._in_flight.clear()
        ready = None
        for each in self._in_flight:
            if each.is_ready():
                ready = each
            if ready or not each.has_begun:  # those after it have not begun either, and need still later frames
                break
        # If the chain was changed on the way, what the oldest frame waits for may never come.
        return ready or (self._in_flight[0] if len(self._in_flight) > self._most_in_flight else None)

    @property
    def _most_in_flight(self) -> int:
        store = self._renderer.store
        if not store.is_open:
            return 0
        schedulers = [each.scheduler for each in (store, *store.places.values()) if each.scheduler]
        return self._lookahead + sum(scheduler.frames_ahead(*self._size) for scheduler in schedulers)

    def finished(self) -> Iterator[tuple[T, Drawn]]:
        """The frames to be shown that can be drawn by now, in order."""
        while entry := self._next_ready():
            entry.has_begun = True
            try:
                with entry.moment():
                    entry.is_ready = next(entry.steps)
            except StopIteration as end:
                self._in_flight.remove(entry)
                if entry.role == "shown":
                    yield entry.tag, end.value
