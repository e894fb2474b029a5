from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, Material, Number, RenderTexture, blit, param, temporary

from .helpers.moments import moments

_PATCHES = Material(Path(__file__).with_name("paint_patches.frag"))


@dataclass
class Paint(Effect):
    """Paint the picture in flat dabs with crisp edges: a Kuwahara filter."""

    purpose = "Drawn and printed"
    kind = "filter"
    light_range = "display"

    radius: Number = param(0.012, 0.003, 0.06, "Of the brush, in frame heights.", log=True, main=True)
    hardness: Number = param(0.7, 0, 1, "At 0 the dabs melt together.")

    def hides(self, masked: bool) -> bool:
        return masked

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        radius = max(self.value("radius") * src.height, 2.5)
        means = moments(src, 0.3 * radius)
        blit(means, patches := temporary(*means.size, "rgba8"), _PATCHES)  # bytes are the quickest to filter
        reach = 0.62 * radius / src.width, 0.62 * radius / src.height
        return {"patches": patches, "reach": reach, "BY_QUADS": radius >= 8}
