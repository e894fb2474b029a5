"""A chain running on a feed: drawing each new frame, reloading, and sending the result on."""

import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from ...chain.chain import Chain
from ...chain.sizing import sized
from ...errors import PostFXError
from ...files.staging import Guard, staged
from ...gl.arrays import Array
from ...gl.context import Context
from ...gl.layers import LayerFeed
from ...gl.planes import size_of
from ...graph.description import describe
from ...graph.draw import RenderTexture, array_texture
from ...graph.notes import idle_settings, unsupplied
from ...graph.passes import Pass
from ...graph.placement import Warp
from ...graph.renderer import Renderer
from ...media.source import Framing
from ...media.stills.encode import encode_picture
from ...store.assets import Assets
from ...store.frame import Frame
from ...store.knobs import Knobs
from ..faults import FAULTS, named
from ..messages import Messages
from ..outputs.outputs import Outputs, fresh_name
from ..quality import Quality
from ..setup.looks import Looks
from ..sources.feed import CapturedFrame, Feed
from ..sources.own_loop import OwnLoop
from .card import card
from .clock import Clock
from .hold import Hold
from .intake import Intake, Taken
from .pacer import Pacer
from .reload import Reloader
from .repeats import Repeats
from .side_sources import SideSources

_MUTE_LEAD = 0.5  # seconds of sound before the first frame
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
        layers: LayerFeed | None = None,
    ) -> None:
        self.chain, self.feed, self.looks = chain, feed, looks or Looks(())
        self.messages = messages or Messages()
        self.outputs = outputs or Outputs(feed, self.messages)
        self.renderer = Renderer(context, Assets(self.messages.complain))
        self.pacer = Pacer(quality)
        self.framing = Framing()
        self.frames = 0
        self.is_hidden = False
        self.shows_before = False
        self.before: RenderTexture | None = None
        self.after: RenderTexture | None = None
        self.drawn: Frame | None = None
        """The frame that `after` shows."""
        self.warps: tuple[Warp, ...] = ()
        self.warps_around: dict[int, tuple[int, int]] = {}
        """These two are as its graph had them."""
        self.saved: list[Path] = []
        """The recordings, snapshots and chains that it has written."""
        self.size = (0, 0)
        """Of the result, even while it is drawn smaller."""
        self.hold = Hold()
        self._clock, self._repeats = Clock(), Repeats()
        self._intake = Intake(self.renderer, self._capture, takes_ahead=isinstance(feed, Feed))
        self._intake.layers = layers or LayerFeed()
        self.knobs = self.renderer.assets.knobs = knobs or Knobs()
        self.viewers: list[Callable[[], None]] = []
        """Each is called when `shown` goes to the outputs."""
        self._sides = SideSources(feed.address, context, self.messages, self.knobs)
        self.renderer.assets.read_live = self._sides.picture
        self._arrivals: deque[float] = deque(maxlen=30)
        self._reloader = Reloader(chain, self.looks.all)
        self._stamp_lead = 0.0
        self._is_stale = False
        self._shows_card = False
        """From when it is hidden until a frame has been drawn after it is shown again."""
        whole = describe(Chain(chain, self.looks.all))
        for note in (*unsupplied(whole), *idle_settings(whole, None)):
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
        return self._reloader.refusal or self.hold.message

    @property
    def shown(self) -> RenderTexture | None:
        """What the window and every output get."""
        return array_texture(card(*self.size)) if self._shows_card and self.after else self.after

    @property
    def position(self) -> float | None:
        """In the file that is playing."""
        return self._intake.current.settings.input_time if self._intake.current else None

    @property
    def paused(self) -> bool:
        return self._clock.is_paused

    def pause(self, is_paused: bool) -> None:
        """A file goes on from where it was."""
        if self.paused and not is_paused and isinstance(self.feed, Feed) and self.feed.duration:
            self.feed.seek(self.position or 0)
        self._clock.is_paused = is_paused

    def keep_the_films_time(self) -> float:
        """From now on the effects see a file's own time, as in a render, however often it has looped. Gives that."""
        current = self._intake.current
        if current and self.feed.duration and self.position is not None:
            self._clock.take_the_films(self.position)
            current.time = self.position
        return current.time if current else 0.0

    def redraw_soon(self) -> None:
        """With the next frame or, if none comes, with the last."""
        self._is_stale = True

    def hide(self, is_hidden: bool) -> None:
        if is_hidden != self.is_hidden:
            self.is_hidden, self._intake.analyses = is_hidden, not is_hidden
            self._is_stale = self._shows_card = True
            self.looks.finish_fade()
            self._mute()
            self.renderer.forget()  # what passes and signals remember is from before the gap

    def _mute(self) -> None:
        if self.feed.ring_buffer and self._intake.current:
            self.feed.ring_buffer.mute(self.is_hidden, self.now - (0 if self.frames else _MUTE_LEAD))

    def step(self, timeout: float, stale: bool = False) -> bool:
        """Draws the next frame, or the same one if it is `stale` or a file changed. Returns whether it drew."""
        self._intake.level = self._sides.level = self.pacer.level
        is_new = self._intake.advance(timeout)
        if self._intake.current is None:
            return False
        self._mute()
        if self.is_hidden:
            self.looks.finish_fade()
        if is_new:
            self._show_new(self._intake.current)
            return True
        return self._show_again(stale)

    def _capture(self, timeout: float) -> tuple[CapturedFrame, float] | None:
        if (captured := self.feed.take(timeout)) is None:
            return None
        self._arrivals.append(captured.moment)
        self._stamp_lead = captured.stamp - captured.moment
        if self._clock.has_jumped(captured):
            self.renderer.forget()
        clock = self._clock.time_of(captured)
        return None if clock is None else (captured, clock)

    def _show_new(self, taken: Taken) -> None:
        self._sides.main = taken.captured
        if not self.after and self.looks.names:
            self._warm_up()
        if not self.is_hidden:
            self.pacer.next_frame(taken, self.outputs.is_behind)
        with self.pacer.working(self.renderer):
            self._refresh(self._reloader.saved())
            self.frames += 1
            self._send(taken.captured.stamp)
            self._repeats.note_new_frame()

    def _show_again(self, stale: bool) -> bool:
        """With no new frame. Returns whether it drew."""
        has_sides = self._sides.in_use
        is_due, saved = self._repeats.is_due(float(1 / self.feed.rate), has_sides), self._reloader.saved()
        is_overdue = self._is_stale and self._repeats.is_stalled
        sides_go_on = is_due and has_sides and not self.paused
        is_changing = self.looks.is_changing or (is_due and self.knobs.is_moving)
        draws = bool(stale or saved or is_overdue or sides_go_on or is_changing)
        if draws:
            with self.pacer.working(self.renderer):
                self._refresh(saved)
        if is_due:
            self._send(self.now - _REPEAT_LAG)
        return draws

    def _refresh(self, saved: set[Path]) -> None:
        """Draws the current frame, with any files that were saved."""
        if saved and (names := self._reloader.reload(saved, lambda *both: self._draw(self.looks.after(*both)))):
            self.messages.say(f"Reloaded {names}")
        elif not (self.is_hidden and self.after):
            self._draw_or_hold()
        self._repeats.is_unsent, self._is_stale = True, False

    def _send(self, stamp: float) -> None:
        if picture := self.shown:
            self.outputs.send(self.renderer, picture, self.size, stamp)
            for viewer in self.viewers:
                viewer()
            self._repeats.is_unsent = False

    def _warm_up(self) -> None:
        """Draws each look once, since a driver finishes compiling only then."""
        for chain in self.looks.warm_ups(self.chain):
            for with_tables in (True, False):
                graph = self._intake.graph(chain)
                graph.is_warm_up = with_tables
                self.renderer.draw(graph, self.shows_before)
        self.renderer.executor.resources.keep_programs()
        self.renderer.forget()

    def _draw(self, chain: Chain) -> None:
        """Only a frame that has been through the whole chain ever becomes `after`."""
        assert self._intake.current
        began, input_size = time.perf_counter(), size_of(self._intake.current.captured.picture.drawable)
        graph = self._intake.graph(chain := sized(chain, input_size, self.framing))
        size = graph.size if graph.settings.scale == 1 else chain.output_size(*input_size)
        self.after = self.renderer.draw(graph, self.shows_before)
        self.before, self.drawn, self.size, self._shows_card = graph.before, graph.frame, size, self.is_hidden
        self.warps, self.warps_around = graph.warps, graph.warps_around
        self.hold.release()
        self.pacer.fit(describe(chain), input_size)
        self._sides.has_begun = True
        self._sides.close_unused(began)

    def _draw_or_hold(self) -> None:
        try:
            self._draw(self.looks.after(self.chain, self.looks.all))
        except FAULTS as error:
            if not self.after:
                raise
            self.hold.fail(error)

    def check(self) -> None:
        """Draws the chain as it now is, and raises what is wrong with it."""
        try:
            if self._intake.current:
                self._draw(self.looks.after(self.chain, self.looks.all))
        except FAULTS as error:
            raise PostFXError(named(error)) from None

    def try_out(self, look: Pass) -> None:
        """Draws the chain with a look, unseen, and raises what is wrong with it."""
        try:
            if self._intake.current:
                self.renderer.draw(self._intake.graph(Chain(self.chain, look)))
        except FAULTS as error:
            raise PostFXError(named(error)) from None

    def small_picture(self, longest_side: int, with_look: bool) -> Array | None:
        """What the outputs get; or the same before the look. None while there is nothing that may be shown."""
        if self._shows_card or self.hold.message or not self.after:
            return None
        chain = self.looks.after(self.chain, self.looks.all) if with_look else self.chain
        picture = self.renderer.draw(self._intake.graph(chain))
        scale = longest_side / max(self.size)
        width, height = (max(round(side * scale), 1) for side in self.size)
        self.renderer.read(picture, array := np.empty((height, width, 3), np.uint8))
        return array

    def picture_after(self, chain: Chain) -> Array:
        """The current frame through another chain, unseen."""
        picture = self.renderer.draw(self._intake.graph(chain))
        self.renderer.read(picture, array := np.empty((picture.height, picture.width, 3), np.uint8))
        return array

    def screenshot(self) -> None:
        if picture := self.shown:
            array, name = np.empty((*self.size[::-1], 3), np.uint8), fresh_name("png")
            self.renderer.read(picture, array)
            with staged(Path(name), Guard(overwrite=False)) as part:
                part.write_bytes(encode_picture(array, "PNG", {}))
            self.note_saved(Path(name))

    def note_saved(self, path: Path) -> None:
        self.saved.append(path.absolute())
        self.messages.say(f"Saved {path.absolute()}")

    def toggle_recording(self) -> None:
        if not self.outputs.is_recording:
            self.outputs.start_recording(fresh_name("mp4"), Guard(overwrite=False))
        elif name := self.outputs.stop_recording(self.now):
            self.note_saved(Path(name))

    def close(self, hold_last_frame: bool) -> None:
        with closing(self._sides), closing(self.renderer):
            self.outputs.close(self.now if hold_last_frame else None)
