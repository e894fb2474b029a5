from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, File, Material, Number, RenderTexture, blit, param, temporary

from .helpers import glyph_atlas
from .helpers.cells import cell_averages
from .helpers.glyph_shapes import RAMP

_CHOOSE = Material(Path(__file__).with_name("ascii_choose.frag"))


@dataclass
class Ascii(Effect):
    """Redraw the picture in characters, heavier where it is brighter."""

    purpose = "Drawn and printed"
    kind = "filter"
    light_range = "flat"

    rows: Number = param(36, 1, 400, "Lines of text.", slider=(8, 160), log=True, main=True)
    saturation: Number = param(1.0, 0, 2, "0 for white text.")
    backdrop: Number = param(0.3, 0, 1, "How much of each cell's colour shows behind its character.")
    glyphs: str = param("", "Characters to draw from `font`, in any order.")
    font: File = param(None, "A .ttf or .otf file for `glyphs`.")
    gamma: Number = param(2.0, 0.2, 4, "At 2 most tones get heavy characters. Near 0.8 a lit face keeps its features.")
    shading: Number = param(0.0, 0, 1, "How far a character's ink darkens with its cell.")

    def hides(self, masked: bool) -> bool:
        return masked

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        cell = glyph_atlas.cell_pixels(src.height, self.value("rows"))
        if self.glyphs or self.font:
            sheet = glyph_atlas.from_font(self.glyphs or " .:-=+*#%@", self.value("font"), cell, by_weight=True)
        else:
            sheet = glyph_atlas.from_strokes(RAMP, cell, 0.07)
        averages = cell_averages(src, self.value("rows"), aspect=0.75, format="rgba32f")
        colors: RenderTexture = averages["cells"]
        cells = temporary(*colors.size, "rgba8" if sheet["glyph_count"] <= 128 else "rgba16")
        blit(colors, cells, _CHOOSE, gamma=self.value("gamma"), glyph_count=sheet["glyph_count"])
        return sheet | averages | {"cells": cells}
