from dataclasses import dataclass
from typing import Any

from postfx import Color, Effect, Number, RenderTexture, param

from .helpers.moments import moments


@dataclass
class Ink(Effect):
    """Draw pen lines along dark creases and the dark side of outlines, and none across soft shadows."""

    purpose = "Drawn and printed"
    kind = "filter"
    light_range = "tones"

    width: Number = param(0.004, 0.002, 0.02, "Of a line, in frame heights.", log=True, main=True)
    threshold: Number = param(0.07, 0, 0.5, "How much darker than its surroundings a place must be.")
    color: Color = param((0.08, 0.06, 0.11), "The ink.")

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        return {"around": moments(src, max(self.value("width") * src.height, 1.5))}
