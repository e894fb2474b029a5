from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from postfx import Effect, Number, Ratio, Vector, current_time, param
from postfx.signals import ActivePicture, Cut, FaceTracks, PersonTop, Signal, TrackedFace

from .helpers.operator import Numbers, Operator
from .helpers.sides import largest_of_shape

_FACES = FaceTracks(finds_all=False, is_rough=True)
_HEAD = np.array([0.58, 0.62]), np.array([0.58, 0.8])  # face sizes from its centre: left and down; right and up
_FACE_SHARE = 0.3  # of the view's height, where it zooms
_EYE_LINE = 0.63  # of the view's height
_HEAD_ROOM = 0.07
_IN_GROUP = 0.45  # of the main face's weight
_ROOM_TO_JOIN = 0.9  # of the view, so that a face which only just fits does not come and go


def _box(faces: Sequence[TrackedFace], aspect: float) -> tuple[Numbers, Numbers]:
    """Around their heads."""
    centers = np.array([face.center for face in faces])
    sizes = np.array([(face.size / aspect, face.size) for face in faces])
    return (centers - _HEAD[0] * sizes).min(axis=0), (centers + _HEAD[1] * sizes).max(axis=0)


def _face_box(face: TrackedFace, aspect: float) -> tuple[Numbers, Numbers]:
    half = np.array([face.size / aspect, face.size]) / 2
    return (face.center - half).clip(0, 1), (face.center + half).clip(0, 1)


def _inside(view: Numbers, largest: Numbers, bars: Numbers) -> Numbers:
    """A view's centre, held so that it shows as little as it can of any bars."""
    margin = np.minimum(bars + largest * min(view[2], 1) / 2, 0.5)
    return view[:2].clip(margin, 1 - margin)


@dataclass
class Reframe(Effect):
    """Follow the subject as a camera operator would: cut to another shape, or zoom in."""

    purpose = "Size and place"
    kind = "filter"
    keeps_state = True

    aspect: Ratio = param(None, "The result's shape, such as 9:16. With none the size stays, and it zooms.", main=True)
    zoom: Number = param(2.0, 1, 8, "The closest that it goes, where it has no `aspect`.", slider=(1, 4))
    follow: Vector = param(
        None,
        -10,
        10,
        "A point, such as `@track`. With none, the largest faces.",
        slider=(0, 1),
        point=True,
        person=True,
    )

    def output_size(self, width: int, height: int) -> tuple[int, int]:
        across, up = largest_of_shape(width, height, self.value("aspect"))
        # A side that it cuts is even, as video codecs need.
        return across + (across < width and across % 2), up + (up < height and up % 2)

    def signals(self) -> Sequence[Signal]:
        if isinstance(self.follow, Path):
            return FaceTracks(spares=self.follow), PersonTop(), Cut(), ActivePicture()
        return Cut(), ActivePicture(), *((_FACES, PersonTop()) if self.follow is None else ())

    def _subjects(self) -> list[TrackedFace]:
        if isinstance(self.follow, Path):
            return [face for face in self.signal(self.signals()[0]) or [] if face.is_spared]
        return (self.signal(_FACES) or []) if self.follow is None else []

    def input_window(self, width: int, height: int) -> tuple[float, float, float, float]:
        size, aspect = np.array([width, height]), width / height
        largest = np.array(self.output_size(width, height)) / size
        operator, is_cut, faces = self.state(Operator), bool(self.signal(Cut())), self._subjects()
        unseen = [] if is_cut else [face for face in faces[1:] if not operator.shows(*_face_box(face, aspect), largest)]
        group = self._group(faces, unseen, largest, aspect)
        is_away = isinstance(self.follow, Path) and not group and not is_cut
        wanted = operator.goal.copy() if is_away and operator.view is not None else self._wanted(group, largest, aspect)
        bars = np.array((self.signal(ActivePicture()) or (0, 0))[:2])
        wanted[:2] = _inside(wanted, largest, bars)
        if self.aspect:  # on whole pixels, so that at rest no pixel is changed
            wanted[:2] = np.round((wanted[:2] - largest / 2) * size) / size + largest / 2
        soon = wanted.copy()
        for face in group:
            soon[:2] += np.subtract(face.soon, face.center) / len(group)
        soon[:2] = _inside(soon, largest, bars)
        # One who joins the group is eased toward, since to drag the view so far would be a jump.
        joining = [face for face in group[1:] if face in unseen]
        operator.is_following |= bool(joining)
        view = operator.follow(wanted, soon, largest, current_time(), jumps=is_cut)
        if seen := [face for face in group if not (face.absence or face in joining)]:
            low, high = _box(seen, aspect)
            operator.keep_in_view(low.clip(0, 1), high.clip(0, 1), largest)
        elif self._point is not None:
            operator.keep_in_view(self._point - 0.15 * largest, self._point + 0.15 * largest, largest)
        center, half = _inside(view, largest, bars), largest * view[2] / 2
        return center[0] - half[0], center[1] - half[1], center[0] + half[0], center[1] + half[1]

    @property
    def _point(self) -> Numbers | None:
        return (
            None if self.follow is None or isinstance(self.follow, Path) else np.array(self.value("follow")).clip(0, 1)
        )

    @staticmethod
    def _group(
        faces: Sequence[TrackedFace], unseen: Sequence[TrackedFace], largest: Numbers, aspect: float
    ) -> list[TrackedFace]:
        """The main face, with as many of the others that matter as fit beside it."""
        faces = [face for face in faces if not face.absence] or faces
        group = list(faces[:1])
        for face in faces[1:]:
            low, high = _box([*group, face], aspect)
            room = np.where(largest < 1, _ROOM_TO_JOIN * largest, 1) if face in unseen else largest
            if face.weight >= _IN_GROUP * faces[0].weight and (high.clip(0, 1) - low.clip(0, 1) <= room).all():
                group.append(face)
        return group

    def _wanted(self, group: Sequence[TrackedFace], largest: Numbers, aspect: float) -> Numbers:
        if self._point is not None:
            return np.append(self._point, 1.0 if self.aspect else 1 / self.value("zoom"))
        if not group:
            top = self.signal(PersonTop())
            return np.array([top[0], top[1] - largest[1] * (0.5 - _HEAD_ROOM), 1] if top else [0.5, 0.5, 1], float)
        low, high = _box(group, aspect)
        needed = max(group[0].size / _FACE_SHARE, *(1.35 * (high - low)))
        size = 1.0 if self.aspect else min(max(needed, 1 / self.value("zoom")), 1.0)
        height = largest[1] * size
        eyes = sum(face.eyes[1] for face in group) / len(group)
        y = max(eyes - (_EYE_LINE - 0.5) * height, high[1] - (0.5 - _HEAD_ROOM / 2) * height)
        return np.array([(low[0] + high[0]) / 2, min(y, low[1] + height / 2), size])
