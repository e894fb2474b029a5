from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, Number, Pass, RenderTexture, Texture, blit, param, pixel_scale, temporary
from postfx.signals import Person

from .blur import Blur
from .helpers.edge import edge_uniforms, shaped
from .helpers.room import room_uniforms
from .lens_blur import LensBlur

_SHADER = Path(__file__).with_suffix(".frag")
_USUAL_BLUR = 0.02


@dataclass
class Background(Effect):
    """Blur what is behind a person, or replace it."""

    purpose = "People and green screens"
    kind = "filter"
    light_range = "light"
    reveals_nothing = True

    image: Texture = param(
        None, "A colour, picture, video or pass that fills the frame behind. With none, a blur.", main=True
    )
    blur: Number = param(
        None,
        0.001,
        0.2,
        "The blur's sigma, in frame heights. With none it is 0.02 for the room, and `image` stays sharp.",
        slider=(0.004, 0.1),
        log=True,
    )
    person: Texture = param(Person(), "The mask of what stays.", mask="keeps")
    bokeh: bool = param(False, "Blurs as `lens_blur` does, so that lights become discs.")
    grow: Number = param(0.0, -0.1, 0.1, "Moves the edge outward, in frame heights.", slider=(-0.02, 0.02))
    feather: Number = param(0.0, 0, 0.2, "The width of a softer edge, in frame heights.", slider=(0, 0.05))
    wrap: Number = param(0.3, 0, 1, "How much of the light of `image` falls round the person's edge.")

    def shader(self) -> Path:
        return _SHADER if self.image is None else _SHADER.with_name("background_image.frag")

    def hides(self, masked: bool) -> bool:
        return True

    def _room(self, src: RenderTexture) -> dict[str, Any]:
        person = shaped(self.texture("person"), src.size, self.value("grow"), self.value("feather"))
        sigma = (self.value("blur") or _USUAL_BLUR) * src.height
        return {"person": person, **room_uniforms(src, person, sigma, self.bokeh)}

    def texture_backdrop(self, name: str, src: RenderTexture) -> RenderTexture:
        if name != "image":
            return src
        blit(self._room(src)["room"], room := temporary(*src.size))
        return room

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        values = self._room(src)
        if self.image is None:
            return values
        layer = self.texture("image")
        zoom = max(src.width / layer.width, src.height / layer.height)
        shown = src.width / (zoom * layer.width), src.height / (zoom * layer.height)
        while zoom < 0.5:  # a bilinear read skips pixels when it shrinks by more than half
            blit(layer, layer := temporary(layer.width // 2, layer.height // 2))
            zoom *= 2
        if self.blur is not None and not isinstance(self.image, Pass):  # a pass lies over the room, which has the blur
            layer = self._blurred(layer, self.value("blur") * src.height / zoom)
        return {**values, **edge_uniforms(src, values["person"]), "layer": layer, "layer_scale": shown}

    def _blurred(self, layer: RenderTexture, sigma: float) -> RenderTexture:
        result = temporary(*layer.size)
        if self.bokeh:
            LensBlur(radius=min(2 * sigma / layer.height, 0.2)).on_render_image(layer, result)
        else:
            Blur(sigma=min(sigma / pixel_scale(), 500)).on_render_image(layer, result)
        return result
