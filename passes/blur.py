from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, RenderTexture, param

from .helpers.gaussian import blurred


@dataclass
class Blur(Effect):
    """Gaussian blur."""

    purpose = "Focus"
    kind = "filter"

    sigma: Number = param(8.0, 0, 500, "Standard deviation, in pixels.", slider=(0.5, 100), log=True)

    def hides(self, masked: bool) -> bool:
        return masked

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        soft, scale = blurred(src, self.value("sigma"))
        return {"soft": soft, "soft_scale": scale}
