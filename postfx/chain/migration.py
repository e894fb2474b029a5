"""Keeping the pictures of what release 0.1 stored. It names only what was changed, so it relies on its own defaults."""

import copy
from typing import Any, TypeVar

from ..graph.description import describe
from ..graph.passes import Group, Pass
from .names import effects

P = TypeVar("P", bound=Pass)

_ADAPTING = ("bloom", "god_rays", "matrix_rain", "digit_matrix", "rain")


def first_defaults(each: Pass) -> dict[str, Any]:
    """The settings that make a pass draw what it drew in 0.1."""
    return {"adapt": 0.0} if isinstance(each, tuple(effects()[name] for name in _ADAPTING)) else {}


def as_first_released(each: P) -> P:
    """A copy that draws as 0.1 would have, with the settings that were given."""
    old, changed = copy.copy(each), describe(each).changed()
    vars(old).update({name: value for name, value in first_defaults(each).items() if name not in changed})
    if isinstance(old, Group):
        old.passes = [as_first_released(member) for member in old.passes]
    return old
