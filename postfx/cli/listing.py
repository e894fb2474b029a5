"""`postfx list` and `postfx check`."""

import copy
import json
import logging
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from ..chain.catalog import summary
from ..chain.chain import Chain, look
from ..chain.names import by_purpose, effect_class, effects, look_summary, looks
from ..chain.registry import new_pass
from ..graph.description import describe
from ..graph.notes import idle_settings, unsupplied
from ..graph.passes import Pass
from ..graph.renderer import Renderer
from ..graph.settings import InputSettings
from ..parameters.declaration import COMMON
from ..parameters.parameter import Parameter, declared_parameters
from ..signals.audio_signal import SILENCE
from ..signals.keyframes import Keyframes
from ..signals.text import spelling, usages
from ..store.signal import Signal
from ..system.plugins import registered_name


def shown(value: Any) -> str:
    """A value as `-e` would take it."""
    if isinstance(value, tuple):
        return ",".join(map(shown, value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Keyframes):
        return f"{len(value.keys)} keyframes"
    if isinstance(value, Signal):
        return spelling(value) or repr(value)
    if isinstance(value, Pass):
        return describe(value).label
    if isinstance(value, float):
        return f"{value:.4g}"
    return "none" if value in (None, "") else str(value)


def takes(parameter: Parameter) -> str:
    span = (
        parameter.slider if parameter.slider and parameter.minimum is None else (parameter.minimum, parameter.maximum)
    )
    if parameter.choices:
        return ", ".join(parameter.choices) + ", or a picture of a person" * parameter.may_be_person
    if parameter.kind == "color" or span[0] is None or span[1] is None or span[1] >= 2**31 - 1:
        return {"color": "colour", "texture": "picture, video, colour, mask or pass"}.get(
            parameter.kind, parameter.kind
        )
    return f"{span[0]:g} to {span[1]:g}"


def _print_table(rows: Iterable[tuple[str, ...]]) -> None:
    rows = list(rows)
    widths = [min(max(map(len, column)), 36) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _describe(effect: type[Pass]) -> dict[str, Any]:
    parameters = {
        name: {"type": p.kind, "default": p.default, "min": p.minimum, "max": p.maximum, "help": p.help}
        | ({"choices": p.choices} if p.choices else {})
        | ({"main": True} if p.is_main else {})
        for name, p in declared_parameters(effect).items()
    }
    return {"help": summary(effect), "parameters": parameters}


def _list_looks(names: list[str], options: Namespace) -> None:
    passes = {name: describe(look(looks()[name])).members() for name in names}
    if options.json:
        found = {name: {"help": look_summary(name), "effects": [p.label for p in passes[name]]} for name in names}
        print(json.dumps(found, indent=2))
    elif options.name:
        print(f"{names[0]}: {look_summary(names[0])}\n")
        _print_table(
            (part.label, ", ".join(f"{name}={shown(value)}" for name, value in part.changed().items()))
            for part in passes[names[0]]
        )
        print(f"\nIt takes {', '.join(COMMON)}. To make your own from it, copy {looks()[names[0]]}.")
    else:
        _print_table((name, look_summary(name)) for name in names)
        print(
            "\nUse one as an effect: -e NAME, or -e NAME:opacity=0.6. `postfx compare` shows them on your own picture."
        )


def _list_effects() -> None:
    width = max(map(len, effects()))
    for purpose, names in by_purpose().items():
        print(f"{purpose}:")
        _print_table((name.ljust(width), summary(effects()[name])) for name in names)
        print()
    print(f"Every effect also takes {', '.join(COMMON)}. `postfx list NAME` shows its parameters.")
    print(f"`postfx list --looks` describes the looks: {', '.join(looks())}.")
    print("\nA number or a mask may be a signal:")
    _print_table(usages().items())


def run_list(options: Namespace) -> int:
    name = options.name and registered_name(options.name)
    if (options.looks and not name) or (name in looks() and name not in effects()):
        _list_looks([name] if name else list(looks()), options)
        return 0
    chosen = {name: effect_class(options.name)} if name else effects()
    if options.json:
        print(json.dumps({name: _describe(effect) for name, effect in chosen.items()}, indent=2, default=shown))
    elif name:
        print(f"{name}: {summary(chosen[name])}\n")
        parameters = declared_parameters(chosen[name]).values()
        _print_table((p.name, shown(p.default), takes(p), p.help) for p in parameters)
        for main in [p.name for p in parameters if p.is_main][-1:]:
            print(f"\nThe main parameter, {main}, needs no name: -e {name}:{main.upper()}")
    else:
        _list_effects()
    return 0


def run_check(options: Namespace) -> int:
    path = Path(options.file)
    loaded = describe(new_pass(str(path) if path.anchor else f"./{path}"))
    parts = [part for part in loaded.parts(off_too=True) if part is not loaded or not part.is_group or part.changed()]
    for part in parts:  # one at a time, so that a pass that is switched off is compiled too
        trial = copy.copy(part.each)
        for name in part.declared.common & {"enabled", "opacity"}:
            setattr(trial, name, COMMON[name].default)
        with closing(Renderer()) as renderer:
            graph = renderer.prepare(
                Chain(trial), InputSettings(True, True, sound=SILENCE), np.zeros((36, 64, 4), np.uint8), 0
            )
            renderer.submit(graph, np.empty((*graph.size[::-1], 4), np.uint8))
    for part in parts:
        print(part.label)
        own = (p for name, p in part.parameters.items() if name not in part.declared.common or name in part.changed())
        _print_table((p.name, shown(getattr(part.each, p.name)), takes(p), p.help) for p in own)
    for note in (notes := [*unsupplied(loaded), *idle_settings(loaded, None)]):
        logging.getLogger("postfx").warning(note)
    print(f"{path} compiles, but see the notes." if notes else f"{path} is fine.")
    return 0
