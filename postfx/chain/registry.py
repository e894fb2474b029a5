"""Passes, and the values of their parameters, from text."""

import difflib
import re
from pathlib import Path
from typing import Any

from ..errors import ParameterError
from ..files.addresses import is_live_address
from ..graph.passes import Pass
from ..parameters.declaration import Declaration, declaration_of
from ..parameters.parameter import Parameter
from ..signals.live_source import LiveSource
from ..signals.text import spelling
from ..system.plugins import registered_name
from .chain import Chain
from .names import effects, live_source, looks, named_pass, names_pass

_KEY = r"\s*[A-Za-z_]\w*\s*="


def new_pass(name: str) -> Pass:
    """At its defaults: an effect or look by name, a shader file or a chain file."""
    return named_pass(name, Path(), Chain.load)


def typed_value(parameter: Parameter, text: str, owner: str) -> Any:
    """What a text means on the command line or in the panel."""
    if parameter.kind == "texture" and is_live_address(text):
        return live_source(text, parse_effect)
    return new_pass(text) if names_pass(parameter, text) else parameter.parse(text, owner)


def as_text(value: Any) -> str:
    """For a field in which `typed_value` reads what is typed."""
    if isinstance(value, Pass):
        return declaration_of(value).label
    if isinstance(value, LiveSource):
        return "+".join([repr(value), *map(as_text, value.passes)])
    if callable(value):
        return spelling(value) or "(animated)"
    if isinstance(value, tuple):
        return ",".join(f"{part:.3g}" for part in value)
    return "(an array)" if hasattr(value, "shape") else str(value or "")


def parse_effect(text: str) -> Pass:
    """A pass from `NAME[:VALUE][,key=value,...]`. The first value is for its main parameter."""
    name, _, settings = text.partition(":")
    if registered_name(name) not in (*effects(), *looks()):  # a file, whose path may hold a colon
        name, *rest = re.split(f":(?={_KEY})", text, maxsplit=1)
        name, settings = name.removesuffix(":"), "".join(rest)
    made = new_pass(name)
    declared = declaration_of(made)
    if settings and not re.match(_KEY, settings):
        if declared.main is None:
            raise ParameterError(
                f"{declared.label} has no main parameter, so in '{text}', write each as key=value. "
                f"`postfx list {name}` shows them."
            )
        settings = f"{declared.main.name}={settings}"
    for parameter, value in _settings(settings, declared) if settings else ():
        setattr(made, parameter.name, typed_value(parameter, value, declared.label))
    return made


def _settings(text: str, declared: Declaration) -> list[tuple[Parameter, str]]:
    """A text goes on past a comma, as in `text=So, x=1`, unless what follows is a parameter or nearly spells one."""
    found: list[tuple[Parameter, str]] = []
    for setting in re.split(f",(?={_KEY})", text):
        key, _, value = setting.partition("=")
        is_text = bool(found) and found[-1][0].kind == "text"
        if is_text and not difflib.get_close_matches(key.strip(), declared.parameters, cutoff=0.7):
            found[-1] = found[-1][0], f"{found[-1][1]},{setting}"
        else:
            found.append((declared.parameter(key.strip()), value))
    return found
