"""Which frames are shown when. All times count from the start of the input, so any part agrees with the whole."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from .source import Item, Picture

SLACK = Fraction(3, 5000)
"""Matroska rounds stamps to milliseconds, which must not move a frame across a cut."""
_REST = Fraction(1, 8)  # seconds; a longer frame rests, whatever the rate
_SOUND_LAG = 1  # seconds by which sound may be stored behind its picture


@dataclass(frozen=True)
class Span:
    start: Fraction = Fraction(0)
    end: Fraction | None = None

    def is_ahead(self, time: Fraction) -> bool:
        return self.start > 0 and time < self.start - SLACK

    def is_over(self, time: Fraction) -> bool:
        return self.end is not None and time >= self.end - SLACK


def at_rate(items: Iterable[Item], rate: Fraction) -> Iterator[Item]:
    """A frame at every multiple of 1/rate: the one that the source shows at that moment."""
    for item in items:
        if isinstance(item, Picture):
            first, after = (math.ceil((time - SLACK) * rate) for time in (item.time, item.time + item.duration))
            yield from (replace(item, time=tick / rate, duration=1 / rate) for tick in range(first, after))
        else:
            yield item


def between_frames(items: Iterable[Item], rate: Fraction, source_rate: Fraction) -> Iterator[Item]:
    """`at_rate`, with each frame that lies between two of the source's marked so. A frame that rests is repeated."""
    longest, held = max(Fraction(5, 2) / source_rate, 2 * _REST), list[Picture]()
    for item in items:
        if not isinstance(item, Picture):
            yield item
            continue
        for before in held:
            for made in at_rate([before], rate):
                assert isinstance(made, Picture)
                is_between = made.time > before.time + SLACK and item.time - before.time <= longest
                yield replace(made, between=(before, item)) if is_between else made
        held = [item]
    yield from at_rate(held, rate)


def thinned(items: Iterable[Item], rate: Fraction) -> Iterator[Item]:
    """`at_rate` for frames as they happen: none can be repeated, and each may come a little early or late."""
    due = Fraction(0)
    for item in items:
        if isinstance(item, Picture) and item.time >= due:
            due = max(due, item.time - 1 / rate / 2) + 1 / rate
            yield item


def stepped(items: Iterable[Item]) -> Iterator[Item]:
    last: Picture | None = None
    for item in items:
        if isinstance(item, Picture):
            item = last = replace(item, step=item.effect_time - last.effect_time) if last else item
        yield item


def lasting_past(items: Iterable[Item], start: Fraction, end: Callable[[], Fraction]) -> Iterator[Item]:
    """If the last frame comes before `start` and the input goes on, that frame stays up, as it does in a player."""
    last: Picture | None = None
    for item in items:
        if isinstance(item, Picture):
            if last:
                yield last
            last = item if item.time < start else None
        if item is not last:
            yield item
    if last:
        yield replace(last, duration=max(last.duration, end() - last.time))


def trimmed(items: Iterable[Item], span: Span, rate: Fraction) -> Iterator[Item]:
    """Cuts inside a frame that rests on screen. An ordinary frame is kept or left out whole, by when it begins."""
    ordinary = min(Fraction(3, 2) / rate, _REST)
    for item in items:
        if isinstance(item, Picture):
            first, last = item.time, item.time + item.duration
            rests = item.duration > ordinary
            if span.is_ahead(first) and last > span.start + SLACK and (rests or span.is_over(last)):
                item = replace(item, time=span.start, duration=last - span.start, began=first)
            if rests and span.end and item.time < span.end < last:
                item = replace(item, duration=span.end - item.time)
        yield item


def within(
    items: Iterable[Item], span: Span, preroll: int | None, lookahead: int, sound: Callable[[], Fraction | None]
) -> Iterator[Item]:
    """A span's frames, with `preroll` before (None for all) and `lookahead` after, and the packets around them.

    `sound` says how far the sound has been read, or None if there is none to wait for.
    """

    def is_done(time: Fraction) -> bool:
        heard = sound()
        return span.is_over(time) and (heard is None or span.is_over(heard) or span.is_over(time - _SOUND_LAG))

    earlier: deque[Picture] = deque(maxlen=preroll)
    for item in items:
        if not isinstance(item, Picture):
            yield item
            continue
        if preroll is not None and span.is_ahead(item.time):
            earlier.append(item)
        elif lookahead or not span.is_over(item.time):
            lookahead -= span.is_over(item.time)
            while earlier:
                yield earlier.popleft()
            yield item
        if not lookahead and is_done(item.time + item.duration):
            return
