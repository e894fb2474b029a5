from dataclasses import dataclass

from postfx import Effect, Number, Vector, param


@dataclass
class LensDistortion(Effect):
    """Bulge or pinch the picture, keeping the frame filled."""

    purpose = "Light and lens"
    kind = "warp"

    amount: Number = param(0.35, -1, 1, "Barrel above 0, pincushion below.", main=True)
    center: Vector = param((0.5, 0.5), 0, 1, "The lens's axis, in uv.", point=True)
    keep_edges: bool = param(
        True, "Holds the frame's edges in place and bends what lies between, so nothing is cut off."
    )
