"""A face as passes get it."""

import math
from typing import TYPE_CHECKING, NamedTuple, Self

from ..store.signal import Mover

if TYPE_CHECKING:
    from ..vision.tracks import Tracked

Point = tuple[float, float]


class TrackedFace(NamedTuple):
    """Places are in uv."""

    center: Point
    size: float
    """From the hair line to the chin, in frame heights."""
    tilt: float
    """Degrees anticlockwise."""
    eyes: Point
    nose: Point
    mouth: Point
    soon: Point
    """Where its centre will be in a third of a second, if it keeps its speed."""
    cover: float = 1.0
    """How many times its usual margin it takes to be sure of hiding it."""
    absence: float = 0.0
    """0 while it is seen, or lies in a short gap; else the seconds from where it was seen."""
    weight: float = 0.0
    """Its size, times how often and how surely it is seen. The main face has the most."""
    score: float = 0.0
    is_new: bool = False
    is_lost: bool = False
    """Whether this is its last sighting, away from the frame's edges, in a shot that goes on without it."""
    is_spared: bool = False

    @classmethod
    def of(cls, tracked: "Tracked", width: int, height: int) -> Self:
        face, (across, down) = tracked.face, tracked.velocity
        places = [face[0:2], face[4:6], face[6:8], face[8:10], (face.x + across / 3, face.y + down / 3)]
        center, eyes, nose, mouth, soon = ((x / width, 1 - y / height) for x, y in places)
        tilt, size = -math.degrees(math.remainder(face.tilt, math.tau)), face.size / height
        facts = tracked.cover, tracked.absence, tracked.weight / height, face.score
        x, y = face.x + 0.15 * across, face.y + 0.15 * down
        is_inside = min(x, y, width - x, height - y) > 0.7 * face.size
        return cls(center, size, tilt, eyes, nose, mouth, soon, *facts, tracked.is_new, tracked.is_lost and is_inside)

    def moved(self, move: Mover) -> Self:
        center, matrix = move(*self.center)
        x, y = matrix @ (-math.sin(math.radians(self.tilt)), math.cos(math.radians(self.tilt)))  # its upward direction
        eyes, nose, mouth, soon = (move(*point)[0] for point in (self.eyes, self.nose, self.mouth, self.soon))
        size, tilt = self.size * math.hypot(x, y), math.degrees(math.atan2(-x, y))
        return self._replace(center=center, size=size, tilt=tilt, eyes=eyes, nose=nose, mouth=mouth, soon=soon)

    def is_near(self, other: "TrackedFace", aspect: float, share: float = 0.5) -> bool:
        """Whether their centres are within that share of a face, in a picture of that shape."""
        (x, y), (other_x, other_y) = self.center, other.center
        return math.hypot((x - other_x) * aspect, y - other_y) < share * min(self.size, other.size)
