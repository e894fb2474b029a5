from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from postfx import Effect, Number, param

_TO_KEEP_GREY = {"aces": -0.468, "agx": -0.31, "reinhard": 0.286}
"""The stops that bring 18% grey out at 18%."""


@dataclass
class Tonemap(Effect):
    """Roll bright light off toward white, as film does. Best with float precision."""

    purpose = "Colour"
    maps_color = True
    maps_to_display = True

    operator: Literal["aces", "agx", "reinhard"] = param("aces", "The curve.", main=True)
    exposure: Number = param(0.0, -10, 10, "Stops of light before the curve.", slider=(-3, 3))
    keep_grey: bool = param(True, "Leaves middle grey where it was, which each curve would otherwise move.")

    def shader(self) -> Path:
        return Path(__file__).with_name(f"tonemap_{self.operator}.frag")

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"stops": self.value("exposure") + self.keep_grey * _TO_KEEP_GREY[self.operator]}
