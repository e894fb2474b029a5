from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, param
from postfx.signals import Motion, Shot, Signal


@dataclass
class Datamosh(Effect):
    """Let motion drag old pixels along in blocks, as in a video that has lost its keyframes. Keeps history."""

    purpose = "Motion"
    light_range = "display"
    frame_range = (-1, 0)

    block: Number = param(0.03, 0.002, 0.25, "A block's side, in frame heights.", slider=(0.005, 0.1), log=True)
    drag: Number = param(1.5, 0, 8, "How far pixels go, beside the true motion.", slider=(0, 4))
    heal: Number = param(1.5, 0.02, 600, "Seconds in which half the blocks come right.", slider=(0.1, 20), log=True)

    @property
    def afterimage(self) -> float:  # type: ignore[override]
        return 3 * (self.heal if isinstance(self.heal, float) else 5.0)

    def signals(self) -> Sequence[Signal]:
        return Motion(), Shot()

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        is_first = len(self.source_offsets()) == 1
        return {"motion": self.signal(Motion()), "is_first": is_first, "is_cut": self.signal(Shot()) == range(1)}
