"""A name for each pass of a live run, which stays its own as others come, go and move."""

import re
import weakref
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ...chain.chain import Chain
from ...errors import ParameterError, suggestion
from ...graph.description import describe, serial
from ...graph.passes import Pass


class Placed(NamedTuple):
    each: Pass
    chain: Chain | None
    """That it is in. None for a look, and for a pass that is another's texture."""
    number: int
    """In that chain, from 0."""
    depth: int


def walk(each: Pass, chain: Chain | None = None, number: int = 0, depth: int = 0) -> Iterator[Placed]:
    yield Placed(each, chain, number, depth)
    for value in describe(each).settings().values():
        if isinstance(value, Pass):
            yield from walk(value, depth=depth + 1)
    for inner_number, inner in enumerate(each.passes if isinstance(each, Chain) else ()):
        yield from walk(inner, each if isinstance(each, Chain) else None, inner_number, depth + 1)


def _plain(label: str) -> str:
    """With no extension, and nothing that an OSC address or a shell would mind."""
    name = re.sub(r"\W+", "_", re.sub(r"\.\w+$", "", label)).strip("_").casefold()
    return f"pass_{name}".rstrip("_") if not name or name.isdecimal() else name


class PassNames:
    def __init__(self) -> None:
        self._given: dict[int, str] = {}

    def of(self, places: Sequence[Placed]) -> dict[str, Placed]:
        """In their order. The second `bloom` is `bloom_2`."""
        names: dict[int, str] = {}
        for index, place in enumerate(places):
            if (name := self._given.get(serial(place.each))) and name not in names.values():
                names[index] = name
        for index, place in enumerate(places):
            if index not in names:
                label, taken, key = _plain(describe(place.each).label), set(names.values()), serial(place.each)
                names[index] = next(name for n in count(1) if (name := label + f"_{n}" * (n > 1)) not in taken)
                if key not in self._given:
                    weakref.finalize(place.each, self._given.pop, key, None)
                self._given[key] = names[index]
        return {names[index]: place for index, place in enumerate(places)}


def find(named: dict[str, Placed], chain: Chain, name: str | int) -> Placed:
    """By its name, or by its place in the chain, from 1."""
    text = str(name).strip()
    if text.isdecimal():
        top = [place for place in named.values() if place.chain is chain]
        if not 1 <= int(text) <= len(top):
            raise ParameterError(f"There is no pass {text}: the chain has {len(top)}.")
        return top[int(text) - 1]
    if found := named.get(text.casefold()) or named.get(_plain(text)):
        return found
    raise ParameterError(f"There is no pass '{text}'. {suggestion(text, named) if named else 'The chain is empty.'}")
