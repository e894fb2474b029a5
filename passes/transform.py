from dataclasses import dataclass

from postfx import Color, Effect, Number, Vector, param


@dataclass
class Transform(Effect):
    """Mirror, rotate, zoom and move the picture."""

    purpose = "Size and place"
    kind = "warp"

    mirror: bool = param(False, "Swap left and right.")
    flip: bool = param(False, "Swap top and bottom.")
    rotate: Number = param(0.0, -3600, 3600, "Degrees anticlockwise.", slider=(-180, 180))
    zoom: Number = param(1.0, 0.01, 100, "Above 1 is closer.", slider=(0.25, 8), log=True)
    move: Vector = param((0.0, 0.0), -10, 10, "Right and up, in frame widths and heights.", slider=(-1, 1))
    background: Color = param((0.0, 0.0, 0.0, 1.0), "What shows beyond the picture's edge.")

    def makes_alpha(self) -> bool:
        return isinstance(self.background, tuple) and self.background[3] < 1
