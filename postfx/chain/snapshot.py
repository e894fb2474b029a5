"""The settings of some passes at one moment, to be put back later."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..graph.description import Description, describe
from ..graph.passes import Group, Pass
from ..parameters.declaration import declare


class Snapshot:
    def __init__(self, *passes: Pass, copies_arrays: bool = False) -> None:
        """If it `copies_arrays`, their owner may go on to draw into them."""
        parts = (part for each in passes for part in describe(each).parts(off_too=True))
        self._parts = [(part.each, _state(part, copies_arrays), part.declared) for part in parts]

    def restore(self) -> None:
        for each, state, declared in self._parts:
            vars(each).update(state)
            if isinstance(each, Group):
                each.passes = list(each.passes)
                declare(each, declared)

    @contextmanager
    def applied(self) -> Iterator[None]:
        """For the length of a block. Each chain then gets its own list of passes back, which a program may hold."""
        present = [(each, {name: getattr(each, name) for name in state}) for each, state, _ in self._parts]
        for each, state, _ in self._parts:
            vars(each).update(state)
        try:
            yield
        finally:
            for each, state in present:
                vars(each).update(state)


def _state(part: Description, copies_arrays: bool) -> dict[str, Any]:
    state = part.settings()
    if copies_arrays:
        state |= {
            name: each.copy() for name, each in state.items() if isinstance(each, np.ndarray) and each.flags.writeable
        }
    if isinstance(part.each, Group):
        state |= {name: copy.copy(getattr(part.each, name)) for name in ("passes", "precision", "fuse")}
    return state
