"""hide_faces beside deface."""

import re
import sys
from pathlib import Path

import cv2
import numpy as np

from postfx.passes import HideFaces

from .measure import POSTFX, Bench, call, compare, race, report

sys.path.append(str(Path(__file__).parent.parent / "tests"))
DEFACE = [sys.executable, "-m", "deface.deface"]


def _pictures() -> list[tuple[np.ndarray, list[tuple[int, int]]]]:
    """Portraits on a wall at 1080p, six to a picture, with their centres."""
    from portraits import FACES, crowd

    places = [(200 + 300 * n, 200 + 130 * n) for n in range(6)]
    tilts = [0, 0, 25, -25, 50, 90]
    people = [(list(FACES)[n % 2], *place) for n, place in enumerate(places)]
    return [
        (
            crowd((1920, 1080), [(*who, height, tilt * turns) for who, tilt in zip(people, tilts, strict=True)])[0],
            places,
        )
        for height in (20, 30, 60, 130)
        for turns in (0, 1)
    ]


def against_deface(bench: Bench) -> None:
    ours = theirs = total = 0
    for picture, places in _pictures():
        cv2.imwrite(path := str(bench.folder / "faces.png"), picture[..., ::-1])
        call([*DEFACE, path, "--replacewith", "solid"])
        filled = cv2.imread(re.sub(r"\.png$", "_anonymized.png", path))
        hidden = HideFaces(style="fill", color=(0, 0, 0))(picture)
        ours += sum(not hidden[y - 3 : y + 4, x - 3 : x + 4].any() for x, y in places)
        theirs += sum(not filled[y - 3 : y + 4, x - 3 : x + 4].any() for x, y in places)
        total += len(places)
    report("hide_faces: faces hidden / deface's", ours / theirs, f"{ours} against {theirs}, of {total}", at_least=1)
    for height, seconds in ((360, 5), (720, 2), (1080, 1)):
        source = bench.clip(height, seconds)
        commands = (
            [*POSTFX, "render", source, bench.folder / "a.mp4", "-e", "hide_faces", "-y", "-q"],
            [*DEFACE, source],
        )
        compare(f"hide_faces, {height}p / deface", *race(bench.runs, *commands), at_most=1)
