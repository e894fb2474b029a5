from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Color, Effect, Material, Number, RenderTexture, Vector, blit, param, temporary

from .helpers.highlights import highlights
from .helpers.meter import glare
from .helpers.pyramid import halved, uv_scale, wide_keywords

_STREAK = Material(Path(__file__).with_name("god_rays_streak.frag"))
_TAPS = 5
_ROUNDS = 3
_ROWS = 300


@dataclass
class GodRays(Effect):
    """Shafts of light streaming from the bright parts, away from one point."""

    purpose = "Light and lens"
    kind = "filter"
    light_range = "light"

    center: Vector = param((0.68, 0.6), -2, 3, "Where the light comes from, in uv.", slider=(0, 1), point=True)
    intensity: Number = param(1.0, 0, 10, "How much light is added.", slider=(0, 4), main=True)
    length: Number = param(0.75, 0, 1, "How far the shafts reach.")
    threshold: Number = param(0.6, 0, 10, "The brightness at which things begin to shine.", slider=(0, 1.5))
    tint: Color = param((1.0, 0.93, 0.8), "The colour of the light.")
    adapt: Number = param(1.0, 0, 1, "Adds less to a bright scene, and never clips. Float precision ignores it.")

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        halvings = 2 if src.height > 2 * _ROWS else 1
        light = highlights(src, self.value("threshold"), 0.3, halvings, marks=True)
        while light.height > _ROWS:
            light, halvings = halved(light), halvings + 1
        scale = uv_scale(src, light, halvings)
        center = [c * s for c, s in zip(self.value("center"), scale, strict=True)]
        # Each round fills the gaps between the taps of the last, so 15 reads do the work of 125.
        for step in range(1, _ROUNDS + 1):
            shorter, light = light, temporary(*light.size, "float")
            zoom, fade = (share ** (1 / _TAPS**step) for share in (1 - 0.9 * self.value("length"), 0.2))
            blit(shorter, light, _STREAK, center=center, zoom=zoom, fade=fade, taps=_TAPS)
        gain = tuple(2.5 * self.value("intensity") * channel**2 for channel in self.value("tint"))
        values = {"glow": light, "glow_scale": scale, "gain": gain, "scene": glare(src), "squint": 0.85}
        return values | wide_keywords(src, light, scale)

    def shader(self) -> Path:
        return Path(__file__).with_name("bloom.frag")
