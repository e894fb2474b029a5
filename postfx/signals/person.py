"""Where people are."""

import functools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..files.paths import existing
from ..files.stamps import Stamp, stamp
from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.signal import Input, Look, Signal
from ..vision.known_models import SQUARE, WIDE
from ..vision.model import Model
from .due import Due
from .shots import may_be_unrelated, shot_inputs
from .small_copies import Halved

if TYPE_CHECKING:
    from ..vision.people import Segmentation, Step

_BEFORE, _AFTER = 6, 4  # frames
_AS_DRAWN = Halved(as_drawn=True)
_SECOND_OPINION_IS_DUE = Due(0.1)


@functools.lru_cache(maxsize=4)
def model_at(path: Path, version: Stamp) -> Model:
    """The same one for as long as its file stays the same."""
    return Model(path)


@dataclass(frozen=True)
class _OfPeople(Signal):
    model: str | os.PathLike[str] | None = None
    """An ONNX or TFLite file that takes one RGB picture, from 0 to 1, and gives one mask."""


class _Found(NamedTuple):
    segmentation: "Segmentation"
    step_back: "Step | None" = None
    """If it was carried from the frame before, and the model did not run."""


class _Segmented(_OfPeople):
    """The model's answer for one frame."""

    @property
    def models(self) -> tuple[Model, ...]:
        return (model_at(Path(self.model), stamp(Path(self.model))),) if self.model else (WIDE, SQUARE)

    def inputs(self) -> tuple[Input, ...]:
        return Input(_AS_DRAWN), *shot_inputs(-1, 0)

    def value(self, frame: Frame) -> _Found:
        from ..vision import people  # it loads OpenCV

        picture, earlier = _AS_DRAWN(frame), frame.neighbour(-1)
        before: _Found | None = earlier.known(self) if earlier else None
        can_spare_model = before and before.segmentation.age + 1 < frame.model_every
        if earlier and before and can_spare_model and not may_be_unrelated(earlier, frame):
            carried, step = people.carried(before.segmentation, picture)
            if people.is_trusted(carried):
                return _Found(carried, step)
        return _Found(people.segment(picture, self.models[0] if self.model else None, frame.width, frame.height))


@dataclass(frozen=True)
class _Stepped(_OfPeople):
    """The way to the next frame, or the one before; None if that is of another shot."""

    direction: int = 1

    def inputs(self) -> tuple[Input, ...]:
        offsets = min(self.direction, 0), max(self.direction, 0)
        opposite = [Input(_Stepped(self.model, -1), (1, 1))] if self.direction > 0 else []
        return Input(_Segmented(self.model), offsets), *opposite, *shot_inputs(*offsets)

    def value(self, frame: Frame) -> "Step | None":
        from ..vision import people

        segmented, other = _Segmented(self.model), frame.neighbour(self.direction)
        if other is None or (frame.is_live and other.known(segmented) is None):
            return None
        if may_be_unrelated(*sorted((frame, other), key=lambda each: each.index)):
            return None
        here: _Found = segmented(frame)
        if here.step_back and self.direction < 0:
            return here.step_back
        opposite = _Stepped(self.model, -1)(other) if self.direction > 0 else None
        return people.step(here.segmentation, segmented(other).segmentation, opposite)


class _Tallied(_OfPeople):
    """The model's answer with a second opinion, unless the frames around can lend theirs."""

    @property
    def models(self) -> tuple[Model, ...]:
        return () if self.model else (SQUARE,)

    def inputs(self) -> tuple[Signal, ...]:
        return _AS_DRAWN, _Segmented(self.model), _Stepped(self.model, -1), _SECOND_OPINION_IS_DUE

    def value(self, frame: Frame) -> Array:
        from ..vision import people

        mask = _Segmented(self.model)(frame).segmentation.mask
        if self.model or frame.model_every > 1 or self._can_borrow(frame, mask):
            return people.tally(mask)
        return people.tally(mask, people.second_opinion(mask, _AS_DRAWN(frame)))

    def _can_borrow(self, frame: Frame, mask: Array) -> bool:
        from ..vision import people

        step_back = None if _SECOND_OPINION_IS_DUE(frame) else _Stepped(self.model, -1)(frame)
        return step_back is not None and people.follows_the_edge(step_back, mask)


