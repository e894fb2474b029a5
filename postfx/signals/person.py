import functools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..files.paths import existing
from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.signal import Mover, Signal
from .shots import may_be_unrelated

if TYPE_CHECKING:
    from ..vision.people import Segmentation, Step

_BEFORE, _AFTER = 6, 4  # frames


@dataclass(frozen=True)
class _Matte(Signal):
    model: str | os.PathLike[str] | None = None
    """An ONNX or TFLite file that takes one RGB picture, from 0 to 1, and gives one mask."""

    kind = "mask"
    outlines_people = True
    frame_range = (-_BEFORE, _AFTER)
    second_look = "replace"
    runs_a_model = True

    def __post_init__(self) -> None:
        vars(self).update(model=None if self.model is None else existing(self.model))

    @property
    def models(self) -> tuple[str, ...]:
        return () if self.model else ("person",)


class Person(_Matte):
    """A mask of where people are."""

    def value(self, frame: Frame) -> Array:
        return self._mask(frame, widens=True)

    def _mask(self, frame: Frame, widens: bool) -> Array:
        from ..vision import matte, people  # these load OpenCV

        now = self._segmentation(frame)
        coarse = frame.once((self, "coarse"), lambda: people.without_strays(self._steadied(frame)))
        if frame.model_every > 1:
            coarse = people.with_margin(coarse, now.doubt, widens)
        return read_only(matte.fitted(frame.packed_as_drawn, now.small, coarse))

    def _segmentation(self, frame: Frame) -> "Segmentation":
        from ..vision import network, people

        key = self, "segmentation"

        def segmented() -> "Segmentation":
            before = frame.at(-1).known(key) if frame.model_every > 1 else None
            if before and before.age + 1 < frame.model_every and not may_be_unrelated(frame.at(-1), frame):
                carried, step = people.carried(before, frame.packed_as_drawn)
                if people.is_trusted(carried):
                    frame.once((self, "step", -1), lambda: step)
                    return carried
            model = frame.read(self.model, network.from_file) if self.model else None
            first = people.segment(frame.packed_as_drawn, model)
            return first if self.model or frame.is_live else people.with_second_opinion(first, frame.packed)

        return frame.once(key, segmented)

    def _steadied(self, frame: Frame) -> Array:
        from ..vision import people

        def steps(direction: int, count: int) -> Iterator["Step"]:
            near = frame
            for _ in range(count):
                far = near.at(direction)
                if far is near or (frame.is_live and far.known((self, "segmentation")) is None):
                    return
                if may_be_unrelated(*sorted((near, far), key=lambda each: each.index)):
                    return
                pair = self._segmentation(near), self._segmentation(far)
                yield near.once((self, "step", direction), functools.partial(people.step, *pair))
                near = far

        return people.steadied(self._segmentation(frame), list(steps(-1, _BEFORE)), list(steps(1, _AFTER)))

    def __invert__(self) -> Signal:
        return Background(self.model)

    @property
    def narrowed(self) -> Signal:
        return _SurelyPerson(self.model)


class _SurelyPerson(_Matte):
    """It differs from `Person` only while a live run spares the model."""

    has_text = False

    def value(self, frame: Frame) -> Array:
        person = Person(self.model)
        mask: Array = person._mask(frame, widens=False) if frame.model_every > 1 else person(frame)
        return mask


class Background(_Matte):
    """A mask of where people are not."""

    def value(self, frame: Frame) -> Array:
        return read_only(~self.inverse_of(frame))

    def __invert__(self) -> Signal:
        return Person(self.model)

    @property
    def inverse_of(self) -> Signal:
        return _SurelyPerson(self.model)


@dataclass(frozen=True)
class PersonTop(Signal):
    """The top of the people's heads in uv, or None. A pass reads it with `self.signal()`."""

    person: Person = Person()

    kind = "point"
    has_text = False
    second_look = "replace"

    def value(self, frame: Frame) -> tuple[float, float] | None:
        mask = self.person(frame)[::4, ::4] > 127
        rows, columns = np.nonzero(mask)
        if len(rows) < 0.01 * mask.size:
            return None
        top = np.percentile(rows, 1)
        head = columns[rows < top + 0.4 * (rows.max() - top) + 1]
        return float(head.mean() + 0.5) / mask.shape[1], 1 - float(top) / len(mask)

    def moved(self, looks: Sequence[tuple[Frame, Mover]]) -> tuple[float, float] | None:
        return super().moved(looks) if self(looks[-1][0]) else None


def uses_person_model(signals: Sequence[Signal]) -> bool:
    return any(isinstance(signal, _Matte) for signal in signals)
