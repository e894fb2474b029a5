from dataclasses import dataclass
from typing import Literal

from postfx import Effect, param


@dataclass
class SlitScan(Effect):
    """Show each row or column from another moment, so that what moves bends and stretches."""

    purpose = "Motion"
    kind = "pixel"

    frames: int = param(24, 1, 299, "How far behind the last row is.", slider=(1, 90))
    direction: Literal["down", "up", "left", "right", "out"] = param("down", "The way in which a change travels.")

    @property
    def frame_range(self) -> tuple[int, int]:  # type: ignore[override]
        return -self.value("frames"), 0
