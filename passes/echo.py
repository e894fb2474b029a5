from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, param
from postfx.signals import Motion, Shot, Signal


@dataclass
class Echo(Effect):
    """Leave fading copies behind whatever moves, dark or bright."""

    purpose = "Motion"
    light_range = "light"

    copies: int = param(4, 1, 12, "How many follow.", main=True)
    delay: int = param(4, 1, 24, "Frames from one copy to the next.")
    decay: Number = param(0.7, 0.05, 1, "How strong each is, beside the one before.")

    @property
    def frame_range(self) -> tuple[int, int]:  # type: ignore[override]
        return -self.value("copies") * self.value("delay"), 0

    def signals(self) -> Sequence[Signal]:
        return Shot(self.frame_range), Motion()

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"earliest": (self.signal(self.signals()[0]) or [0])[0], "motion": self.signal(Motion())}
