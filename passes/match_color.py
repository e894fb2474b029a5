from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from postfx import Effect, Number, ParameterError, Texture, param, read_asset
from postfx.signals import Cut, Samples, Signal

from .helpers.notes import note_once
from .helpers.palette import Array, grade, palette

_FRAMES = 90


def _palette_of_file(path: Path) -> Array:
    from postfx import read_picture  # it loads the codecs

    return palette(Samples.of(read_picture(path)))


@dataclass
class MatchColor(Effect):
    """Give the picture the tones and colours of another. It changes slowly within a shot, and skin keeps its hue."""

    purpose = "Colour"
    kind = "pixel"
    light_range = "tones"
    run_up = _FRAMES

    reference: Texture = param(None, "A picture.", main=True)
    tones: Number = param(0.8, 0, 1, "How far its brightness and contrast are taken too.")
    skin: Number = param(0.95, 0, 1, "How far the hue of skin is held.")

    def signals(self) -> Sequence[Signal]:
        return Samples(), Cut()

    def _wanted(self) -> Array:
        if isinstance(reference := self.value("reference"), Path):
            return read_asset(reference, _palette_of_file)
        if getattr(reference, "ndim", 0) != 3:
            raise ParameterError("match_color: 'reference' takes a picture file, or an RGB array.")
        return palette(Samples.of(np.asarray(reference)))

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        if self.reference is None:
            note_once(self, "match_color has no 'reference', so it changes nothing. Give it a picture file.")
            return {"MATCHES": False}
        wanted, samples = self._wanted(), self.signal(Samples())
        palettes: deque[Array] = self.state(lambda: deque(maxlen=_FRAMES))
        now = wanted if samples is None else palette(samples)
        palettes.extend([now] * (_FRAMES if self.signal(Cut()) or not palettes else 1))
        return {**grade(np.average(palettes, 0, np.hanning(_FRAMES + 2)[1:-1]), wanted), "MATCHES": True}
