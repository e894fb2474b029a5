import math
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, current_time, param


@dataclass
class Plasma(Effect):
    """Four interfering waves of colour, over the whole frame."""

    scale: Number = param(8.0, 0, 100, "Radians of each wave from the centre to the top.")
    speed: Number = param(1.0, -20, 20, "Radians a second.")

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        # Wrapped here in double precision: after a day, a float's steps are too coarse to move smoothly.
        turns = current_time() * self.value("speed") / math.tau
        return {"phase": (turns % 1, 1.7 * turns % 1)}
