"""A signal as text: `@NAME[:A,B,...]`, the same on the command line, in a chain file and in the panel."""

import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import ParameterError, suggestion
from ..store.signal import Not, Signal
from ..system.plugins import registered, registered_name, snake_case
from .keyframes import Keyframes

_KEYS = "@keys:T,V,T,V,..."
_READERS: dict[str, Callable[[str], Any]] = {
    "float": float,
    "int": int,
    "bool": lambda text: ("false", "true").index(text.lower()) == 1,
    "str": str,
}


def signals() -> dict[str, type[Signal]]:
    """Those that text can spell."""
    found = registered("postfx.signals", Signal)
    spelt = {name: kind for name, kind in found.items() if kind.has_text and all(map(_reader, _arguments(kind)))}
    return {variant: kind for name, kind in spelt.items() for variant in kind.variants or [name]}


def _arguments(kind: type[Signal]) -> list[inspect.Parameter]:
    """Those that follow the colon."""
    return list(inspect.signature(kind).parameters.values())[bool(kind.variants) :]


def _reader(argument: inspect.Parameter) -> Callable[[str], Any] | None:
    if argument.annotation is argument.empty:
        return _READERS.get(type(argument.default).__name__, float)
    hint = argument.annotation
    if "Path" in str(hint):
        return Path
    names = (
        (hint.__name__ if isinstance(hint, type) else str(hint))
        .removeprefix("typing.Union[")
        .replace(",", " |")
        .split(" | ")
    )
    return next((_READERS[name] for name in names if name in _READERS), None)


def usages() -> dict[str, str]:
    """How each signal is written, with its summary."""
    found = {
        _usage(name, kind): kind.variants.get(name) or (inspect.getdoc(kind) or "").partition("\n")[0]
        for name, kind in signals().items()
    }
    return found | {_KEYS: "A number over time, in straight lines between keys.", "@not-NAME": Not.__doc__ or ""}


def _usage(name: str, kind: type[Signal]) -> str:
    text = f"@{name}"
    for index, argument in enumerate(_arguments(kind)):
        word = f"{',' if index else ':'}{argument.name.upper()}"
        text += word if argument.default is argument.empty else f"[{word}]"
    return text.replace("][", "", kind.fewest_arguments - 1)


def parse_signal(text: str, folder: Path = Path()) -> Signal | Keyframes:
    """A path in it is relative to `folder`."""
    head, _, tail = text.strip().removeprefix("@").partition(":")
    name, inverted = registered_name(head), False
    while name.startswith("not_") and name not in signals():
        name, inverted = name.removeprefix("not_"), not inverted
    if name != "keys" and name not in signals():
        known = [f"@{'not-' if inverted else ''}{each}" for each in (*signals(), "keys")]
        raise ParameterError(f"there is no signal @{head[:60]}. {suggestion(f'@{head}', known)}")
    try:
        made = _keys(tail.split(",")) if name == "keys" else _made(name, tail, folder)
    except ParameterError as error:
        raise ParameterError(f"{text[:80]}: {error}") from None
    if not inverted:
        return made
    return ~made if isinstance(made, Signal) else Not(made)


def _keys(words: list[str]) -> Keyframes:
    try:
        keys = list(zip(map(float, words[::2]), map(float, words[1::2]), strict=True))
    except ValueError:
        keys = []
    if not keys:
        raise ParameterError(f"write {_KEYS}, with a value after each time.")
    return Keyframes(keys)


def _made(name: str, text: str, folder: Path) -> Signal:
    kind = signals()[name]
    arguments = _arguments(kind)
    ends_in_path = bool(arguments) and _reader(arguments[-1]) is Path  # which may have commas of its own
    words = [word.strip() for word in text.split(",", len(arguments) - 1 if ends_in_path else -1)] if text else []
    variant = [name] * bool(kind.variants)
    try:
        if 0 < len(words) < kind.fewest_arguments:
            raise ValueError
        pairs = zip(arguments[: len(words)], words, strict=True)
        values = {argument.name: (_reader(argument) or str)(word) for argument, word in pairs}
        values |= {key: folder / os.path.expanduser(each) for key, each in values.items() if isinstance(each, Path)}
        inspect.signature(kind).bind(*variant, **values)
    except (TypeError, ValueError):
        raise ParameterError(f"write {_usage(name, kind)}.") from None
    try:
        return kind(*variant, **values)
    except ValueError as error:
        raise ParameterError(str(error)) from None


def spelling(value: Any, path_text: Callable[[Path], str] = str) -> str | None:
    """The text that gives this signal, if there is one."""
    with suppress(ParameterError, AttributeError, TypeError):
        parsed = parse_signal(_spelt(value, str))
        if type(parsed) is type(value) and (parsed == value or vars(parsed) == vars(value)):
            return _spelt(value, path_text)
    return None


def _spelt(value: Any, path_text: Callable[[Path], str]) -> str:
    if any(map(callable, getattr(value, "operands", ()))) and not isinstance(value, Not):
        raise TypeError
    if isinstance(value, Not):
        return f"@not-{_spelt(value.inner, path_text)[1:]}"
    if isinstance(value, Keyframes):
        name, values = "keys", [number for key in value.keys for number in key[:2]]
    else:
        kind, arguments = type(value), _arguments(type(value))
        first = next(iter(inspect.signature(kind).parameters), "")
        name = getattr(value, first) if kind.variants else snake_case(kind.__name__)
        values = [getattr(value, argument.name) for argument in arguments]
        given = max((n for n, each in enumerate(arguments, 1) if values[n - 1] != each.default), default=0)
        values = values[: given and max(given, kind.fewest_arguments)]
    values = [path_text(each) if isinstance(each, Path) else each for each in values]
    words = [str(each).removesuffix(".0") if isinstance(each, float) else str(each) for each in values]
    return f"@{name}:{','.join(words)}".removesuffix(":")
