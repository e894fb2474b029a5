from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, RenderTexture, param
from postfx.signals import Signal

from .helpers.cells import cell_averages
from .helpers.hiding import face_signals, largest_face


@dataclass
class Pixelate(Effect):
    """Show the picture as large square blocks."""

    purpose = "Drawn and printed"
    kind = "filter"
    light_range = "light"

    rows: Number = param(
        45,
        1,
        2160,
        "Blocks from top to bottom. Left alone under `@faces`, it suits the largest face.",
        slider=(6, 270),
        log=True,
        main=True,
    )

    def hides(self, masked: bool) -> bool:
        return masked

    def signals(self) -> Sequence[Signal]:
        return face_signals(self, self.rows == 45)

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        return cell_averages(src, min(self.value("rows"), 3.6 / max(largest_face(self), 1e-3)))
