"""Finding effects by name."""

import functools
import logging
import os
import re
from importlib.metadata import entry_points
from pathlib import Path

from .. import openers
from ..errors import ParameterError, suggestion
from .base import Pass, snake_case, unknown_parameter

_KEY = r"\s*[A-Za-z_]\w*\s*="


@functools.cache
def effects() -> dict[str, type[Pass]]:
    """Every entry point of the group `postfx.passes`: a pass class, or a module whose `__all__` lists some."""
    found: dict[str, type[Pass]] = {}
    for entry in entry_points(group="postfx.passes"):
        try:
            loaded = entry.load()
        except Exception as error:  # one broken plug-in must not take the others with it
            logging.getLogger("postfx").warning(f"The plug-in '{entry.value}' did not load: {error}")
            continue
        members = [loaded] if entry.attr else [getattr(loaded, name) for name in getattr(loaded, "__all__", ())]
        found.update({snake_case(m.__name__): m for m in members if isinstance(m, type) and issubclass(m, Pass)})
    return dict(sorted(found.items()))


def effect_class(name: str) -> type[Pass]:
    found = effects().get(snake_case(name.strip()).replace("-", "_"))
    if found is None:
        raise ParameterError(f"There is no effect '{name}'. {suggestion(name, effects())}")
    return found


def new_pass(name: str, folder: Path = Path()) -> Pass:
    """An effect at its defaults, by name or from a shader file."""
    if re.search(r"[./\\]", name) or (name not in effects() and os.path.isfile(folder / name)):
        loaded: Pass = openers.shader(folder / os.path.expanduser(name))
        return loaded
    try:
        return effect_class(name)()
    except TypeError as error:
        raise ParameterError(f"The effect '{name}' cannot be made by name: {error}") from None


def parse_effect(text: str) -> Pass:
    """A pass from `NAME[:key=value,...]`."""
    name, *settings = re.split(f":(?={_KEY})", text, maxsplit=1)
    head, colon, rest = name.partition(":")
    if colon and head in effects() and rest:
        raise ParameterError(f"In '{text}', write each parameter as key=value. `postfx list {head}` shows them.")
    made = new_pass(name.removesuffix(":"))
    for setting in re.split(f",(?={_KEY})", settings[0]) if settings else ():
        key, _, value = setting.partition("=")
        if (key := key.strip()) not in made._parameters():
            raise unknown_parameter(made._label(), key, made._parameters())
        setattr(made, key, made._parameters()[key].parse(value, made._label()))
    return made
