"""Following whatever is in a box."""

import bisect
import math
import numbers
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..errors import ParameterError
from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.signal import Input, Operation, Signal
from .shapes import Rect
from .small_copies import Halved

if TYPE_CHECKING:
    from ..vision.tracker import Box, Tracker

_SLACK = 0.002  # seconds
_CHUNK_PIXELS = 100e6  # of the frames that are held at once while it goes backward
_ENTRY = 0.5  # seconds before it is found again, in which it may be coming into view
_NOTHING = read_only(np.zeros((1, 1), np.uint8))


@dataclass(frozen=True)
class _OfBox(Signal):
    given: tuple[float, float, float, float]
    at: float

    @contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except ParameterError as error:
            raise ParameterError(f"{self}: {error}") from None

    def note(self, frame: Frame, what: str) -> None:
        frame.assets.note(Path(), f"{self} {what}")

    def __str__(self) -> str:
        return f"@track:{','.join(f'{each:g}' for each in self.given)}"


class _Followed(_OfBox):
    """Its box in this frame; None while there is none yet."""

    run_up = None

    def inputs(self) -> tuple[Signal, ...]:
        return (Halved(),)

    def value(self, frame: Frame) -> "Box | None":
        from ..vision import tracker  # it loads OpenCV

        (before,) = frame.earlier("tracker") or [None]
        if before is not None:
            now = tracker.followed(before, Halved()(frame), frame.time)
        elif frame.time + 1 / frame.rate > self.at + _SLACK:
            with self._named():
                now = tracker.started(Halved()(frame), tracker.Box(*self.given), frame.time)
        else:
            return self._from_later(frame)
        return frame.remember("tracker", now, 1).box

    def _from_later(self, frame: Frame) -> "Box | None":
        times, boxes = frame.remember("backward", (frame.earlier("backward") or [None])[0] or self._backward(frame), 1)
        return boxes[max(bisect.bisect_right(times, frame.time + _SLACK) - 1, 0)] if boxes else None

    def _backward(self, frame: Frame) -> tuple[list[float], list["Box"]]:
        """The times and the boxes of the frames up to its moment, if the input can be read again."""
        from ..media.pyramid import Pyramid
        from ..vision import tracker

        if frame.read_again is None:
            if frame.store.is_film:
                self.note(frame, f"begins at {self.at:g} s, since this input cannot be read backward.")
            return [], []
        found: list[tuple[float, Box]] = []
        now: Tracker | None = None
        given = tracker.Box(*self.given)
        end, chunk = self.at + _SLACK, max(_CHUNK_PIXELS / (frame.width * frame.height), 8) / frame.source_rate
        while end > 0:
            for time, pixels in reversed(list(frame.read_again(max(end - chunk, 0), end))):
                if now is None and time < self.at - 1:
                    raise ParameterError(f"{self}: the film ends before {self.at:g} s.")
                picture = Pyramid.of(pixels)
                with self._named():
                    now = tracker.followed(now, picture, time) if now else tracker.started(picture, given, time)
                found.append((time, now.box))
            if now is None and chunk < end:
                raise ParameterError(f"{self}: the film ends before {self.at:g} s.")
            end -= chunk
        return [time for time, _ in reversed(found)], [box for _, box in reversed(found)]


class _Covered(_OfBox):
    """The same, but also just before it is found again: it goes back along the way that it then takes."""

    time_range = (0.0, _ENTRY)

    def inputs(self) -> tuple[Signal, ...]:
        return (_Followed(self.given, self.at),)

    def value(self, frame: Frame) -> "Box | None":
        followed = _Followed(self.given, self.at)
        box: Box | None = followed(frame)
        if box is None or box.status != "gone":
            return box
        later = ((each.time, followed(each)) for each in frame.around(*self.time_range))
        seen = [(time, each) for time, each in later if each and each.status == "seen"][:4]
        if len(seen) < 2 or seen[-1][0] <= seen[0][0]:
            return box
        (start, first), (end, last) = seen[0], seen[-1]
        x, y = np.array(first[:2]) + np.subtract(last[:2], first[:2]) * (frame.time - start) / (end - start)
        is_at_the_edge = max(abs(x - 0.5) + first.width / 2, abs(y - 0.5) + first.height / 2) > 0.5
        doubt = 0.15 * math.dist((x, y), first[:2])
        return (
            first._replace(x=x, y=y, status="unsure", doubt=doubt)
            if is_at_the_edge or start - frame.time < 0.1
            else box
        )


class _Centre(_OfBox):
    kind = "point"

    def inputs(self) -> tuple[Signal, ...]:
        return (_Covered(self.given, self.at),)

    def value(self, frame: Frame) -> tuple[float, float]:
        x, y, *_ = _Covered(self.given, self.at)(frame) or self.given
        return float(x), float(y)


@dataclass(frozen=True)
class Track(Signal):
    """Follows what is in that box at AT seconds. A mask; and where a point is wanted, its centre."""

    x: float
    y: float
    width: float
    height: float
    at: float = 0.0

    kind = "mask"
    example = "0.5,0.5,0.2,0.2"

    def __post_init__(self) -> None:
        if not all(isinstance(each, numbers.Real) for each in (*self._box, self.at)) or not 0 <= self.at < math.inf:
            raise ParameterError("Track takes a centre and a size in uv, and a time from 0 in seconds.")
        try:
            Rect(*self._box)
        except ParameterError as error:
            raise ParameterError(f"Track's box is written as a Rect is. {error}") from None
        if not (0 <= self.x <= 1 and 0 <= self.y <= 1 and max(self.width, self.height) <= 1):
            raise ParameterError("Track's box must lie on the frame, which runs from 0 to 1 each way.")

    @property
    def _box(self) -> tuple[float, float, float, float]:
        return self.x, self.y, self.width, self.height

    @property
    def as_point(self) -> Signal:
        return _Centre(self._box, self.at)

    def box_in(self, frame: Frame) -> tuple[float, float, float, float]:
        """Its centre and size in a frame that has been drawn."""
        box: Box | None = frame.known(_Covered(self._box, self.at))
        return (float(box.x), float(box.y), float(box.width), float(box.height)) if box else self._box

    def __iter__(self) -> Iterator[Operation]:
        """Its centre, as two numbers."""
        return iter((Operation("x", self), Operation("y", self)))

    def inputs(self) -> tuple[Input, ...]:
        return (Input(_Covered(self._box, self.at)),)

    def value(self, frame: Frame) -> Array:
        from ..vision import tracker

        covered = _Covered(self._box, self.at)
        if (box := covered(frame)) and box.status == "lost":
            moment = max(frame.time + tracker.PATIENCE * (1 if frame.time < self.at else -1), 0)
            covered.note(frame, f"was lost in the middle of the picture at {moment:.1f} s. Check the result there.")
        is_there = box and box.status in ("seen", "unsure")
        return read_only(tracker.mask_of(box, frame.width, frame.height)) if is_there else _NOTHING
