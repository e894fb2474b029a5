"""Writing one's own frames from Python."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import numpy as np

from .. import limits
from ..chain.chain import Order
from ..errors import FrameError, MediaError, ParameterError, check_choice
from ..files.staging import Guard
from ..gl.arrays import Array, as_frame, channels_last, over_black, reordered
from ..gl.foreign import check_float_range, is_pil
from ..media.convert import from_array
from ..media.extras import Extras
from ..media.options import parse_rate, parse_seconds
from ..media.sound.song import Song
from ..media.source import Picture, VideoInfo
from ..media.writing.encoders import Encoder
from ..media.writing.formats import kind_of, plan_output
from ..media.writing.outputs import check_target, claimed, staged_sink
from ..media.writing.sinks import Sink


class VideoWriter:
    """Writes arrays as a video, GIF or numbered sequence, which gets its name when the `with` block ends well.

    `sound` is a file whose sound goes along. Frames' times are times in that file, and the video begins at the first.
    Calls from several threads take turns.
    """

    def __init__(
        self,
        output: str | os.PathLike[str],
        *,
        fps: float | Fraction | str = 30,
        codec: str | None = None,
        crf: float | None = None,
        preset: str | None = None,
        order: Order = "rgb",
        overwrite: bool = False,
        sound: str | os.PathLike[str] | None = None,
    ) -> None:
        check_choice("order", order, ("rgb", "bgr"))
        self._name, self._order, self._encoder = os.fspath(output), order, Encoder(codec, crf, preset)
        self._rate = parse_rate(fps) or Fraction(30)
        self._kind, self._format = kind_of(self._name, several_frames=True)
        if self._kind == "still":
            raise ParameterError(
                f"{self._name} holds one picture. Write a video, or a sequence such as 'frame%04d.png'."
            )
        self._guard = Guard(overwrite)
        self._song = None if sound is None else Song(sound)
        check_target(self._name, self._kind, self._guard, [] if sound is None else [Path(sound)])
        self._lock = threading.Lock()
        self._stack = ExitStack()
        self._sink: Sink | None = None
        self._held: Picture | None = None
        self._closed = False

    def write(self, frame: Any, time: float | None = None) -> None:
        """Adds a frame at `time` seconds; by default, 1/fps after the last."""
        with self._lock:
            self._write(frame, time)

    def _write(self, frame: Any, time: float | None) -> None:
        if self._closed:
            raise MediaError(f"{self._name} has been closed.")
        array = reordered(as_frame(channels_last(frame, "The frame")), "rgb" if is_pil(frame) else self._order)
        held, moment, is_deep = self._held, parse_seconds(time, "time"), array.dtype == np.uint16
        if array.dtype == np.float32:
            check_float_range(array)
            array = np.round(np.nan_to_num(array).clip(0, 1) * 65535).astype(np.uint16)
        sink = self._sink = self._sink or self._open(array, is_deep, moment or Fraction(0))
        info = sink.output.info
        if array.shape[:2] != (info.height, info.width):
            raise FrameError(
                f"The frame is {array.shape[1]}x{array.shape[0]}, and the first was {info.width}x{info.height}."
            )
        if array.shape[2] == 4 and not sink.output.alpha:
            array = over_black(array)
        if moment is None:
            moment = held.time + held.duration if held else Fraction(0)
        if held:
            if moment <= held.time:
                raise ParameterError(f"Times must increase, and {float(moment):g} s follows {float(held.time):g} s.")
            with self._ending_on_failure():
                self._put(sink, replace(held, duration=moment - held.time))
        self._held = Picture(from_array(array.copy()), moment, 1 / self._rate)

    def _put(self, sink: Sink, picture: Picture) -> None:
        if self._song and self._kind == "video":
            sink.carry(self._song.until(picture.time + picture.duration))
        sink.write(picture)

    @contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        """An encoder or muxer that has failed is not safe to use again."""
        try:
            yield
        except BaseException:
            self._closed = True
            with self._stack:
                raise

    def _open(self, first: Array, deep: bool, start: Fraction) -> Sink:
        height, width, channels = first.shape
        limits.check_frame_size(width, height, "The frame")
        info = VideoInfo(width, height, self._rate, 1 / self._rate, bits=16 if deep else 8, alpha=channels == 4)
        output = plan_output(self._kind, self._format, info, self._encoder, to_pipe=self._name == "-")
        with ExitStack() as stack:
            stack.enter_context(claimed(self._name, self._kind, self._guard))
            with_sound = (Extras((self._song.track,)), start) if self._song else ()
            sink = stack.enter_context(staged_sink(self._name, output, self._guard, *with_sound))
            stack.callback(sink.close)
            self._stack = stack.pop_all()
        if info.alpha and not output.alpha:
            sink.notices.append(f"{self._name} cannot hold alpha, so transparent parts are black.")
        if self._song and self._kind == "sequence":
            sink.notices.append("The sound was dropped: pictures cannot hold it.")
        return sink

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = True
            with self._stack:
                if not self._sink or not self._held:
                    raise MediaError(f"{self._name} was not written: it was given no frame.")
                self._put(self._sink, self._held)
                if self._song:
                    self._sink.notices += self._song.misfit(self._held.time + self._held.duration)
                self._sink.finish()
        for notice in self._sink.notices:
            logging.getLogger("postfx").warning(notice)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: Any) -> None:
        if exc_info[0] is None:
            self.close()
        with self._lock:
            self._closed = True
            self._stack.__exit__(*exc_info)
