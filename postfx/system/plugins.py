"""Effects and signals by name. The built-in ones arrive as any package's would."""

import functools
import logging
import re
from importlib.metadata import entry_points
from inspect import isabstract
from typing import Any


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def registered_name(text: str) -> str:
    """However it was typed."""
    return snake_case(text.strip()).replace("-", "_")


@functools.cache
def registered(group: str, base: type) -> dict[str, Any]:
    """Each entry point of the group is a class, or a module whose `__all__` lists some."""
    found: dict[str, Any] = {}
    for entry in entry_points(group=group):
        try:
            loaded = entry.load()
        except Exception as error:  # one broken plug-in must not take the others with it
            logging.getLogger("postfx").warning(f"The plug-in '{entry.value}' did not load: {error}")
            continue
        members = [loaded] if entry.attr else [getattr(loaded, name) for name in getattr(loaded, "__all__", ())]
        classes = (each for each in members if isinstance(each, type) and issubclass(each, base))
        found.update({snake_case(each.__name__): each for each in classes if not isabstract(each)})
    return dict(sorted(found.items()))


def is_built_in(each: object) -> bool:
    return type(each).__module__.startswith("postfx.")
