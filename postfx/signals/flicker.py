"""How far a frame's light is from that of the frames around it."""

import functools
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from .motion import Measure
from .shots import same_shot


@dataclass(frozen=True)
class Flicker(Measure):
    """A row of 256 colours: what to add at each level to even out the light. A pass reads it with `self.signal()`."""

    frames: int = 12
    """How many are compared, on each side."""

    has_text = False
    measured_after = "passes"

    def __post_init__(self) -> None:
        vars(self).update(frame_range=(-self.frames, self.frames))

    def value(self, frame: Frame) -> Array:
        from ..vision import tones  # it loads OpenCV

        def thumbnail(each: Frame) -> Array:
            return each.once("for tones", lambda: tones.thumbnail(each.packed))

        def change(before: Frame, after: Frame) -> Array:
            return after.once("change of light", lambda: tones.change_of_light(thumbnail(before), thumbnail(after)))

        offsets = same_shot(frame, *self.frame_range)
        frames, now = [frame.at(offset) for offset in offsets], offsets.index(0)
        all_tones = [each.once("tones", functools.partial(tones.tones, thumbnail(each))) for each in frames]
        rises = tones.evened(all_tones, [change(*pair) for pair in pairwise(frames)], now, self.frames / 2.4)
        return read_only((tones.curve(all_tones[now], rises)[None] / 255).astype(np.float32))
