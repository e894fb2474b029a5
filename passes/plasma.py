import math
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, param


@dataclass
class Plasma(Effect):
    """Four interfering waves of colour, over the whole frame."""

    purpose = "These replace the picture"

    scale: Number = param(8.0, 0, 100, "Radians of each wave from the centre to the top.", slider=(1, 50), log=True)
    speed: Number = param(1.0, -20, 20, "Radians a second.", slider=(-5, 5))

    def hides(self, masked: bool) -> bool:
        return masked

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        # Wrapped here in double precision: after a day, a float's steps are too coarse to move smoothly.
        turns = self.travelled("speed") / math.tau
        return {"phase": (turns % 1, 1.7 * turns % 1)}
