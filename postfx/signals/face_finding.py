"""The faces in each frame, and the tracks that join them.

A film is searched all over at each end of a shot, and twice a second. In the frames between, what is new in the picture
is searched, and the faces of the frames around are followed from close up. Large faces are quick to look for, which is
done at least ten times a second.
"""

import functools
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.pictures import Decoded, Picture
from ..store.signal import Input, Signal
from ..vision.known_models import FACES, TURNED_FACES
from ..vision.model import Model
from ..vision.suppression import distinct
from .due import Due, begins_a_period
from .shots import SHOT_INPUTS, may_be_unrelated, shot_inputs, shot_numbers
from .small_copies import Halved

if TYPE_CHECKING:
    from ..vision.changes import Change
    from ..vision.detection import Face
    from ..vision.following import Sighted
    from ..vision.searches import Plan
    from ..vision.tracks import Tracked

_REACH = 0.55  # seconds: a gap of half a second, and a sighting on its far side
_ALL_OVER_EVERY, _LARGE_EVERY = 0.5, 0.1  # seconds
_FOLLOWED_FOR = 0.25  # seconds each way; a face that was plain to see is followed on to the next search all over
_LIVE_TILE = 512  # pixels a side; a live frame waits for its slowest tile
_LARGE_ENOUGH = 24  # pixels of a search, which finds faces of less than half that
_MOST_FOLLOWED = 24  # more take longer than a search all over
_ALL_OVER_IS_DUE = Due(_ALL_OVER_EVERY)


@dataclass(frozen=True)
class _ForChanges(Picture):
    def inputs(self) -> tuple[Signal, ...]:
        return (Halved(),)

    def value(self, frame: Frame) -> Array:
        from ..vision import changes  # it loads OpenCV

        return changes.picture(Halved()(frame))


@dataclass(frozen=True)
class _Changed(Signal):
    """Since the frame before; None if that is of another shot."""

    def inputs(self) -> tuple[Input, ...]:
        return Input(_ForChanges(), (-1, 0)), *shot_inputs(-1, 0)

    def value(self, frame: Frame) -> "Change | None":
        from ..vision import changes

        before = frame.neighbour(-1)
        if before is None or may_be_unrelated(before, frame):
            return None
        return changes.between(_ForChanges()(before), _ForChanges()(frame))


def _everywhere(frame: Frame) -> "Plan":
    from ..vision import searches

    return searches.everywhere(frame.width, frame.height)


def _turn_of(frame: Frame) -> "Plan":
    """A live run has no time to search all over, so its tiles take turns."""
    from ..vision import blazeface, searches

    others = searches.for_other_faces(frame.width, frame.height, _LIVE_TILE)
    kinds = ([each for each in others if isinstance(each, kind)] for kind in (searches.Search, blazeface.Square))
    return [tiles[frame.index % len(tiles)] for tiles in kinds if tiles]


def _lately_found(frame: Frame, detections: Signal) -> list[list["Face"]]:
    """In a live run: the faces of the last few frames, as far as they are known by now."""
    earlier = (frame.at(-back).known(detections) for back in range(1, 7) if frame.is_live)
    return [faces for faces in earlier if faces is not None][:3]


class _FindsFaces(Signal):
    @property
    def models(self) -> tuple[Model, ...]:
        return FACES, TURNED_FACES


@dataclass(frozen=True)
class _Searched(_FindsFaces):
    """What a search of this one frame finds."""

    def inputs(self) -> tuple[Input, ...]:
        return Input(Halved()), Input(_Changed(), is_optional=True), Input(_ALL_OVER_IS_DUE)

    def value(self, frame: Frame) -> list["Face"]:
        from ..vision import detection, searches

        size, picture = (frame.width, frame.height), Halved()(frame)
        change = _Changed()(frame) if frame.is_live or not _ALL_OVER_IS_DUE(frame) else None
        if change is None:
            return detection.find(picture, _everywhere(frame))
        large_are_due = frame.is_live or begins_a_period(frame, frame.at(-1), _LARGE_EVERY)
        plan = [
            *(searches.for_large_faces(*size) if large_are_due else searches.for_large_news(change, *size)),
            *searches.for_other_news(change, *size, _LIVE_TILE if frame.is_live else searches.TILE),
        ]
        if frame.is_live:
            plan = list(dict.fromkeys([*plan, *_turn_of(frame)]))
        return detection.find(picture, plan, [face for each in _lately_found(frame, self) for face in each])


