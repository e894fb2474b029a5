from dataclasses import dataclass

from postfx import Effect


@dataclass
class Grayscale(Effect):
    """Remove the colour, keeping the brightness."""

    purpose = "Colour"
    maps_color = True
    reveals_nothing = True
