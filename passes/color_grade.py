import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from postfx import Effect, Number, Vector, param

_LUMA = np.array([0.2126, 0.7152, 0.0722])
_AROUND_GREY = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) / math.sqrt(3)  # a quarter turn about the grey axis


@dataclass
class ColorGrade(Effect):
    """Exposure, white balance, tones, saturation and lift, gamma, gain. Neutral by default."""

    purpose = "Colour"
    maps_color = True

    exposure: Number = param(0.0, -10, 10, "Stops of light.", slider=(-3, 3))
    contrast: Number = param(1.0, 0, 4, "Slope around middle grey.", slider=(0.5, 2), log=True)
    saturation: Number = param(1.0, 0, 4, "0 is grey.", slider=(0, 2))
    hue: Number = param(0.0, -360, 360, "Degrees around the colour wheel, from red toward green.", slider=(-180, 180))
    temperature: Number = param(0.0, -1, 1, "Cooler to warmer.")
    tint: Number = param(0.0, -1, 1, "Greener to more magenta.")
    lift: Vector = param(
        (0.0, 0.0, 0.0), -1, 1, "Raises the shadows: one number, or red, green and blue.", slider=(-0.25, 0.25)
    )
    gamma: Vector = param((1.0, 1.0, 1.0), 0.1, 4, "Raises the midtones.", slider=(0.5, 2), log=True)
    gain: Vector = param((1.0, 1.0, 1.0), 0, 4, "Scales the highlights.", slider=(0, 2))
    shadows: Number = param(0.0, -1, 1, "Darkens or opens up the dark tones. Black stays black.")
    highlights: Number = param(0.0, -1, 1, "Recovers or brightens the light tones. White stays white.")
    vibrance: Number = param(0.0, -1, 1, "Saturates dull colours most, and spares skin.")
    shoulder: Number = param(0.0, 0, 1, "How softly the light that `exposure` adds nears white, in place of clipping.")

    def hides(self, masked: bool) -> bool:
        """With next to no gain it blacks out."""
        return masked and isinstance(self.gain, tuple) and max(self.gain) < 0.1

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        warm, magenta = 0.7 * self.value("temperature"), 0.5 * self.value("tint")
        balance = np.exp2([warm, -magenta, -warm])
        light = 2 ** self.value("exposure") * balance / (balance @ _LUMA)

        # Hue, saturation, contrast, lift and gain are all affine, so the shader gets them as one matrix.
        angle, contrast = math.radians(self.value("hue")), self.value("contrast")
        grey = np.outer(np.ones(3), _LUMA)
        turn = math.cos(angle) * np.eye(3) + math.sin(angle) * _AROUND_GREY
        colour = grey + self.value("saturation") * (np.eye(3) - grey) @ turn
        lift, gain = np.array(self.value("lift")), np.array(self.value("gain"))
        slope = gain * (1 - lift)
        grade = np.column_stack([slope[:, None] * contrast * colour, slope * (1 - contrast) / 2 + gain * lift])

        # The shoulder begins at `knee`, and brings what was white before the exposure back to white.
        knee = 1 - 0.85 * self.value("shoulder")
        bend = max(1 / max(1 - knee, 1e-6) - 1 / max(light.max() - knee, 1e-6), 0.0) * (knee < 1)
        exponent = 1 / np.array(self.value("gamma"))
        keywords = {
            "LIT": any((self.exposure, self.temperature, self.tint)),
            "TONED": any((self.shadows, self.highlights, self.vibrance, self.shoulder)),
        }
        return {"light": light, "grade": grade, "exponent": exponent, "knee": knee, "bend": bend, **keywords}
