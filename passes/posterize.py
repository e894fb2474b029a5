from dataclasses import dataclass
from pathlib import Path

from postfx import Effect, Number, param

_TONES = Path(__file__).with_name("posterize_tones.frag")


@dataclass
class Posterize(Effect):
    """Reduce the picture to a few flat levels."""

    purpose = "Drawn and printed"
    maps_color = True
    light_range = "flat"

    levels: int = param(6, 2, 256, "Of brightness, or of each channel.", slider=(2, 24), main=True)
    keep_hue: bool = param(True, "Steps the brightness alone. Without it each channel is stepped, and skin blotches.")
    softness: Number = param(0.0, 0, 1, "Width of the ramp between two levels.")

    def shader(self) -> str | Path:
        return _TONES if self.keep_hue or self.softness else super().shader()
