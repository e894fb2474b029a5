"""Smaller copies of the picture. Each is made once, however many signals read it."""

from dataclasses import dataclass

from ..errors import ParameterError
from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.pictures import Decoded, Picture
from ..store.signal import Signal


@dataclass(frozen=True)
class Scaled(Picture):
    """The picture at that size, as read-only RGB bytes."""

    width: int
    height: int

    def __post_init__(self) -> None:
        if not all(isinstance(side, int) and side >= 1 for side in (self.width, self.height)):
            raise ParameterError("Scaled takes a width and a height in whole pixels.")

    def inputs(self) -> tuple[Signal, ...]:
        return (Decoded(),)

    def value(self, frame: Frame) -> Array:
        from ..media.scaling import rgb_at  # it loads OpenCV

        return read_only(rgb_at(Decoded()(frame), (self.width, self.height)))


@dataclass(frozen=True)
class Grey(Picture):
    """The picture's brightness at full size, as read-only bytes."""

    def inputs(self) -> tuple[Signal, ...]:
        return (Decoded(),)

    def value(self, frame: Frame) -> Array:
        from ..media.scaling import grey_at  # it loads OpenCV

        return read_only(grey_at(Decoded()(frame), (frame.width, frame.height)))