@dataclass(frozen=True)
class AllFaces(_FindsFaces):
    time_range = (-_ALL_OVER_EVERY, _FOLLOWED_FOR)

    def inputs(self) -> tuple[Signal | Input, ...]:
        return Input(Halved()), _Searched(), Input(_Changed(), None, is_optional=True), Input(_ALL_OVER_IS_DUE)

    def value(self, frame: Frame) -> list["Face"]:
        from ..vision import detection

        found: list[Face] = _Searched()(frame)
        if not frame.store.is_film:
            return found
        expected = [face for face in self._of_the_frames_around(frame) if not any(map(face.is_near, found))]
        if len(expected := distinct(expected)) > _MOST_FOLLOWED:
            return found if _ALL_OVER_IS_DUE(frame) else detection.find(Halved()(frame), _everywhere(frame))
        return distinct([*found, *detection.found_again(Halved()(frame), expected)])

    def _of_the_frames_around(self, frame: Frame) -> list["Face"]:
        """Each is moved to where the motion takes it in this frame. The nearer its frame, the higher its score."""
        from ..vision import changes, detection

        around, faces = frame.around(*self.time_range), list["Face"]()
        now = around.index(frame)
        for frames, direction in ((around[: now + 1], 1), (around[now:][::-1], -1)):
            carried: list[Face] = []
            for source, target in pairwise(frames):
                change = _Changed()(target if direction > 0 else source)
                is_recent = abs(source.time - frame.time) <= _FOLLOWED_FOR
                seen = (face for face in _Searched()(source) if is_recent or face.score >= detection.PLAIN)
                moving = [*seen, *(face._replace(score=face.score / 2) for face in carried)]
                carried = []
                for face in distinct(moving) if change else ():
                    across, down = changes.step_back_at(change, face.x, face.y)
                    carried.append(face._replace(x=face.x - direction * across, y=face.y - direction * down))
            faces += carried
        return faces


@dataclass(frozen=True)
class LargeFaces(_FindsFaces):
    """Small faces are looked for only where there is no large one."""

    def inputs(self) -> tuple[Signal, ...]:
        return (Halved(),)

    def value(self, frame: Frame) -> list["Face"]:
        from ..vision import detection, searches

        picture, usual = Halved()(frame), searches.for_large_faces(frame.width, frame.height)
        if earlier := _lately_found(frame, self):
            known = [face for each in earlier for face in each]
            return detection.find(picture, [*usual, *(() if earlier[0] else _turn_of(frame))], known)
        return detection.find(picture, usual) or detection.find(picture, _everywhere(frame))


@dataclass(frozen=True)
class _LargestFaces(_FindsFaces):
    """The largest face, and any that is about half as large. The coarsest search is often enough for that."""

    def inputs(self) -> tuple[Input, ...]:
        return Input(Halved()), Input(LargeFaces(), is_optional=True)

    def value(self, frame: Frame) -> list["Face"]:
        from ..vision import detection, searches

        coarsest = searches.for_large_faces(frame.width, frame.height)[-1]
        picture = Halved()(frame)
        faces = distinct(detection.found_again(picture, detection.hinted(picture, [coarsest])))
        is_enough = any(face.score >= detection.PLAIN and face.size * coarsest.scale >= _LARGE_ENOUGH for face in faces)
        return faces if is_enough else list(LargeFaces()(frame))


@dataclass(frozen=True)
class _LargestFacesIfDue(Signal):
    def inputs(self) -> tuple[Input, ...]:
        return Input(_ALL_OVER_IS_DUE), Input(Decoded()), Input(_LargestFaces(), is_optional=True)

    def value(self, frame: Frame) -> list["Sighted"] | None:
        """From left to right."""
        from ..vision import following

        if not _ALL_OVER_IS_DUE(frame):
            return None
        return [following.sighted(Decoded()(frame), face) for face in sorted(_LargestFaces()(frame))]


@dataclass(frozen=True)
class _RoughFaces(_FindsFaces):
    """The same. But between two searches that find the same faces, those are only followed."""

    time_range = (-_ALL_OVER_EVERY, _ALL_OVER_EVERY)

    def inputs(self) -> tuple[Input, ...]:
        seldom = Input(Halved(), is_optional=True), Input(_LargestFaces(), is_optional=True)
        return Input(Decoded()), Input(_LargestFacesIfDue(), None), *seldom

    def value(self, frame: Frame) -> list["Face"]:
        from ..vision import following

        frames = frame.around(*self.time_range)
        found = zip(frames, frame.values_in(frames, _LargestFacesIfDue()), strict=True)
        searched = {each.index: faces for each, faces in found if faces is not None}
        before, after = [n for n in searched if n <= frame.index], [n for n in searched if n > frame.index]
        if before and after and frame.index not in searched:
            first, last = searched[before[-1]], searched[after[0]]
            share = (frame.index - before[-1]) / (after[0] - before[-1])
            picture, halved = Decoded()(frame), functools.partial(Halved(), frame)
            seen = [following.followed(picture, halved, *pair, share) for pair in zip(first, last, strict=False)]
            if len(first) == len(last) and all(seen):
                return list(filter(None, seen))
        faces: list[Face] = _LargestFaces()(frame)
        return faces


@dataclass(frozen=True)
class Tracks(Signal):
    """The faces of this frame, as the frames around it have them too. The main one comes first."""

    finds_all: bool
    is_rough: bool = False

    time_range = (-_REACH, _REACH)

    @property
    def _detections(self) -> Signal:
        return AllFaces() if self.finds_all else _RoughFaces() if self.is_rough else LargeFaces()

    def inputs(self) -> tuple[Signal | Input, ...]:
        return self._detections, *SHOT_INPUTS

    def value(self, frame: Frame) -> list["Tracked"]:
        from ..vision import tracks

        detections, frames = self._detections, frame.around(*self.time_range)
        if frame.is_live:
            frames = [each for each in frames if each is frame or each.known(detections) is not None]
        is_timed = all(a.time < b.time for a, b in pairwise(frames))
        times = (each.time if is_timed else each.index / frame.rate for each in frames)
        sightings = list(map(tracks.Detections, times, shot_numbers(frames), frame.values_in(frames, detections)))
        return sorted(tracks.tracked(sightings, frames.index(frame)), key=lambda each: -each.weight)
