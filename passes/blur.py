from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, RenderTexture, param
from postfx.signals import Signal

from .helpers.gaussian import blurred
from .helpers.hiding import face_signals, largest_face


@dataclass
class Blur(Effect):
    """Gaussian blur."""

    purpose = "Focus"
    kind = "filter"
    light_range = "light"

    sigma: Number = param(
        8.0,
        0,
        500,
        "Standard deviation, in pixels. Left alone under `@faces`, it suits the largest face.",
        slider=(0.5, 100),
        log=True,
        pixels=True,
        main=True,
    )

    def hides(self, masked: bool) -> bool:
        return masked

    def signals(self) -> Sequence[Signal]:
        return face_signals(self, self.sigma == 8)

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        soft, scale = blurred(src, max(self.value("sigma"), 0.12 * largest_face(self) * src.height))
        return {"soft": soft, "soft_scale": scale}
