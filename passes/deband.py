from dataclasses import dataclass

from postfx import Effect, Number, param


@dataclass
class Deband(Effect):
    """Smooth the steps out of skies and other gradients, and keep detail."""

    purpose = "Colour"
    kind = "filter"
    light_range = "light"
    reveals_nothing = True

    threshold: Number = param(
        0.02, 0, 0.25, "The largest difference that can be a step.", slider=(0.004, 0.06), main=True
    )
    radius: Number = param(0.05, 0.002, 0.3, "How wide the bands may be, in frame heights.", slider=(0.01, 0.15))
