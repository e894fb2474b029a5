from dataclasses import dataclass
from typing import Any

from postfx import Color, Number, RenderTexture, param

from .helpers.scene import DepthEffect


@dataclass
class Fog(DepthEffect):
    """Fade what is far away into a colour, as haze does."""

    distance: Number = param(
        None,
        1e-6,
        1e9,
        "Where fog is half the picture, in the depth's unit. With none it is toward the back of the scene.",
        slider=(0.5, 500),
        log=True,
        main=True,
    )
    color: Color = param((0.74, 0.79, 0.85), "Of the fog.")

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        if (distance := self.value("distance")) is not None:
            return {"half_way": distance}
        return {"half_way": 0.0, "scene": self.measured(self.texture("depth"))}
