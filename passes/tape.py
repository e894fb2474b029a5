import math
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, current_time, param


@dataclass
class Tape(Effect):
    """A home video tape: colour that smears, edges that ring, and lines that wander."""

    purpose = "Film and video"
    kind = "warp"
    light_range = "display"

    bleed: Number = param(0.5, 0, 1, "How far colour smears to the right.")
    wobble: Number = param(0.4, 0, 1, "How far lines wander, most of all at the bottom.")
    noise: Number = param(0.4, 0, 1, "Streaks, and flecks where the tape is worn.")

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"pattern": math.floor(current_time() * 30 + 0.01) % 2**31, "band": 1.5 - current_time() / 3 % 2}
