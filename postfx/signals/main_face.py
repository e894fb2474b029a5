"""The place, size and tilt of the main face."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import check_choice
from ..store.frame import Frame
from ..store.signal import Mover
from .faces import FaceSignal, Point, TrackedFace, tracks_of

_HELD, _EASED = 240, 30  # frames
_MIDDLE = 0.5, 0.5
_NOBODY = TrackedFace(_MIDDLE, 0.0, 0.0, _MIDDLE, _MIDDLE, _MIDDLE, _MIDDLE)


def _mixed(a: Any, b: Any, share: float) -> Any:
    return tuple(map(_mixed, a, b, (share, share))) if isinstance(a, tuple) else a + share * (b - a)


def _main_face(frame: Frame) -> TrackedFace:
    """When it is lost it holds, and in the end eases to the middle of the frame, with no size."""

    def found() -> TrackedFace:
        faces = [TrackedFace.of(each, frame.width, frame.height) for each in tracks_of(frame, finds_all=False)]
        main = max((face for face in faces if not face.absence), key=lambda face: face.weight, default=None)
        ((last, age),) = frame.earlier("main face") or [(None, 0)]
        last, age = (main, 0) if main else (last, age + 1)
        if last is None or age >= _HELD + _EASED:
            return min(faces, key=lambda face: face.absence, default=_NOBODY)  # one that is about to come
        frame.remember("main face", (last, age), 1)
        gone = 0.5 - 0.5 * math.cos(math.pi * max(age - _HELD, 0) / _EASED)
        return TrackedFace._make(_mixed(a, b, gone) for a, b in zip(last, _NOBODY, strict=True))

    return frame.once("main face", found)


class _OfMainFace(FaceSignal):
    kind = "point"
    run_up = _HELD + _EASED

    @abstractmethod
    def _of(self, face: TrackedFace) -> Any: ...

    def value(self, frame: Frame) -> Any:
        return self._of(_main_face(frame))

    def moved(self, looks: Sequence[tuple[Frame, Mover]]) -> Any:
        seen = [_main_face(frame).moved(move) for frame, move in looks if _main_face(frame).size]
        return self._of(seen[-1] if seen else _NOBODY)


@dataclass(frozen=True)
class Face(_OfMainFace):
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
