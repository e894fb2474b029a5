"""How noisy the picture is."""

from dataclasses import dataclass

from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.pictures import Decoded
from ..store.signal import Input
from .measure import Measure
from .motion import Motion
from .shots import same_shot, shot_inputs

_REPEATED = 0.15 / 255  # a frame that differs by less is a copy, noise and all


@dataclass(frozen=True)
class Noise(Measure):
    """Its sigma at 1, 2, 4 and 8 pixels, each for Y, Cb and Cr. A pass reads it with `self.signal()`."""

    frame_range = (-2, 2)
    has_text = False
    measured_after = "passes"

    def inputs(self) -> tuple[Input, ...]:
        # A live run has no later frames, and the farther ones are for a frame that is a copy of its neighbour.
        seldom = (Input(Motion(since), is_optional=True) for since in (-1, 2, -2))
        return Input(Decoded(), self.frame_range), Input(Motion(1)), *seldom, *shot_inputs(*self.frame_range)

    def value(self, frame: Frame) -> Array:
        from ..vision import noise  # it loads OpenCV

        picture, shot = Decoded()(frame), same_shot(frame, *self.frame_range)
        for offset in filter(shot.__contains__, (-1, 1, -2, 2)):
            sigmas = noise.between_frames(picture, Decoded()(frame.at(offset)), Motion(-offset)(frame))
            if sigmas[0, 0] > _REPEATED:
                return sigmas
        return noise.within_picture(picture)
