from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from postfx import Color, Effect, Number, Texture, Vector, param
from postfx.signals import Bands

_STYLES = ("bars", "mirror", "wave")


@dataclass
class Spectrum(Effect):
    """Draw the sound over the picture, as bars or a wave."""

    purpose = "Laid over the picture"

    style: Literal["bars", "mirror", "wave"] = param(
        "bars", "Bars that stand on a line or straddle it, or the wave.", main=True
    )
    bars: int = param(48, 2, 256, "How many, from low notes to high.", slider=(8, 128))
    position: Vector = param((0.5, 0.2), -1, 2, "Where its centre goes, in uv.", slider=(0, 1), point=True)
    size: Vector = param((0.86, 0.28), 0.01, 2, "Its width and height, in uv.", slider=(0.05, 1))
    color: Color = param("#38e1ff", "Of the low notes.")
    high_color: Color = param("#ff5cc8", "Of the high notes.")
    thickness: Number = param(0.62, 0.05, 1, "The share of its room that a bar fills; or the wave's weight.")
    shade: Number = param(0.55, 0, 1, "Darkens the picture behind it, so that it reads on a bright one.")
    sound: Texture = param(Bands(), "What to draw. `@bands:song.mp3` follows a file.")

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        table = self.value("sound")
        style = _STYLES.index(self.style)
        if not (isinstance(table, np.ndarray) and table.dtype == np.float32 and table.ndim == 2):
            return {"style": style, "levels": table}
        # Worked out here, so that a pixel needs one read. A bar is as high as its strongest note.
        edges = np.arange(count := self.value("bars")) * table.shape[1] // count
        peaks = np.maximum.reduceat(table[-1], edges)
        beside = np.pad(peaks, 1, "edge")
        return {"style": style, "levels": np.maximum(peaks, (beside[:-2] + beside[2:]) / 2.4)[None] ** 1.6}
