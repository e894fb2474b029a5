from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, RenderTexture, param, pixel_scale
from postfx.signals import Signal

from .helpers.gaussian import blurred
from .helpers.hiding import face_signals, size_to_hide

_USUAL = 8.0  # pixels


@dataclass
class Blur(Effect):
    """Gaussian blur."""

    purpose = "Focus"
    kind = "filter"
    light_range = "light"
    reveals_nothing = True

    sigma: Number = param(
        None,
        0,
        500,
        "Standard deviation, in pixels. With none it is 8, or enough to hide what a mask picks out.",
        slider=(0.5, 100),
        log=True,
        pixels=True,
        main=True,
    )

    def hides(self, masked: bool) -> bool:
        return masked

    def signals(self) -> Sequence[Signal]:
        return face_signals(self, self.sigma)

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        if (sigma := self.value("sigma")) is None:
            sigma = max(_USUAL * pixel_scale(), 0.12 * size_to_hide(self) * src.height)
        soft, scale = blurred(src, sigma)
        return {"soft": soft, "soft_scale": scale}
