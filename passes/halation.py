from dataclasses import dataclass
from typing import Any

import numpy as np

from postfx import Color, Effect, Number, RenderTexture, param

from .helpers.gaussian import blurred
from .helpers.highlights import highlights
from .helpers.pyramid import uv_scale, wide_keywords


@dataclass
class Halation(Effect):
    """The red fringe that film grows where a bright thing meets a dark one."""

    purpose = "Light and lens"
    kind = "filter"
    light_range = "light"
    reveals_nothing = True

    intensity: Number = param(1.0, 0, 10, "How much light is added.", slider=(0, 4), main=True)
    threshold: Number = param(0.7, 0, 10, "The brightness at which things begin to bleed.", slider=(0, 1.5))
    radius: Number = param(0.01, 0.002, 0.1, "The fringe's sigma, in frame heights.", log=True)
    color: Color = param((1.0, 0.4, 0.16), "The colour of the fringe.")

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        halvings = 2 if self.value("radius") * src.height >= 6 else 1
        light = highlights(src, self.value("threshold"), 0.25, halvings)
        halo, scale = blurred(light, self.value("radius") * light.height)
        gain = tuple(3 * self.value("intensity") * channel**2 for channel in self.value("color"))
        scale = tuple(np.multiply(scale, uv_scale(src, light, halvings)))
        return {"halo": halo, "halo_scale": scale, "gain": gain, **wide_keywords(src, halo, scale)}
