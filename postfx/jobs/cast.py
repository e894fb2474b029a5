"""Who is in a film: one good picture of each person, and when they are seen."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..files.staging import Guard, staged
from ..gl.arrays import Array
from ..media.stills.encode import encode_picture
from ..media.writing.outputs import check_target
from ..vision import identity
from ..vision.detection import Face
from .frames import read_frames

_LOOKS_A_SECOND = 4
_MOST_VIEWS = 12
_LONGEST_GAP = 1.1  # seconds


@dataclass(eq=False)
class Person:
    views: list[Array] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    quality: float = 0.0
    picture: Array = field(default_factory=lambda: np.empty(0))

    def likeness(self, views: list[Array]) -> float:
        return float((np.array(self.views) @ np.array(views).T).max())

    @property
    def spans(self) -> Iterator[tuple[float, float]]:
        times = np.sort(self.times)
        for run in np.split(times, np.flatnonzero(np.diff(times) > _LONGEST_GAP) + 1):
            yield float(run[0]), float(run[-1]) + 1 / _LOOKS_A_SECOND


def _quality(face: Face) -> float:
    """A large, sure face that looks at the camera is best."""
    turned = np.hypot(face.nose_x - (face.eyes_x + face.mouth_x) / 2, face.nose_y - (face.eyes_y + face.mouth_y) / 2)
    return float(min(face.size, 160) * face.score**4 / (1 + 8 * turned / face.size))


def people_in(input: str) -> list[Person]:
    """In the order in which they appear."""
    people: list[Person] = []
    for time, pixels in read_frames(input, fps=_LOOKS_A_SECOND):
        faces = identity.plain_faces(frame := identity.as_photo(pixels))
        for face in faces:
            view = identity.embedding(identity.portrait(frame, face))
            free = (each for each in people if each.times[-1] < time)  # nobody is in a frame twice
            person = max(free, key=lambda each: each.likeness([view]), default=None)
            if person is None or person.likeness([view]) < identity.SURELY_SAME:
                people.append(person := Person([view]))
            elif person.likeness([view]) < 0.8 and len(person.views) < _MOST_VIEWS:
                person.views.append(view)
            person.times.append(time)
            if (quality := _quality(face)) > person.quality:
                person.quality, person.picture = (
                    quality,
                    identity.cut_out(frame, face, [f for f in faces if f is not face]),
                )
    return _merged(people)


def _merged(people: list[Person]) -> list[Person]:
    """A person who was first seen from the side may have been taken for two."""
    kept: list[Person] = []
    for person in people:
        alike = (each for each in kept if each.likeness(person.views) >= identity.SURELY_SAME)
        if (same := next((each for each in alike if set(each.times).isdisjoint(person.times)), None)) is None:
            kept.append(person)
            continue
        same.views, same.times = same.views + person.views, same.times + person.times
        if person.quality > same.quality:
            same.quality, same.picture = person.quality, person.picture
    return kept


def write_cast(input: str, folder: Path, overwrite: bool) -> dict[Path, Person]:
    guard = Guard(overwrite)
    if folder.is_dir():  # before the work
        check_target(str(folder / "person1.png"), "still", guard, [Path(input)])
    files = {folder / f"person{number}.png": person for number, person in enumerate(people_in(input), 1)}
    if files:
        folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        check_target(str(file), "still", guard, [Path(input)])
    for file, person in files.items():
        with staged(file, guard) as part:
            part.write_bytes(encode_picture(person.picture, "PNG", {}))
    return files
