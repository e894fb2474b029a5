"""Following a patch of the picture from frame to frame: its place, its size and its turn.

It is matched by normalised correlation, which a change of light leaves alone. The first picture of it has the say
whenever it fits, so nothing drifts. A running average of later ones carries it through a change of view.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import cv2
import numpy as np

from ..errors import ParameterError
from ..gl.arrays import Array
from ..media.pyramid import Pyramid
from . import shots
from .peaks import peak_near, peak_of

_SIDE, _LEAST_SIDE = 44, 10  # pixels of the working picture: the patch's mean side, and its shorter one
_SURE, _ANCHORED, _FOUND_AGAIN = 0.62, 0.7, 0.78  # correlations
_LEAST_CONTRAST = 2.5  # levels
PATIENCE = 2.0  # seconds
_STEP = 0.04  # of the size, and in radians

Status = Literal["seen", "unsure", "gone", "lost", "in another shot"]
"""It is `lost` in the one frame in which the search is given up, away from the picture's edges."""


class Box(NamedTuple):
    """In uv, as `Rect` is. A turn is in radians anticlockwise."""

    x: float
    y: float
    width: float
    height: float
    turn: float = 0.0
    status: Status = "seen"
    doubt: float = 0.0
    """How far it may be from there, in frame heights."""


class _Pose(NamedTuple):
    """In pixels of the working picture."""

    x: float
    y: float
    scale: float = 1.0
    turn: float = 0.0


@dataclass(frozen=True)
class Tracker:
    size: tuple[int, int]
    """Of the working picture."""
    first: Array
    recent: Array
    extent: tuple[float, float]
    """Of the box that was given, in uv."""
    pose: _Pose
    time: float
    thumbnail: Array
    """Of the last frame of its shot."""
    velocity: tuple[float, float] = (0.0, 0.0)
    unseen_for: float = 0.0
    status: Status = "seen"

    @property
    def box(self) -> Box:
        (columns, rows), (x, y, scale, turn) = self.size, self.pose
        stray = self.unseen_for * (0.5 * math.hypot(*self.velocity) + 1.2 * scale * _SIDE) + 0.15 * scale * _SIDE
        doubt = min(stray, 3 * scale * _SIDE) / rows if self.status == "unsure" else 0.0
        width, height = (side * scale for side in self.extent)
        return Box(x / columns, 1 - y / rows, width, height, -turn, self.status, doubt)


def started(picture: Pyramid, box: Box, time: float) -> Tracker:
    width, height = picture.size
    across, down = box.width * width, box.height * height
    if min(across, down) < 6:
        raise ParameterError(f"its box is {across:.0f}x{down:.0f} pixels, and it takes 6 each way to follow anything.")
    zoom = min(max(_SIDE / math.sqrt(across * down), _LEAST_SIDE / min(across, down)), 1.0)
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    pose, shape = _Pose(box.x * size[0], (1 - box.y) * size[1]), (round(across * zoom), round(down * zoom))
    patch = _patch(_working(picture, size), pose, shape)
    if (contrast := float(cv2.GaussianBlur(patch, (0, 0), 0.8).std())) < _LEAST_CONTRAST:
        raise ParameterError(
            f"there is nothing to follow in its box at {time:g} s, where the picture is one plain colour (it varies by "
            f"{contrast:.1f} levels). Take in some detail, or an edge. Y counts from the bottom."
        )
    return Tracker(size, patch, patch, (box.width, box.height), pose, time, shots.thumbnail(picture))


def _working(picture: Pyramid, size: tuple[int, int]) -> Array:
    return cv2.GaussianBlur(picture.grey_at(size), (3, 3), 0.6)


