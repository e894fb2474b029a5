"""How strong a blur or a mosaic must be under `mask=@faces`."""

import math
from collections.abc import Sequence

from postfx import Pass
from postfx.signals import Faces, FaceTracks, Signal


def face_signals(each: Pass, is_at_default: bool) -> Sequence[Signal]:
    return (FaceTracks(),) if is_at_default and isinstance(each.mask, Faces) else ()


def largest_face(each: Pass) -> float:
    """In frame heights; 0 if the pass has a strength of its own. It goes in steps, so that a mosaic stays steady."""
    sizes = [face.size for signal in each.signals() for face in each.signal(signal) or ()]
    return float(1.25 ** math.ceil(math.log(max(sizes), 1.25))) if sizes and max(sizes) > 0 else 0.0
