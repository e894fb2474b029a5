"""Non-maximum suppression: keeping the best of several sightings of one thing."""

from collections.abc import Iterable
from typing import Protocol, Self, TypeVar


class _Scored(Protocol):
    @property
    def score(self) -> float: ...

    def is_near(self, other: Self) -> bool: ...


T = TypeVar("T", bound=_Scored)


def distinct(sightings: Iterable[T]) -> list[T]:
    """The best comes first."""
    kept: list[T] = []
    for each in sorted(sightings, key=lambda each: -each.score):
        if not any(map(each.is_near, kept)):
            kept.append(each)
    return kept
