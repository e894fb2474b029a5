"""Sending live frames and sound somewhere without ever holding up the next frame."""

import math
import time as clock
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from ...errors import MediaError
from ...gl.planes import Pixels, Planes, size_of
from ...graph.draw import RenderTexture
from ...graph.graph import temporary
from ...graph.renderer import Renderer
from ...media.extras import ADDED, Extras, Track
from ...media.scaling import enlarge_into, resized
from ...media.sound.playback import Playback, Silence
from ...media.source import Picture
from ...media.threads import Consumer
from ...media.writing.formats import Output
from ...media.writing.sinks import Sink, blank_frame
from ...media.yuv import to_rgb
from ...sound.ring_buffer import RingBuffer
from .letterbox import present

_QUEUE = 16
_STALL = 0.5  # seconds
_FIRST_WAIT, _LONGEST_WAIT, _STEADY = 0.5, 8.0, 1  # seconds


class Sender:
    """The sink is opened, written and closed on a thread of its own.

    A frame that it has no time for is dropped. Sound is not: each frame takes all that is on the tape before it.
    """

    def __init__(
        self,
        name: str,
        output: Output,
        open: Callable[[str, Output, Extras], Sink],
        ring_buffer: RingBuffer | Silence | None = None,
    ) -> None:
        self.name = name
        self._output, self._open, self._ring_buffer = output, open, ring_buffer
        self.has_opened = False
        self._began: float | None = None
        self._origin = Fraction(0)
        """The time at which the sink was opened, which is 0 to it."""
        self._last: Picture | None = None
        self._sink: Sink | None = None
        self._playback: Playback | None = None
        self._writer: Consumer[Picture] = Consumer(
            self._write, self._finish, lambda: self._sink.close() if self._sink else None, _QUEUE
        ).__enter__()

    def _write(self, picture: Picture) -> None:
        if not self._sink:
            self._sink = self._open(self.name, self._output, Extras((Track(ADDED),) * bool(self._ring_buffer)))
            self._origin, self.has_opened = picture.time, True
            if self._ring_buffer:
                self._playback = Playback(self._ring_buffer, (self._began or 0) + float(self._origin))
        time = picture.time - self._origin
        self._sink.write(replace(picture, frame=self._enlarged(picture.frame), time=time))
        if self._playback:
            self._sink.carry(self._playback.until(time))

    def _finish(self) -> None:
        if self._sink and self._last:
            if self._playback:
                self._sink.carry(self._playback.rest(self._last.time + self._last.duration - self._origin))
            self._sink.finish()

    def _since_start(self, stamp: float) -> Fraction:
        self._began = stamp if self._began is None else self._began
        return Fraction(round((stamp - self._began) * 1000), 1000)

    def _put(self, picture: Picture) -> None:
        self._last = picture
        self._writer.put(picture)

    @property
    def seconds(self) -> float:
        return float(self._last.time) if self._last else 0.0

    @property
    def is_behind(self) -> bool:
        """Whether frames are waiting for the encoder."""
        return self._sink is not None and self._writer.waiting > 1

    def send(self, renderer: Renderer, texture: RenderTexture, size: tuple[int, int], stamp: float) -> None:
        """`size` is the picture's own. The texture may be a smaller copy, which the writer's thread enlarges."""
        if self._writer.busy:
            return
        output = self._output
        if size != (room := (output.info.width, output.info.height)):  # the chain's size changed; an encoder's cannot
            with renderer.drawing():
                present(texture, texture := temporary(*room), room)
        elif texture.size != size and (output.width, output.height) == size:
            width, height = texture.size
            output = replace(output, width=width, height=height, info=replace(output.info, width=width, height=height))
        renderer.read(texture, frame := blank_frame(output))
        self._put(Picture(frame, self._since_start(stamp), 1 / self._output.info.rate))

    def _enlarged(self, frame: Pixels) -> Pixels:
        if size_of(frame) == (size := (self._output.info.width, self._output.info.height)):
            return frame
        if isinstance(frame, Planes) and isinstance(large := blank_frame(self._output), Planes):
            return enlarge_into(frame, large)
        return resized(to_rgb(frame, 4) if isinstance(frame, Planes) else frame, size)

    def close(self, hold_until: float | None = None) -> None:
        """With `hold_until`, the last picture stays up to that stamp, as it did in the window."""
        try:
            if self._last and hold_until and (end := self._since_start(hold_until)) > self._last.time + _STALL:
                self._put(replace(self._last, time=end))
            self._writer.finish()
        finally:
            self._writer.__exit__()


class ReconnectingSender(Sender):
    """Once it has worked, it is opened again whenever it fails, after a wait that grows."""

    def __init__(
        self,
        name: str,
        output: Output,
        open: Callable[[str, Output, Extras], Sink],
        ring_buffer: RingBuffer | Silence | None,
        complain: Callable[[str], None],
    ) -> None:
        self._complain = complain
        self._wait, self._retry_at, self._is_lost = _FIRST_WAIT, 0.0, False
        super().__init__(name, output, open, ring_buffer)

    def send(self, renderer: Renderer, texture: RenderTexture, size: tuple[int, int], stamp: float) -> None:
        is_opening = self._is_lost and not self._sink and self._writer.waiting  # for seconds, maybe, as frames grow old
        if clock.monotonic() >= self._retry_at and not is_opening:
            super().send(renderer, texture, size, stamp)

    def _write(self, picture: Picture) -> None:
        if clock.monotonic() < self._retry_at:
            return
        try:
            super()._write(picture)
        except MediaError as error:
            if not self.has_opened:
                raise
            self._let_go(error)
            return
        if picture.time - self._origin > _STEADY:
            self._wait = _FIRST_WAIT
            if self._is_lost:
                self._is_lost = False
                self._complain(f"Sending to {self.name} works again.")

    def _let_go(self, error: MediaError) -> None:
        if not self._is_lost:
            self._complain(f"{error} It is tried again until it works, and the rest goes on.")
        sink, self._sink, self._is_lost, self._retry_at = self._sink, None, True, math.inf
        if sink:
            sink.close()
        self._retry_at, self._wait = clock.monotonic() + self._wait, min(2 * self._wait, _LONGEST_WAIT)

    def _finish(self) -> None:
        with suppress(MediaError):
            super()._finish()
