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


@dataclass(frozen=True, eq=False)
class Cues:
    cues: tuple[Cue, ...]
    """In the order of their starts."""
    ignored: tuple[str, ...] = ()
    """What the file asks for, and these do not have."""

    @classmethod
    def of(cls, cues: list[Cue], ignored: set[str]) -> "Cues":
        shown = (cue for cue in cues if cue.end > cue.start and any(run.text.strip() for run in cue.runs))
        return cls(tuple(sorted(shown, key=lambda cue: cue.start)), tuple(sorted(ignored)))
