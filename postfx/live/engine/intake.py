"""Taking live frames into the store. The signals of one are worked out while the one before it is drawn."""

import time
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
from ..quality import Level
from ..sources.feed import CapturedFrame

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
    """That its signals took."""


class Intake:
    def __init__(self, renderer: Renderer, capture: Capture, takes_ahead: bool = True) -> None:
        """Unless it `takes_ahead`, no frame is asked for before the last has been drawn."""
        self.level = Level()
        self.analyses = True
        """False while no frame is being drawn."""
        self.layers = LayerFeed()
        self.current: Taken | None = None
        self._renderer, self._capture, self._takes_ahead = renderer, capture, takes_ahead
        self._next: Taken | None = None

    def advance(self, timeout: float | None) -> bool:
        """Makes the next frame the current one, if it has come and its signals are ready by the deadline."""
        self._next = self._next or self._taken(timeout or 0)
        if self._next is None or not self._is_ready(self._next, timeout):
            return False
        self.current, self._next = self._next, None
        scheduler = self._renderer.store.scheduler
        if self._takes_ahead and scheduler and scheduler.is_busy and self._is_fresh(self.current):
            self._next = self._taken(0)
        return True

    def _taken(self, timeout: float) -> Taken | None:
        if (given := self._capture(timeout)) is None:
            return None
        (captured, clock), level = given, self.level
        settings = replace(captured.settings, scale=level.scale, model_every=level.model_every)
        taken = Taken(captured, clock, level, settings, _reduced(captured, level), began=time.perf_counter())
        taken.layers = {**captured.picture.layers, **self.layers.following()}
        if self.analyses:
            self._store(taken)
        return taken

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
        taken.seconds = max(done_at - taken.began, 0)
        return True

    def _is_fresh(self, taken: Taken) -> bool:
        return bool(taken.frame and not taken.is_drawn and taken.frame.store is self._renderer.store)

    def graph(self, chain: Any) -> FrameGraph:
        """Of the current frame, with its signals worked out. To draw it again is to draw the next, if that has come."""
        assert self.current
        taken = self.current if self._is_fresh(self.current) else self._next or self.current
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
