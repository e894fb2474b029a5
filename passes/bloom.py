import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Color, Effect, Material, Number, RenderTexture, blit, param, temporary

from .helpers.highlights import highlights
from .helpers.meter import glare
from .helpers.pyramid import halved, uv_scale, wide_keywords

_UP = Material(Path(__file__).with_name("bloom_up.frag"))
_OCTAVES = 4


def level_weights(reach: float, finest: int) -> dict[int, float]:
    """The share of each level, for a glow whose widest part has texels of `reach` pixels.

    The shares are a window of four octaves whose ends fall between levels, so that the glow changes smoothly with the
    radius and has the same width at any resolution.
    """
    top = max(math.log2(max(reach, 1)), 1)
    weights = dict.fromkeys(range(finest, max(math.ceil(top), finest) + 1), 0.0)
    for level in range(math.floor(top) - _OCTAVES, math.ceil(top) + 1):
        overlap = min(level, top) - max(level - 1, top - _OCTAVES)
        weights[max(level, finest)] += max(overlap, 0) / _OCTAVES
    return weights


@dataclass
class Bloom(Effect):
    """Let bright parts glow."""

    purpose = "Light and lens"
    kind = "filter"
    light_range = "light"
    reveals_nothing = True

    intensity: Number = param(1.0, 0, 20, "How much light is added.", slider=(0, 5), main=True)
    threshold: Number = param(0.65, 0, 10, "The brightness at which things begin to glow.", slider=(0, 1.5))
    knee: Number = param(0.4, 0, 1, "Softness of the threshold, as a fraction of it.")
    radius: Number = param(0.5, 0, 1, "How far the light spreads; at 1, about half the frame's height.")
    tint: Color = param((1.0, 1.0, 1.0), "The colour of the glow.")
    adapt: Number = param(1.0, 0, 1, "Adds less to a bright scene, and never clips. Float precision ignores it.")

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        # Above 600 rows the half-size level holds nothing that shows, and it is the costliest.
        finest = 2 if src.height > 600 else 1
        weights = level_weights(src.height * 0.16 * self.value("radius"), finest)
        first = 2 if not weights.get(1) and weights[2] < 0.1 else 1
        finest = min(level for level, weight in weights.items() if weight)
        levels = {first: highlights(src, self.value("threshold"), self.value("knee"), first, marks=True)}
        for level in range(first + 1, max(weights) + 1):
            levels[level] = halved(levels[level - 1])

        glow, glow_weight = levels[max(weights)], weights[max(weights)]
        for level in reversed(range(finest, max(weights))):
            wider, glow = glow, temporary(*levels[level].size, "float")
            texel = (1 / wider.width, 1 / wider.height)
            blit(levels[level], glow, _UP, wider=wider, texel=texel, weights=(weights[level], glow_weight))
            glow_weight = 1.0
        gain = tuple(2 * self.value("intensity") * channel**2 for channel in self.value("tint"))
        scale = uv_scale(src, glow, finest)
        values = {"glow": glow, "glow_scale": scale, "gain": gain, "scene": glare(src), "squint": 0.7}
        return values | wide_keywords(src, glow, scale)
