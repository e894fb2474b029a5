from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, Material, Number, RenderTexture, blit, param, temporary
from postfx.signals import Motion, Shot, Signal

_QUICKEST = Material(Path(__file__).with_name("motion_blur_quickest.frag"))
_ROWS = 45  # of tiles


@dataclass
class MotionBlur(Effect):
    """Smear what moves along its path, as a slower shutter would."""

    purpose = "Motion"
    kind = "filter"
    light_range = "light"
    needs_real_frames = True

    shutter: Number = param(
        1.0, 0, 8, "How long it stays open, in frames. Film's usual one is 0.5.", slider=(0, 4), main=True
    )

    def signals(self) -> Sequence[Signal]:
        return Shot((-1, 0)), Motion(1), Motion(-1)

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        begins_shot = self.signal(Shot((-1, 0))) == range(1)
        motion = self.signal(Motion(-1 if begins_shot else 1))
        tiles = temporary(round(_ROWS * src.width / max(src.height, src.width / 8)), _ROWS, "float")
        blit(None, tiles, _QUICKEST, motion=motion, shutter=self.value("shutter"), size=src.size)
        return {"motion": motion, "quickest": tiles}
