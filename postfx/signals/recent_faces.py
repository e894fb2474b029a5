"""The large faces of the last few seconds, at little cost: for what must keep out of their way."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..errors import MediaError
from ..store.frame import Frame
from ..store.signal import Input, Look, Signal
from ..vision.known_models import FACES, TURNED_FACES
from ..vision.model import Model
from .due import begins_a_period
from .shots import may_be_unrelated, shot_inputs
from .small_copies import Halved
from .tracked_face import TrackedFace

_SEARCH_EVERY = 0.5  # seconds
_REMEMBERED = 150  # frames


class Sighting(NamedTuple):
    seconds_ago: float
    face: TrackedFace


class _Search(NamedTuple):
    number: int
    time: float
    faces: list[TrackedFace]


@dataclass(frozen=True)
class RecentFaces(Signal):
    """A `Sighting` of each large face, twice a second, in this shot. A pass reads it with `self.signal()`.

    If the model cannot be had, there are none.
    """

    kind = "point"
    has_text = False
    run_up = _REMEMBERED

    @property
    def models(self) -> tuple[Model, ...]:
        return FACES, TURNED_FACES

    def inputs(self) -> tuple[Input, ...]:
        return Input(Halved(), is_optional=True), *shot_inputs(-1, 0)

    def value(self, frame: Frame) -> list[Sighting]:
        (earlier,) = frame.earlier(RecentFaces) or [()]
        searches = None if earlier is None else _brought_up_to_date(earlier, frame)
        frame.remember(RecentFaces, searches, 1)
        return [Sighting(frame.time - search.time, face) for search in searches or () for face in search.faces]

    def moved(self, looks: Sequence[Look]) -> list[Sighting]:
        look = looks[0]
        return [each._replace(face=each.face.moved(look.move)) for each in self(look.frame)]


def _brought_up_to_date(searches: Sequence[_Search], frame: Frame) -> list[_Search] | None:
    """None if there is no model."""
    from ..vision import detection, tracks  # these load OpenCV
    from ..vision.searches import for_large_faces

    before = frame.neighbour(-1)
    if before is None or may_be_unrelated(before, frame):
        kept = []
    else:
        kept = [search for search in searches if frame.index - search.number < _REMEMBERED]
        if kept and not begins_a_period(frame, before, _SEARCH_EVERY):
            return kept
    try:
        found = detection.find(Halved()(frame), for_large_faces(frame.width, frame.height))
    except MediaError as error:
        frame.assets.note(Path(), f"Captions may cover faces, since none can be looked for. {error}")
        return None
    at_rest = (tracks.Tracked(face, (0, 0), 1, 0, 0, face.size, is_new=False, is_lost=False) for face in found)
    faces = [TrackedFace.of(each, frame.width, frame.height) for each in at_rest]
    return [*kept, _Search(frame.index, frame.time, faces)]
