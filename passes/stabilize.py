from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, RenderTexture, param
from postfx.signals import ActivePicture, CameraStep, CameraSteps, Signal

from .helpers.camera_path import AHEAD, BEHIND, correction


@dataclass
class Stabilize(Effect):
    """Take out shake and roll, and keep a pan. It zooms just enough to show no border."""

    purpose = "Motion"
    kind = "warp"
    run_up = BEHIND
    reveals_nothing = True

    smoothing: Number = param(0.4, 0.02, 1, "Seconds. What is quicker than about this is shake.", main=True)
    zoom: Number = param(1.25, 1, 2, "The most that it may zoom. Shake that would need more is left in.")

    def signals(self) -> Sequence[Signal]:
        return CameraSteps(AHEAD), ActivePicture()

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        earlier: deque[CameraStep] = self.state(lambda: deque(maxlen=BEHIND))
        steps = self.signal(CameraSteps(AHEAD)) or [CameraStep(0)]
        if steps[0].begins_shot:
            earlier.clear()
        left, bottom, right, top = active = self.signal(ActivePicture()) or (0, 0, 1, 1)
        tall = top - bottom
        path = [step._replace(right=step.right / tall, up=step.up / tall) for step in (*earlier, *steps)]
        settings = src.width * (right - left) / (src.height * tall), self.value("smoothing"), self.value("zoom")
        across, up, turn, zoom = correction(path, len(earlier), *settings)
        earlier.append(steps[0])
        return {
            "picture": src,
            "active_picture": active,
            "move": (across * tall, up * tall),
            "turn": turn,
            "closer": zoom,
        }
