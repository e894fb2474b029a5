"""A chain running on a feed: drawing each new frame, reloading, and sending the result on."""

import logging
import re
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np

from ...chain.chain import Chain, as_chain
from ...errors import PostFXError
from ...files.staging import Guard, staged
from ...gl.arrays import Array
from ...gl.context import Context
from ...graph.description import describe
from ...graph.draw import RenderTexture, array_texture
from ...graph.frame_graph import FrameGraph
from ...graph.passes import Pass
from ...graph.renderer import Renderer
from ...media.stills.encode import encode_picture
from ...store.assets import Assets
from ...store.frame import Frame
from ...store.knobs import Knobs
from ..faults import FAULTS, named
from ..messages import Messages
from ..outputs.outputs import Outputs, fresh_name
from ..quality import Quality
from ..setup.looks import Looks
from ..sources.feed import Feed
from ..sources.own_loop import OwnLoop
from .card import card
from .pacer import Pacer
from .reload import Watcher, adopt, reloaded
from .side_sources import SideSources
from .study import Studied, Study

# Seconds with no new frame, after which outputs get the last one again: as it is, and if it has changed.
_STALL, _SHORT_STALL = 0.5, 0.2
_REPEAT_LAG = 0.1  # seconds; a frame that has just arrived must still come later than a repeated one
_log = logging.getLogger("postfx")


