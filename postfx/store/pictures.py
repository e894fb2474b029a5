"""The frame's own picture, as the nodes that every other starts from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..gl.arrays import Array, packed, read_only
from ..gl.planes import Planes
from .signal import Input, Signal

if TYPE_CHECKING:
    from .frame import Frame


class Picture(Signal):
    kind = "table"
    has_text = False
    reads_pixels = True


@dataclass(frozen=True)
class Packed(Picture):
    """Read-only RGB bytes, with a fourth channel if that spares a copy."""

    as_drawn: bool = False
    """Whether it is at the size at which it is drawn, which in a live run may be smaller."""

    def inputs(self) -> tuple[Input, ...]:
        return (Input(Packed(), is_optional=True),) if self.as_drawn else ()

    def value(self, frame: "Frame") -> Array:
        if not self.as_drawn:
            return frame.read_pixels()
        return frame.read_reduced() if frame.read_reduced else frame.packed


@dataclass(frozen=True)
class Decoded(Picture):
    """The decoder's own planes if they show what `Packed` does, or else that. A small copy is quicker made of them."""

    as_drawn: bool = False

    def inputs(self) -> tuple[Input, ...]:
        return (Input(Packed(self.as_drawn), is_optional=True),)

    def value(self, frame: "Frame") -> Planes | Array:
        if frame.planes:
            return frame.reduced_planes if self.as_drawn and frame.reduced_planes else frame.planes
        pixels: Array = Packed(self.as_drawn)(frame)
        return pixels


@dataclass(frozen=True)
class Pixels(Picture):
    """The picture at full size, as read-only RGB bytes."""

    def inputs(self) -> tuple[Signal, ...]:
        return (Packed(),)

    def value(self, frame: "Frame") -> Array:
        return read_only(packed(frame.packed, "rgb", 3))
