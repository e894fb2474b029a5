"""Which frames belong to one shot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.signal import Signal

_ANOTHER_PICTURE = 6  # mean difference in levels


def _thumbnail(frame: Frame) -> Array:
    from ..vision import shots  # it loads OpenCV

    return frame.once("thumbnail", lambda: shots.thumbnail(frame.packed_as_drawn))


def is_cut(before: Frame, after: Frame) -> bool:
    from ..vision import shots

    if (before.width, before.height) != (after.width, after.height):
        return True
    return after.once(("cut", before.index), lambda: shots.is_cut(_thumbnail(before), _thumbnail(after)))


def may_be_unrelated(before: Frame, after: Frame) -> bool:
    """A caller who gives no time may be going through a film, or through a folder of photos."""
    if before.time == after.time and (before.width, before.height) == (after.width, after.height):
        return bool(np.abs(_thumbnail(before).astype(int) - _thumbnail(after)).mean() > _ANOTHER_PICTURE)
    return is_cut(before, after)


def same_shot(frame: Frame, first: int, last: int) -> range:
    """Those of the offsets from `first` to `last` at which there is a frame, with no cut on the way."""

    def reach(direction: int, limit: int) -> int:
        near = frame
        for count in range(limit):
            far = near.neighbours.get(near.index + direction)
            if far is None or (is_cut(near, far) if direction > 0 else is_cut(far, near)):
                return count
            near = far
        return limit

    return range(-reach(-1, -first), reach(1, last) + 1)


def shot_numbers(frames: Sequence[Frame]) -> list[int]:
    """A shot that comes back after a flash, or after something has passed the lens, keeps its number."""
    from ..vision import shots

    numbers, last_of = [0], {0: frames[0]}
    for frame in frames[1:]:
        if frame.time > last_of[numbers[-1]].time and shots.is_blank(_thumbnail(frame)):
            numbers.append(numbers[-1])
            continue
        likeliest = [numbers[-1], *(number for number in list(last_of)[-3:] if number != numbers[-1])]
        alike = (number for number in likeliest if not may_be_unrelated(last_of[number], frame))
        numbers.append(next(alike, len(last_of)))
        last_of[numbers[-1]] = frame
    return numbers


@dataclass(frozen=True)
class Cut(Signal):
    """1 in the first frame after a cut between shots, and otherwise 0."""

    kind = "number"
    frame_range = (-1, 0)
    reads_pixels = True

    def value(self, frame: Frame) -> bool:
        return frame.at(-1) is not frame and is_cut(frame.at(-1), frame)


@dataclass(frozen=True)
class Shot(Signal):
    """The offsets within `frame_range` that are frames of this shot. A pass reads it with `self.signal()`."""

    frame_range: tuple[int, int] = (-1, 0)

    kind = "table"
    has_text = False
    reads_pixels = True

    def value(self, frame: Frame) -> range:
        return same_shot(frame, *self.frame_range)
