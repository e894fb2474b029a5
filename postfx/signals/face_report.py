"""What a render says of the faces that it was to hide."""

from dataclasses import dataclass, field
from typing import NamedTuple

_MOST_TIMES = 30


class FaceCount(NamedTuple):
    """In one frame."""

    hidden: int
    new: int
    """Of those that are hidden."""
    spared: int
    outside: int
    """The mask."""
    faded: int
    """Those that show through, because the opacity is low."""
    is_lost: bool
    """Whether a track ends here, away from the frame's edges."""


@dataclass
class FaceReport:
    """Of a run of frames."""

    frames: int = 0
    at_start: int = 0
    """Hidden faces that were already there in the first frame."""
    new: int = 0
    most: int = 0
    lost_at: list[float] = field(default_factory=list)
    spared: int = 0
    """The most in any one frame, as are the next two."""
    outside: int = 0
    faded: int = 0
    skipped: int = 0
    """Frames in which nothing looked for faces."""

    def add(self, count: FaceCount | None, time: float) -> None:
        if count is None:
            self.skipped += 1
            return
        lost_at, bare = [time] if count.is_lost else [], (count.spared, count.outside, count.faded)
        self.extend(FaceReport(1, count.hidden - count.new, count.new, count.hidden, lost_at, *bare))

    def extend(self, later: "FaceReport") -> None:
        self.at_start = self.at_start if self.frames else later.at_start
        self.frames += later.frames
        self.new += later.new
        self.skipped += later.skipped
        self.lost_at += later.lost_at
        self.most, self.spared = max(self.most, later.most), max(self.spared, later.spared)
        self.outside, self.faded = max(self.outside, later.outside), max(self.faded, later.faded)

    def notes(self) -> list[str]:
        notes = self._counts() if self.frames else []
        if self.skipped:
            total = self.frames + self.skipped
            notes.append(f"No face was hidden in {self.skipped} of the {total} frames, where the opacity is 0.")
        if times := list(dict.fromkeys(f"{time:.1f}" for time in self.lost_at)):
            more = f" and {len(times) - _MOST_TIMES} more times" if len(times) > _MOST_TIMES else ""
            listed = ", ".join(times[:_MOST_TIMES])
            notes.append(f"A face was lost in the middle of the picture at {listed} s{more}. Check the result there.")
        return notes

    def _counts(self) -> list[str]:
        hidden = max(self.at_start + self.new, self.most)
        fates = {
            "spared": self.spared,
            "left outside the mask": self.outside,
            "left showing through an opacity below 1": self.faded,
        }
        bare = [f"{_faces_were(count)} {fate}." for fate, count in fates.items() if count]
        if not hidden:
            return [" ".join(["No face was hidden.", *bare])] if bare else ["No face was found, so none was hidden."]
        again = [f"One that comes back counts again; at most {self.most} showed at once."] if hidden > self.most else []
        return [" ".join([f"{_faces_were(hidden)} hidden.", *again, *bare])]


def _faces_were(count: int) -> str:
    return "1 face was" if count == 1 else f"{count} faces were"
