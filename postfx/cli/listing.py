"""`postfx list` and `postfx check`."""

import copy
import inspect
import json
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ..chain.base import COMMON, Pass, snake_case
from ..chain.chain import Chain
from ..chain.keyframes import Keyframes
from ..chain.parameters import Parameter, declared_parameters
from ..chain.registry import effect_class, effects, new_pass


def summary(effect: type[Pass]) -> str:
    return (inspect.getdoc(effect) or "").partition("\n")[0]


def shown(value: Any) -> str:
    """A value as `-e` would take it."""
    if isinstance(value, tuple):
        return ",".join(map(shown, value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Keyframes):
        return f"{len(value.keys)} keyframes"
    return f"{value:.4g}" if isinstance(value, float) else "none" if value in (None, "") else str(value)


def takes(parameter: Parameter) -> str:
    span = (parameter.minimum, parameter.maximum) if parameter.slider is None else parameter.slider
    if parameter.choices:
        return ", ".join(parameter.choices)
    if parameter.kind == "color" or span[0] is None or span[1] is None or span[1] >= 2**31 - 1:
        return {"color": "colour", "texture": "picture, video or colour"}.get(parameter.kind, parameter.kind)
    return f"{span[0]:g} to {span[1]:g}"


def _print_table(rows: Iterable[tuple[str, ...]]) -> None:
    rows = list(rows)
    widths = [min(max(map(len, column)), 26) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _describe(effect: type[Pass]) -> dict[str, Any]:
    parameters = {
        name: {"type": p.kind, "default": p.default, "min": p.minimum, "max": p.maximum, "help": p.help}
        | ({"choices": p.choices} if p.choices else {})
        for name, p in declared_parameters(effect).items()
    }
    return {"help": summary(effect), "parameters": parameters}


def run_list(options: Namespace) -> int:
    chosen = effects()
    if options.name:
        effect = effect_class(options.name)
        chosen = {snake_case(effect.__name__): effect}
    if options.json:
        print(json.dumps({name: _describe(effect) for name, effect in chosen.items()}, indent=2, default=str))
    elif options.name:
        print(f"{next(iter(chosen))}: {summary(effect)}\n")
        _print_table((p.name, shown(p.default), takes(p), p.help) for p in declared_parameters(effect).values())
    else:
        _print_table((name, summary(effect)) for name, effect in chosen.items())
        print(f"\nEvery effect also takes {', '.join(COMMON)}. `postfx list NAME` shows its parameters.")
    return 0


def run_check(options: Namespace) -> int:
    path = Path(options.file)
    chain = (
        Chain.load(path)
        if path.suffix.lower() == ".toml"
        else Chain(new_pass(f"./{path}" if not path.anchor else str(path)))
    )
    for each in chain.passes:  # one at a time, so that a pass that is switched off is compiled too
        trial = copy.copy(each)
        if trial._is_common("enabled"):
            trial.enabled = True
        with Chain(trial, precision=chain.precision) as alone:
            alone(np.zeros((36, 64, 4), np.uint8))
    for each in chain.passes:
        print(each._label())
        own = (p for p in each._parameters().values() if not _is_untouched_common(each, p))
        _print_table((p.name, shown(getattr(each, p.name)), takes(p), p.help) for p in own)
    print(f"{path} is fine.")
    return 0


def _is_untouched_common(each: Pass, parameter: Parameter) -> bool:
    name = parameter.name
    return each._is_common(name) and getattr(each, name) == parameter.default
