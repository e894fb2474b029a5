from dataclasses import dataclass

from postfx import Effect, Number, param


@dataclass
class Fxaa(Effect):
    """Smooth jagged edges, by blurring along them."""

    purpose = "Focus"
    kind = "filter"
    light_range = "tones"
    reveals_nothing = True

    threshold: Number = param(0.08, 0, 1, "The least contrast that counts as an edge.", slider=(0, 0.3))
