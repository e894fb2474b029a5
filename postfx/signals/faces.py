"""Every face: as a mask, and as a list for passes that work face by face."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.signal import Look, Signal
from .face_finding import Tracks
from .known_person import Cleared, Recognised
from .presenter import Presenter
from .tracked_face import TrackedFace


class FaceSignal(Signal):
    second_look = "add"


def mask_of_faces(faces: Sequence[TrackedFace], width: int, height: int) -> Array:
    from ..vision.face_mask import Head, covering  # it loads OpenCV

    heads = [
        Head(face.center[0] * width, (1 - face.center[1]) * height, face.size * height, face.cover, -face.tilt)
        for face in faces
    ]
    return read_only(covering(heads, width, height))


@dataclass(frozen=True)
class Faces(FaceSignal):
    """A mask that covers every face."""

    kind = "mask"
    outlines_people = True
    must_miss_nothing = True

    def inputs(self) -> tuple[Signal, ...]:
        return (FaceTracks(),)

    def value(self, frame: Frame) -> Array:
        return mask_of_faces(FaceTracks()(frame), frame.width, frame.height)


@dataclass(frozen=True)
class FaceTracks(FaceSignal):
    """A `TrackedFace` for each face, the main one first. A pass reads it with `self.signal()`."""

    finds_all: bool = True
    """If not, small faces are looked for only where there is no large one, which is several times as quick."""
    spares_largest: bool = False
    """Whether one person's face is marked as spared."""
    spares: Path | None = None
    """Or a picture of the person whose face is."""
    spares_all_but: Path | None = None
    """Or of the one person whose face is not."""
    is_rough: bool = False
    """Whether, without `finds_all`, a film is searched only twice a second, for the largest faces and no tilt."""

    kind = "point"
    has_text = False

    def __post_init__(self) -> None:
        vars(self).update(must_miss_nothing=self.finds_all)

    @property
    def _tracks(self) -> Tracks:
        return Tracks(self.finds_all, self.is_rough and not self.finds_all)

    def inputs(self) -> tuple[Signal, ...]:
        return self._tracks, *filter(None, [self._chooser])

    @property
    def _chooser(self) -> Signal | None:
        if self.spares:
            return Recognised(self.spares)
        return Cleared(self.spares_all_but) if self.spares_all_but else Presenter() if self.spares_largest else None

    def _spared(self, frame: Frame) -> list[int]:
        if (chooser := self._chooser) is None:
            return []
        if isinstance(chooser, Presenter):
            return [] if (place := chooser(frame).place) is None else [place]
        return [n for n, verdict in enumerate(chooser(frame)) if verdict in ("same", True)]

    def value(self, frame: Frame) -> list[TrackedFace]:
        faces = [TrackedFace.of(each, frame.width, frame.height) for each in self._tracks(frame)]
        places, aspect = self._spared(frame), frame.width / frame.height
        faces = [face._replace(is_spared=n in places) for n, face in enumerate(faces)]

        def is_echo(face: TrackedFace) -> bool:
            """A track that has just ended, or is about to begin, may lie on a spared face."""
            return bool(face.absence) and not face.is_spared and any(face.is_near(faces[n], aspect) for n in places)

        return faces if self.spares_all_but else [face for face in faces if not is_echo(face)]

    def moved(self, looks: Sequence[Look]) -> list[TrackedFace]:
        """To hide faces, what any look found counts. Otherwise a second look that finds a face is believed."""
        first, *second = ([face.moved(look.move) for face in self(look.frame)] for look in looks)
        if not second:
            return first
        if not self.finds_all:
            return second[0] or first
        here = looks[-1].frame
        if self.spares_largest and Presenter()(here).has_chosen:  # only one may be spared, and that look has the say
            first = [face._replace(is_spared=False) for face in first]
        return _joined(second[0], first, here.width / here.height, looks[0].is_exact)


def _joined(found: list[TrackedFace], carried: list[TrackedFace], aspect: float, is_exact: bool) -> list[TrackedFace]:
    """Those found here, and those of the input that they leave out. A doubtful one is covered, but not counted."""
    joined = list(found)
    for face in carried:
        near = [other for other in found if face.is_near(other, aspect)]
        if any(other.is_spared or face.is_near(other, aspect, 0.05) for other in near):
            continue
        is_doubtful = any(not other.absence for other in near) or (bool(found) and not is_exact)
        joined.append(face._replace(absence=1.0) if is_doubtful else face)
    return joined
