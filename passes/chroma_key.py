from dataclasses import dataclass

from postfx import Color, Effect, Number, Texture, param


@dataclass
class ChromaKey(Effect):
    """Cut out a green or blue screen."""

    purpose = "People and green screens"
    light_range = "display"

    key: Color = param((0.0, 1.0, 0.0), "The colour of the screen.", main=True)
    tolerance: Number = param(0.27, 0, 1, "Colours this near the key vanish, in light or in shadow.")
    softness: Number = param(0.15, 0, 1, "Width of the partly transparent range beyond that.")
    spill: Number = param(1.0, 0, 1, "How much of the key's cast is removed from what is left.")
    background: Texture = param(None, "A colour, picture or video that fills the frame behind. With none, alpha.")

    def makes_alpha(self) -> bool:
        return self.background is None or (isinstance(self.background, tuple) and self.background[3] < 1)
