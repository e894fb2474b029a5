import math
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, param


@dataclass
class Glitch(Effect):
    """Digital damage: torn bands, split colours and misplaced blocks."""

    purpose = "Film and video"
    kind = "warp"

    amount: Number = param(0.7, 0, 1, "How much breaks, and how far it moves.", main=True)
    rate: Number = param(10.0, 0, 60, "New patterns a second.", slider=(0, 30))
    blocks: Number = param(0.5, 0, 1, "How many blocks go astray.")
    seed: int = param(0, 0, 2**31 - 1, "Picks the patterns.", slider=(0, 100))

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"pattern": (math.floor(self.travelled("rate")) + 1_000_003 * self.value("seed")) % 2**31}
