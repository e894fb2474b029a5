import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, ParameterError, current_time, param

_LESSONS = sorted(Path(__file__).with_name("lessons").glob("*.frag"))


@dataclass
class Tutorial(Effect):
    """One of 21 lessons in fragment shaders."""

    purpose = "These replace the picture"

    step: int = param(1, 1, 21, "Which lesson.", main=True)

    def shader(self) -> Path:
        if callable(self.step):
            raise ParameterError("tutorial: 'step' chooses a shader, so it cannot be a function of time.")
        return _LESSONS[self.step - 1]

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        t = current_time()
        return {"turn": t % math.tau, "beat": t % 2, "quick_turn": 1.7 * t % math.tau}
