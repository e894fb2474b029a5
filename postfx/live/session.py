"""A chain running on a feed: drawing each new frame, reloading, and sending the result on."""

import functools
import itertools
import logging
import re
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing
from fractions import Fraction
from pathlib import Path

import numpy as np

from ..chain.chain import Chain, as_chain
from ..errors import PostFXError
from ..gl.context import Context
from ..graph.description import describe
from ..graph.draw import RenderTexture
from ..graph.frame_graph import FrameGraph
from ..graph.renderer import Renderer
from ..media.stills.encode import encode_picture
from ..media.writing.live_sinks import open_recording, plan_live, recording_format
from ..media.writing.outputs import claimed
from ..signals.assets import Assets
from ..signals.frame import Frame
from ..staging import Guard, staged
from .feed import Feed
from .looks import Looks
from .outlets import Outlet
from .own_loop import OwnLoop
from .pacer import Pacer
from .quality import Quality
from .reload import Watcher, adopt, reloaded
from .study import Studied, Study

OutletMaker = Callable[[tuple[int, int]], Outlet]

_MESSAGE_SECONDS = 3
FAULTS = (PostFXError, ArithmeticError, AttributeError, LookupError, OSError, RuntimeError, TypeError, ValueError)
"""What goes wrong in a pass or a function. An exception of a program's own is its way to end the run."""
_log = logging.getLogger("postfx")


def _named(error: Exception) -> str:
    return str(error) if isinstance(error, PostFXError) else f"A pass failed with {error!r}."


def fresh_name(extension: str) -> str:
    stem = time.strftime("postfx-%Y%m%d-%H%M%S")
    names = (f"{stem}{f'-{n}' * (n > 1)}.{extension}" for n in itertools.count(1))
    return next(name for name in names if not Path(name).exists())


