"""A lens's blur: each point of light spreads evenly over the shape of the aperture."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from postfx import Material, RenderTexture, blit, temporary

_GATHER, _SPREAD, _FINISH = (
    Material(Path(__file__).with_name(f"bokeh_{step}.frag")) for step in ("gather", "spread", "finish")
)
_REACH = 5.0  # texels: the cost grows with its square, and the rim of a disc gets sharper
_MOST_ROWS = 540
_BRIGHT = "rgba32f"  # a boosted light overflows half floats


def _aperture(radius: float, blades: int) -> NDArray[np.float32]:
    """Each texel that it covers, as an offset and a weight."""
    reach = math.ceil(radius)
    down, across = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    distance = np.hypot(across, down)
    if blades >= 3:
        sector = 2 * math.pi / blades
        distance *= np.cos((np.arctan2(across, down) + 0.2) % sector - sector / 2) / math.cos(sector / 2)
    cover = np.clip(radius + 0.5 - distance, 0, 1)
    return np.array(np.dstack([across, down, cover / cover.sum()])[cover > 0], np.float32)


def out_of_focus(
    src: RenderTexture, radius: float, highlights: float, blades: int = 0, **left_out: Any
) -> RenderTexture:
    """A smaller picture, to be read with bilinear filtering. `radius` is in pixels; `left_out` is for gather.glsl."""
    shrink, boost = max(radius / _REACH, src.height / _MOST_ROWS, 1), 1 - 0.01**highlights
    size, taps = (round(src.width / shrink), round(src.height / shrink)), _aperture(radius / shrink, blades)
    light, spread, result = temporary(*size, _BRIGHT), temporary(*size, _BRIGHT), temporary(*size)
    blit(src, light, _GATHER, taps=min(math.ceil(shrink / 2.2), 12), boost=boost, **left_out)
    blit(light, spread, _SPREAD, taps=taps[None], count=len(taps))
    blit(spread, result, _FINISH, boost=boost)
    return result
