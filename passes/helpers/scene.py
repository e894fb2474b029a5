"""What the effects that read depth share: a scene's own range of distances, held steady."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, Material, RenderTexture, Texture, blit, param, temporary
from postfx.signals import Depth

_MEASURE, _STEADY = (Material(Path(__file__).with_name(f"scene_{step}.frag")) for step in ("measure", "steady"))
_FRAMES = 20


@dataclass
class _History:
    turn: int = 0


@dataclass(eq=False, kw_only=True)
class DepthEffect(Effect):
    purpose = "Depth"
    kind = "filter"
    run_up = _FRAMES

    depth: Texture = param(Depth(), "Distance from the camera, in any unit.")

    def measured(self, depth: RenderTexture, point: Any = (0.5, 0.5)) -> RenderTexture:
        """One texel, in log2: the scene's middle distance, the spread of that, and the distance at `point`."""
        history = self.state(_History)
        history.turn = 1 - history.turn
        before, after = (self.buffer(f"scene {n}", _FRAMES, 1, "rgba32f") for n in (history.turn, 1 - history.turn))
        blit(None, after, _MEASURE, depth=depth, before=before, point=point)
        blit(None, steady := temporary(1, 1, "rgba32f"), _STEADY, history=after)
        return steady


def view_of(degrees: float, width: int, height: int) -> tuple[float, float]:
    """The picture's width and height at a distance of 1."""
    up = 2 * math.tan(math.radians(degrees) / 2)
    return up * width / height, up
