from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from postfx import Effect, param
from postfx.signals import Flicker, Signal


@dataclass
class Deflicker(Effect):
    """Even out the light of a time-lapse or a lamp. Fades and cuts stay."""

    purpose = "Motion"
    kind = "filter"
    light_range = "tones"

    frames: int = param(12, 2, 60, "How many are compared, on each side. More evens out slower changes.", main=True)

    def signals(self) -> Sequence[Signal]:
        return (Flicker(self.value("frames")),)

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"rise": self.signal(self.signals()[0])}
