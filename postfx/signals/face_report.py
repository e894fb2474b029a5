"""What a render says of the faces that it hid."""

from dataclasses import dataclass, field
from typing import NamedTuple

_MOST_TIMES = 30


class FaceCount(NamedTuple):
    """In one frame."""

    present: int
    new: int
    is_lost: bool
    """Whether a track ends here, away from the frame's edges."""


@dataclass
class FaceReport:
    """Of a run of frames."""

    frames: int = 0
    at_start: int = 0
    """Faces that were already there in the first frame."""
    new: int = 0
    most: int = 0
    lost_at: list[float] = field(default_factory=list)

    def add(self, count: FaceCount, time: float) -> None:
        self.extend(FaceReport(1, count.present - count.new, count.new, count.present, [time] if count.is_lost else []))

    def extend(self, later: "FaceReport") -> None:
        self.at_start = self.at_start if self.frames else later.at_start
        self.frames, self.new, self.most = self.frames + later.frames, self.new + later.new, max(self.most, later.most)
        self.lost_at += later.lost_at

    def notes(self) -> list[str]:
        count = max(self.at_start + self.new, self.most)
        if not (self.frames and count):
            return ["No face was found, so none was hidden."] if self.frames else []
        notes = [f"{count} face{' was' if count == 1 else 's were'} hidden."]
        if count > self.most:
            notes[0] += f" One that comes back counts again; at most {self.most} showed at once."
        if times := list(dict.fromkeys(f"{time:.1f}" for time in self.lost_at)):
            more = f" and {len(times) - _MOST_TIMES} more times" if len(times) > _MOST_TIMES else ""
            listed = ", ".join(times[:_MOST_TIMES])
            notes.append(f"A face was lost in the middle of the picture at {listed} s{more}. Check the result there.")
        return notes
