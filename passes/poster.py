from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, easing, param


@dataclass
class Poster(Effect):
    """An animated poster of a day by the sea, made of distance shapes, on a 20-second loop."""

    purpose = "These replace the picture"

    speed: Number = param(1.0, -20, 20, "How quickly the loop plays.", slider=(-4, 4))

    def hides(self, masked: bool) -> bool:
        return masked

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"t": easing.loop(self.travelled("speed"), 20)}
