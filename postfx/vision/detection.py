"""Finding the faces in one picture.

YuNet looks at several scales, and BlazeFace adds the faces that are turned far. Each hint is then seen from close up,
with the picture turned to put that face upright.
"""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ..gl.arrays import Array
from ..media.pyramid import Pyramid
from ..system.cores import in_parallel
from . import blazeface, yunet
from .quantiles import quantile
from .searches import Plan, Search
from .suppression import distinct

_HINT, FOUND, _SURE, PLAIN = 0.3, 0.62, 0.72, 0.8  # scores
_CLOSE_UP, _CLOSE_UP_FACE = 128, 56  # pixels
_MOST_HINTS, _MOST_SURE = 32, 12  # that get a close-up
_LEAST_DOUBTFUL = 20  # pixels
_LEAST_TILTED = 24  # pixels; a smaller face is taken to be upright
_BOX_TO_SIZE = 1.15  # BlazeFace's box begins at the brows


class Face(NamedTuple):
    """In pixels from the top left."""

    x: float
    y: float
    size: float
    """From the hair line to the chin."""
    tilt: float
    """Radians clockwise."""
    eyes_x: float
    eyes_y: float
    nose_x: float
    nose_y: float
    mouth_x: float
    mouth_y: float
    score: float

    def is_near(self, other: "Face") -> bool:
        """Whether the two are one face."""
        small, large = sorted((self.size, other.size))
        return math.hypot(self.x - other.x, self.y - other.y) < 0.45 * large and large < 2.2 * small

    def moved(self, step: Array) -> "Face":
        return Face(*(np.array(self) + step @ PLACES).tolist())

    def toward(self, other: "Face", share: float) -> "Face":
        """That share of the way to another sighting."""
        other = other._replace(tilt=self.tilt + math.remainder(other.tilt - self.tilt, math.tau))
        return Face._make(own + share * (theirs - own) for own, theirs in zip(self, other, strict=True))


PLACES = np.array([[field.endswith(axis) for field in Face._fields] for axis in "xy"], float)
"""What a step across, and a step down, add to the fields of a Face."""


def _detected(view: Array, corner: complex, step: complex) -> list[Face]:
    """`corner` and `step` say where the view lies, as for `Pyramid.view`."""
    faces = []
    for seen in yunet.look(view, _HINT):
        center, eyes, nose, mouth = (corner + step * each for each in (seen.center, seen.eyes, seen.nose, seen.mouth))
        size = max(seen.width, seen.height) * abs(step)
        size += 0.3 * max(28 - size, 0)  # it understates the smallest
        features = eyes.real, eyes.imag, nose.real, nose.imag, mouth.real, mouth.imag
        faces.append(Face(center.real, center.imag, size, cmath.phase(step), *features, seen.score))
    return faces


def _searched(picture: Pyramid, search: Search) -> list[Face]:
    corner, step = complex(search.left, search.top) / search.scale, 1 / search.scale
    return _detected(
        picture.view(corner, step, (yunet.padded(search.width), yunet.padded(search.height))), corner, step
    )


def close_up(picture: Pyramid, hint: Face, tilt: float) -> Face | None:
    step = cmath.rect(hint.size / _CLOSE_UP_FACE, tilt)
    corner = complex(hint.x, hint.y) - step * complex(_CLOSE_UP, _CLOSE_UP) / 2
    view = picture.view(corner, step, (_CLOSE_UP, _CLOSE_UP))
    if (light := float(quantile(view[36:92:2, 40:88:2].astype(np.float32).ravel(), 0.95))) < 120:  # a face in the dark
        view = cv2.convertScaleAbs(view, alpha=min(120 / max(light, 1), 4))
    return max(filter(hint.is_near, _detected(view, corner, step)), key=lambda face: face.score, default=None)


def _confirmed(picture: Pyramid, hint: Face) -> Face | None:
    """YuNet takes nearly every face for upright, so the tilt is BlazeFace's."""
    tilt = blazeface.tilt_of(picture, hint.x, hint.y, hint.size)
    seen = close_up(picture, hint, hint.tilt if tilt is None else tilt)
    face = next((each for each in (seen, hint) if each and each.score >= FOUND), None)
    return face if face is None or tilt is None else face._replace(tilt=tilt)


def found_again(picture: Pyramid, expected: Sequence[Face]) -> list[Face]:
    """One close-up is enough for a face that is plainly there, and tilted as it was."""
    seen = in_parallel(lambda face: close_up(picture, face, face.tilt), expected)
    doubtful = [face for face, now in zip(expected, seen, strict=True) if not (now and now.score >= PLAIN)]
    return [*(face for face in seen if face and face.score >= PLAIN), *find(picture, [], doubtful)]


def _from_box(box: blazeface.Box) -> Face:
    """With its features where they usually are."""
    size = _BOX_TO_SIZE * box.side
    down = size * np.array([-math.sin(box.tilt), math.cos(box.tilt)])
    center, eyes, nose, mouth = (((box.x, box.y) + share * down).tolist() for share in (-0.07, -0.17, 0.0, 0.17))
    return Face._make([*center, size, box.tilt, *eyes, *nose, *mouth, box.score])


def hinted(picture: Pyramid, searches: Sequence[Search]) -> list[Face]:
    """What those searches suggest, before any close-up."""
    return distinct(face for seen in in_parallel(lambda each: _searched(picture, each), searches) for face in seen)


def find(picture: Pyramid, plan: Plan, known: Sequence[Face] = ()) -> list[Face]:
    """A face that was `known` to be somewhere is looked for there too."""
    known = distinct(known)
    hints = hinted(picture, [each for each in plan if isinstance(each, Search)])
    hints += [face._replace(score=_HINT) for face in known if not any(map(face.is_near, hints))]
    sure = sorted((hint for hint in hints if hint.score >= _SURE), key=lambda face: -face.size)
    doubtful = [hint for hint in hints if hint.score < _SURE]
    largest = [face for face in sure[:_MOST_SURE] if face.size >= _LEAST_TILTED]
    faces = [*sure[len(largest) :], *(hint for hint in doubtful[_MOST_HINTS:] if hint.score >= 0.5)]
    faces += filter(None, in_parallel(lambda hint: _confirmed(picture, hint), [*largest, *doubtful[:_MOST_HINTS]]))

    def is_new(box: blazeface.Box) -> bool:
        seen = _from_box(box)
        return not any(seen.is_near(face) and math.dist(seen[:2], face[:2]) < 0.25 * face.size for face in faces)

    if (squares := [each for each in plan if isinstance(each, blazeface.Square)]) or known:
        boxes = [blazeface.Box(face.x, face.y, face.size / _BOX_TO_SIZE, face.tilt, _HINT) for face in known]
        turned = map(_from_box, filter(is_new, blazeface.find(picture, squares, is_new, boxes)))
        faces += [_confirmed(picture, face) or face for face in list(turned)]
    return distinct(face for face in faces if face.size >= _LEAST_DOUBTFUL or face.score >= 0.7)
