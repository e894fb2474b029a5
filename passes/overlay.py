import math
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, Texture, Vector, param
from postfx.signals import Face, Track

from .helpers.notes import is_off_frame, note_once
from .helpers.pyramid import shrunk


@dataclass
class Overlay(Effect):
    """Lay a picture or video, with its alpha, over the frame."""

    purpose = "Laid over the picture"

    image: Texture = param(None, "What to show. A video loops, and a colour has the frame's shape.", main=True)
    position: Vector = param((0.5, 0.5), -2, 3, "Where its centre goes, in uv.", slider=(0, 1), point=True)
    scale: Number = param(1.0, 0.001, 20, "At 1 it just fits inside the frame.", slider=(0.05, 4), log=True)
    rotate: Number = param(0.0, -3600, 3600, "Degrees anticlockwise.", slider=(-180, 180))

    def hides(self, masked: bool) -> bool:
        return masked or isinstance(self.position, Face | Track)

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        if self.image is None:
            note_once(self, "overlay has no file, so it shows nothing. Give its 'image', as in overlay:logo.png.")
        image = self.texture("image")
        is_color = isinstance(self.value("image"), tuple)
        across, up = (width, height) if is_color else image.size
        zoom = self.value("scale") * min(width / across, height / up)
        layer, layer_scale = (image, (1.0, 1.0)) if is_color else shrunk(image, zoom)
        size = (zoom * across, zoom * up)
        reach = size if not self.rotate else (math.hypot(*size),) * 2
        if not (callable(self.position) or callable(self.scale)) and is_off_frame(
            self.value("position"), reach, width, height
        ):
            note_once(
                self, "overlay lies off the frame, so it shows nothing. Its 'position' runs from 0 to 1 each way."
            )
        return {"layer": layer, "layer_scale": layer_scale, "size": size}
