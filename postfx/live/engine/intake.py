"""Taking live frames into the store.

The signals of one are worked out while the one before it is drawn. With cores to spare, those of a few frames are
worked out side by side, so that signals which take longer than a frame lasts cost delay and not frames.
"""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ...gl.layers import LayerFeed, Layers
from ...gl.planes import Pixels, size_of
from ...graph.frame_graph import FrameGraph
from ...graph.renderer import Renderer
from ...graph.settings import InputSettings
from ...media.scaling import resized
from ...store.frame import Frame
from ...system.cores import thread_count
from ..quality import Level
from ..sources.feed import CapturedFrame

_MOST_AT_ONCE, _THREADS_A_FRAME = 3, 2
_POLL = 0.003  # seconds

Capture = Callable[[float], tuple[CapturedFrame, float] | None]
"""Waits up to so many seconds for a frame. Gives it with the effects' time."""


@dataclass
class Taken:
    captured: CapturedFrame
    time: float
    level: Level
    settings: InputSettings
    reduced: Pixels | None
    frame: Frame | None = None
    """In the store."""
    layers: Layers | None = None
    is_drawn: bool = False
    began: float = 0.0
    seconds: float = 0.0
    """That its signals took, shared among the frames that can be worked on at once."""


class Intake:
    def __init__(self, renderer: Renderer, capture: Capture, takes_ahead: bool = True) -> None:
        """Unless it `takes_ahead`, no frame is asked for before the last has been drawn."""
        self.level = Level()
        self.analyses = True
        """False while no frame is being drawn."""
        self.layers = LayerFeed()
        self.current: Taken | None = None
        self._renderer, self._capture, self._takes_ahead = renderer, capture, takes_ahead
        self._at_once = min(max(thread_count() // _THREADS_A_FRAME, 1), _MOST_AT_ONCE)
        self._waiting: deque[Taken] = deque()

    def advance(self, timeout: float | None) -> bool:
        """Makes the next frame the current one, if it has come and its signals are ready by the deadline."""
        if not self._waiting:
            self._take(timeout or 0)
        if not (self._waiting and self._wait_for_oldest(timeout)):
            return False
        self.current = self._waiting.popleft()
        if self._is_fresh(self.current) and self._has_room():
            self._take(0)
        return True

    def _wait_for_oldest(self, timeout: float | None) -> bool:
        """Frames that come meanwhile are taken in, while there is room."""
        deadline = time.perf_counter() + (timeout or 0)
        while self._has_room():
            self._take(0)
            if self._is_ready(self._waiting[0], min(_POLL, timeout or 0)):
                return True
            if time.perf_counter() > deadline:
                break
        return self._is_ready(self._waiting[0], timeout and max(deadline - time.perf_counter(), 0))

    def _has_room(self) -> bool:
        scheduler, are_fresh = self._renderer.store.scheduler, all(map(self._is_fresh, self._waiting))
        return bool(
            self._takes_ahead and scheduler and scheduler.is_busy and are_fresh and len(self._waiting) < self._at_once
        )

    def _take(self, timeout: float) -> None:
        if (given := self._capture(timeout)) is None:
            return
        (captured, clock), level = given, self.level
        settings = replace(captured.settings, scale=level.scale, model_every=level.model_every)
        taken = Taken(captured, clock, level, settings, _reduced(captured, level), began=time.perf_counter())
        taken.layers = {**captured.picture.layers, **self.layers.following()}
        if self.analyses:
            self._store(taken)
        self._waiting.append(taken)

    def _store(self, taken: Taken) -> Frame:
        pixels, repeats = taken.captured.picture.drawable, taken.frame
        taken.frame = self._renderer.add_frame(
            taken.settings, pixels, taken.time, reduced=taken.reduced, repeats=repeats, layers=taken.layers
        )
        return taken.frame

    def _is_ready(self, taken: Taken, timeout: float | None) -> bool:
        if not (taken.frame and (scheduler := taken.frame.store.scheduler)):
            return True
        if (done_at := scheduler.wait(taken.frame.index, timeout)) is None:
            return False
        taken.seconds = max(done_at - taken.began, 0) / self._at_once
        return True

    def _is_fresh(self, taken: Taken) -> bool:
        return bool(taken.frame and not taken.is_drawn and taken.frame.store is self._renderer.store)

    def graph(self, chain: Any) -> FrameGraph:
        """Of the current frame, with its signals worked out. To draw it again is to draw the next, if that has come."""
        assert self.current
        in_order = [self.current, *self._waiting]
        taken = next(filter(self._is_fresh, in_order), in_order[-1])
        while taken is not self.current and self._waiting[0] is not taken:  # time must not go back to these
            self._waiting.popleft()
        frame = taken.frame if taken.frame and self._is_fresh(taken) else self._store(taken)
        taken.is_drawn = True
        pixels = taken.captured.picture.drawable if taken.reduced is None else taken.reduced
        self._renderer.resolve(graph := FrameGraph(frame, chain, taken.settings, pixels))
        return graph


def _reduced(captured: CapturedFrame, level: Level) -> Pixels | None:
    if level.scale == 1:
        return None
    pixels = captured.picture.drawable
    return resized(pixels, level.size(size_of(pixels)))
