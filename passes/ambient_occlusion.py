from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Material, Number, RenderTexture, blit, param, temporary

from .helpers.scene import DepthEffect, view_of

_GATHER, _SMOOTH = (Material(Path(__file__).with_name(f"ambient_occlusion_{s}.frag")) for s in ("gather", "smooth"))
_ROWS = 400  # at which it is worked out, at most


@dataclass
class AmbientOcclusion(DepthEffect):
    """Darken creases and corners, where less light reaches, from depth."""

    strength: Number = param(1.0, 0, 4, "How dark.", slider=(0, 2), main=True)
    radius: Number = param(
        0.12, 0.005, 0.5, "How far a shadow reaches, in frame heights at the scene's middle distance."
    )
    field_of_view: Number = param(45.0, 5, 150, "The camera's, from top to bottom, in degrees.")

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        depth = self.texture("depth")
        stride, view = -(-depth.height // _ROWS), view_of(self.value("field_of_view"), *src.size)
        raw, smooth = (temporary(-(-depth.width // stride), -(-depth.height // stride), "rgba32f") for _ in range(2))
        scene, radius = self.measured(depth), self.value("radius")
        blit(None, raw, _GATHER, depth=depth, scene=scene, stride=stride, view=view, radius=radius)
        blit(raw, smooth, _SMOOTH)
        return {"occlusion": smooth, "stride": stride}
