from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, param


@dataclass
class ChromaticAberration(Effect):
    """Pull red and blue apart toward the edges, as a cheap lens does."""

    purpose = "Light and lens"
    kind = "filter"
    reveals_nothing = True

    amount: Number = param(
        0.008,
        -0.2,
        0.2,
        "How much larger the red picture is than the green, and green than blue.",
        slider=(-0.05, 0.05),
        main=True,
    )

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"SLIGHT": not callable(self.amount) and abs(self.value("amount")) <= 0.02}
