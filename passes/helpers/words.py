"""A cue as words, each with the time at which it is spoken."""

import bisect
import functools
import re
from typing import NamedTuple

import numpy as np

from postfx import Cue, TextRun

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, in which each character counts as a word
_WORD = re.compile(rf"\s*(?:[{_UNSPACED}][^\w\s]*|[^\s{_UNSPACED}]+)\s*")


class Word(NamedTuple):
    time: float
    runs: tuple[TextRun, ...]


@functools.lru_cache(maxsize=64)
def _words(cue: Cue) -> list[Word]:
    ends = np.cumsum([len(run.text) for run in cue.runs]).tolist()
    placed = list(zip([0, *ends[:-1]], cue.runs, strict=True))
    found = list(_WORD.finditer(cue.text, cue.repeats))
    # Words that the file gives no time are spread evenly between those that it does.
    known: dict[int, float] = {}
    word_ends = [len(each[0].rstrip()) + each.start() for each in found]
    for start, run in placed:
        if run.time is not None and run.text.strip():
            known.setdefault(bisect.bisect_right(word_ends, start), run.time)
    known = dict(sorted(({0: cue.start} | known | {len(found): cue.end}).items()))
    times = np.interp(range(len(found)), list(known), np.maximum.accumulate(list(known.values()))).tolist()

    def runs_of(word: re.Match[str]) -> tuple[TextRun, ...]:
        parts = ((run, run.text[max(word.start() - start, 0) : max(word.end() - start, 0)]) for start, run in placed)
        return tuple(run._replace(text=text, time=None) for run, text in parts if text)

    return [Word(time, runs_of(word)) for time, word in zip(times, found, strict=True)]


def shown(cue: Cue, time: float, count: int, highlight: tuple[float, ...] | None) -> tuple[TextRun, ...]:
    """What is up at that time, if at most `count` words are. 0 is all of them."""
    if not (count or highlight):
        return cue.runs
    if not (words := _words(cue)):
        return cue.runs
    now = bisect.bisect_right([word.time for word in words], time) - 1
    first = max(now, 0) // count * count if count else 0
    runs = [
        run._replace(color=highlight) if highlight and number == now else run
        for number, word in enumerate(words[first : first + count if count else None], first)
        for run in word.runs
    ]
    runs = [TextRun(cue.text[: cue.repeats]), *runs] if cue.repeats and not count else runs
    runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
    return tuple(run._replace(text=run.text.replace("\n", " ")) if count else run for run in runs)
