"""Smaller copies of the picture. Each is made once, however many signals read it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..errors import ParameterError
from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.pictures import Decoded, Picture
from ..store.signal import Input, Signal

if TYPE_CHECKING:
    from ..media.pyramid import Pyramid


@dataclass(frozen=True)
class Halved(Picture):
    """The picture as a `Pyramid`."""

    as_drawn: bool = False

    def inputs(self) -> tuple[Input, ...]:
        sources = [Decoded(as_drawn=True)] if self.as_drawn else [Decoded(), Halved(as_drawn=True)]
        return tuple(Input(each, is_optional=True) for each in sources)

    def value(self, frame: Frame) -> "Pyramid":
        from ..media.pyramid import Pyramid  # it loads OpenCV

        if self.as_drawn or frame.read_reduced:
            return Pyramid.of(Decoded(self.as_drawn)(frame))
        pyramid: Pyramid = Halved(as_drawn=True)(frame)
        return pyramid


@dataclass(frozen=True)
class Scaled(Picture):
    """The picture at that size, as read-only RGB bytes."""

    width: int
    height: int

    def __post_init__(self) -> None:
        if not all(isinstance(side, int) and side >= 1 for side in (self.width, self.height)):
            raise ParameterError("Scaled takes a width and a height in whole pixels.")

    def inputs(self) -> tuple[Signal, ...]:
        return (Halved(),)

    def value(self, frame: Frame) -> Array:
        return read_only(Halved()(frame).rgb_at((self.width, self.height)))


@dataclass(frozen=True)
class Grey(Picture):
    """The picture's brightness at full size, as read-only bytes."""

    def inputs(self) -> tuple[Signal, ...]:
        return (Decoded(),)

    def value(self, frame: Frame) -> Array:
        from ..media.scaling import grey_at  # it loads OpenCV

        return read_only(grey_at(Decoded()(frame), (frame.width, frame.height)))
