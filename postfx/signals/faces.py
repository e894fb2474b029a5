"""Every face: as a mask, and as a list for passes that work face by face."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.signal import Mover, Signal
from .face_report import FaceCount
from .shots import shot_numbers

if TYPE_CHECKING:
    from ..vision.tracks import Tracked

Point = tuple[float, float]

_REACH = 0.55  # seconds: a gap of half a second, and a sighting on its far side
_TILE, _LIVE_TILE = 2048, 512  # pixels a side
_LOOK_EVERY = 0.2  # seconds
_NEARLY_AS_LARGE = 0.92
_SURE = 0.72


class TrackedFace(NamedTuple):
    """Places are in uv."""

    center: Point
    size: float
    """From the hair line to the chin, in frame heights."""
    tilt: float
    """Degrees anticlockwise."""
    eyes: Point
    nose: Point
    mouth: Point
    soon: Point
    """Where its centre will be in a third of a second, if it keeps its speed."""
    cover: float = 1.0
    """How many times its usual margin it takes to be sure of hiding it."""
    absence: float = 0.0
    """0 while it is seen, or lies in a short gap; else the seconds from where it was seen."""
    weight: float = 0.0
    """Its size, times how often and how surely it is seen. The main face has the most."""
    score: float = 0.0

    @classmethod
    def of(cls, tracked: "Tracked", width: int, height: int) -> Self:
        face, (across, down) = tracked.face, tracked.velocity
        places = [face[0:2], face[4:6], face[6:8], face[8:10], (face.x + across / 3, face.y + down / 3)]
        center, eyes, nose, mouth, soon = ((x / width, 1 - y / height) for x, y in places)
        tilt, size = -math.degrees(math.remainder(face.tilt, math.tau)), face.size / height
        facts = tracked.cover, tracked.absence, tracked.weight / height, face.score
        return cls(center, size, tilt, eyes, nose, mouth, soon, *facts)

    def moved(self, move: Mover) -> Self:
        center, matrix = move(*self.center)
        x, y = matrix @ (-math.sin(math.radians(self.tilt)), math.cos(math.radians(self.tilt)))  # its upward direction
        eyes, nose, mouth, soon = (move(*point)[0] for point in (self.eyes, self.nose, self.mouth, self.soon))
        size, tilt = self.size * math.hypot(x, y), math.degrees(math.atan2(-x, y))
        return self._replace(center=center, size=size, tilt=tilt, eyes=eyes, nose=nose, mouth=mouth, soon=soon)


def _detected(frame: Frame, finds_all: bool) -> list[Any]:
    from ..vision import blazeface, detection  # these load OpenCV

    size, key = (frame.width, frame.height), ("faces", finds_all)
    usual = detection.for_large_faces(*size)
    earlier = [found for offset in (-1, -2, -3) if (found := frame.at(offset).known(key)) is not None]
    if frame.is_live and earlier:  # time is short, so the other tiles take turns, and a face once found is followed
        others = detection.for_other_faces(*size, _LIVE_TILE)
        searches = [each for each in others if isinstance(each, detection.Search)]
        squares = [each for each in others if isinstance(each, blazeface.Square)]
        turn = [tiles[frame.index % len(tiles)] for tiles in (searches, squares) if tiles]
        is_needed = finds_all or not earlier[0]
        return detection.find(
            frame.packed, [*usual, *(turn if is_needed else ())], [f for each in earlier for f in each]
        )
    if not finds_all and (large := detection.find(frame.packed, usual)):
        return large
    # In a film, tracks bridge the frames between two looks, so the costly tiles for small turned faces take turns.
    number = round(frame.time * frame.rate)
    turns = (
        min(int(_LOOK_EVERY / max(frame.step, 1 / frame.rate) + 0.01), 6)
        if frame.neighbours.is_film and frame.step
        else 1
    )
    return detection.find(frame.packed, [*usual, *detection.for_other_faces(*size, _TILE, max(turns, 1), number)])


def tracks_of(frame: Frame, finds_all: bool) -> list["Tracked"]:
    """Unless it `finds_all`, small faces are looked for only where there is no large one."""
    from ..vision import tracks

    def tracked() -> list["Tracked"]:
        key = "faces", finds_all
        frames = frame.around(-_REACH, _REACH)
        frames = [each for each in frames if each is frame or not frame.is_live or each.known(key) is not None]
        is_timed = all(a.time < b.time for a, b in pairwise(frames))
        detections = [
            tracks.Detections(
                each.time if is_timed else each.index / frame.rate,
                shot,
                each.once(key, functools.partial(_detected, each, finds_all)),
            )
            for each, shot in zip(frames, shot_numbers(frames), strict=True)
        ]
        return tracks.tracked(detections, frames.index(frame))

    return frame.once(("face tracks", finds_all), tracked)


def _counted(frame: Frame, faces: list["Tracked"]) -> list["Tracked"]:
    def is_inside(each: "Tracked") -> bool:
        (x, y, size), (across, down) = each.face[:3], each.velocity
        x, y = x + 0.15 * across, y + 0.15 * down
        return min(x, y, frame.width - x, frame.height - y) > 0.7 * size

    seen = [each for each in faces if not each.absence]
    seen = [each for each in seen if each.face.score >= _SURE] or seen  # the rest are covered, but are seldom faces
    is_lost = any(each.is_lost and is_inside(each) for each in seen)
    count = FaceCount(len(seen), sum(each.is_new for each in seen), is_lost)
    frame.findings["faces"] = max(count, frame.findings.get("faces", count))
    return faces


class FaceSignal(Signal):
    time_range = (-_REACH, _REACH)
    second_look = "add"
    runs_a_model = True

    @property
    def models(self) -> tuple[str, ...]:
        return ("faces",)


@dataclass(frozen=True)
class Faces(FaceSignal):
    """A mask that covers every face."""

    kind = "mask"
    outlines_people = True

    def value(self, frame: Frame) -> Array:
        from ..vision.face_mask import covering

        return read_only(covering(_counted(frame, tracks_of(frame, finds_all=True)), frame.width, frame.height))


@dataclass(frozen=True)
class FaceTracks(FaceSignal):
    """A `TrackedFace` for each face, the main one first. A pass reads it with `self.signal()`."""

    finds_all: bool = True
    """If not, small faces are looked for only where there is no large one, which is several times as quick."""
    spares_largest: bool = False

    kind = "point"
    has_text = False

    def value(self, frame: Frame) -> list[TrackedFace]:
        faces = sorted(tracks_of(frame, self.finds_all), key=lambda each: -each.weight)
        if self.spares_largest and faces:
            others = [each for each in faces if each.track != faces[0].track]
            # Between two of a size, the choice would go to and fro and show them both.
            if all(each.weight < _NEARLY_AS_LARGE * faces[0].weight for each in others):
                faces = others
        return [TrackedFace.of(each, frame.width, frame.height) for each in _counted(frame, faces)]

    def moved(self, looks: Sequence[tuple[Frame, Mover]]) -> list[TrackedFace]:
        """To hide faces, what any look found counts. Otherwise a second look that finds a face is believed."""
        by_look = [[face.moved(move) for face in self(frame)] for frame, move in reversed(looks)]
        if not self.finds_all:
            return next(filter(None, by_look), [])
        latest, *earlier = by_look
        others = [face._replace(absence=1.0) if latest else face for faces in earlier for face in faces]
        return latest + [
            face for face in others if all(math.dist(face.center, f.center) > 0.05 * f.size for f in latest)
        ]
