from dataclasses import dataclass

from postfx import Effect, Number, param


@dataclass
class Vignette(Effect):
    """Darken the frame toward its corners."""

    purpose = "Light and lens"
    reveals_nothing = True

    strength: Number = param(0.6, 0, 1, "How dark the corners get.", main=True)
    softness: Number = param(0.7, 0, 1, "Width of the fade.")
