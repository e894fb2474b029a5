"""A live run as plain data, for `status` and for the page."""

import numbers
from typing import Any

from ...chain.registry import as_text
from ...graph.description import Description, describe
from ...parameters.parameter import ANIMATED, Parameter
from .commands import Commands
from .pass_names import walk


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(value)
    return value if value is None or isinstance(value, (numbers.Real, str)) else as_text(value)


def _control(each: Description, parameter: Parameter) -> dict[str, Any]:
    """How a client shows a parameter."""
    return {
        "kind": "point" if parameter.is_point else parameter.kind,
        "help": parameter.help,
        "default": _plain(parameter.default),
        "size": parameter.size,
        "span": parameter.span,
        "log": parameter.log,
        "choices": parameter.choices,
        "takes_signals": parameter.kind in (*ANIMATED, "texture"),
        "is_mixing": parameter.name in each.declared.common,
    }


def passes_of(commands: Commands, with_controls: bool = False) -> list[dict[str, Any]]:
    look, found = commands.session.looks.current, []
    in_look = {id(place.each) for place in (() if look is None else walk(look))}
    for name, place in commands.passes().items():
        each = describe(place.each)
        entry = {
            "name": name,
            "effect": each.label,
            "place": None if place.chain is None else place.number + 1,
            "depth": place.depth,
            "in_look": id(place.each) in in_look,
            "parameters": {key: _plain(value) for key, value in each.settings().items()},
        }
        if with_controls:
            entry["siblings"] = 0 if place.chain is None else len(place.chain.passes)
            entry["controls"] = {key: _control(each, parameter) for key, parameter in each.parameters.items()}
        found.append(entry)
    return found


def status_of(commands: Commands) -> dict[str, Any]:
    """All but the passes."""
    session, looks = commands.session, commands.session.looks
    return {
        "source": session.feed.name,
        "frames": session.frames,
        "rate": round(session.rate, 1),
        "size": session.size,
        "drawn_at": session.after.size if session.after else None,
        "hidden": session.is_hidden,
        "paused": session.paused,
        "recording": session.outputs.is_recording,
        "position": session.position if session.feed.duration else None,
        "duration": session.feed.duration,
        "look": ["none", *looks.names][looks.key],
        "looks": looks.names[: looks.given],
        "error": session.error,
    }