class _Steadied(_OfPeople):
    """The coarse mask, averaged along the motion with those of the frames around."""

    def inputs(self) -> tuple[Input, ...]:
        return (
            Input(_Tallied(self.model), (-_BEFORE, _AFTER)),
            Input(_Stepped(self.model, -1), (1 - _BEFORE, 0)),
            Input(_Stepped(self.model, 1), (0, _AFTER - 1)),
        )

    def _path(self, frame: Frame, direction: int, count: int) -> Iterator[tuple["Step", Array]]:
        """Each step, with the tally of the frame that it leads to."""
        for _ in range(count):
            if (step := _Stepped(self.model, direction)(frame)) is None:
                return
            frame = frame.at(direction)
            yield step, _Tallied(self.model)(frame)

    def value(self, frame: Frame) -> Array:
        from ..vision import people

        paths = list(self._path(frame, -1, _BEFORE)), list(self._path(frame, 1, _AFTER))
        return people.without_strays(people.steadied(_Tallied(self.model)(frame), *paths))


@dataclass(frozen=True)
class _Matte(_OfPeople):
    kind = "mask"
    second_look = "replace"
    outlines_people = True

    def __post_init__(self) -> None:
        vars(self).update(model=None if self.model is None else existing(self.model))

    def inputs(self) -> tuple[Signal | Input, ...]:
        return _Steadied(self.model), _Segmented(self.model), _AS_DRAWN

    def _fitted(self, frame: Frame, widens: bool) -> Array:
        from ..vision import matte, people

        now, coarse = _Segmented(self.model)(frame).segmentation, _Steadied(self.model)(frame)
        if frame.model_every > 1:
            coarse = people.with_margin(coarse, now.doubt, widens)
        return read_only(matte.fitted(_AS_DRAWN(frame)[0], now.small, coarse))


class Person(_Matte):
    """A mask of where people are."""

    def value(self, frame: Frame) -> Array:
        return self._fitted(frame, widens=True)

    def __invert__(self) -> Signal:
        return Background(self.model)

    @property
    def narrowed(self) -> Signal:
        return _SurelyPerson(self.model)


class _SurelyPerson(_Matte):
    """It differs from `Person` only while a live run spares the model."""

    has_text = False

    def inputs(self) -> tuple[Signal | Input, ...]:
        return *super().inputs(), Input(Person(self.model), is_optional=True)

    def value(self, frame: Frame) -> Array:
        mask: Array = self._fitted(frame, widens=False) if frame.model_every > 1 else Person(self.model)(frame)
        return mask


class Background(_Matte):
    """A mask of where people are not."""

    def inputs(self) -> tuple[Signal, ...]:
        return (self.inverse_of,)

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

    def inputs(self) -> tuple[Signal, ...]:
        return (self.person,)

    def value(self, frame: Frame) -> tuple[float, float] | None:
        mask = self.person(frame)[::4, ::4] > 127
        rows, columns = np.nonzero(mask)
        if len(rows) < 0.01 * mask.size:
            return None
        top = np.percentile(rows, 1)
        head = columns[rows < top + 0.4 * (rows.max() - top) + 1]
        return float(head.mean() + 0.5) / mask.shape[1], 1 - float(top) / len(mask)

    def moved(self, looks: Sequence[Look]) -> tuple[float, float] | None:
        return super().moved(looks) if self(looks[-1].frame) else None


def uses_person_model(signals: Sequence[Signal]) -> bool:
    return any(isinstance(signal, _Matte) for signal in signals)
