"""The second face model, which finds a face at any tilt. It sees 128 pixels a side, so it looks in tiles."""

import functools
import math
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ..media.pyramid import Pyramid
from ..system.cores import in_parallel
from .known_models import TURNED_FACES
from .suppression import distinct

_SIDE = 128
_ANCHORS = [
    (x * stride + stride / 2, y * stride + stride / 2)
    for stride, each in ((8, 2), (16, 6))
    for y, x, _ in np.ndindex(_SIDE // stride, _SIDE // stride, each)
]
_SMALL_TILE = 0.45  # of the frame's height
_OVERLAP = 0.3  # of a tile
_MOST_ACROSS = 16  # tiles' sides along a frame
_HINT, _FOUND, _SURE = 0.3, 0.62, 0.85  # scores
_LEAST_LOGIT = math.log(_HINT / (1 - _HINT))
_CLOSE_UP = 3.0  # a face's sides across the picture in which it is looked at again
_MOST_CLOSE_UPS = 48


class Box(NamedTuple):
    """From the brows to the chin, in pixels from the top left."""

    x: float
    y: float
    side: float
    tilt: float
    """Radians clockwise."""
    score: float

    def is_near(self, other: "Box") -> bool:
        """Whether the two are one face."""
        small, large = sorted((self.side, other.side))
        return math.hypot(self.x - other.x, self.y - other.y) < 0.5 * small and large < 2 * small


class Square(NamedTuple):
    """By its centre."""

    x: float
    y: float
    side: float


@functools.lru_cache(maxsize=4)
def tiles(width: int, height: int) -> tuple[Sequence[Square], Sequence[Square]]:
    """The large and the small."""
    longest = max(width, height)

    def grid(side: float) -> list[Square]:
        side = max(side, longest / _MOST_ACROSS)
        return [Square(x, y, side) for y in _centres(height, side) for x in _centres(width, side)]

    return [*grid(min(width, height)), Square(width / 2, height / 2, 1.1 * longest)], grid(_SMALL_TILE * height)


def _centres(length: int, side: float) -> Iterable[float]:
    steps = math.ceil((length - side) / (side * (1 - _OVERLAP)))
    return np.linspace(side / 2, length - side / 2, steps + 1) if steps > 0 else [length / 2]


def find(frame: Pyramid, squares: Sequence[Square], is_new: Callable[[Box], bool], known: Sequence[Box]) -> list[Box]:
    """A doubtful face, and one that was `known` to be somewhere, gets a second look from close up."""
    hints = distinct(filter(is_new, _look_at_all(frame, squares)))
    faces = [face for face in hints if face.score >= _SURE]
    doubtful = [face for face in distinct([*filter(is_new, known), *hints]) if not any(map(face.is_near, faces))]
    close_ups = [Square(hint.x, hint.y, _CLOSE_UP * hint.side) for hint in doubtful[:_MOST_CLOSE_UPS]]
    faces += [face for face in _look_at_all(frame, close_ups) if face.score >= _FOUND]
    return distinct([*faces, *(face for face in doubtful[_MOST_CLOSE_UPS:] if face.score >= _FOUND)])


def tilt_of(frame: Pyramid, x: float, y: float, size: float) -> float | None:
    """Of the face there, if it sees one."""
    seen = (box for box in _look(frame, Square(x, y, 2.2 * size)) if math.hypot(box.x - x, box.y - y) < 0.4 * size)
    if (box := max(seen, key=lambda box: box.score, default=None)) is None or box.score < _FOUND:
        return None
    return box.tilt + math.copysign(np.interp(abs(box.tilt), (1.0, 1.3), (0, 0.26)), box.tilt)  # it understates these


def _look_at_all(frame: Pyramid, squares: Sequence[Square]) -> list[Box]:
    return [face for seen in in_parallel(lambda square: list(_look(frame, square)), squares) for face in seen]


def _look(frame: Pyramid, square: Square) -> Iterator[Box]:
    left, top, scale = square.x - square.side / 2, square.y - square.side / 2, _SIDE / square.side
    view = frame.view(complex(left, top), 1 / scale, (_SIDE, _SIDE))
    channels_first = cv2.dnn.blobFromImage(view, 1 / 127.5, mean=(127.5,) * 3)
    logits, boxes = sorted(TURNED_FACES(channels_first.transpose(0, 2, 3, 1)), key=np.size)
    boxes, seen = boxes.reshape(len(_ANCHORS), -1), []
    for anchor in np.flatnonzero(logits >= _LEAST_LOGIT).tolist():
        # Its centre, its size, and then the two eyes, the nose and the mouth.
        x, y, *rest = boxes[anchor, :12].tolist()
        seen.append(
            (0.5 + 0.5 * math.tanh(logits.item(anchor) / 2), x + _ANCHORS[anchor][0], y + _ANCHORS[anchor][1], *rest)
        )
    while seen:  # the anchors that see one face vote on where it is
        best = max(seen)
        alike = [each for each in seen if math.dist(each[1:3], best[1:3]) <= 0.4 * abs(best[3])]
        scores, *columns = zip(*alike, strict=True)
        box = [statistics.fmean(column, scores) / scale for column in columns]
        # In profile the eyes lie together, so the line from them to the mouth has a say too.
        down = box[10] - (box[4] + box[6]) / 2, box[11] - (box[5] + box[7]) / 2
        tilt = math.atan2(box[7] - box[5] - 0.3 * down[0], box[6] - box[4] + 0.3 * down[1])
        yield Box(left + box[0], top + box[1], max(*box[2:4], 1), tilt, best[0])
        seen = [each for each in seen if each not in alike]
