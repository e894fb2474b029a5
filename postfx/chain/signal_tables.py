"""Keyframes, and signals that are made of others, as tables in a chain file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .. import limits
from ..errors import ParameterError, suggestion
from ..signals.keyframes import Keyframes
from ..signals.shapes import Ellipse, Rect, Shape
from ..signals.text import parse_signal, spelling
from ..store.operations import OPERATIONS
from ..store.signal import Not, Operation, Signal
from .documents import check_keys


def _inverse(given: Any) -> Signal:
    if not callable(given):
        raise TypeError
    return ~given if isinstance(given, Signal) else Not(given)


_MAKERS: dict[str, Callable[..., Signal]] = {name: partial(Operation, name) for name in OPERATIONS}
_MAKERS |= {"not": _inverse, "rect": Rect, "ellipse": Ellipse}


def signal_from_table(table: dict[str, Any], folder: Path, depth: int = 0) -> Signal | Keyframes:
    if "signal" not in table:
        check_keys(table, ("keys", "ease", "loop"))
        return Keyframes(**{"keys": [], **table})
    check_keys(table, ("signal", "of"))
    name, operands = str(table["signal"]).lower(), table.get("of")
    if name not in _MAKERS:
        raise ParameterError(f"'signal' cannot be '{name:.60}'. {suggestion(name, _MAKERS)}")
    if depth >= limits.CHAIN_DEPTH:
        raise ParameterError(f"signals are nested deeper than the limit, {limits.CHAIN_DEPTH}.")

    def operand(given: Any) -> Any:
        if isinstance(given, dict):
            return signal_from_table(given, folder, depth + 1)
        return parse_signal(given, folder) if isinstance(given, str) else given

    try:
        if isinstance(operands, list):
            return _MAKERS[name](*map(operand, operands))
    except TypeError:
        pass
    raise ParameterError(f"'{name}' needs `of`, a list of the numbers and signals that it takes.")


def stored_signal(signal: Any, path_text: Callable[[Path], str]) -> Any:
    """Its text or its table; None if it has neither."""
    if not isinstance(signal, Signal):
        return signal if isinstance(signal, Keyframes) or not callable(signal) else None
    if (text := spelling(signal, path_text)) or not isinstance(signal, (Operation, Not, Shape)):
        return text
    operands = [stored_signal(each, path_text) for each in signal.operands]
    name = type(signal).__name__.lower() if isinstance(signal, Shape) else signal.operation
    return None if any(each is None for each in operands) or name not in _MAKERS else {"signal": name, "of": operands}
