from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, current_time, easing, param


@dataclass
class Poster(Effect):
    """An animated poster of a day by the sea, made of distance shapes, on a 20-second loop."""

    speed: Number = param(1.0, -20, 20, "How quickly the loop plays.")

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"t": easing.loop(current_time() * self.value("speed"), 20)}
