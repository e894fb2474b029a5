from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, Number, current_time, param

_CLUMPS = Path(__file__).with_name("grain_film.frag")


@dataclass
class Grain(Effect):
    """Film grain, strongest in the midtones and new in every frame."""

    purpose = "Film and video"
    reveals_nothing = True

    amount: Number = param(0.035, 0, 1, "Standard deviation in the midtones.", slider=(0, 0.2), main=True)
    size: Number = param(
        1.5, 0.5, 20, "Width of a grain, in 1080ths of the frame's height; at least a pixel.", slider=(0.5, 8), log=True
    )
    seed: int = param(0, 0, 2**31 - 1, "Picks the pattern.", slider=(0, 100))
    film: bool = param(True, "Round grains that clump, and none in black or white. Without it, square specks.")

    def shader(self) -> str | Path:
        return _CLUMPS if self.film else super().shader()

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        pattern = (round(current_time() * 240) + 1_000_003 * self.value("seed")) % 2**31
        return {"pattern": pattern, "density": min(1080 / height / self.value("size"), 1.0)}
