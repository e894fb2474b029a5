"""Keeping a caption off mouths and eyes. Places are in uv."""

from collections.abc import Sequence
from typing import NamedTuple

from postfx.signals import TrackedFace

_MARGIN, _HALF_WIDTH = 0.1, 0.3  # face sizes: around the eyes and the mouth; and from the middle to their corners


class Span(NamedTuple):
    low: float
    high: float

    def overlap(self, other: "Span") -> float:
        return max(min(self.high, other.high) - max(self.low, other.low), 0.0)


def features_of(faces: Sequence[TrackedFace], across: Span, aspect: float) -> list[Span]:
    """The heights from mouth to eyes, of those faces that lie within the caption's width."""
    spans = []
    for face in faces:
        x, reach, margin = face.center[0], _HALF_WIDTH * face.size / aspect, _MARGIN * face.size
        if across.overlap(Span(x - reach, x + reach)):
            low, high = sorted((face.mouth[1], face.eyes[1]))
            spans.append(Span(low - margin, high + margin))
    return spans


def clear_of(features: Sequence[Span], places: Sequence[float], height: float) -> float:
    """The first of the places at which a caption of that height covers least."""
    return min(places, key=lambda low: max((each.overlap(Span(low, low + height)) for each in features), default=0))
