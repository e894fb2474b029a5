"""Joining the faces of a few frames into tracks, and saying where each is in one of those frames."""

import bisect
import math
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..gl.arrays import Array
from .detection import PLACES, Face

LONGEST_GAP = 0.5  # seconds
_STEADYING = 0.2  # seconds
_JITTER = 0.035  # of a face's size
_QUICKEST = 24.0  # sizes a second
_FARTHEST = 7.0  # sizes, across one gap
_PLAIN_TO_SEE = 80  # pixels


class Detections(NamedTuple):
    """Of one frame."""

    time: float
    shot: int
    faces: Sequence[Face]


class Tracked(NamedTuple):
    face: Face
    velocity: tuple[float, float]
    """In pixels a second."""
    cover: float
    """How many times its usual margin it takes to be sure of hiding it."""
    absence: float
    """0 while it is seen, or lies in a gap that is bridged; else the seconds from where it was seen."""
    track: int
    weight: float
    """Its size, times how often and how surely it is seen."""
    is_new: bool
    is_lost: bool
    """Whether this is its last sighting, in a shot that goes on without it."""


class _Track:
    def __init__(self) -> None:
        self.frames: list[int] = []
        self.times: list[float] = []
        self.faces: list[Face] = []

    def add(self, frame: int, time: float, face: Face) -> None:
        self.frames.append(frame)
        self.times.append(time)
        self.faces.append(face)

    def expected(self, time: float) -> tuple[float, float]:
        first, last = max(len(self.faces) - 3, 0), self.faces[-1]
        ahead = (time - self.times[-1]) / (self.times[-1] - self.times[first]) if len(self.faces) > 1 else 0
        return last.x + ahead * (last.x - self.faces[first].x), last.y + ahead * (last.y - self.faces[first].y)

    def fitted(self, n: int) -> tuple[Face, Array]:
        """A sighting without its jitter, and its velocity. Sightings count as far as they lie on one line with it."""
        values, times = np.array(self.faces), np.array(self.times) - self.times[n]
        values[:, 3] = values[n, 3] + (values[:, 3] - values[n, 3] + math.pi) % math.tau - math.pi
        jitter = _JITTER * values[n, 2] + 0.3
        first, last = max(n - 2, 0), min(n + 2, len(times) - 1)
        step, elapsed = values[last, :2] - values[first, :2], max(self.times[last] - self.times[first], 1e-6)
        # What is no larger than the jitter is no movement.
        moved = float(step @ step)
        velocity = step * (moved / (moved + 2 * jitter**2) / elapsed)
        values -= times[:, None] * (velocity @ PLACES)
        astray = np.square((values[:, :4] - values[n, :4]) / [jitter, jitter, 3 * jitter, 0.12]).sum(axis=1)
        weights = np.exp(-0.5 * (np.square(times / _STEADYING) + astray / 2))
        return Face(*(weights @ values / weights.sum()).tolist()), velocity


def _linked(frames: Sequence[Detections]) -> list[_Track]:
    tracks: list[_Track] = []
    for index, (time, shot, faces) in enumerate(frames):
        open_tracks = [
            track
            for track in tracks
            if frames[track.frames[-1]].shot == shot and frames[index - 1].time - track.times[-1] <= LONGEST_GAP + 0.02
        ]
        unclaimed = dict(enumerate(faces))
        for track, number in _pairs(open_tracks, faces, time):
            if number in unclaimed and track.frames[-1] < index:
                track.add(index, time, unclaimed.pop(number))
        for face in unclaimed.values():
            tracks.append(_Track())
            tracks[-1].add(index, time, face)
    return tracks


def _pairs(tracks: Sequence[_Track], faces: Sequence[Face], time: float) -> list[tuple[_Track, int]]:
    """Those that could be one face, the likeliest first."""
    pairs = []
    for order, track in enumerate(tracks):
        last, expected, elapsed = track.faces[-1], track.expected(time), time - track.times[-1]
        place, reach = (last.x, last.y), min(0.6 + _QUICKEST * elapsed, _FARTHEST)
        for number, face in enumerate(faces):
            apart = min(math.dist(face[:2], place), math.dist(face[:2], expected)) / last.size
            if apart < reach and (growth := abs(math.log(last.size / face.size))) < 0.5:
                pairs.append((apart + growth + elapsed, order, number))
    return [(tracks[order], number) for _, order, number in sorted(pairs)]


def _predicted(track: _Track, n: int, time: float) -> tuple[Face, Array, float, float]:
    """It may have stopped or gone on, so the cover widens to take in both."""
    face, velocity = track.fitted(n)
    elapsed = time - track.times[n]
    cover = 1 + 0.5 * abs(elapsed) + 0.6 * math.hypot(*velocity * elapsed) / face.size
    return face.moved(0.8 * velocity * elapsed), velocity, min(cover, 2.5), abs(elapsed)


def _places(track: _Track, frames: Sequence[Detections], now: int) -> Iterator[tuple[Face, Array, float, float]]:
    """Where it may be: each with its velocity, its cover and its absence."""
    time, after = frames[now].time, bisect.bisect_left(track.frames, now)
    if now in track.frames:
        face, velocity = track.fitted(after)
        yield face, velocity, 1 + min(math.hypot(*velocity) / 60 / face.size, 0.4), 0.0  # for its smear
    elif 0 < after < len(track.frames):
        (first, velocity), (second, _) = track.fitted(after - 1), track.fitted(after)
        gap, step = track.times[after] - track.times[after - 1], np.subtract(second[:2], first[:2])
        share = (time - track.times[after - 1]) / gap
        between = first.toward(second, share)
        doubt = math.hypot(*step) / first.size + gap
        yield between, step / gap, 1 + min(0.25 * doubt, 0.7) * math.sqrt(4 * share * (1 - share)), 0.0
        if math.hypot(*step - velocity * gap) > 1.5 * first.size:  # they may be two faces after all
            yield from (_predicted(track, n, time) for n in (after - 1, after))
    else:
        n = min(after, len(track.frames) - 1)
        is_glimpse = len(track.frames) == 1 and track.faces[0].score < 0.8
        lasts = 0.1 if is_glimpse else LONGEST_GAP
        if frames[track.frames[n]].shot == frames[now].shot and abs(time - track.times[n]) <= lasts + 1e-6:
            yield _predicted(track, n, time)


def tracked(frames: Sequence[Detections], now: int) -> list[Tracked]:
    """The faces in `frames[now]`."""
    found = []
    goes_on = frames[-1].shot == frames[now].shot and frames[-1].time - frames[now].time >= LONGEST_GAP
    sees_ahead = len(frames) - now > 3
    for number, track in enumerate(_linked(frames)):
        presence = len(track.faces) / sum(each.shot == frames[now].shot for each in frames)
        size, score = statistics.fmean(face.size for face in track.faces), max(face.score for face in track.faces)
        if sees_ahead and presence < 0.15 and score < 0.7 and size > _PLAIN_TO_SEE:
            continue  # a face so large would be seen more often, or more surely
        weight = size * presence * float(np.interp(score, (0.7, 0.82, 0.87), (0.1, 0.25, 1)))
        is_sure = len(track.faces) > 2 or len(frames) < 4
        is_new, is_lost = is_sure and track.frames[0] == now, is_sure and goes_on and track.frames[-1] == now
        for face, velocity, cover, absence in _places(track, frames, now):
            facts = cover, absence, number, weight, is_new, is_lost
            found.append(Tracked(face._replace(score=score), tuple(velocity.tolist()), *facts))
    return found
