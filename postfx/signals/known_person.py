"""Which faces are those of the person in a picture.

The model looks at a face a few times a second, and whenever it is not plainly the same as in the frame before. A face
is then judged by all the looks along its unbroken track, a second each way.
"""

import functools
import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ..errors import ParameterError
from ..files.pattern import files_in
from ..files.stamps import stamp
from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.pictures import Decoded
from ..store.signal import Input, Signal
from ..vision.known_models import FACES, IDENTITY, TURNED_FACES
from ..vision.model import Model
from .face_finding import Tracks
from .shots import may_be_unrelated, shot_inputs

if TYPE_CHECKING:
    from ..vision.tracks import Tracked

Verdict = Literal["same", "unsure", "other"]

_TRACKS = Tracks(finds_all=True)
_REACH, _LOOK_EVERY = 1.0, 0.5  # seconds
_UNCHANGED = 0.7  # the resemblance of one frame's portrait to the next's
_LEAST_SIZE = 18  # pixels
_CLEAR_VIEW = 0.8  # a detection's score


def embeddings_of(picture: Path) -> Array:
    """One for each picture of the person."""
    return _embeddings(tuple((file, stamp(file)) for file in files_in(picture)))


@functools.lru_cache(maxsize=8)
def _embeddings(files: tuple[tuple[Path, Hashable], ...]) -> Array:
    import numpy as np

    from ..media.stills.decode import read_picture
    from ..vision import identity

    found = []
    for file, _ in files:
        picture = identity.as_photo(read_picture(file))
        if len(faces := identity.plain_faces(picture)) != 1:
            count = f"{len(faces)} faces. Crop it to" if faces else "no face. Give a clear picture of"
            raise ParameterError(f"{file} shows {count} the one person; `postfx faces` writes such pictures.")
        found.append(identity.embedding(identity.portrait(picture, faces[0])))
    return np.array(found)


@dataclass(frozen=True)
class _Portraits(Signal):
    def inputs(self) -> tuple[Signal, ...]:
        return _TRACKS, Decoded()

    def value(self, frame: Frame) -> list[Array | None]:
        from ..vision import identity

        return [
            None if each.absence or each.face.size < _LEAST_SIZE else identity.portrait(Decoded()(frame), each.face)
            for each in _TRACKS(frame)
        ]


def _near(tracks: list["Tracked"], other: "Tracked", share: float = 0.7) -> list[int]:
    return [n for n, each in enumerate(tracks) if math.dist(each.face[:2], other.face[:2]) < share * other.face.size]


@dataclass(frozen=True)
class _Links(Signal):
    """For each face: its place among those of the frame before, if it is plainly the same one."""

    def inputs(self) -> tuple[Input, ...]:
        return Input(_TRACKS, (-1, 0)), Input(_Portraits(), (-1, 0)), *shot_inputs(-1, 0)

    def value(self, frame: Frame) -> list[int | None]:
        from ..vision import identity

        tracks, before = _TRACKS(frame), frame.neighbour(-1)
        if before is None or may_be_unrelated(before, frame):
            return [None] * len(tracks)

        def link(face: "Tracked", portrait: Array | None) -> int | None:
            near = [n for n in _near(_TRACKS(before), face) if _Portraits()(before)[n] is not None]
            if portrait is None or len(near) != 1 or sum(not tracks[n].absence for n in _near(tracks, face)) != 1:
                return None
            return near[0] if identity.resemblance(portrait, _Portraits()(before)[near[0]]) >= _UNCHANGED else None

        return list(map(link, tracks, _Portraits()(frame)))


@dataclass(frozen=True)
class _Likeness(Signal):
    """For each face: the cosine to the person, if the model looks at it in this frame."""

    picture: Path

    @property
    def models(self) -> tuple[Model, ...]:
        return FACES, TURNED_FACES, IDENTITY

    def inputs(self) -> tuple[Input, ...]:
        return Input(_Portraits()), Input(_Links())

    def value(self, frame: Frame) -> list[float | None]:
        from ..vision import identity

        known = embeddings_of(self.picture)
        is_due = not frame.step or (frame.time + 1e-6) // _LOOK_EVERY != (frame.time - frame.step + 1e-6) // _LOOK_EVERY
        return [
            float((known @ identity.embedding(portrait)).max())
            if portrait is not None and (is_due or link is None)
            else None
            for portrait, link in zip(_Portraits()(frame), _Links()(frame), strict=True)
        ]


@dataclass(frozen=True)
class Recognised(Signal):
    """A `Verdict` for each of the frame's tracks."""

    picture: Path

    time_range = (-_REACH, _REACH)

    def inputs(self) -> tuple[Signal, ...]:
        return _TRACKS, _Links(), _Likeness(self.picture)

    def _along(self, frame: Frame, place: int, direction: int) -> Iterator[tuple[float, float]]:
        """The looks at a face, from this frame on: each with the likeness, and the score of its detection."""
        frames = frame.around(-_REACH, 0)[::-1] if direction < 0 else frame.around(0, _REACH)
        for here, following in zip(frames, [*frames[1:], None], strict=True):
            if (likeness := _Likeness(self.picture)(here)[place]) is not None:
                yield likeness, _TRACKS(here)[place].face.score
            if direction < 0 and (link := _Links()(here)[place]) is not None:
                place = link
            elif direction > 0 and following and _Links()(following).count(place) == 1:
                place = _Links()(following).index(place)
            else:
                return

    def value(self, frame: Frame) -> list[Verdict]:
        from ..vision.identity import MAYBE_SAME, SURELY_SAME

        def verdict(place: int) -> Verdict:
            ways = [list(self._along(frame, place, direction)) for direction in (-1, 1)]
            best = max((likeness for way in ways for likeness, _ in way), default=None)
            if best is not None and best >= SURELY_SAME and all(way[0][0] >= MAYBE_SAME for way in ways if way):
                return "same"
            was_clear = any(score >= _CLEAR_VIEW for way in ways for _, score in way)
            return "other" if best is not None and best < MAYBE_SAME and was_clear else "unsure"

        _Likeness(self.picture)(frame)  # which refuses the picture, even if there is no face to compare
        return list(map(verdict, range(len(_TRACKS(frame)))))


@dataclass(frozen=True)
class Cleared(Signal):
    """For each of the frame's tracks: whether it is surely not the person, nor where they just were."""

    picture: Path

    time_range = (-0.15, 0.15)

    def inputs(self) -> tuple[Signal, ...]:
        return _TRACKS, Recognised(self.picture)

    def value(self, frame: Frame) -> list[bool]:
        recognised, tracks = Recognised(self.picture), _TRACKS(frame)
        suspect = set[int]()
        for other in frame.around(*self.time_range):
            if not may_be_unrelated(*sorted((frame, other), key=lambda each: each.index)):
                pairs = zip(_TRACKS(other), recognised(other), strict=True)
                suspect.update(n for each, verdict in pairs if verdict == "same" for n in _near(tracks, each, 0.5))
        return [verdict == "other" and n not in suspect for n, verdict in enumerate(recognised(frame))]
