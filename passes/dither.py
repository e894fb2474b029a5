from dataclasses import dataclass

from postfx import Effect, Number, param


@dataclass
class Dither(Effect):
    """Reduce each channel to a few levels, with an ordered pattern for the shades between."""

    purpose = "Drawn and printed"
    light_range = "flat"
    reveals_nothing = True

    levels: int = param(3, 2, 256, "Levels in each channel.", slider=(2, 16), main=True)
    rows: Number = param(
        270, 8, 8640, "Dots from top to bottom. A dot is a whole number of pixels.", slider=(45, 1080), log=True
    )
