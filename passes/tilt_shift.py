import math
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, RenderTexture, param

from .helpers.gaussian import blurred


@dataclass
class TiltShift(Effect):
    """Keep one band in focus and blur the rest, so that a scene looks like a model."""

    purpose = "Focus"
    kind = "filter"
    light_range = "light"
    reveals_nothing = True

    focus: Number = param(0.45, 0, 1, "Height of the sharp band.")
    width: Number = param(0.16, 0, 1, "Its thickness, in frame heights.")
    angle: Number = param(0.0, -180, 180, "Its slope, in degrees anticlockwise.", slider=(-90, 90))
    blur: Number = param(0.011, 0, 0.05, "The strongest blur's sigma, in frame heights.")
    saturation: Number = param(1.25, 0, 3, "Models are brightly painted.", slider=(0, 2))

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        sigma, angle = self.value("blur") * src.height, math.radians(self.value("angle"))
        levels: list[RenderTexture] = []
        (near, near_scale), (far, far_scale) = blurred(src, 0.45 * sigma, levels), blurred(src, sigma, levels)
        normal = (-math.sin(angle) * src.width / src.height, math.cos(angle))
        return {"near": near, "near_scale": near_scale, "far": far, "far_scale": far_scale, "normal": normal}
