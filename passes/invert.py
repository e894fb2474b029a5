from dataclasses import dataclass

from postfx import Effect


@dataclass
class Invert(Effect):
    """Turn the picture into its negative."""

    purpose = "Colour"
    maps_color = True
    light_range = "flat"
