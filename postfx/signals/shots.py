"""Which frames belong to one shot."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.pictures import Decoded, Picture
from ..store.signal import Input, Signal
from .small_copies import Halved

_ANOTHER_PICTURE = 6  # mean difference in levels
_HALVED = Halved(as_drawn=True)


@dataclass(frozen=True)
class Thumbnail(Picture):
    def inputs(self) -> tuple[Signal, ...]:
        return (Decoded(as_drawn=True),)

    def value(self, frame: Frame) -> Array:
        from ..vision import shots  # it loads OpenCV

        return shots.rough_thumbnail(Decoded(as_drawn=True)(frame))


@dataclass(frozen=True)
class _CutSince(Signal):
    """Whether a frame is of another shot than the one so many before it."""

    distance: int

    def inputs(self) -> tuple[Input, ...]:
        return Input(Thumbnail(), (-self.distance, 0)), Input(_HALVED, (-1, 0), is_optional=True)

    def value(self, frame: Frame) -> bool:
        from ..vision import shots

        if (before := frame.neighbour(-self.distance)) is None:
            return False
        if (before.width, before.height) != (frame.width, frame.height):
            return True
        if not shots.is_cut(Thumbnail()(before), Thumbnail()(frame)):
            return False
        # A cut from one frame to the next is confirmed from all of their rows.
        return self.distance > 1 or shots.is_cut(shots.thumbnail(_HALVED(before)), shots.thumbnail(_HALVED(frame)))


SHOT_INPUTS = Thumbnail(), _CutSince(1)
"""What it takes to tell the shots apart, over a signal's own range."""


def shot_inputs(first: int, last: int) -> tuple[Input, ...]:
    """What it takes to tell the shots apart among the frames at those offsets."""
    return (Input(Thumbnail(), (first, last)), Input(_CutSince(1), (first + 1, last))) if first < last else ()


def may_be_unrelated(before: Frame, after: Frame) -> bool:
    """A caller who gives no time may be going through a film, or through a folder of photos."""
    if before.time == after.time and (before.width, before.height) == (after.width, after.height):
        return bool(np.abs(Thumbnail()(before).astype(int) - Thumbnail()(after)).mean() > _ANOTHER_PICTURE)
    return bool(_CutSince(after.index - before.index)(after))


def same_shot(frame: Frame, first: int, last: int) -> range:
    """Those of the offsets from `first` to `last` at which there is a frame, with no cut on the way."""

    def reach(offsets: range) -> int:
        """How many of those frames in a row go on from the frame before."""
        pairs = takewhile(all, ((frame.neighbour(offset - 1), frame.neighbour(offset)) for offset in offsets))
        cuts = frame.values_in((later for _, later in pairs if later), _CutSince(1))
        return len(list(takewhile(operator.not_, cuts)))

    return range(-reach(range(0, first, -1)), reach(range(1, last + 1)) + 1)


def shot_numbers(frames: Sequence[Frame]) -> list[int]:
    """A shot that comes back after a flash, or after something has passed the lens, keeps its number."""
    from ..vision import shots

    numbers, last_of = [0], {0: frames[0]}
    for frame, thumbnail in zip(frames[1:], frames[0].values_in(frames[1:], Thumbnail()), strict=True):
        number = numbers[-1]
        if not (frame.time > last_of[number].time and shots.is_blank(thumbnail)):
            if may_be_unrelated(last_of[number], frame):
                others = (other for other in list(last_of)[-3:] if other != number)
                alike = (other for other in others if not may_be_unrelated(last_of[other], frame))
                number = next(alike, len(last_of))
            last_of[number] = frame
        numbers.append(number)
    return numbers


@dataclass(frozen=True)
class Cut(Signal):
    """1 in the first frame after a cut between shots, and otherwise 0."""

    kind = "number"

    def inputs(self) -> tuple[Input, ...]:
        return shot_inputs(-1, 0)

    def value(self, frame: Frame) -> bool:
        return bool(_CutSince(1)(frame))


@dataclass(frozen=True)
class Shot(Signal):
    """The offsets within `frame_range` that are frames of this shot. A pass reads it with `self.signal()`."""

    frame_range: tuple[int, int] = (-1, 0)

    kind = "table"
    has_text = False

    def inputs(self) -> tuple[Input, ...]:
        return shot_inputs(*self.frame_range)

    def value(self, frame: Frame) -> range:
        return same_shot(frame, *self.frame_range)
