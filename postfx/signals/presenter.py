"""The one person whom `spare=largest` leaves bare."""

import logging
import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from ..errors import MediaError
from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.pictures import Decoded
from ..store.signal import Input, Signal
from ..vision.known_models import IDENTITY
from ..vision.model import Model
from .face_finding import Tracks
from .shots import may_be_unrelated, shot_inputs

if TYPE_CHECKING:
    from ..vision.detection import Face
    from ..vision.tracks import Tracked

_NEARLY_AS_LARGE = 0.92
_UNCHANGED = 0.75  # the resemblance of one frame's portrait to the next's
_VIEW_EVERY, _LOOK_EVERY = 15, 5  # frames, while they are followed; and while they are away
_MOST_VIEWS, _MOST_CANDIDATES = 8, 4
_LEAST_SIZE = 20  # pixels


class Spared(NamedTuple):
    has_chosen: bool
    place: int | None = None
    """Among the frame's tracks; None while they are not surely there."""


@dataclass(frozen=True)
class _Person:
    views: tuple[Array, ...]
    """Portraits that are surely of them."""
    face: "Face | None"
    """In the frame before, if they were there."""
    portrait: Array
    embeddings: dict[int, Array] = field(default_factory=dict)
    """Of the views, once they have been needed."""
    age: int = 0
    """Frames since a view was taken, or since they were last looked for."""
    is_unknowable: bool = False
    """Whether the model cannot be had."""


@dataclass(frozen=True)
class Presenter(Signal):
    """The first face to be plainly the largest. Once it is in any doubt, a face is theirs only if the model says so."""

    run_up = None

    @property
    def models(self) -> tuple[Model, ...]:
        return (IDENTITY,)

    def inputs(self) -> tuple[Input, ...]:
        return Input(Tracks(finds_all=True)), Input(Decoded()), *shot_inputs(-1, 0)

    def value(self, frame: Frame) -> Spared:
        from ..vision import identity  # it loads OpenCV

        tracks: list[Tracked] = Tracks(finds_all=True)(frame)
        (person,) = frame.earlier(Presenter) or [None]
        if person is None or _is_another_photo(frame):
            if (place := _plainly_largest(tracks)) is None:
                return Spared(has_chosen=False)
            view = identity.portrait(Decoded()(frame), tracks[place].face)
            person = _Person((view,), tracks[place].face, view)
        else:
            place, person = _found_again(frame, tracks, person)
        frame.remember(Presenter, person, 1)
        return Spared(True, place)


def _is_another_photo(frame: Frame) -> bool:
    """A caller who gives no time may be going through a folder, in which each photo has its own largest face."""
    before = frame.neighbour(-1)
    return bool(before and before.time == frame.time and not frame.is_live and may_be_unrelated(before, frame))


def _plainly_largest(tracks: list["Tracked"]) -> int | None:
    """Between two of a size there is no telling which is meant. One that is about to come into view has its say."""
    if not tracks or tracks[0].absence:
        return None
    others = (each for each in tracks if each.track != tracks[0].track)
    return 0 if all(each.weight < _NEARLY_AS_LARGE * tracks[0].weight for each in others) else None


def _found_again(frame: Frame, tracks: list["Tracked"], person: _Person) -> tuple[int | None, _Person]:
    from ..vision import identity

    if (place := _followed(frame, tracks, person)) is not None:
        portrait = identity.portrait(Decoded()(frame), face := tracks[place].face)
        if identity.resemblance(portrait, person.portrait) >= _UNCHANGED:
            is_new_view = person.age + 1 >= _VIEW_EVERY and len(person.views) < _MOST_VIEWS
            views, age = ((*person.views, portrait), 0) if is_new_view else (person.views, person.age + 1)
            return place, replace(person, views=views, face=face, portrait=portrait, age=age)
    is_due = person.face is not None or person.age + 1 >= _LOOK_EVERY or _has_newcomer(frame, tracks)
    if person.is_unknowable or not is_due:
        return None, replace(person, face=None, age=person.age + 1)
    try:
        return _recognised(frame, tracks, person)
    except MediaError as error:
        logging.getLogger("postfx").warning(f"The spared person is hidden too from {frame.time:.1f} s on. {error}")
        return None, replace(person, face=None, is_unknowable=True)


def _has_newcomer(frame: Frame, tracks: list["Tracked"]) -> bool:
    before = frame.neighbour(-1)
    return any(each.is_new for each in tracks) or bool(before and may_be_unrelated(before, frame))


def _followed(frame: Frame, tracks: list["Tracked"], person: _Person) -> int | None:
    """The only face that is near where they were, in the same shot."""
    before, last = frame.neighbour(-1), person.face
    if last is None or before is None or may_be_unrelated(before, frame):
        return None
    near = [n for n, each in enumerate(tracks) if math.dist(each.face[:2], last[:2]) < 0.7 * last.size]
    near = [n for n in near if not tracks[n].absence] or near
    return near[0] if len(near) == 1 and abs(math.log(tracks[near[0]].face.size / last.size)) < 0.2 else None


def _recognised(frame: Frame, tracks: list["Tracked"], person: _Person) -> tuple[int | None, _Person]:
    from ..vision import identity

    seen = [n for n, each in enumerate(tracks) if not each.absence and each.face.size >= _LEAST_SIZE]
    portraits = {n: identity.portrait(Decoded()(frame), tracks[n].face) for n in seen[:_MOST_CANDIDATES]}
    for number, view in enumerate(person.views if portraits else ()):
        if number not in person.embeddings:
            person.embeddings[number] = identity.embedding(view)
    likeness = {
        n: max(float(known @ embedding) for known in person.embeddings.values())
        for n, embedding in ((n, identity.embedding(portrait)) for n, portrait in portraits.items())
    }
    place = max(likeness, key=likeness.__getitem__, default=None)
    if place is None or likeness[place] < identity.SURELY_SAME:
        return None, replace(person, face=None, age=0)
    return place, replace(person, face=tracks[place].face, portrait=portraits[place], age=0)