def _patch(grey: Array, pose: _Pose, shape: tuple[int, int]) -> Array:
    """What lies around a pose, upright and at the first size."""
    cosine, sine = pose.scale * math.cos(pose.turn), pose.scale * math.sin(pose.turn)
    turn = np.array([[cosine, -sine], [sine, cosine]])
    to_picture = np.column_stack([turn, np.subtract(pose[:2], 0.5) - turn @ (np.subtract(shape, 1) / 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(grey, to_picture, shape, flags=flags, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)


def _matched(grey: Array, template: Array, pose: _Pose, reach: int, pull: float = 0.0) -> tuple[float, _Pose]:
    """The best place within so many pixels. With a `pull`, a far place must fit that much better."""
    rows, columns = template.shape
    around = _patch(grey, pose, (columns + 2 * reach, rows + 2 * reach))
    scores = np.nan_to_num(cv2.matchTemplate(around, template, cv2.TM_CCOEFF_NORMED))
    offsets = np.arange(-reach, reach + 1) / reach
    y, x = np.unravel_index((scores - pull * np.hypot(offsets, offsets[:, None])).argmax(), scores.shape)
    across, down = (each - reach for each in peak_near(scores, int(x), int(y)))
    cosine, sine = pose.scale * math.cos(pose.turn), pose.scale * math.sin(pose.turn)
    moved = pose._replace(x=pose.x + cosine * across - sine * down, y=pose.y + sine * across + cosine * down)
    return float(scores[y, x]), moved


def _refined(grey: Array, template: Array, pose: _Pose) -> tuple[float, _Pose]:
    """With the size and the turn that fit best, near those that it has."""
    score, pose = _matched(grey, template, pose, 2)
    for _ in range(2):
        smaller, larger = (pose._replace(scale=pose.scale * (1 + side * _STEP)) for side in (-1, 1))
        left, right = (pose._replace(turn=pose.turn + side * _STEP) for side in (-1, 1))
        fits = [_matched(grey, template, each, 1)[0] for each in (smaller, larger, left, right)]
        growth, turn = peak_of(fits[0], score, fits[1]), peak_of(fits[2], score, fits[3])
        tried = pose._replace(scale=pose.scale * (1 + growth * _STEP), turn=pose.turn + turn * _STEP)
        if (better := _matched(grey, template, tried, 1))[0] > score:
            score, pose = better
        if max(abs(growth), abs(turn)) < 0.7:
            break
    return score, pose


def _smeared(template: Array, step: Array) -> Array:
    """As a shutter that is open for half the frame shows it."""
    reach = math.ceil(math.hypot(*step) / 4)
    end, kernel = np.round(step / 4).astype(int), np.zeros((2 * reach + 1,) * 2, np.float32)
    cv2.line(kernel, (reach - end).tolist(), (reach + end).tolist(), (1.0,))
    return cv2.filter2D(template, -1, kernel / kernel.sum(), borderType=cv2.BORDER_REPLICATE)


def _in_view(tracker: Tracker, pose: _Pose) -> Array | None:
    """The left, top, right and bottom of the part of the patch that is in the picture, if that is a third or more."""
    shape = np.array(tracker.first.shape[::-1])
    corner = np.array(pose[:2]) / pose.scale - shape / 2
    edges = np.clip([-corner, np.divide(tracker.size, pose.scale) - corner], 0, shape).round().astype(int)
    return edges.ravel() if np.prod(edges[1] - edges[0]) >= np.prod(shape) / 3 else None


def _nearby(tracker: Tracker, grey: Array, expected: _Pose, elapsed: float) -> tuple[float, _Pose]:
    if (edges := _in_view(tracker, expected)) is None:
        return 0.0, expected
    left, top, right, bottom = edges
    shift = (np.array([left + right, top + bottom]) - tracker.first.shape[::-1]) / 2 * expected.scale
    first, recent = (each[top:bottom, left:right] for each in (tracker.first, tracker.recent))
    recent = recent if tracker.status == "seen" else first  # the last that was seen of it was partly covered
    is_whole, step = first.shape == tracker.first.shape, np.multiply(tracker.velocity, elapsed) / expected.scale
    reach = min(round(0.6 * _SIDE + math.hypot(*step) + 3 * _SIDE * tracker.unseen_for), 4 * _SIDE)
    start = expected._replace(x=expected.x + shift[0], y=expected.y + shift[1])
    score, pose = _matched(grey, recent, start, reach, pull=0.1)
    is_sharp = score >= 0.8
    if not is_sharp:
        for blurred in (_smeared(recent, step.clip(-60, 60)), cv2.GaussianBlur(recent, (0, 0), 2)):
            found = _matched(grey, blurred, start, reach, pull=0.1)
            score, pose = max((score, pose), (found[0] - 0.1, found[1]))
    if is_whole and score >= 0.45:
        anchored = _refined(grey, first, pose)
        anchored = anchored if anchored[0] >= _ANCHORED else _refined(grey, recent, pose)
        # A smear, or something in front, would pull the size and the turn astray.
        score, pose = (max(anchored[0], score), anchored[1]) if anchored[0] >= _ANCHORED else (score, pose)
    return score, pose._replace(x=pose.x - shift[0], y=pose.y - shift[1])


def _anywhere(tracker: Tracker, grey: Array) -> tuple[float, _Pose]:
    """It is sought at half size."""
    half, found = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32), []
    for scale, turn in {(1.0, 0.0), *((tracker.pose.scale * gain, tracker.pose.turn) for gain in (0.8, 1, 1.25))}:
        shape = tuple(max(round(side * scale / 2), 3) for side in tracker.first.shape[::-1])
        middle = _Pose(tracker.first.shape[1] / 2, len(tracker.first) / 2, 2 / scale, -turn)
        if shape[0] <= half.shape[1] and shape[1] <= len(half):
            template = _patch(cv2.blur(tracker.first, (2, 2)), middle, (shape[0], shape[1]))
            _, score, _, (x, y) = cv2.minMaxLoc(np.nan_to_num(cv2.matchTemplate(half, template, cv2.TM_CCOEFF_NORMED)))
            found.append((score, _Pose(2 * x + shape[0], 2 * y + shape[1], scale, turn)))
    if not found or max(found)[0] < 0.5:
        return 0.0, tracker.pose
    return _refined(grey, tracker.first, _refined(grey, tracker.first, max(found)[1])[1])


def followed(tracker: Tracker, picture: Pyramid, time: float) -> Tracker:
    """In the next frame, whichever way time runs."""
    elapsed = abs(time - tracker.time) or 1 / 30
    grey, thumbnail = _working(picture, tracker.size), shots.thumbnail(picture)
    is_near = tracker.status in ("seen", "unsure")
    step = np.multiply(tracker.velocity, elapsed * is_near)
    expected = tracker.pose._replace(x=tracker.pose.x + step[0], y=tracker.pose.y + step[1])
    score, pose = _nearby(tracker, grey, expected, elapsed) if is_near else (0.0, expected)
    is_seen = score >= (_SURE if tracker.status == "seen" else _ANCHORED)
    if shots.is_cut(tracker.thumbnail, thumbnail) and not (tracker.status == "seen" and score >= _FOUND_AGAIN):
        return replace(tracker, pose=expected, time=time, status="in another shot")  # after a flash, its own comes back
    if not is_seen and (score := (found := _anywhere(tracker, grey))[0]) >= _FOUND_AGAIN:
        pose, is_seen = found[1], True
    tracker = replace(tracker, time=time, thumbnail=thumbnail)
    if is_seen:
        return _seen_at(tracker, grey, pose, expected, score, elapsed)
    unseen_for, half = tracker.unseen_for + elapsed, np.multiply(tracker.first.shape[::-1], expected.scale / 2)
    beyond = np.maximum(np.negative(expected[:2]), np.subtract(expected[:2], tracker.size))
    status: Status = "gone" if not is_near or (beyond > 1.3 * half).any() else "unsure"
    if status == "unsure" and unseen_for > PATIENCE:
        status = "gone" if (beyond > -half).any() else "lost"
    return replace(tracker, pose=expected, unseen_for=unseen_for, status=status)


def _seen_at(tracker: Tracker, grey: Array, pose: _Pose, expected: _Pose, score: float, elapsed: float) -> Tracker:
    velocity, recent = np.zeros(2), tracker.recent
    if tracker.status in ("seen", "unsure"):
        surprise = np.subtract(pose[:2], expected[:2]) / (elapsed + tracker.unseen_for)
        velocity = tracker.velocity + (0.6 if score >= 0.8 else 0.25) * surprise
    edges = _in_view(tracker, pose)
    if score >= 0.8 and edges is not None and tuple(edges) == (0, 0, *recent.shape[::-1]):
        patch = _patch(grey, pose, (recent.shape[1], len(recent)))
        # What is unlike the first picture may be something in front of it, and is taken in slowly.
        share = 0.2 if cv2.matchTemplate(patch, tracker.first, cv2.TM_CCOEFF_NORMED).item() >= 0.8 else 0.03
        recent = (1 - share) * recent + share * patch
    across, down = velocity.tolist()
    return replace(tracker, recent=recent, pose=pose, velocity=(across, down), unseen_for=0.0, status="seen")


def mask_of(box: Box, width: int, height: int) -> Array:
    """With a margin for the smear of its motion and for its doubt, and a soft edge outside that."""
    mask, (across, down) = np.zeros((height, width), np.uint8), (box.width * width, box.height * height)
    margin = box.doubt * height + 0.06 * math.sqrt(across * down) + 1
    placed = (box.x * width - 0.5, (1 - box.y) * height - 0.5), (across + 2 * margin, down + 2 * margin)
    corners = cv2.boxPoints((*placed, -math.degrees(box.turn))).clip(-1e5, 1e5)
    return cv2.fillConvexPoly(mask, np.round(16 * corners).astype(np.int32), (255,), cv2.LINE_AA, 4)
