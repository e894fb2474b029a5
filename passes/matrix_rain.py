from dataclasses import dataclass
from typing import Any

from postfx import Color, Effect, File, Number, RenderTexture, Texture, Vector, param

from .helpers import glyph_atlas
from .helpers.clock import split
from .helpers.glyph_shapes import DIGITS, KANA
from .helpers.meter import glare


@dataclass
class MatrixRain(Effect):
    """Falling code: the glyphs stand still, and streaks of light run down them."""

    purpose = "Laid over the picture"
    kind = "pixel"
    light_range = "display"

    rows: Number = param(
        40, 1, 400, "Cells from the top of the frame to the bottom.", slider=(10, 160), log=True, main=True
    )
    speed: Number = param(0.3, -10, 10, "Streaks that pass a point each second.", slider=(-1, 2))
    period: Number = param(0.7, 0, 20, "Streaks in one frame height.", slider=(0, 3))
    erase: Number = param(1.35, 0, 20, "How quickly a streak fades; above 1 there are gaps.", slider=(0, 5))
    change_rate: Number = param(3.0, 0, 60, "New glyphs a second in each cell.", slider=(0, 20))
    color: Color = param((0.1, 1.0, 0.3), "The colour of the code.")
    white: Number = param(0.9, 0, 1, "Brightness above which a streak turns white; 1 for no head.")
    reveal: Number = param(0.0, 0, 1, "Light the glyphs by the frame's brightness, and darken the rest.")
    glyphs: str = param("", "Characters to draw from `font` in place of the built-in shapes.")
    font: File = param(None, "A .ttf or .otf file for `glyphs`.")
    atlas: Texture = param(None, "A picture of glyphs in a grid, dark on light or light on dark.")
    atlas_grid: Vector = param((16, 16), 1, 32, "Columns and rows of `atlas`.")
    threshold: Number = param(0.5, 0, 1, "The level in `atlas` at which ink begins.")
    seed: int = param(0, 0, 2**31 - 1, "Picks the glyphs and the phase of each column.", slider=(0, 100))
    adapt: Number = param(
        1.0, 0, 1, "In a bright scene, draws in a deep shade of the colour where light would not show."
    )

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        cell = glyph_atlas.cell_pixels(height, self.value("rows"))
        if self.atlas is not None:
            sheet = glyph_atlas.from_picture(
                self.value("atlas"), self.value("atlas_grid"), self.value("threshold"), cell
            )
        elif self.glyphs or self.font:
            sheet = glyph_atlas.from_font(self.glyphs or "0123456789", self.value("font"), cell)
        else:
            sheet = glyph_atlas.from_strokes(KANA + DIGITS, cell)
        changes, change_fraction = split(self.travelled("change_rate"))
        fall = self.travelled("speed") % 1
        return {**sheet, "changes": changes, "change_fraction": change_fraction, "fall": fall}

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        return {"scene": glare(src), "ADAPTS": True} if self.adapt != 0 else {"ADAPTS": False}
