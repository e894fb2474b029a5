"""What a program may rely on, as plain data. `python tests/surface.py` prints it, to be stored at a release."""

import argparse
import inspect
import json

import postfx
import postfx.easing
import postfx.passes
from postfx.cli.arguments import parser
from postfx.parameters.parameter import declared_parameters


def _arguments(function):
    """Those that go by position, in order, and the default of each that goes by name."""
    try:
        is_pass = isinstance(function, type) and issubclass(function, postfx.Pass)
        function = function.__init__ if is_pass else function
        found = [p for p in inspect.signature(function).parameters.values() if p.name not in ("self", "cls")]
    except ValueError:  # an exception's
        return {}
    places = [p for p in found if p.kind < p.KEYWORD_ONLY]
    return {f"#{n}": p.name if p.kind is p.POSITIONAL_OR_KEYWORD else p.kind.name for n, p in enumerate(places)} | {
        p.name: "required" if p.default is p.empty else repr(p.default)
        for p in found
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }


def _member(value):
    if isinstance(value, type):
        names = [name for name in dir(value) if not name.startswith("_") or name in ("__call__", "__enter__")]
        own = [name for name in names if not hasattr(Exception, name) or not issubclass(value, Exception)]
        return {"()": _arguments(value)} | {name: _member(getattr(value, name)) for name in own}
    return _arguments(value) if inspect.isroutine(value) else {}


def _effect(kind):
    parameters = declared_parameters(kind).values()
    return {"()": _arguments(kind)} | {
        p.name: {"kind": p.kind, "range": f"{p.minimum} to {p.maximum}"} | dict.fromkeys(p.choices, "choice")
        for p in parameters
        if p.name not in declared_parameters(postfx.Pass)
    }


def _flags(command):
    return {
        name: {"takes": str(action.nargs)} | dict.fromkeys(action.choices or (), "choice")
        for action in command._actions
        for name in action.option_strings or [action.dest]
    }


def surface():
    commands = next(action for action in parser()._actions if isinstance(action, argparse._SubParsersAction)).choices
    easing = [name for name, value in vars(postfx.easing).items() if inspect.isfunction(value) and name[0] != "_"]
    return (
        {name: _member(getattr(postfx, name)) for name in postfx.__all__}
        | {f"easing.{name}": _member(getattr(postfx.easing, name)) for name in easing}
        | {f"passes.{name}": _effect(getattr(postfx.passes, name)) for name in postfx.passes.__all__}
        | {f"postfx {name}": _flags(command) for name, command in commands.items()}
    )


if __name__ == "__main__":
    print("{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface().items()) + "\n}")
