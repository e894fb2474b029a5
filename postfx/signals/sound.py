import math
import numbers
import os
from dataclasses import dataclass
from typing import ClassVar

from ..errors import ParameterError, check_choice
from ..gl.arrays import Array, read_only
from ..sound import levels, textures
from ..store.frame import Frame
from .audio_signal import AudioSignal


@dataclass(frozen=True)
class Sound(AudioSignal):
    """LOW in silence, and HIGH at the loudest of the last seconds."""

    band: str = "sound"
    low: float = 0.0
    high: float = 1.0
    path: str | os.PathLike[str] | None = None
    """A file to follow in place of the input's sound."""

    kind = "number"
    fewest_arguments = 2
    variants: ClassVar[dict[str, str]] = {
        "sound": "The loudness: LOW in silence, and HIGH at the loudest of the last seconds.",
        "bass": "As @sound, below 200 Hz.",
        "mid": "As @sound, from 200 to 2500 Hz.",
        "treble": "As @sound, above 2500 Hz.",
        "beat": "Leaps to HIGH at each hit of a drum, and falls back to LOW.",
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("band", self.band, levels.BANDS)
        if not all(isinstance(each, numbers.Real) and math.isfinite(each) for each in (self.low, self.high)):
            raise ParameterError("Sound takes two numbers: one for silence, and one for the loudest.")

    def value(self, frame: Frame) -> float:
        audio, time = self.heard(frame)
        return self.low + (self.high - self.low) * levels.level(audio, self.band, time)


@dataclass(frozen=True)
class Spectrum(AudioSignal):
    """Shadertoy's 512x2 sound texture: in red, the spectrum below and the wave above."""

    path: str | os.PathLike[str] | None = None

    kind = "table"

    def value(self, frame: Frame) -> Array:
        return read_only(textures.shadertoy(*self.heard(frame)))


@dataclass(frozen=True)
class Bands(AudioSignal):
    """A 256x2 sound texture that adapts to the loudness: levels by pitch below, and the wave above."""

    path: str | os.PathLike[str] | None = None

    kind = "table"

    def value(self, frame: Frame) -> Array:
        return read_only(textures.bands(*self.heard(frame)))
