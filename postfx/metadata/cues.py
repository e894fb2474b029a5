"""Subtitles, whichever format they came from."""

from dataclasses import dataclass
from typing import NamedTuple


class TextRun(NamedTuple):
    """A stretch of text in one style."""

    text: str
    italic: bool = False
    bold: bool = False
    color: tuple[float, ...] | None = None
    time: float | None = None
    """Seconds: when it is spoken, if the file says."""


class Cue(NamedTuple):
    start: float
    end: float
    runs: tuple[TextRun, ...]
    is_at_top: bool = False
    outline_color: tuple[float, ...] | None = None
    box_color: tuple[float, ...] | None = None
    """These two have alpha, and are None unless the file chose them."""
    repeats: int = 0
    """How many of its characters only show the last cue's last line again, as automatic captions do."""

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(frozen=True, eq=False)
class Cues:
    cues: tuple[Cue, ...]
    """In the order of their starts."""
    ignored: tuple[str, ...] = ()
    """What the file asks for, and these do not have."""
    track: int | None = None
    """The number of the video's stream that they are from."""

    @classmethod
    def of(cls, cues: list[Cue], ignored: set[str]) -> "Cues":
        shown = (cue for cue in cues if cue.end > cue.start and any(run.text.strip() for run in cue.runs))
        ordered = sorted(shown, key=lambda cue: cue.start)
        if any(run.time is not None for cue in ordered for run in cue.runs):
            ordered = [*ordered[:1], *map(_with_repeats, ordered, ordered[1:])]
        return cls(tuple(ordered), tuple(sorted(ignored)))


def _with_repeats(before: Cue, cue: Cue) -> Cue:
    first, has_more, _ = cue.text.partition("\n")
    is_rolling = first.strip() == before.text.strip().rpartition("\n")[2] and cue.start - before.end < 0.05
    return cue._replace(repeats=len(first) + 1) if is_rolling and has_more else cue
