"""What is done to a frame before it is drawn: it is made smaller, and models look at it.

That goes on, on a thread, while the frame before it is drawn and encoded.
"""

import functools
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...errors import PostFXError
from ...gl.arrays import read_only
from ...gl.planes import Pixels, Planes, size_of
from ...graph.description import signal_range
from ...graph.renderer import Renderer
from ...media.scaling import resized
from ...media.yuv import to_rgb
from ...store.frame import Frame
from ...store.signal import Signal
from ..quality import Level
from ..sources.feed import CapturedFrame, Feed
from ..sources.own_loop import OwnLoop

_POLL = 0.05  # seconds


class Studied(NamedTuple):
    captured: CapturedFrame
    level: Level
    reduced: Pixels | None
    frame: Frame | None = None
    """With the models' signals worked out."""
    seconds: float = 0.0


def _is_plain(captured: CapturedFrame) -> bool:
    """Whether signals can see it without a draw."""
    pixels = captured.picture.drawable
    return (
        pixels.planes[0] if isinstance(pixels, Planes) else pixels
    ).dtype == np.uint8 and not captured.settings.tone_map


def reduced(captured: CapturedFrame, level: Level) -> Studied:
    """With no model run."""
    pixels = captured.picture.drawable
    settings = replace(captured.settings, scale=level.scale, model_every=level.model_every)
    smaller = None if level.scale == 1 else resized(pixels, level.size(size_of(pixels)))
    if isinstance(smaller, Planes) and _is_plain(captured):
        smaller = to_rgb(smaller, 4, bottom_up=True)
    return Studied(replace(captured, settings=settings), level, smaller)


class Study:
    def __init__(self, feed: Feed | OwnLoop) -> None:
        self.level = Level()
        self.signals: Sequence[Signal] = ()
        """Those that run models."""
        self._feed = feed
        self._renderer = Renderer()  # it numbers the frames and links them, and draws nothing
        self._thread = ThreadPoolExecutor(1, "postfx-study")
        self._pending: Future[Studied | None] | None = None
        self._is_closed = False

    def take(self, timeout: float) -> Studied | None:
        """The next frame. Work on the one after it begins only now, so that none waits in a queue."""
        self._feed.is_reduced = self.level.scale < 1
        if not (self._pending or self._is_worth_a_thread):
            captured = self._feed.take(timeout)
            return reduced(captured, self.level) if captured else None
        self._pending = self._pending or self._thread.submit(self._next)
        try:
            studied = self._pending.result(timeout)
        except TimeoutError:
            return None
        self._pending = self._thread.submit(self._next) if self._is_worth_a_thread else None
        return studied

    @property
    def _is_worth_a_thread(self) -> bool:
        """A program's own frames must be asked for on its thread."""
        return isinstance(self._feed, Feed) and bool(self.signals)

    def _next(self) -> Studied | None:
        while not (captured := self._feed.take(_POLL)):
            if self._is_closed:
                return None
        began, studied = time.perf_counter(), reduced(captured, self.level)
        frame = self._with_models(studied)
        return studied._replace(frame=frame, seconds=time.perf_counter() - began)

    def _with_models(self, studied: Studied) -> Frame | None:
        picture, settings, signals = studied.captured.picture, studied.captured.settings, self.signals
        if not _is_plain(studied.captured):
            return None
        frame = self._renderer.begin(None, settings, picture.drawable, float(picture.time)).frame
        if isinstance(picture.drawable, Planes):
            frame.read_pixels = functools.partial(to_rgb, picture.drawable, 4)
        if isinstance(smaller := studied.reduced, np.ndarray):
            frame.once("reduced", lambda: read_only(np.ascontiguousarray(smaller)))
        self._renderer.frames[frame.index] = frame
        self._renderer.assets.next_frame()
        for signal in signals:
            with suppress(PostFXError):  # drawing the frame tries it again, and says what is wrong
                signal(frame)
        earliest = min((signal_range(signal, settings.rate)[0] for signal in signals), default=0)
        self._renderer.drop_frames_before(frame.index + earliest)
        return frame

    def close(self) -> None:
        self._is_closed = True
        self._thread.shutdown()
