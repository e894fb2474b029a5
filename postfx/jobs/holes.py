"""Whether a render needs an alpha channel. It can change the codec, and make the file fifty times as large."""

import numpy as np

from ..chain.chain import Chain
from ..errors import PostFXError
from ..graph.description import Description, describe
from ..importers.imported_pass import ImportedCutter

_MOMENTS = 12
_LEVELS = np.linspace(0, 255, 16).astype(np.uint8)


def _colour_chart() -> np.ndarray:
    """Opaque, with a colour near any that a shader might key out."""
    return np.stack(np.meshgrid(_LEVELS, _LEVELS, _LEVELS, np.uint8(255)), axis=-1).reshape(64, 64, 4)


def _cuts_holes(shader: Description, start: float, end: float) -> bool:
    if any(callable(value) for value in shader.settings().values()):
        return True  # a signal or a pass can take any value
    times = start + (end - start) * np.linspace(0, 1, _MOMENTS) ** 2
    chart = _colour_chart()
    try:
        with Chain(shader.each) as alone:
            return any(alone(chart, float(time))[..., 3].min() < 254 for time in times)
    except PostFXError:  # the render says what is wrong
        return True


def needs_alpha(chain: Chain, start: float, end: float) -> bool:
    """Any shader for OBS may cut holes and few do, so each is tried over the render's seconds."""
    whole = describe(chain)
    if not whole.makes_alpha:
        return False
    makers = [part for part in whole.parts(off_too=True) if part.makes_alpha and not isinstance(part.each, Chain)]
    return not makers or any(
        not isinstance(part.each, ImportedCutter) or _cuts_holes(part, start, end) for part in makers
    )
