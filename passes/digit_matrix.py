from dataclasses import dataclass
from typing import Any

from postfx import Color, Effect, Number, RenderTexture, param

from .helpers import glyph_atlas
from .helpers.clock import split
from .helpers.glyph_shapes import DIGITS
from .helpers.meter import glare


@dataclass
class DigitMatrix(Effect):
    """Columns of digits that slide down the frame, each at its own speed."""

    purpose = "Laid over the picture"
    kind = "pixel"
    light_range = "flat"

    rows: Number = param(10, 1, 400, "Digits from top to bottom.", slider=(3, 80), log=True, main=True)
    speed: Number = param(1.0, 0, 10, "Frame heights a second, for the quickest column.", slider=(0, 3))
    color: Color = param((0.0, 1.0, 0.0), "The light that the digits add.")
    seed: int = param(0, 0, 2**31 - 1, "Picks the digits, brightnesses and speeds.", slider=(0, 100))
    adapt: Number = param(
        1.0, 0, 1, "In a bright scene, draws in a deep shade of the colour where light would not show."
    )

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        cells, fraction = split(self.travelled("speed") * self.value("rows"))
        sheet = glyph_atlas.from_strokes(DIGITS, glyph_atlas.cell_pixels(height, self.value("rows")))
        return {**sheet, "travel": cells, "travel_fraction": fraction}

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        return {"scene": glare(src)}
