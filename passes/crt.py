from dataclasses import dataclass

from postfx import Effect, Number, param


@dataclass
class Crt(Effect):
    """An old television: curved glass, scan lines and a phosphor grille."""

    purpose = "Film and video"
    kind = "warp"
    light_range = "display"

    curvature: Number = param(0.3, 0, 1, "How far the glass bulges.")
    lines: Number = param(
        120,
        20,
        1080,
        "Scan lines. They fade out when the frame has too few pixels for them.",
        slider=(40, 540),
        log=True,
    )
    scanlines: Number = param(0.55, 0, 1, "How dark the gaps between lines are.")
    grille: Number = param(0.3, 0, 1, "How much the red, green and blue stripes show.")
