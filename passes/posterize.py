from dataclasses import dataclass
from pathlib import Path

from postfx import Effect, Number, param

_TONES = Path(__file__).with_name("posterize_tones.frag")


@dataclass
class Posterize(Effect):
    """Reduce each channel to a few flat levels."""

    purpose = "Drawn and printed"

    levels: int = param(6, 2, 256, "Levels in each channel.", slider=(2, 24))
    keep_hue: bool = param(False, "Steps the brightness alone, so that skin does not blotch green and pink.")
    softness: Number = param(0.0, 0, 1, "Width of the ramp between two levels.")

    def shader(self) -> str | Path:
        return _TONES if self.keep_hue or self.softness else super().shader()
