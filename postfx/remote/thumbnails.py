"""Drawing the gallery's pictures, in the listening process."""

from contextlib import suppress

import numpy as np

from ..chain.catalog import catalog
from ..chain.chain import Chain
from ..chain.registry import parse_effect
from ..errors import PostFXError
from ..gl.arrays import Array
from ..graph.description import describe
from ..media.jpeg import jpeg

_BLANK = np.full((9, 16, 3), (22, 24, 30), np.uint8)
_EXAMPLES = {
    "text": "text=Your words,size=0.16",
    "crop": "aspect=1",
    "blur": "sigma=3",
    "pixelate": "rows=22",
    "ascii": "rows=18",
    "matrix_rain": "rows=16",
    "halftone": "rows=40",
    "transform": "rotate=8,zoom=1.25",
    "color_grade": "temperature=0.4,vibrance=0.5",
    "curves": "all=0.25,0.15,0.75,0.85",
}
"""For those that show little at their defaults, in so small a picture."""


def entries() -> list[dict[str, str]]:
    return [entry._asdict() for entry in catalog()]


def thumbnail(name: str, picture: Array | None) -> bytes:
    """An effect that needs a file, a sound or a model that is not here leaves the picture as it is."""
    if picture is None or name == "none":
        return jpeg(_BLANK if picture is None else picture)
    with suppress(PostFXError), Chain(parse_effect(f"{name}:{_EXAMPLES.get(name, '')}")) as chain:
        models = {model for signal in describe(chain).all_signals for model in signal.models}
        if all(model.find() for model in models):  # browsing downloads nothing
            return jpeg(chain(picture, 1.0))
    return jpeg(picture)
