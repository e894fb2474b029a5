from dataclasses import dataclass

from postfx import Color, Effect, Number, param


@dataclass
class Edges(Effect):
    """Draw the outlines of things."""

    purpose = "Drawn and printed"
    kind = "filter"
    light_range = "flat"

    strength: Number = param(6.0, 0, 50, "How strongly an edge shows.", slider=(0, 20), main=True)
    threshold: Number = param(0.02, 0, 1, "Weaker edges are ignored.", slider=(0, 0.2))
    width: Number = param(2.5, 0.5, 12, "In 1080ths of the frame's height; at least a pixel.")
    color: Color = param((0.85, 1.0, 1.0), "The colour of the lines.")
    background: Color = param(
        (0.0, 0.0, 0.0, 0.85), "Laid over the picture behind the lines; alpha 0 keeps the picture."
    )
