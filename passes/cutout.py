from dataclasses import dataclass
from typing import Any

from postfx import Effect, RenderTexture, Texture, param
from postfx.signals import Person

from .helpers.room import room_uniforms


@dataclass
class Cutout(Effect):
    """Make all but the person transparent, for WebM, ProRes and PNG."""

    purpose = "People and green screens"
    kind = "filter"

    person: Texture = param(Person(), "The mask of what stays.")

    def makes_alpha(self) -> bool:
        return True

    def hides(self, masked: bool) -> bool:
        return True

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        return room_uniforms(src, self.texture("person"), 0.012 * src.height)
