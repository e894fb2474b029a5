"""A chain running on a feed: drawing each new frame, reloading, and sending the result on."""

import functools
import itertools
import logging
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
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
from .feed import Arrival, Feed
from .looks import Looks
from .outlets import Outlet
from .own_loop import OwnLoop
from .reload import Watcher, adopt, reloaded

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
        self._frame: Arrival | None = None
        self._clock = self._paused_for = Fraction(0)
        self._arrivals: deque[float] = deque(maxlen=30)
        self._watcher = Watcher(chain, self.looks.all)
        self._unloaded: set[Path] = set()
        self._failure = self._refusal = ""
        self._said: set[str] = set()
        self._makers = outlets
        self._unsent: float | None = None
        """The stamp of the frame that `after` shows, until it has gone to the outlets."""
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

    def step(self, timeout: float, stale: bool = False, overlaps: bool = False) -> bool:
        """Draws the next frame, or the same one if it is `stale` or a file changed. Returns whether it drew.

        If it `overlaps` and has fallen behind, a frame is sent only after the next one's signals are worked out, for
        the driver can draw meanwhile.
        """
        frame = self.feed.take(timeout)
        if frame:
            self._arrivals.append(frame.moment)
            self._stamp_lead = frame.stamp - frame.moment
            if self.paused and self._frame:  # a pause stops the effects' clock as well
                self._paused_for = frame.picture.time - self._clock
            else:
                self._frame, self._clock = frame, frame.picture.time - self._paused_for
        if self._unsent is None and (not frame or frame is not self._frame):
            for outlet in self._open_outlets:
                outlet.keep_up(self._now)
        changed = self._watcher.saved()
        if not self._frame or not (changed or stale or self.looks.is_changing or frame is self._frame):
            return False
        if not self.after and self.looks.names:
            self._rehearse()
        if changed:
            self._send()
        if not (changed and self._reload(changed)):
            self._draw_or_hold()
        if frame is self._frame:
            self.frames += 1
            self._unsent = frame.stamp
        if not (overlaps and self.feed.has_frame):
            self._send()
        return True

    def _rehearse(self) -> None:
        """Draws each look once, since a driver finishes compiling only then."""
        for chain in self.looks.rehearsals(self.chain):
            self._draw(chain)
        self.renderer.executor.resources.keep_programs()
        self.renderer.forget()
        self.before = self.after = None

    def _draw(self, chain: Chain) -> None:
        self._paint(self._prepare(chain))

    def _prepare(self, chain: Chain) -> FrameGraph:
        assert self._frame
        return self.renderer.prepare(chain, self._frame.settings, self._frame.picture.drawable, float(self._clock))

    def _paint(self, graph: FrameGraph) -> None:
        """Only a frame that has been through the whole chain ever becomes `after`."""
        self.after = self.renderer.draw(graph, self.shows_before)
        self.before, self.drawn = graph.before, graph.frame

    def complain(self, message: str) -> None:
        _log.warning(message)
        self._message = (message, time.perf_counter() + _MESSAGE_SECONDS)

    def _draw_or_hold(self) -> None:
        graph, self._failure = None, ""
        with self._holding():
            graph = self._prepare(self.looks.after(self.chain, self.looks.all))
        self._send()
        if graph:
            with self._holding():
                self._paint(graph)

    @contextmanager
    def _holding(self) -> Iterator[None]:
        try:
            yield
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

    def _send(self) -> None:
        stamp, self._unsent = self._unsent, None
        if stamp is None or not self.after:
            return
        while self._makers:
            self._outlets.append(self._makers.pop()(self.after.size))
        if self._record and not self._recording:
            self._recording = self._record(self.after.size)
        for outlet in self._open_outlets:
            outlet.send(self.renderer, self.after, stamp)

    def screenshot(self) -> None:
        if self.after:
            array, name = np.empty((self.after.height, self.after.width, 3), np.uint8), fresh_name("png")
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
        with closing(self.renderer), self._claim, ExitStack() as stack:
            # Each is finished even if another fails; the recording first.
            for outlet in self._open_outlets:
                stack.callback(outlet.close, self._now if hold_last_frame else None)
