from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from postfx import Effect, Number, RenderTexture, param
from postfx.signals import Motion, Noise, Shot, Signal

from .helpers.along_motion import averaged
from .helpers.wiener import clipping_uniforms, wiener_uniforms

_REACH = 3  # frames on each side
_OFFSETS = [sign * distance for distance in range(1, _REACH + 1) for sign in (-1, 1)]
_SHOT = Shot((-_REACH, _REACH))
_SLIGHT = 1.5 / 255  # so little noise may be only the footage's compression, and is treated more gently


@dataclass
class Denoise(Effect):
    """Take out noise, by averaging along the motion and then among neighbours. It measures the noise itself."""

    purpose = "Motion"
    kind = "filter"
    light_range = "light"
    needs_real_frames = True
    frame_range = (-_REACH, _REACH)

    strength: Number = param(1.0, 0, 8, "Multiplies the noise that it measures.", slider=(0, 3), main=True)

    def signals(self) -> Sequence[Signal]:
        return Noise(), _SHOT, *(Motion(-offset) for offset in _OFFSETS)

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        measured, shot = self.signal(Noise()), self.signal(_SHOT) or _OFFSETS
        measured = np.zeros((4, 3)) if measured is None else measured
        level = measured[0, 0] ** 2
        sigmas = np.maximum(measured * self.value("strength") * np.sqrt(level / (level + _SLIGHT**2)), 1e-5)
        others = [(self.source_at(offset), self.signal(Motion(-offset))) for offset in _OFFSETS if offset in shot]
        is_averaged = bool(others) or src.format != "rgba8"  # that also clears floats of what is not a number
        picture = averaged(src, others, sigmas) if is_averaged else src
        return wiener_uniforms(picture, sigmas, is_averaged) | clipping_uniforms(measured)
