from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, Material, Number, RenderTexture, blit, param, temporary

from .helpers.meter import zones

_SKIN, _RECORD, _GAIN = (
    Material(Path(__file__).with_name(f"auto_exposure_{step}.frag")) for step in ("skin", "record", "gain")
)
_READINGS = 32  # frames


@dataclass
class AutoExposure(Effect):
    """Brighten a dim picture or a backlit face, and leave the well-lit alone. It eases, and nothing clips."""

    purpose = "Colour"
    kind = "pixel"
    run_up = _READINGS + 2

    level: Number = param(0.58, 0.1, 1, "How bright the lighter parts should be.", main=True)
    stops: Number = param(2.0, 0, 6, "The most that is added.")

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        blit(src, now := temporary(16, 16, "float"), _SKIN, zones=zones(src), size=src.size)
        readings, gain = temporary(_READINGS, 1, "rgba32f"), temporary(1, 1, "float")
        before, earlier = self.buffer("zones", *now.size, "float"), self.buffer("readings", _READINGS, 1, "rgba32f")
        blit(now, readings, _RECORD, before=before, earlier=earlier)
        blit(now, before)
        blit(readings, earlier)
        blit(readings, gain, _GAIN, level=self.value("level"), stops=self.value("stops"), count=_READINGS)
        return {"gain": gain}
