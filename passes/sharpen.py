from dataclasses import dataclass

from postfx import Effect, Number, param


@dataclass
class Sharpen(Effect):
    """Raise the contrast of fine detail."""

    purpose = "Focus"
    kind = "filter"
    light_range = "light"

    amount: Number = param(1.2, 0, 10, "How much detail is added.", slider=(0, 4), main=True)
    radius: Number = param(1.5, 0.5, 3, "The size of that detail, in pixels.", pixels=True)
