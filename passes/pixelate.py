from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, RenderTexture, param

from .helpers.cells import cell_averages


@dataclass
class Pixelate(Effect):
    """Show the picture as large square blocks."""

    purpose = "Drawn and printed"
    kind = "filter"

    rows: Number = param(45, 1, 2160, "Blocks from top to bottom.", slider=(6, 270), log=True)

    def hides(self, masked: bool) -> bool:
        return masked

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        return cell_averages(src, self.value("rows"))
