from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, RenderTexture, param
from postfx.signals import Signal

from .helpers.bokeh import out_of_focus
from .helpers.hiding import face_signals, size_to_hide

_USUAL = 0.025


@dataclass
class LensBlur(Effect):
    """Throw the picture out of focus as a lens does, so that lights become discs."""

    purpose = "Focus"
    kind = "filter"
    light_range = "light"
    reveals_nothing = True

    radius: Number = param(
        None,
        0,
        0.2,
        "Of a disc, in frame heights. With none it is 0.025, or enough to hide what a mask picks out.",
        slider=(0.004, 0.1),
        log=True,
        main=True,
    )
    highlights: Number = param(0.6, 0, 1, "How much lights outshine what is around them.")
    blades: int = param(0, 0, 12, "Sides of the aperture. Below 3 it is round.")

    def hides(self, masked: bool) -> bool:
        return masked

    def signals(self) -> Sequence[Signal]:
        return face_signals(self, self.radius)

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        if (radius := self.value("radius")) is None:
            radius = max(_USUAL, 0.26 * size_to_hide(self))
        radius *= src.height
        soft = out_of_focus(src, radius, self.value("highlights"), self.value("blades"))
        return {"soft": soft, "share": min(radius * soft.height / src.height, 1.0)}
