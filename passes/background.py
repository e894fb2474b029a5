from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, Number, RenderTexture, Texture, blit, param, temporary
from postfx.signals import Person

from .helpers.room import room_uniforms

_SHADER = Path(__file__).with_suffix(".frag")


@dataclass
class Background(Effect):
    """Blur what is behind a person, or replace it."""

    image: Texture = param(None, "A colour, picture, video or pass that fills the frame behind. With none, a blur.")
    blur: Number = param(0.02, 0.001, 0.2, "The blur's sigma, in frame heights.", slider=(0.004, 0.1), log=True)
    person: Texture = param(Person(), "The mask of what stays.")
    bokeh: bool = param(False, "Blurs as `lens_blur` does, so that lights become discs.")

    def shader(self) -> Path:
        return _SHADER if self.image is None else _SHADER.with_name("background_image.frag")

    def hides(self, masked: bool) -> bool:
        return True

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        values = room_uniforms(src, self.texture("person"), self.value("blur") * src.height, self.bokeh)
        if self.image is None:
            return values
        layer = self.texture("image")
        zoom = max(src.width / layer.width, src.height / layer.height)
        shown = src.width / (zoom * layer.width), src.height / (zoom * layer.height)
        while zoom < 0.5:  # a bilinear read skips pixels when it shrinks by more than half
            blit(layer, layer := temporary(layer.width // 2, layer.height // 2))
            zoom *= 2
        return {**values, "layer": layer, "layer_scale": shown}

    def hints(self) -> dict[str, float]:
        return {"reads": 0.3, "filters": True, "bears": 0.1 if self.bokeh else 0.4, "gain": 1.25}
