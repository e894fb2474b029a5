"""How strong a blur or a mosaic must be to make what is under its mask unreadable."""

import math
from collections.abc import Sequence

from postfx import Pass
from postfx.signals import Faces, FaceTracks, Signal


def face_signals(each: Pass, strength: object) -> Sequence[Signal]:
    return (FaceTracks(),) if strength is None and isinstance(each.mask, Faces) else ()


def size_to_hide(each: Pass) -> float:
    """Of the largest face, or other thing, in frame heights. It goes in steps, so that a mosaic stays steady."""
    if isinstance(each.mask, Faces):
        size = max((face.size for face in each.signal(FaceTracks()) or ()), default=0)
    else:
        size = each.masked_size()
    return float(1.25 ** math.ceil(math.log(size, 1.25))) if size > 0 else 0.0
