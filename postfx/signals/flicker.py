"""How far a frame's light is from that of the frames around it."""

from dataclasses import dataclass

import numpy as np

from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.signal import Input, Signal
from .measure import Measure
from .shots import same_shot, shot_inputs
from .small_copies import Scaled

_SMALL = Scaled(128, 72)


@dataclass(frozen=True)
class _Tones(Signal):
    def inputs(self) -> tuple[Signal, ...]:
        return (_SMALL,)

    def value(self, frame: Frame) -> Array:
        from ..vision import tones  # it loads OpenCV

        return tones.tones(_SMALL(frame).astype(np.float32))


@dataclass(frozen=True)
class _ChangeOfLight(Signal):
    """Since the frame before."""

    def inputs(self) -> tuple[Input, ...]:
        return (Input(_SMALL, (-1, 0)),)

    def value(self, frame: Frame) -> Array:
        from ..vision import tones

        return tones.change_of_light(_SMALL(frame.at(-1)).astype(np.float32), _SMALL(frame).astype(np.float32))


@dataclass(frozen=True)
class Flicker(Measure):
    """A row of 256 colours: what to add at each level to even out the light. A pass reads it with `self.signal()`."""

    frames: int = 12
    """How many are compared, on each side."""

    has_text = False
    measured_after = "passes"

    def inputs(self) -> tuple[Input, ...]:
        first, last = -self.frames, self.frames
        return Input(_Tones(), (first, last)), Input(_ChangeOfLight(), (first + 1, last)), *shot_inputs(first, last)

    def value(self, frame: Frame) -> Array:
        from ..vision import tones

        offsets = same_shot(frame, -self.frames, self.frames)
        frames, now = [frame.at(offset) for offset in offsets], offsets.index(0)
        all_tones, changes = list(map(_Tones(), frames)), list(map(_ChangeOfLight(), frames[1:]))
        rises = tones.evened(all_tones, changes, now, self.frames / 2.4)
        return read_only((tones.curve(all_tones[now], rises)[None] / 255).astype(np.float32))
