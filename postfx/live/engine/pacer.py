"""Timing a live run's frames, and telling the user when it draws smaller to keep up."""

import logging
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from ...gl.api import gl
from ...graph.description import Description
from ...graph.renderer import Renderer
from ...signals.person import uses_person_model
from ..quality import Governor, Level, Quality, Size, Timing, ladder
from .intake import Taken

_SETTLED = 1.0  # seconds


class Pacer:
    def __init__(self, quality: Quality) -> None:
        self._is_auto = quality == "auto"
        self._governor = Governor()
        self._work: Hashable = None
        self._size = (0, 0)
        self._last: Timing | None = None
        self._seconds = 0.0
        self._has_said = self._can_spare_model = False

    @property
    def level(self) -> Level:
        return self._governor.level

    def fit(self, chain: Description, size: Size) -> None:
        """Takes note of what is being drawn."""
        passes = tuple(part.label for part in chain.parts() if not part.is_group)
        if self._is_auto and (passes, size) != self._work:
            self._work, self._size, self._last = (passes, size), size, None
            self._can_spare_model = uses_person_model(chain.all_signals)
            self._governor.start_over(ladder(size, self._can_spare_model) if passes else [Level()])

    @contextmanager
    def working(self, renderer: Renderer) -> Iterator[None]:
        """Counts toward the frame's time."""
        began = time.perf_counter()
        yield
        if self._is_auto:
            with renderer.context.active():
                gl.Finish()
        self._seconds += time.perf_counter() - began

    def next_frame(self, frame: Taken, is_queued: bool) -> None:
        """The work since the last call was that of the frame before."""
        governor, arrival = self._governor, frame.captured
        if self._last:
            governor.observe(self._last._replace(work=max(self._last.work, self._seconds)))
        is_current = frame.level == governor.level
        in_models = frame.seconds * self._can_spare_model  # faces are looked for in every frame, at full size
        self._last = Timing(arrival.moment, in_models, arrival.missed, is_queued) if is_current else None
        self._seconds = 0.0
        if self.level.scale < 1 and not self._has_said and arrival.moment > governor.steady_since + _SETTLED:
            self._has_said = True
            width, height = self.level.size(self._size)
            logging.getLogger("postfx").warning(
                f"To keep up, effects are drawn at {width}x{height} and scaled up. --quality full keeps them at "
                f"{self._size[0]}x{self._size[1]}, with fewer frames."
            )
