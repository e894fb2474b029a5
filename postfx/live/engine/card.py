"""What every output shows while the picture is hidden. Nothing of a source goes into it."""

import functools

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ...gl.arrays import Array, read_only
from ..captions import FONT

_TEXT = "Back in a moment"
_PAPER, _INK = (22, 24, 30), (214, 218, 226)


@functools.lru_cache(maxsize=1)
def card(width: int, height: int) -> Array:
    image, font = Image.new("RGB", (width, height), _PAPER), ImageFont.truetype(FONT, max(min(width, height) // 12, 1))
    ImageDraw.Draw(image).text((width / 2, height / 2), _TEXT, _INK, font, anchor="mm")
    return read_only(np.array(image))
