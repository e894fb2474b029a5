from dataclasses import dataclass

from postfx import Color, Effect, Number, param


@dataclass
class Halftone(Effect):
    """Print the picture in dots of cyan, magenta, yellow and black."""

    purpose = "Drawn and printed"
    light_range = "flat"

    rows: Number = param(80, 4, 540, "Dots in the frame's height.", slider=(20, 240), log=True, main=True)
    angle: Number = param(0.0, -90, 90, "Turns all four screens, in degrees.")
    paper: Color = param((1.0, 0.98, 0.93), "The colour between the dots.")

    def hides(self, masked: bool) -> bool:
        return masked
