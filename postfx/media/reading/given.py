"""Frames that a program hands over: one picture, or an iterable of frames or of times and frames."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from ...errors import FrameError, MediaError, ParameterError
from ...gl.arrays import as_bytes, as_frame, as_words, channels_last, over_black, reordered
from ...gl.foreign import check_float_range, is_array_like, is_pil
from ...gl.layers import as_layers
from ...limits import check_frame_size
from ..options import parse_rate, parse_seconds
from ..source import Framing, MediaSource
from ..stills.still import Still
from ..timeline import SLACK
from .pictures import ArraySource, StillSource

NAME = "the input"
_TICKS = 90_000
Floats = Literal["bytes", "words", "light"]
_AS_INTEGERS = {"bytes": as_bytes, "words": as_words}


def given_source(
    given: Any,
    framing: Framing,
    rate: Fraction | None,
    order: str,
    is_live: bool = False,
    note: Callable[[], Any] | None = None,
    floats: Floats = "bytes",
) -> MediaSource:
    """`note` is called as soon as a loop has given each frame. `floats` says what frames of floats become."""
    if is_array_like(given):
        array = channels_last(given, "The input")
        is_several = array.ndim == 4 or (array.ndim == 3 and array.shape[2] not in (1, 3, 4))
        if not is_several:
            return StillSource(_still(given, order, floats), NAME, framing, rate)
        given = array
    if not isinstance(given, Iterable):
        raise ParameterError(f"The input is a file's name, a picture or an iterable of frames, not {given!r:.80}.")
    return FrameSource(given, framing, rate, order, is_live, note, floats)


def _still(frame: Any, order: str, floats: Floats, layers: Any = None) -> Still:
    """A copy, since a loop often draws its next frame into the same array."""
    array = reordered(as_frame(channels_last(frame, "A frame"), "A frame"), "rgb" if is_pil(frame) else order)
    if floats != "light":
        check_float_range(array)
    check_frame_size(array.shape[1], array.shape[0], "A frame")
    tags = {"icc_profile": frame.info["icc_profile"]} if is_pil(frame) and frame.info.get("icc_profile") else {}
    is_colour = is_pil(frame) and frame.mode in ("RGB", "RGBA", "P")
    is_light = array.dtype == np.float32 and floats == "light"
    pixels = np.array(array) if array.dtype != np.float32 or is_light else _AS_INTEGERS[floats](array)
    return Still(pixels, tags if is_colour else {}, float_bits=32 * is_light, layers=as_layers(layers, order))


def _parts(item: Any, number: int) -> tuple[Any, Any, Any]:
    """The time, the frame and the layers."""
    parts = list(item) if isinstance(item, (tuple, list)) and 0 < len(item) <= 3 else [item]
    layers = parts.pop() if len(parts) > 1 and isinstance(parts[-1], Mapping) else None
    if len(parts) > 2 or (len(parts) == 2 and is_array_like(parts[0]) and np.size(parts[0]) != 1):
        raise ParameterError(
            f"Item {number} of the input is not a frame, (seconds, frame) or (seconds, frame, layers). "
            'To give a second picture, name it: yield frame, {"depth": depth}.'
        )
    return parts[0] if len(parts) == 2 else None, parts[-1], layers


class FrameSource(ArraySource):
    is_users_code = True

    def __init__(
        self,
        given: Iterable[Any],
        framing: Framing,
        rate: Fraction | None,
        order: str,
        is_live: bool,
        note: Callable[[], Any] | None,
        floats: Floats,
    ) -> None:
        """If it `is_live`, no frame is asked for before the last has been used."""
        super().__init__(NAME)
        self._order, self._looks_ahead, self._end = order, not is_live, Fraction(0)
        self._floats = floats
        self._take_note, self._untimed, self._notes = note, deque[Any](), deque[tuple[Fraction, Any]]()
        frames = self._checked(given)
        if not (first := list(itertools.islice(frames, 1 if is_live else 2))):
            raise MediaError("The input gave no frame.")
        self._frames = itertools.chain(first, frames)
        self.first_time = first[0][0]
        """None if frames come without times."""
        if rate is None and self.first_time is not None and (second := first[-1][0]) and second > self.first_time:
            rate = parse_rate(round(min(max(1 / float(second - self.first_time), 1), 240), 2))
        rate, is_steady = rate or Fraction(30), self.first_time is None
        tick, count = 1 / rate if is_steady else Fraction(1, _TICKS), len(given) if isinstance(given, Sized) else None
        self._describe(first[0][1], framing, rate=rate, time_base=tick, frames=count, steady=is_steady)

    def _checked(self, given: Iterable[Any]) -> Iterator[tuple[Fraction | None, Still]]:
        before: Fraction | None = None
        for number, item in enumerate(given):
            time, frame, layers = _parts(item, number)
            if time is not None:
                seconds = parse_seconds(time.item() if hasattr(time, "item") else time, "time") or 0
                time = Fraction(round(seconds * _TICKS), _TICKS)
            if number and (time is None) != (before is None):
                raise ParameterError(f"Either every frame has a time or none has, and frame {number} differs.")
            if time is not None and before is not None and time <= before:
                raise ParameterError(f"Times must increase, and {float(time):g} s follows {float(before):g} s.")
            try:
                still, before = _still(frame, self._order, self._floats, layers), time
            except FrameError as error:
                raise FrameError(f"Frame {number} of the input: {error}") from None
            if self._take_note:
                self._untimed.append(self._take_note())
            yield time, still

    def _stills(self, start: Fraction) -> Iterator[tuple[Still, Fraction, Fraction]]:
        step, frames = 1 / self.info.rate, self._frames
        pairs = (
            itertools.pairwise(itertools.chain(frames, [None])) if self._looks_ahead else ((f, None) for f in frames)
        )
        for number, (this, following) in enumerate(pairs):
            assert this
            time, still = number * step if this[0] is None else this[0], this[1]
            step = following[0] - time if following and following[0] is not None else step
            if still.pixels.shape[2] == 4 and not self.info.alpha:
                self.note("The input begins with a frame that has no alpha, so transparent parts are black.")
                still = replace(still, pixels=over_black(still.pixels))
            self._end = time + step
            if self._untimed:
                self._notes.append((time, self._untimed.popleft()))
            yield still, time, step

    def noted_at(self, time: Fraction) -> Any:
        """The note of the frame that shows then, or None. Ask in order."""
        while len(self._notes) > 1 and self._notes[1][0] <= time + SLACK:
            self._notes.popleft()
        return self._notes[0][1] if self._notes else None

    def end(self) -> Fraction:
        return self._end

    def is_steady(self) -> bool:
        return self.info.steady

    def before(self, time: Fraction, frames: int) -> Fraction:
        return Fraction(0)
