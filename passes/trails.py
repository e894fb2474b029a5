from dataclasses import dataclass

from postfx import Effect, Number, param


@dataclass
class Trails(Effect):
    """Let bright things leave a fading trail. Keeps history."""

    purpose = "Film and video"
    kind = "pixel"
    light_range = "light"

    half_life: Number = param(0.3, 0, 60, "Seconds for a trail to fade by half.", slider=(0.02, 5), log=True, main=True)

    @property
    def afterimage(self) -> float:  # type: ignore[override]
        return 3 * (self.half_life if isinstance(self.half_life, float) else 2.0)
