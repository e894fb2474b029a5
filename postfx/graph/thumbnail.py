"""How a pass appears in a notebook."""

from contextlib import closing
from typing import Any

import numpy as np

from ..errors import PostFXError
from ..media.reading.testcard import TestCard
from ..media.stills.encode import encode_picture
from ..signals.audio_signal import SILENCE
from .description import describe
from .renderer import Renderer
from .settings import InputSettings
from .timing import preroll

_SIZE, _TIME, _STEPS = (480, 270), 1.0, 6


def thumbnail(each: Any) -> bytes | None:
    """On the test card, in a renderer of its own, so that history is left alone. None if it cannot be drawn."""
    card, settings = TestCard(*_SIZE), InputSettings(holds_alpha=True, sound=SILENCE)
    try:
        with closing(Renderer()) as renderer:
            for step in range(_STEPS if preroll(describe(each)) != 0 else 0, -1, -1):
                time = _TIME - step / 10
                graph = renderer.prepare(each, settings, card(time), time)
                result = np.empty((*graph.size[::-1], 3 if graph.frame.opaque else 4), np.uint8)
                renderer.submit(graph, result)
    except PostFXError:  # the notebook then shows its repr, and using it names the fault
        return None
    return encode_picture(result, "PNG", {})
