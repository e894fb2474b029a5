"""Which frames belong to one shot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..gl.arrays import Array
from .frame import Frame
from .signal import Signal

_ANOTHER_PICTURE = 6  # mean difference in levels


def _thumbnail(frame: Frame) -> Array:
    from ..vision import shots  # it loads OpenCV

    return frame.once("thumbnail", lambda: shots.thumbnail(frame.packed))


def is_cut(before: Frame, after: Frame) -> bool:
    from ..vision import shots

    def compared() -> bool:
        a, b = _thumbnail(before), _thumbnail(after)
        if (before.width, before.height) != (after.width, after.height):
            return True
        if before.time == after.time:  # a caller who gives no time may be going through a film, or a folder of photos
            return bool(np.abs(a.astype(int) - b).mean() > _ANOTHER_PICTURE)
        return shots.is_cut(a, b)

    return after.once(("cut", before.index), compared)


def shot_numbers(frames: Sequence[Frame]) -> list[int]:
    """A shot that comes back after a flash, or after something has passed the lens, keeps its number."""
    from ..vision import shots

    numbers, last_of = [0], {0: frames[0]}
    for frame in frames[1:]:
        if frame.time > last_of[numbers[-1]].time and shots.is_blank(_thumbnail(frame)):
            numbers.append(numbers[-1])
            continue
        likeliest = [numbers[-1], *(number for number in list(last_of)[-3:] if number != numbers[-1])]
        numbers.append(next((number for number in likeliest if not is_cut(last_of[number], frame)), len(last_of)))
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
