"""Which of the input's frames a render reads, and at which times it shows them."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from ..graph.film import Role
from ..media.source import Item, MediaSource, Picture
from ..media.timeline import Span, at_rate, between_frames, stepped, trimmed, within

_HELD_FRAMES = 4  # that tell whether a picture is held, and from when
_SPARE_FRAMES = 2 + _HELD_FRAMES  # real ones on each side of a span, from which its first and last frames may be made


@dataclass
class Selection:
    source: MediaSource
    span: Span
    """Of the whole output. A segment is a part of it."""
    rate: Fraction | None
    """The frames for each second of the input; None if they are the input's own."""
    interpolates: bool
    still_at: Fraction | None = None
    """The time of the one frame that is wanted, if only one is."""

    @property
    def is_one_still(self) -> bool:
        return self.source.info.still and self.still_at is not None

    @property
    def adds_frames(self) -> bool:
        info = self.source.info
        if not self.rate or info.still or self.still_at is not None:
            return False
        return self.interpolates or self.rate > info.rate * Fraction(1001, 1000)

    def start_of(self, span: Span, earlier: int | None) -> Fraction:
        """Where reading begins, so as to have that many frames before the span, or all."""
        if earlier is None:
            return Fraction(0)
        if self.rate:
            start = max(span.start - earlier / self.rate, Fraction(0))
            return self.source.before(start, _HELD_FRAMES) if self.interpolates else start
        return self.source.before(span.start, earlier)

    def real_span(self, start: Fraction, span: Span, lookahead: int) -> Span:
        """That of the input's own frames from which those from `start` to the span's lookahead are made."""
        assert self.rate
        return Span(self.source.before(start, _SPARE_FRAMES), span.end and span.end + lookahead / self.rate)

    def real_frames(self, items: Iterator[Item], span: Span, preroll: int | None, lookahead: int) -> Iterator[Item]:
        return within(stepped(items), span, preroll, lookahead + _SPARE_FRAMES, self.source.sound_read)

    def real_roles(self, span: Span) -> Callable[[Picture], Role]:
        past_the_end = itertools.count(1)

        def role_of(picture: Picture) -> Role:
            if span.is_ahead(picture.time):
                return "preroll"
            return "lookahead" if span.is_over(picture.time) and next(past_the_end) > _SPARE_FRAMES else "shown"

        return role_of

    def retimed(self, items: Iterator[Item], lookahead: int) -> Iterator[Item]:
        info = self.source.info
        if self.still_at is not None:
            return stepped(_up_to_still(items, self.still_at, lookahead))
        if self.rate and self.interpolates and not info.still:
            from .held_frames import with_holds_joined  # it loads OpenCV

            return stepped(between_frames(with_holds_joined(items), self.rate, info.rate))
        if self.rate:
            return stepped(at_rate(items, self.rate))
        return stepped(items if info.still else trimmed(items, self.span, info.rate))

    def role_of(self, picture: Picture, span: Span) -> Role:
        if span.is_ahead(picture.time):
            return "preroll"
        is_past_still = self.still_at is not None and picture.time > self.still_at
        return "lookahead" if span.is_over(picture.time) or is_past_still else "shown"


def _up_to_still(items: Iterator[Item], time: Fraction, lookahead: int) -> Iterator[Item]:
    """Ends `lookahead` frames after the one that shows at `time`, which is drawn at exactly that time."""
    for item in items:
        if isinstance(item, Picture) and Span(end=time).is_over(item.time + item.duration - Fraction(1, 800)):
            yield replace(item, time=time)
            yield from itertools.islice((later for later in items if isinstance(later, Picture)), lookahead)
            return
        yield item
