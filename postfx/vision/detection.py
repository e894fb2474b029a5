"""Finding the faces in one picture.

YuNet knows upright faces of about 10 to 300 pixels, so it looks at several scales. BlazeFace adds those that are turned
far. Each hint is then seen from close up, with the picture turned to put that face upright.
"""

import functools
import math
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from ..errors import MediaError
from ..gl.arrays import Array
from ..gl.planes import Pixels, size_of
from ..media.scaling import cropped, rgb_at
from ..system.cores import in_parallel
from . import blazeface
from .changes import Change
from .known_models import FACES

_HINT, _FOUND, _SURE = 0.3, 0.62, 0.72  # scores
_CLOSE_UP, _CLOSE_UP_FACE = 128, 56  # pixels
_MOST_HINTS, _MOST_SURE = 32, 12  # that get a close-up
_LEAST_DOUBTFUL = 20  # pixels
_LEAST_TILTED = 24  # pixels; a smaller face is taken to be upright
_TILE_OVERLAP = 96  # pixels; a larger face is found at the next scale
_CORE = 160  # pixels a side, of a small tile without its overlap
TILE = 704  # pixels a side; the model takes 70 bytes for each pixel, on each thread
_BOX_TO_SIZE = 1.15  # BlazeFace's box begins at the brows
_COARSEST = 160  # pixels along the shorter side, at which a face that fills the frame is found
_LARGE_FACES_PIXELS = 512 * 288
_ERRORS_ONLY = 2
_creating = threading.Lock()  # it changes OpenCV's log level for a moment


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


class Search(NamedTuple):
    """A tile of the picture at one scale."""

    scale: float
    left: int = 0
    top: int = 0
    width: int = 1 << 16
    height: int = 1 << 16


Plan = Sequence[Search | blazeface.Square]


@functools.lru_cache(maxsize=12)
def _idle_detectors(size: tuple[int, int]) -> deque[Any]:
    """There are some for each size in use, since a change of size costs more than a search."""
    return deque()


def _new_detector(size: tuple[int, int]) -> Any:
    data = np.frombuffer(FACES.contents(), np.uint8)
    log: Any = getattr(cv2.utils, "logging", cv2)  # where OpenCV 5 and 4.12 have it
    level = log.setLogLevel(_ERRORS_ONLY)  # OpenCV 5 warns of its own default
    try:
        return cv2.FaceDetectorYN.create("onnx", data, np.empty(0, np.uint8), size, _HINT, 0.4, 2000)
    except cv2.error as error:
        raise MediaError(f"OpenCV {cv2.__version__} cannot load the model {FACES.name}: {error}") from None
    finally:
        log.setLogLevel(level)


def _detected(bgr: Array, to_frame: Array) -> Iterator[Face]:
    """`to_frame` is the 2x3 matrix from this picture's pixels to the frame's."""
    height, width = bgr.shape[:2]
    below, beside = (max(-side % 32, 64 - side) for side in (height, width))  # OpenCV 4 gives noise for a side of 32
    padded = cv2.copyMakeBorder(bgr, 0, below, 0, beside, cv2.BORDER_CONSTANT)
    idle = _idle_detectors(padded_size := (padded.shape[1], padded.shape[0]))
    try:
        detector = idle.pop()
    except IndexError:
        with _creating:
            detector = _new_detector(padded_size)
    rows = detector.detect(padded)[1]
    idle.append(detector)
    for row in () if rows is None else rows:
        corners = np.vstack([row[:2] + row[2:4] / 2, row[4:14].reshape(5, 2)]) @ to_frame[:, :2].T + to_frame[:, 2]
        center, right_eye, left_eye, nose = corners[:4]
        eyes, mouth = (right_eye + left_eye) / 2, corners[4:].mean(axis=0)
        size = float(max(row[2:4]) * np.hypot(*to_frame[:, 0]))
        size += 0.3 * max(28 - size, 0)  # it understates the smallest
        if np.isfinite(corners).all() and size < 1e6:
            tilt = math.atan2(to_frame[1, 0], to_frame[0, 0])
            yield Face._make(map(float, [*center, size, tilt, *eyes, *nose, *mouth, row[14]]))


def _bgr_of(picture: Pixels, edges: Sequence[float], scale: float) -> tuple[Array, Array] | None:
    """What lies within the left, top, right and bottom, scaled; and the matrix from its pixels to the frame's."""
    left, top, right, bottom = np.clip(np.round(edges), 0, size_of(picture) * 2).astype(int).tolist()
    if left >= right or top >= bottom:
        return None
    width, height = (max(round(length * scale), 1) for length in (right - left, bottom - top))
    bgr = cv2.cvtColor(rgb_at(cropped(picture, left, top, right, bottom), (width, height)), cv2.COLOR_RGB2BGR)
    return bgr, np.array([[(right - left) / width, 0, left], [0, (bottom - top) / height, top]])


def for_large_faces(width: int, height: int) -> list[Search]:
    """Those of a call or an interview."""
    coarsest = _COARSEST / max(min(width, height), max(width, height) / 8)
    large = max(math.sqrt(_LARGE_FACES_PIXELS / (width * height)), coarsest)
    return [Search(min(large, 2.0)), Search(min(coarsest, 1.0))]


def _small_scales(width: int, height: int) -> Iterator[float]:
    scale = 1.0
    while scale > 1.3 * for_large_faces(width, height)[0].scale:
        yield scale
        scale /= 4


