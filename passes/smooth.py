from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, Material, Number, RenderTexture, blit, param, temporary

from .helpers.moments import moments, softened

_FIT = Material(Path(__file__).with_name("smooth_fit.frag"))


@dataclass
class Smooth(Effect):
    """Even out skin, and keep its edges."""

    purpose = "Focus"
    kind = "filter"
    light_range = "tones"

    amount: Number = param(
        0.75, 0, 1, "How much of the unevenness goes. What stays keeps skin from looking waxen.", main=True
    )
    radius: Number = param(0.008, 0.002, 0.05, "The size of what is evened, in frame heights.", log=True)
    edge: Number = param(0.08, 0.005, 0.5, "Contrast above this is an edge, and stays.", log=True)
    skin: Number = param(0.0, 0, 1, "At 1, only what has the colour of skin is touched.")

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        means = moments(src, self.value("radius") * src.height)
        blit(means, fit := temporary(*means.size, "float"), _FIT, edge=self.value("edge"), skin=self.value("skin"))
        return {"fit": softened(fit), "BY_QUADS": src.height >= 4 * fit.height}
