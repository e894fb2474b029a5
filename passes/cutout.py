from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, RenderTexture, Texture, param
from postfx.signals import Person

from .helpers.edge import edge_uniforms, shaped
from .helpers.room import room_uniforms


@dataclass
class Cutout(Effect):
    """Make all but the person transparent, for WebM, ProRes and PNG."""

    purpose = "People and green screens"
    kind = "filter"
    light_range = "light"
    reveals_nothing = True

    person: Texture = param(Person(), "The mask of what stays.", mask="keeps")
    grow: Number = param(0.0, -0.1, 0.1, "Moves the edge outward, in frame heights.", slider=(-0.02, 0.02))
    feather: Number = param(0.0, 0, 0.2, "The width of a softer edge, in frame heights.", slider=(0, 0.05))

    def makes_alpha(self) -> bool:
        return True

    def hides(self, masked: bool) -> bool:
        return True

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        person = shaped(self.texture("person"), src.size, self.value("grow"), self.value("feather"))
        return room_uniforms(src, person, 0.012 * src.height) | edge_uniforms(src, person)
