"""Drawing the frames of a film, where a pass or a signal may wait for later ones."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from ..gl.planes import Pixels, size_of
from .description import describe
from .frame_graph import FrameGraph
from .record import Condition
from .renderer import Finish, Renderer
from .settings import InputSettings
from .window import check_memory

T = TypeVar("T")

Role = Literal["preroll", "shown", "lookahead"]
"""The frames before and after those that are shown are there only because passes look at them."""


class Drawn(NamedTuple):
    pixels: Pixels | None
    """None where no pass touched the frame."""
    finish: Finish
    findings: dict[str, Any]


_Steps = Generator[Condition, None, Drawn]


@dataclass(eq=False)
class _InFlight(Generic[T]):
    tag: T
    role: Role
    steps: _Steps
    is_ready: Condition


class Scheduler(Generic[T]):
    """Each frame goes as far along the chain as it can, the oldest first. So each pass sees the frames in order."""

    def __init__(
        self, renderer: Renderer, chain: Any, settings: InputSettings, blank: Callable[[], Pixels], overlaps: bool
    ) -> None:
        self._renderer, self._chain, self._settings, self._blank = renderer, chain, settings, blank
        self._overlaps = overlaps
        whole = describe(chain)
        self._signal_range, self._lookahead = whole.signal_range(settings.rate), whole.lookahead(settings.rate)
        self._draws_preroll = whole.draws_its_preroll
        self._remembers = any(signal.run_up != 0 for signal in whole.all_signals)
        self._in_flight: deque[_InFlight[T]] = deque()
        renderer.forget()
        renderer.frames.is_open = renderer.frames.is_film = True

    def add(self, pixels: Pixels, time: float, step: float, tag: T, role: Role) -> None:
        graph = self._renderer.begin(self._chain, self._settings, pixels, time, step)
        graph.is_shown = role == "shown"
        frame, (before, after) = graph.frame, self._signal_range
        if not frame.index:
            check_memory("A signal", after - before, *size_of(pixels), 8)
        self._renderer.frames[frame.index] = frame
        self._in_flight.append(_InFlight(tag, role, self._steps(graph, role), lambda: frame.can_see(after)))

    def end(self) -> None:
        """No more frames will be added."""
        self._renderer.frames.is_open = False

    def _steps(self, graph: FrameGraph, role: Role) -> _Steps:
        renderer, out, finish = self._renderer, None, lambda: None
        is_drawn = self._draws_preroll or role != "preroll"
        if is_drawn or self._remembers:
            renderer.resolve(graph)
        if is_drawn and (graph.has_draws or (graph.has_skipped and not graph.frame.index)):
            downloads = yield from renderer.steps(graph, out := self._blank())
            if graph.is_shown:
                finish = renderer.download(graph, downloads, self._overlaps)
        renderer.drop_frames_before(graph.frame.index + 1 + self._signal_range[0])
        return Drawn(out if graph.has_draws else None, finish, graph.frame.findings)

    def _next_ready(self) -> _InFlight[T] | None:
        if self._in_flight and self._in_flight[0].role == "lookahead":  # no frame is left to wait for these
            self._in_flight.clear()
        ready = next((each for each in self._in_flight if each.is_ready()), None)
        # If the chain was changed on the way, what the oldest frame waits for may never come.
        is_stuck = len(self._in_flight) > (self._lookahead if self._renderer.frames.is_open else 0)
        return ready or (self._in_flight[0] if is_stuck else None)

    def finished(self) -> Iterator[tuple[T, Drawn]]:
        """The frames to be shown that can be drawn by now, in order."""
        while entry := self._next_ready():
            try:
                entry.is_ready = next(entry.steps)
            except StopIteration as end:
                self._in_flight.remove(entry)
                if entry.role == "shown":
                    yield entry.tag, end.value
