"""The place, size and tilt of the main face."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import check_choice
from ..store.frame import Frame
from ..store.signal import HasCoordinates, Look, Signal
from .faces import FaceSignal, FaceTracks
from .tracked_face import Point, TrackedFace

_HELD, _EASED = 240, 30  # frames
_FACES = FaceTracks(finds_all=False)
_MIDDLE = 0.5, 0.5
_NOBODY = TrackedFace(_MIDDLE, 0.0, 0.0, _MIDDLE, _MIDDLE, _MIDDLE, _MIDDLE)


def _mixed(a: Any, b: Any, share: float) -> Any:
    return tuple(map(_mixed, a, b, (share, share))) if isinstance(a, tuple) else a + share * (b - a)


@dataclass(frozen=True)
class _MainFace(Signal):
    """When it is lost it holds, and in the end eases to the middle of the frame, with no size."""

    run_up = _HELD + _EASED

    def inputs(self) -> tuple[Signal, ...]:
        return (_FACES,)

    def value(self, frame: Frame) -> TrackedFace:
        faces: list[TrackedFace] = _FACES(frame)
        main = next((face for face in faces if not face.absence), None)
        ((last, age),) = frame.earlier(_MainFace) or [(None, 0)]
        last, age = (main, 0) if main else (last, age + 1)
        if last is None or age >= _HELD + _EASED:
            return min(faces, key=lambda face: face.absence, default=_NOBODY)  # one that is about to come
        frame.remember(_MainFace, (last, age), 1)
        gone = 0.5 - 0.5 * math.cos(math.pi * max(age - _HELD, 0) / _EASED)
        return TrackedFace._make(_mixed(a, b, gone) for a, b in zip(last, _NOBODY, strict=True))


class _OfMainFace(FaceSignal):
    kind = "point"

    @abstractmethod
    def _of(self, face: TrackedFace) -> Any: ...

    def inputs(self) -> tuple[Signal, ...]:
        return (_MainFace(),)

    def value(self, frame: Frame) -> Any:
        return self._of(_MainFace()(frame))

    def moved(self, looks: Sequence[Look]) -> Any:
        seen = [face.moved(look.move) for look in looks if (face := _MainFace()(look.frame)).size]
        return self._of(seen[-1] if seen else _NOBODY)


@dataclass(frozen=True)
class Face(_OfMainFace, HasCoordinates):
    """The main face, or its eyes, nose or mouth: a point in uv."""

    part: str = "center"

    def __post_init__(self) -> None:
        vars(self).update(part=str(self.part).lower())
        check_choice("part", self.part, ("center", "eyes", "nose", "mouth"))

    def _of(self, face: TrackedFace) -> Point:
        point: Point = getattr(face, self.part)
        return point


@dataclass(frozen=True)
class FaceSize(_OfMainFace):
    """The main face's height, as a share of the frame's."""

    def _of(self, face: TrackedFace) -> float:
        return face.size


@dataclass(frozen=True)
class FaceTilt(_OfMainFace):
    """The main face's tilt, in degrees anticlockwise."""

    def _of(self, face: TrackedFace) -> float:
        return face.tilt
