"""The faces in each frame, and the tracks that join them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from ..store.frame import Frame
from ..store.pictures import Packed
from ..store.signal import Input, Signal
from ..vision.known_models import FACES, TURNED_FACES
from ..vision.model import Model
from .shots import Thumbnail, shot_numbers

if TYPE_CHECKING:
    from ..vision.detection import Face
    from ..vision.tracks import Tracked

_REACH = 0.55  # seconds: a gap of half a second, and a sighting on its far side
_TILE, _LIVE_TILE = 2048, 512  # pixels a side
_LOOK_EVERY = 0.2  # seconds


@dataclass(frozen=True)
class Detections(Signal):
    finds_all: bool
    """If not, small faces are looked for only where there is no large one."""

    @property
    def models(self) -> tuple[Model, ...]:
        return FACES, TURNED_FACES

    def inputs(self) -> tuple[Signal, ...]:
        return (Packed(),)

    def value(self, frame: Frame) -> list["Face"]:
        from ..vision import blazeface, detection  # these load OpenCV

        size = frame.width, frame.height
        usual = detection.for_large_faces(*size)
        earlier = [
            found for offset in (-1, -2, -3) if frame.is_live and (found := frame.at(offset).known(self)) is not None
        ]
        if earlier:  # time is short, so the other tiles take turns, and a face once found is followed
            others = detection.for_other_faces(*size, _LIVE_TILE)
            searches = [each for each in others if isinstance(each, detection.Search)]
            squares = [each for each in others if isinstance(each, blazeface.Square)]
            turn = [tiles[frame.index % len(tiles)] for tiles in (searches, squares) if tiles]
            is_needed = self.finds_all or not earlier[0]
            known = [face for each in earlier for face in each]
            return detection.find(frame.packed, [*usual, *(turn if is_needed else ())], known)
        if not self.finds_all and (large := detection.find(frame.packed, usual)):
            return large
        # In a film, tracks bridge the frames between two looks, so the costly tiles for small turned faces take turns.
        number, turns = round(frame.time * frame.rate), 1
        if frame.store.is_film and frame.step:
            turns = min(int(_LOOK_EVERY / max(frame.step, 1 / frame.rate) + 0.01), 6)
        return detection.find(frame.packed, [*usual, *detection.for_other_faces(*size, _TILE, max(turns, 1), number)])


@dataclass(frozen=True)
class Tracks(Signal):
    """The faces of this frame, as the frames around it have them too. The main one comes first."""

    finds_all: bool

    time_range = (-_REACH, _REACH)

    def inputs(self) -> tuple[Signal | Input, ...]:
        return Detections(self.finds_all), Thumbnail()

    def value(self, frame: Frame) -> list["Tracked"]:
        from ..vision import tracks

        detections, frames = Detections(self.finds_all), frame.around(*self.time_range)
        if frame.is_live:
            frames = [each for each in frames if each is frame or each.known(detections) is not None]
        is_timed = all(a.time < b.time for a, b in pairwise(frames))
        sightings = [
            tracks.Detections(each.time if is_timed else each.index / frame.rate, shot, detections(each))
            for each, shot in zip(frames, shot_numbers(frames), strict=True)
        ]
        return sorted(tracks.tracked(sightings, frames.index(frame)), key=lambda each: -each.weight)
