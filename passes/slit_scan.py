from dataclasses import dataclass
from typing import Any, Literal, get_args

from postfx import Effect, param

Direction = Literal["down", "up", "left", "right", "out"]


@dataclass
class SlitScan(Effect):
    """Show each row or column from another moment, so that what moves bends and stretches."""

    purpose = "Motion"
    light_range = "light"

    frames: int = param(24, 1, 299, "How far behind the last row is.", slider=(1, 90), main=True)
    direction: Direction = param("down", "The way in which a change travels.")

    @property
    def frame_range(self) -> tuple[int, int]:  # type: ignore[override]
        return -self.value("frames"), 0

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"way": get_args(Direction).index(self.direction)}
