"""How many small faces `hide_faces` covers in moving footage, beside a release that searched every frame all over."""

import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from postfx import Chain, read_frames, render

from .measure import Bench, report

sys.path.append(str(Path(__file__).parent.parent / "tests"))
_RELEASE = "1165fd4"
_FILMS, _FRAMES, _ACROSS, _DOWN = 12, 70, 5, 4
_SIZE, _CELL, _SHOWN_FOR = (1920, 1080), 200, 36
_WAYS = "appears", "fades in", "approaches", "is glimpsed", "turns", "is dim", "comes into focus"
_COUNTER = """
import json, sys, postfx
from postfx.passes import HideFaces
frames = postfx.read_frames(sys.argv[1], HideFaces(style="fill", color=(0, 1, 0)))
def is_covered(frame, x, y, height):
    middle = frame[y - height // 4 : y + height // 4, x - height // 4 : x + height // 4]
    return (middle == (0, 255, 0)).all(axis=2).mean() > 0.9
seen = zip(frames, json.load(sys.stdin))
print(json.dumps([way for (_, frame), faces in seen for way, *place in faces if is_covered(frame, *place)]))
"""


class _Extra:
    """A portrait that comes into the footage in one of those ways."""

    def __init__(self, number: int, seed: int) -> None:
        from portraits import BOXES

        random, (row, column) = np.random.default_rng([seed, number]), divmod(number, _ACROSS)
        self.way, self._name = _WAYS[(number + seed) % len(_WAYS)], list(BOXES)[number % len(BOXES)]
        self._box, self._height = np.reshape(BOXES[self._name], (2, 2)), random.choice([20, 24, 30, 40, 55, 75])
        self._start = np.multiply(_SIZE, ((column + 0.5) / _ACROSS, (row + 0.5) / _DOWN))
        self._velocity = random.uniform(-0.9, 0.9, 2) * random.integers(2)
        first = random.integers(3, _FRAMES // 2)
        self.frames = range(first, first + (random.choice([1, 2, 4]) if self.way == "is glimpsed" else _SHOWN_FOR))

    def paste(self, frame: np.ndarray, number: int) -> tuple[int, int, int] | None:
        """Gives its place and its height, if it can be made out."""
        from portraits import picture

        age = number - self.frames.start
        opacity = min(age / 25, 1) if self.way == "fades in" else 1
        height = self._height * (min(0.3 + age / 30, 1) if self.way == "approaches" else 1)
        blur = max(1 - age / 25, 0) * height / 6 if self.way == "comes into focus" else 0
        center, zoom = self._box.mean(axis=0), height / np.ptp(self._box[:, 1])
        (x, y), fraction = np.divmod(self._start + age * self._velocity, 1)
        to_cell = cv2.getRotationMatrix2D(center, min(3 * age, 80) if self.way == "turns" else 0, zoom)
        to_cell[:, 2] += _CELL / 2 + fraction - center
        portrait = cv2.GaussianBlur(picture(self._name), (0, 0), (0.3 + blur) / zoom)
        portrait = cv2.warpAffine(portrait, to_cell, (_CELL, _CELL)) * (0.3 if self.way == "is dim" else 1)
        disc = cv2.circle(np.zeros((_CELL, _CELL), np.float32), (_CELL // 2,) * 2, int(0.9 * height), opacity, -1)
        cell = frame[int(y) - _CELL // 2 :, int(x) - _CELL // 2 :][:_CELL, :_CELL]
        cell[:] = cell + cv2.GaussianBlur(disc, (0, 0), 2)[..., None] * (portrait - cell.astype(np.float32))
        return (int(x), int(y), int(height)) if opacity >= 0.6 and height >= 19 and blur < height / 14 else None


def _film(path: Path, footage: Path, seed: int) -> list[list[tuple[str, int, int, int]]]:
    """Gives the faces of each frame."""
    extras, faces = [_Extra(number, seed) for number in range(_ACROSS * _DOWN)], []

    def frames() -> Iterator[np.ndarray]:
        for number, (_, frame) in zip(range(_FRAMES), read_frames(footage, size=_SIZE, fit="cover"), strict=False):
            frame = frame.copy()
            places = [(each.way, each.paste(frame, number)) for each in extras if number in each.frames]
            faces.append([(way, *place) for way, place in places if place])
            yield frame

    render(Chain(), frames(), path, fps=(20, 30)[seed % 2], preset="ultrafast", crf=20, overwrite=True)
    return faces


def against_release(bench: Bench) -> None:
    clips = bench.footage, *(bench.from_debian("opencv-doc", name) for name in ("vtest.avi", "Megamind.avi"))
    film, shown, ours, theirs = bench.folder / "extras.mp4", Counter[str](), Counter[str](), Counter[str]()
    for seed in range(_FILMS):
        faces = _film(film, clips[seed % len(clips)], seed)
        shown.update(way for frame in faces for way, *_ in frame)
        for covered, env in (ours, {}), (theirs, {"PYTHONPATH": str(bench.release(_RELEASE))}):
            options = {"env": os.environ | env, "cwd": bench.folder, "stderr": subprocess.DEVNULL, "text": True}
            command = [sys.executable, "-c", _COUNTER, film]
            covered.update(json.loads(subprocess.check_output(command, input=json.dumps(faces), **options)))
    ways = "; ".join(f"{way}: {ours[way]} against {theirs[way]}, of {shown[way]}" for way in _WAYS)
    detail = f"{ours.total() / shown.total():.1%} against {theirs.total() / shown.total():.1%}. A face that {ways}"
    report(f"hide_faces: faces covered in motion / {_RELEASE}'s", ours.total() / theirs.total(), detail, at_least=0.99)
