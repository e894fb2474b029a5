from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, RenderTexture, param
from postfx.signals import Signal

from .helpers.cells import cell_averages
from .helpers.hiding import face_signals, size_to_hide

_USUAL = 45.0
_BLOCKS_ACROSS = 3.6  # what is hidden


@dataclass
class Pixelate(Effect):
    """Show the picture as large square blocks."""

    purpose = "Drawn and printed"
    kind = "filter"
    light_range = "light"
    reveals_nothing = True

    rows: Number = param(
        None,
        1,
        2160,
        "Blocks from top to bottom. With none it is 45, or few enough to hide what a mask picks out.",
        slider=(6, 270),
        log=True,
        main=True,
    )

    def hides(self, masked: bool) -> bool:
        return masked

    def signals(self) -> Sequence[Signal]:
        return face_signals(self, self.rows)

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        if (rows := self.value("rows")) is None:
            rows = min(_USUAL, _BLOCKS_ACROSS / max(size_to_hide(self), 1e-3))
        return cell_averages(src, rows)