class Session:
    def __init__(
        self,
        chain: Chain,
        feed: Feed | OwnLoop,
        context: Context,
        outputs: Outputs | None = None,
        looks: Looks | None = None,
        quality: Quality = "auto",
        messages: Messages | None = None,
        knobs: Knobs | None = None,
    ) -> None:
        self.chain, self.feed, self.looks = chain, feed, looks or Looks(())
        self.messages = messages or Messages()
        self.outputs = outputs or Outputs(feed, self.messages)
        self.renderer = Renderer(context, Assets(self.messages.complain))
        self.pacer = Pacer(quality)
        self.frames = 0
        self.paused = False
        self.is_hidden = False
        self.shows_before = False
        self.before: RenderTexture | None = None
        self.after: RenderTexture | None = None
        self.drawn: Frame | None = None
        """The frame that `after` shows."""
        self.size = (0, 0)
        """Of the result, even while it is drawn smaller."""
        self._study = Study(feed)
        self.knobs = self.renderer.assets.knobs = knobs or Knobs()
        self.viewers: list[Callable[[], None]] = []
        """Each is called when `shown` goes to the outputs."""
        self._sides = SideSources(feed.address, context, self.messages, self.knobs)
        self.renderer.assets.read_live = self._sides.picture
        self._frame: Studied | None = None
        self._clock = self._paused_for = Fraction(0)
        self._arrivals: deque[float] = deque(maxlen=30)
        self._watcher = Watcher(chain, self.looks.all)
        self._unloaded: set[Path] = set()
        self._failure = self._refusal = ""
        self._said: set[str] = set()
        self._stamp_lead = self._new_at = self._repeat_at = 0.0
        self._is_unsent = self._is_stale = False
        whole = describe(Chain(chain, self.looks.all))
        for note in (*whole.unsupplied, *whole.idle_settings(None)):
            _log.warning(note)

    @property
    def rate(self) -> float:
        return (len(self._arrivals) - 1) / max(time.perf_counter() - self._arrivals[0], 1e-3) if self._arrivals else 0.0

    @property
    def now(self) -> float:
        """As a stamp."""
        return time.perf_counter() + self._stamp_lead

    @property
    def sound_level(self) -> float | None:
        """The peak of the last moment, if there is a sound."""
        return float(np.abs(self.feed.ring_buffer.latest(self.now, 4096)).max()) if self.feed.ring_buffer else None

    @property
    def error(self) -> str:
        return self._refusal or self._failure

    @property
    def shown(self) -> RenderTexture | None:
        """What the window and every output get."""
        return array_texture(card(*self.size)) if self.is_hidden and self.after else self.after

    @property
    def position(self) -> float | None:
        """In the file that is playing."""
        return self._frame.captured.settings.input_time if self._frame else None

    def pause(self, is_paused: bool) -> None:
        """A file goes on from where it was."""
        if self.paused and not is_paused and isinstance(self.feed, Feed) and self.feed.duration:
            self.feed.seek(self.position or 0)
        self.paused = is_paused

    def redraw_soon(self) -> None:
        """With the next frame or, if none comes, with the last."""
        self._is_stale = True

    def hide(self, is_hidden: bool) -> None:
        if is_hidden != self.is_hidden:
            self.is_hidden, self._is_stale = is_hidden, True
            self._mute()
            self.renderer.forget()  # what passes and signals remember is from before the gap

    def _mute(self) -> None:
        if self.feed.ring_buffer and self._frame:
            self.feed.ring_buffer.mute(self.is_hidden, self.now - (0 if self.frames else _STALL))

    def step(self, timeout: float, stale: bool = False) -> bool:
        """Draws the next frame, or the same one if it is `stale` or a file changed. Returns whether it drew."""
        is_new = self._take(timeout)
        if not self._frame:
            return False
        self._mute()
        changed, is_due = self._watcher.saved(), not is_new and self._is_due_again()
        sides_go_on = is_due and self._sides.in_use and not self.paused
        stale = stale or (self._is_stale and time.perf_counter() > self._new_at + _SHORT_STALL / 2)
        draws = bool(is_new or changed or stale or sides_go_on or self.looks.is_changing)
        if is_new and not self.after and self.looks.names:
            self._warm_up()
        if is_new and not self.is_hidden:
            self.pacer.next_frame(self._frame, self.outputs.is_behind)
        if draws:
            with self.pacer.working(self.renderer):
                if not (changed and self._reload(changed)) and not (self.is_hidden and self.after):
                    self._draw_or_hold()
                self._is_unsent, self._is_stale = True, False
                if is_new:
                    self.frames += 1
                    self._send(self._frame.captured.stamp)
                    self._new_at = time.perf_counter()
        if is_due:
            self._send(self.now - _REPEAT_LAG)
        return draws

    def _take(self, timeout: float) -> bool:
        """Whether there is a new frame to draw."""
        self._study.level = self._sides.level = self.pacer.level
        if not (frame := self._study.take(timeout)):
            return False
        captured = frame.captured
        self._arrivals.append(captured.moment)
        self._stamp_lead = captured.stamp - captured.moment
        if self._frame and captured.seeks != self._frame.captured.seeks:  # effects then have the time that a render has
            self._paused_for = captured.picture.time - Fraction(captured.settings.input_time or 0)
            self.renderer.forget()
        elif self.paused and self._frame:  # a pause stops the effects' clock as well
            self._paused_for = captured.picture.time - self._clock
            return False
        self._frame = self._sides.main = frame
        self._clock = captured.picture.time - self._paused_for
        return True

    def _is_due_again(self) -> bool:
        """While no frame comes, outputs go on at their rate, so that servers and calls stay connected."""
        now, interval = time.perf_counter(), float(1 / self.feed.rate)
        stall = _SHORT_STALL if self._is_unsent or self._sides.in_use else _STALL + interval
        if now < max(self._new_at + stall, self._repeat_at):
            return False
        self._repeat_at = max(self._repeat_at + interval, now)
        return True

    def _send(self, stamp: float) -> None:
        if picture := self.shown:
            self.outputs.send(self.renderer, picture, self.size, stamp)
            for viewer in self.viewers:
                viewer()
            self._is_unsent = False

    def _warm_up(self) -> None:
        """Draws each look once, since a driver finishes compiling only then."""
        for chain in self.looks.warm_ups(self.chain):
            for with_tables in (True, False):
                graph = self._prepare(chain)
                graph.is_warm_up = with_tables
                self.renderer.draw(graph, self.shows_before)
        self.renderer.executor.resources.keep_programs()
        self.renderer.forget()

    def _prepare(self, chain: Chain) -> FrameGraph:
        assert self._frame
        captured, _, reduced, studied, _ = self._frame
        pixels, time = captured.picture.drawable, float(self._clock)
        return self.renderer.prepare(chain, captured.settings, pixels, time, reduced=reduced, studied=studied)

    def _draw(self, chain: Chain) -> None:
        """Only a frame that has been through the whole chain ever becomes `after`."""
        began = time.perf_counter()
        graph, whole = self._prepare(chain), describe(chain)
        input_size = graph.frame.width, graph.frame.height
        size = graph.size if graph.settings.scale == 1 else chain.output_size(*input_size)
        self.after = self.renderer.draw(graph, self.shows_before)
        self.before, self.drawn, self.size = graph.before, graph.frame, size
        self._study.signals = [signal for signal in whole.all_signals if signal.runs_a_model]
        self.pacer.fit(whole, input_size)
        self._sides.has_begun = True
        self._sides.close_unused(began)

    def _draw_or_hold(self) -> None:
        self._failure = ""
        try:
            self._draw(self.looks.after(self.chain, self.looks.all))
        except FAULTS as error:
            if not self.after:
                raise
            self._failure = f"{named(error)} The last good frame is held."
            if (kind := re.sub(r"[-\d.e+]*\d", "", self._failure)) not in self._said:  # a time or a value may be in it
                self._said.add(kind)
                _log.warning(self._failure)

    def check(self) -> None:
        """Draws the chain as it now is, and raises what is wrong with it."""
        try:
            if self._frame:
                self._draw(self.looks.after(self.chain, self.looks.all))
        except FAULTS as error:
            raise PostFXError(named(error)) from None

    def try_out(self, look: Pass) -> None:
        """Draws the chain with a look, unseen, and raises what is wrong with it."""
        try:
            if self._frame:
                self.renderer.draw(self._prepare(Chain(self.chain, look)))
        except FAULTS as error:
            raise PostFXError(named(error)) from None

    def small_picture(self, longest_side: int, with_look: bool) -> Array | None:
        """What the outputs get; or the same before the look. None while there is nothing that may be shown."""
        if self.is_hidden or self._failure or not self.after:
            return None
        picture = self.renderer.draw(
            self._prepare(self.looks.after(self.chain, self.looks.all) if with_look else self.chain)
        )
        scale = longest_side / max(self.size)
        width, height = (max(round(side * scale), 1) for side in self.size)
        self.renderer.read(picture, array := np.empty((height, width, 3), np.uint8))
        return array

    def _reload(self, changed: set[Path]) -> bool:
        self._unloaded = changed = changed | self._unloaded
        try:
            candidate, looks = (as_chain(reloaded(each, changed)) for each in (self.chain, self.looks.all))
            self._draw(self.looks.after(candidate, looks))
        except FAULTS as error:
            self._refusal = named(error)
            _log.warning(self._refusal)
            return False
        adopt(self.chain, candidate)
        adopt(self.looks.all, looks)
        self._refusal, self._failure, self._unloaded = "", "", set()
        self.messages.say(f"Reloaded {', '.join(sorted(path.name for path in changed))}")
        return True

    def screenshot(self) -> None:
        if picture := self.shown:
            array, name = np.empty((*self.size[::-1], 3), np.uint8), fresh_name("png")
            self.renderer.read(picture, array)
            with staged(Path(name), Guard(overwrite=False)) as part:
                part.write_bytes(encode_picture(array, "PNG", {}))
            self.messages.say(f"Saved {name}")

    def toggle_recording(self) -> None:
        if not self.outputs.is_recording:
            self.outputs.start_recording(fresh_name("mp4"), Guard(overwrite=False))
        elif name := self.outputs.stop_recording(self.now):
            self.messages.say(f"Saved {name}")

    def close(self, hold_last_frame: bool) -> None:
        with closing(self._study), closing(self._sides), closing(self.renderer):
            self.outputs.close(self.now if hold_last_frame else None)