def _tiles(width: int, height: int, scale: float, tile: int) -> list[Search]:
    """They are all of one size, so that one detector serves them."""

    def spans(length: int) -> list[tuple[int, int]]:
        count = max(math.ceil((length - _TILE_OVERLAP) / (tile - _TILE_OVERLAP)), 1)
        side = math.ceil((length + (count - 1) * _TILE_OVERLAP) / count)
        return [(round(start), side) for start in np.linspace(0, length - side, count)]

    across, down = spans(math.ceil(width * scale)), spans(math.ceil(height * scale))
    return [Search(scale, left, top, wide, high) for top, high in down for left, wide in across]


def for_other_faces(width: int, height: int, tile: int = TILE) -> Plan:
    """Small ones, and those on their side."""
    searches = (search for scale in _small_scales(width, height) for search in _tiles(width, height, scale, tile))
    large, small = blazeface.tiles(width, height)
    return [*searches, *large, *small]


def where_changed(change: Change, width: int, height: int, tile: int) -> Plan:
    """Those for large faces, and the searches that can find any other that is new."""
    rows, columns = np.nonzero(change.is_new)
    x, y = (columns + 0.5) * width / change.is_new.shape[1], (rows + 0.5) * height / len(change.is_new)
    plan: list[Search | blazeface.Square] = [*for_large_faces(width, height)]
    if change.has_large_news or (len(x) and not any(_small_scales(width, height))):
        plan += blazeface.tiles(width, height)[0]
    for scale in _small_scales(width, height):
        cores = np.unique(np.column_stack([x, y]) * scale // _CORE, axis=0).astype(int).tolist()
        if len(cores) * (_CORE + _TILE_OVERLAP) ** 2 > width * height * scale**2:
            plan += _tiles(width, height, scale, tile)
        else:
            corners = ([max(_CORE * n - _TILE_OVERLAP // 2, 0) for n in core] for core in cores)
            plan += [Search(scale, left, top, *[_CORE + _TILE_OVERLAP] * 2) for left, top in corners]
    return plan


def _searched(picture: Pixels, search: Search) -> Iterator[Face]:
    scale, left, top, width, height = search
    if part := _bgr_of(picture, np.divide([left, top, left + width, top + height], scale).tolist(), scale):
        yield from _detected(*part)


def _close_up(frame: Pixels, hint: Face, tilt: float) -> Face | None:
    zoom = hint.size / _CLOSE_UP_FACE
    turn = zoom * np.array([[math.cos(tilt), -math.sin(tilt)], [math.sin(tilt), math.cos(tilt)]])
    to_frame = np.column_stack([turn, (hint.x, hint.y) - turn @ (_CLOSE_UP / 2, _CLOSE_UP / 2)])
    reach, scale = zoom * _CLOSE_UP * 0.72 + 2, 2.0 ** -max(math.floor(math.log2(zoom)), 0)
    if not (part := _bgr_of(frame, [hint.x - reach, hint.y - reach, hint.x + reach, hint.y + reach], scale)):
        return None
    to_part = cv2.invertAffineTransform(part[1]) @ np.vstack([to_frame, (0, 0, 1)])
    to_part[:, 2] += to_part[:, :2] @ (0.5, 0.5) - 0.5  # OpenCV counts from the middle of the first pixel
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    picture = cv2.warpAffine(part[0], to_part, (_CLOSE_UP, _CLOSE_UP), flags=flags)
    if (light := np.percentile(picture[36:92, 40:88], 95)) < 120:  # a face in the dark
        picture = cv2.convertScaleAbs(picture, alpha=min(120 / max(light, 1), 4))
    return max(filter(hint.is_near, _detected(picture, to_frame)), key=lambda face: face.score, default=None)


def _confirmed(picture: Pixels, hint: Face) -> Face | None:
    """YuNet takes nearly every face for upright, so the tilt is BlazeFace's."""
    tilt = blazeface.tilt_of(picture, hint.x, hint.y, hint.size)
    seen = _close_up(picture, hint, hint.tilt if tilt is None else tilt)
    face = next((each for each in (seen, hint) if each and each.score >= _FOUND), None)
    return face if face is None or tilt is None else face._replace(tilt=tilt)


def followed(picture: Pixels, before: Face, after: Face, share: float) -> Face | None:
    """The face that is about that share of the way from one sighting to the next, if it is there and moves slowly."""
    if not before.is_near(after):
        return None
    expected = Face(*(np.multiply(before, 1 - share) + np.multiply(after, share)).tolist())
    seen = _close_up(picture, expected, before.tilt)
    return seen if seen and seen.score >= _FOUND else None


def _from_box(box: blazeface.Box) -> Face:
    """With its features where they usually are."""
    size = _BOX_TO_SIZE * box.side
    down = size * np.array([-math.sin(box.tilt), math.cos(box.tilt)])
    center, eyes, nose, mouth = (((box.x, box.y) + share * down).tolist() for share in (-0.07, -0.17, 0.0, 0.17))
    return Face._make([*center, size, box.tilt, *eyes, *nose, *mouth, box.score])


def distinct(faces: Iterable[Face]) -> list[Face]:
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -face.score):
        if not any(map(face.is_near, kept)):
            kept.append(face)
    return kept


def find(picture: Pixels, plan: Plan, known: Sequence[Face] = ()) -> list[Face]:
    """A face that was `known` to be somewhere is looked for there too."""
    known = distinct(known)
    searches = [each for each in plan if isinstance(each, Search)]
    hints = distinct(
        face for seen in in_parallel(lambda each: list(_searched(picture, each)), searches) for face in seen
    )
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
