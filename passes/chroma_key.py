from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from postfx import Color, Effect, Material, Number, RenderTexture, Texture, blit, param, temporary
from postfx.signals import Samples, Signal

from .helpers.gaussian import blurred

_GATHER = Material(Path(__file__).with_name("chroma_key_gather.frag"))
_ROWS = 270  # of the small pictures, in which the colours on each side of the edge are found
_SCREEN_SIGMA, _SUBJECT_SIGMA = 4.0, 5.0  # of those rows
_GREEN = (0.0, 1.0, 0.0)
_LEAST_GREEN, _LEAST_BLUE = 0.08, 0.25  # of the picture


def _screen_in(samples: NDArray[np.float64]) -> tuple[float, ...]:
    """The usual colour of what is plainly green. Skies and clothes are often blue, so a blue screen must show more."""
    red, green, blue = samples.T
    margin = 0.2 * samples.max(axis=1) + 0.03
    is_green = green - np.maximum(red, blue) > margin
    is_blue = (blue - np.maximum(red, green) > margin) & (blue > 0.35) & (green > red - 0.03)
    for is_screen, least in ((is_green, _LEAST_GREEN), (is_blue, _LEAST_BLUE)):
        if is_screen.mean() >= least:
            return tuple(np.median(samples[is_screen], axis=0))
    return _GREEN


@dataclass
class ChromaKey(Effect):
    """Cut out a green or blue screen."""

    purpose = "People and green screens"
    kind = "filter"
    light_range = "display"

    key: Color = param(None, "The colour of the screen. With none, it is found in the picture.", main=True, picked=True)
    tolerance: Number = param(0.27, 0, 1, "Colours this near the key vanish, in light or in shadow.")
    softness: Number = param(0.15, 0, 1, "Width of the partly transparent range beyond that.")
    spill: Number = param(1.0, 0, 1, "How much of the key's cast is removed from what is left.")
    background: Texture = param(None, "A colour, picture or video that fills the frame behind. With none, alpha.")

    def signals(self) -> Sequence[Signal]:
        return (Samples(),) if self.key is None else ()

    def _key(self) -> Any:
        if self.key is not None:
            return self.value("key")
        samples = self.signal(Samples())
        return _GREEN if samples is None else _screen_in(samples)

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        rows = min(src.height, _ROWS)
        size = max(round(rows * src.width / src.height), 1), rows
        shared = {"key": self._key(), "tolerance": self.value("tolerance"), "softness": self.value("softness")}

        def nearby(is_screen: bool, sigma: float) -> tuple[RenderTexture, tuple[float, float]]:
            reach = 1.5 / size[0], 1.5 / size[1]
            blit(src, sure := temporary(*size, "float"), _GATHER, is_screen=is_screen, reach=reach, **shared)
            return blurred(sure, sigma)

        screen, screen_scale = nearby(True, _SCREEN_SIGMA)
        subject, subject_scale = nearby(False, _SUBJECT_SIGMA)
        scales = {"screen_scale": screen_scale, "subject_scale": subject_scale}
        return {"key": shared["key"], "screen": screen, "subject": subject, **scales}

    def makes_alpha(self) -> bool:
        return self.background is None or (isinstance(self.background, tuple) and self.background[3] < 1)