class Session:
    def __init__(
        self,
        chain: Chain,
        feed: Feed | OwnLoop,
        context: Context,
        outlets: list[OutletMaker],
        looks: Looks | None = None,
        quality: Quality = "auto",
    ) -> None:
        self.chain, self.feed, self.looks = chain, feed, looks or Looks(())
        self.renderer = Renderer(context, Assets(self.complain))
        self.frames = 0
        self.paused = False
        self.shows_before = False
        self.before: RenderTexture | None = None
        self.after: RenderTexture | None = None
        self.drawn: Frame | None = None
        """The frame that `after` shows."""
        self.size = (0, 0)
        """Of the result, even while it is drawn smaller."""
        self.pacer = Pacer(quality)
        self._study = Study(feed)
        self._frame: Studied | None = None
        self._clock = self._paused_for = Fraction(0)
        self._arrivals: deque[float] = deque(maxlen=30)
        self._watcher = Watcher(chain, self.looks.all)
        self._unloaded: set[Path] = set()
        self._failure = self._refusal = ""
        self._said: set[str] = set()
        self._makers = outlets
        self._stamp_lead = 0.0
        self._outlets: list[Outlet] = []
        self._record: OutletMaker | None = None
        self._claim = ExitStack()
        self._recording: Outlet | None = None
        self._message = ("", 0.0)
        whole = describe(Chain(chain, self.looks.all))
        for note in (*whole.unsupplied, *whole.idle_settings(None)):
            _log.warning(note)

    @property
    def rate(self) -> float:
        return (len(self._arrivals) - 1) / max(time.perf_counter() - self._arrivals[0], 1e-3) if self._arrivals else 0.0

    @property
    def _now(self) -> float:
        """As a stamp."""
        return time.perf_counter() + self._stamp_lead

    @property
    def _open_outlets(self) -> list[Outlet]:
        return [*self._outlets, *filter(None, [self._recording])]

    @property
    def sound_level(self) -> float | None:
        """The peak of the last moment, if there is a sound."""
        return float(np.abs(self.feed.ring_buffer.latest(self._now, 4096)).max()) if self.feed.ring_buffer else None

    @property
    def error(self) -> str:
        return self._refusal or self._failure

    @property
    def is_recording(self) -> bool:
        return self._record is not None

    @property
    def message(self) -> str:
        return self._message[0] if time.perf_counter() < self._message[1] else ""

    def say(self, message: str) -> None:
        _log.info(message)
        self._message = (message, time.perf_counter() + _MESSAGE_SECONDS)

    def step(self, timeout: float, stale: bool = False) -> bool:
        """Draws the next frame, or the same one if it is `stale` or a file changed. Returns whether it drew."""
        self._study.level = self.pacer.level
        frame = self._study.take(timeout)
        if frame:
            arrival = frame.arrival
            self._arrivals.append(arrival.moment)
            self._stamp_lead = arrival.stamp - arrival.moment
            if self.paused and self._frame:  # a pause stops the effects' clock as well
                self._paused_for = arrival.picture.time - self._clock
            else:
                self._frame, self._clock = frame, arrival.picture.time - self._paused_for
        if not frame or frame is not self._frame:
            for outlet in self._open_outlets:
                outlet.keep_up(self._now)
        changed = self._watcher.saved()
        if not self._frame or not (changed or stale or self.looks.is_changing or frame is self._frame):
            return False
        if not self.after and self.looks.names:
            self._rehearse()
        if frame is self._frame:
            self.pacer.next_frame(frame, any(outlet.is_behind for outlet in self._open_outlets))
        with self.pacer.working(self.renderer):
            if not (changed and self._reload(changed)):
                self._draw_or_hold()
            if frame is self._frame:
                self.frames += 1
                self._send(frame.arrival.stamp)
        return True

    def _rehearse(self) -> None:
        """Draws each look once, since a driver finishes compiling only then."""
        for chain in self.looks.rehearsals(self.chain):
            for with_tables in (False, True):
                graph = self._prepare(chain)
                graph.is_rehearsal = with_tables
                self.renderer.draw(graph, self.shows_before)
        self.renderer.executor.resources.keep_programs()
        self.renderer.forget()

    def _prepare(self, chain: Chain) -> FrameGraph:
        assert self._frame
        arrival, _, reduced, studied, _ = self._frame
        pixels, time = arrival.picture.drawable, float(self._clock)
        return self.renderer.prepare(chain, arrival.settings, pixels, time, reduced=reduced, studied=studied)

    def _draw(self, chain: Chain) -> None:
        """Only a frame that has been through the whole chain ever becomes `after`."""
        graph, whole = self._prepare(chain), describe(chain)
        input_size = graph.frame.width, graph.frame.height
        size = graph.size if graph.settings.scale == 1 else chain.output_size(*input_size)
        self.after = self.renderer.draw(graph, self.shows_before)
        self.before, self.drawn, self.size = graph.before, graph.frame, size
        self._study.signals = [signal for signal in whole.all_signals if signal.runs_a_model]
        self.pacer.fit(whole, input_size)

    def complain(self, message: str) -> None:
        _log.warning(message)
        self._message = (message, time.perf_counter() + _MESSAGE_SECONDS)

    def _draw_or_hold(self) -> None:
        self._failure = ""
        try:
            self._draw(self.looks.after(self.chain, self.looks.all))
        except FAULTS as error:
            if not self.after:
                raise
            self._failure = f"{_named(error)} The last good frame is held."
            if (kind := re.sub(r"[-\d.e+]*\d", "", self._failure)) not in self._said:  # a time or a value may be in it
                self._said.add(kind)
                _log.warning(self._failure)

    def check(self) -> None:
        """Draws the chain as it now is, and raises what is wrong with it."""
        try:
            if self._frame:
                self._draw(self.looks.after(self.chain, self.looks.all))
        except FAULTS as error:
            raise PostFXError(_named(error)) from None

    def _reload(self, changed: set[Path]) -> bool:
        self._unloaded = changed = changed | self._unloaded
        try:
            candidate, looks = (as_chain(reloaded(each, changed)) for each in (self.chain, self.looks.all))
            self._draw(self.looks.after(candidate, looks))
        except FAULTS as error:
            self._refusal = _named(error)
            _log.warning(self._refusal)
            return False
        adopt(self.chain, candidate)
        adopt(self.looks.all, looks)
        self._refusal, self._failure, self._unloaded = "", "", set()
        self.say(f"Reloaded {', '.join(sorted(path.name for path in changed))}")
        return True

    def _send(self, stamp: float) -> None:
        if not self.after:
            return
        while self._makers:
            self._outlets.append(self._makers.pop()(self.size))
        if self._record and not self._recording:
            self._recording = self._record(self.size)
        for outlet in self._open_outlets:
            outlet.send(self.renderer, self.after, self.size, stamp)

    def screenshot(self) -> None:
        if self.after:
            array, name = np.empty((*self.size[::-1], 3), np.uint8), fresh_name("png")
            self.renderer.read(self.after, array)
            with staged(Path(name), Guard(overwrite=False)) as part:
                part.write_bytes(encode_picture(array, "PNG", {}))
            self.say(f"Saved {name}")

    def start_recording(self, name: str, guard: Guard) -> None:
        self._claim.enter_context(claimed(name, "video", guard))
        format, opener = recording_format(name), functools.partial(open_recording, guard=guard)
        self._record = lambda size: Outlet(name, plan_live(format, size, self.feed.rate), opener, self.feed.ring_buffer)

    def toggle_recording(self) -> None:
        if self._record is None:
            self.start_recording(fresh_name("mp4"), Guard(overwrite=False))
            return
        recording, self._recording, self._record = self._recording, None, None
        with self._claim:
            if recording:
                recording.close(hold_until=self._now)
                self.say(f"Saved {recording.name}")

    def close(self, hold_last_frame: bool) -> None:
        with closing(self._study), closing(self.renderer), self._claim, ExitStack() as stack:
            # Each is finished even if another fails; the recording first.
            for outlet in self._open_outlets:
                stack.callback(outlet.close, self._now if hold_last_frame else None)
