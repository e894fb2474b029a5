"""A live run as plain data, for `status` and for the page."""

import numbers
from pathlib import Path
from typing import Any

from ...chain.registry import as_text
from ...graph.description import Description, describe
from ...parameters.parameter import ANIMATED, Parameter
from .commands import Commands
from .pass_names import walk


def _plain(value: Any, commands: Commands) -> Any:
    if isinstance(value, Path) and commands.own_files.uploads.holds(value):
        return value.name
    if isinstance(value, tuple):
        return list(value)
    return value if value is None or isinstance(value, (numbers.Real, str)) else as_text(value)


def _control(each: Description, parameter: Parameter, commands: Commands) -> dict[str, Any]:
    """How a client shows a parameter."""
    return {
        "kind": "point" if parameter.is_point else parameter.kind,
        "help": parameter.help,
        "default": _plain(commands.editor.own_value(each.each, parameter.name), commands),
        "size": parameter.size,
        "span": parameter.span,
        "log": parameter.log,
        "choices": parameter.choices,
        "takes_signals": parameter.kind in (*ANIMATED, "texture"),
        "takes_files": parameter.takes_files,
        "takes_shapes": bool(parameter.mask),
        "taps": "face"
        if parameter.may_be_person
        else "colour"
        if parameter.is_picked
        else "point" * parameter.is_point,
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
            "parameters": {key: _plain(value, commands) for key, value in each.settings().items()},
        }
        if with_controls:
            entry["siblings"] = 0 if place.chain is None else len(place.chain.passes)
            entry["controls"] = {key: _control(each, parameter, commands) for key, parameter in each.parameters.items()}
        found.append(entry)
    return found


def handles_of(commands: Commands) -> dict[str, Any]:
    """For each point and shape, by PASS.PARAMETER: where it shows."""
    found = {
        f"{name}.{key}": commands.pointing.handle(place.each, parameter)
        for name, place in commands.passes().items()
        for key, parameter in describe(place.each).parameters.items()
        if (parameter.is_point or parameter.mask) and getattr(place.each, key) is not None
    }
    return {target: handle for target, handle in found.items() if handle}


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
        "recorded": round(session.outputs.recorded_seconds, 1),
        "position": session.position if session.feed.duration else None,
        "duration": session.feed.duration,
        "look": ["none", *looks.names][looks.key],
        "looks": looks.names[: looks.given],
        "error": session.error,
    }
