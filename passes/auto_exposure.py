from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, Material, Number, RenderTexture, blit, param, temporary

from .helpers.meter import zones

_GAIN = Material(Path(__file__).with_name("auto_exposure_gain.frag"))


@dataclass
class AutoExposure(Effect):
    """Brighten a dim picture, and leave a well-lit one alone. Nothing clips."""

    purpose = "Colour"
    kind = "pixel"

    level: Number = param(0.58, 0.1, 1, "How bright the lighter parts should be.")
    stops: Number = param(2.0, 0, 6, "The most that is added.")

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        blit(zones(src), gain := temporary(1, 1, "float"), _GAIN, level=self.value("level"), stops=self.value("stops"))
        return {"gain": gain}
