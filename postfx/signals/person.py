import os
from dataclasses import dataclass

from ..gl.arrays import Array, read_only
from ..paths import existing
from .frame import Frame
from .signal import Signal

_STEADIED_OVER = 6  # earlier frames


@dataclass(frozen=True)
class _Matte(Signal):
    model: str | os.PathLike[str] | None = None
    """An ONNX or TFLite file that takes one RGB picture, from 0 to 1, and gives one mask."""

    kind = "mask"
    run_up = _STEADIED_OVER
    second_look = "replace"

    def __post_init__(self) -> None:
        vars(self).update(model=None if self.model is None else existing(self.model))

    @property
    def models(self) -> tuple[str, ...]:
        return () if self.model else ("person",)


class Person(_Matte):
    """A mask of where people are."""

    def value(self, frame: Frame) -> Array:
        from ..vision import matte, network, people  # these load OpenCV

        segmentation = people.segment(frame.packed, frame.read(self.model, network.from_file) if self.model else None)
        recent = [*frame.earlier(self), frame.remember(self, segmentation, _STEADIED_OVER)]
        return read_only(matte.fitted(frame.packed, segmentation.small, people.without_strays(people.steadied(recent))))

    def __invert__(self) -> Signal:
        return Background(self.model)


class Background(_Matte):
    """A mask of where people are not."""

    def value(self, frame: Frame) -> Array:
        return read_only(~(~self)(frame))

    def __invert__(self) -> Signal:
        return Person(self.model)

    @property
    def inverse_of(self) -> Signal:
        return ~self
