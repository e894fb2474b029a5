"""Chain files. They are data: nothing in one is ever run as Python."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .. import limits
from ..errors import ParameterError, PostFXError
from ..files.addresses import is_live_address, refusal
from ..files.staging import staged
from ..graph.description import Description, describe
from ..graph.passes import Group, Pass
from ..parameters.declaration import COMMON, declaration_of, declare
from ..parameters.parameter import Parameter, names_a_color, names_a_family
from ..signals.keyframes import Keyframes
from ..signals.live_source import LiveSource
from ..signals.text import parse_signal
from ..store.signal import Signal
from .documents import as_toml, at, check_keys, parse, read_text, relative
from .migration import keep_strengths, migrate
from .names import effects, live_source, named_pass, names_pass
from .shader_pass import ShaderPass
from .signal_tables import signal_from_table, stored_signal

G = TypeVar("G", bound=Group)

VERSION = 4
"""Each adds keys that the one before refused, and has other defaults, so one reader serves them all."""
_SETTINGS: dict[str, tuple[Any, ...]] = {"precision": ("8bit", "float"), "fuse": (True, False)}
"""What each may be, its default first."""
CHAIN_KEYS = ("pass", *_SETTINGS, *COMMON)


class _Reading:
    """One file, with every file that it names."""

    def __init__(self) -> None:
        self.open: list[str] = []
        self.passes = 0


_reading: ContextVar[_Reading | None] = ContextVar("reading", default=None)


@contextmanager
def _inside(path: Path) -> Iterator[_Reading]:
    reading = _reading.get() or _Reading()
    if os.path.realpath(path) in reading.open:
        raise ParameterError(f"{path} contains itself.")
    if len(reading.open) >= limits.CHAIN_DEPTH:
        raise ParameterError(f"Chain files are nested deeper than the limit, {limits.CHAIN_DEPTH}.")
    token = _reading.set(reading)
    reading.open.append(os.path.realpath(path))
    try:
        yield reading
    finally:
        reading.open.pop()
        _reading.reset(token)


def read_chain(path: Path, make: Callable[..., G]) -> G:
    chain = chain_from_text(read_text(path, "chain file"), path, make)
    place, stored = path.absolute(), {**describe(chain).settings(), "passes": list(chain.passes)}
    declare(chain, replace(declaration_of(chain), label=path.name, path=place, files=(place,), stored=stored))
    return chain


def chain_from_text(text: str, path: Path, make: Callable[..., G]) -> G:
    """As if it were the file at `path`."""
    document, version = parse(text, path, "chain file", VERSION)
    if "source" in document:
        raise ParameterError(f"{path} is a show file, and not a chain file. Start it with `postfx live --show`.")
    return chain_from_table(document, path, make, version)


def chain_from_table(
    table: dict[str, Any], path: Path, make: Callable[..., G], version: int, is_show: bool = False
) -> G:
    """Only a show may name a camera, screen or URL, and not the chain files that it names."""
    with _inside(path) as reading, at(str(path)):
        reader = _Reader(path.parent, make, reading, version, is_show)
        chain: G = reader.chain(table, depth=0)
    keep_strengths(chain, version, reader.stated)
    return chain


class _Reader:
    def __init__(self, folder: Path, make: Callable[..., Any], reading: _Reading, version: int, is_show: bool) -> None:
        self._folder, self._make, self._reading, self._version = folder, make, reading, version
        self._is_show = is_show
        self.stated: set[int] = set()
        """The ids of the effects that it has made."""

    def chain(self, table: dict[str, Any], depth: int) -> Any:
        check_keys(table, CHAIN_KEYS)
        settings = {key: table.pop(key) for key in _SETTINGS if key in table}
        for key, value in settings.items():
            if value not in _SETTINGS[key]:
                raise ParameterError(f"'{key}' takes {' or '.join(map(str, _SETTINGS[key])).lower()}, not {value!r}.")
        tables = table.pop("pass", [])
        if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
            raise ParameterError("begin each pass with [[pass]], in double brackets.")
        passes = []
        for number, each in enumerate(tables, 1):
            with at(f"pass {number}"):
                passes.append(self._pass(each, depth + 1))
        return self._with_values(self._make(*passes, **settings), table, depth)

    def _pass(self, table: dict[str, Any], depth: int) -> Any:
        self._reading.passes += 1
        if self._reading.passes > limits.PASSES or depth > limits.CHAIN_DEPTH:
            raise ParameterError(f"a chain holds at most {limits.PASSES} passes, nested {limits.CHAIN_DEPTH} deep.")
        key = next((key for key in ("effect", "shader") if key in table), None)
        if key is None and "pass" in table:
            return self.chain(table, depth)
        if key is None or not isinstance(name := table.pop(key), str):
            raise ParameterError('it needs `effect = "name"`, with the name of an effect or a shader file.')
        load_chain = functools.partial(read_chain, make=self._make)
        made = named_pass(name, self._folder, load_chain) if key == "effect" else ShaderPass(name)
        if type(made) is ShaderPass and "name" in table and "name" not in declaration_of(made).parameters:
            made = ShaderPass(declaration_of(made).path or name, name=table.pop("name"))
        migrate(self._with_values(made, table, depth), self._version, set(table))
        if type(made) in effects().values():
            self.stated.add(id(made))
        return made

    def _with_values(self, made: Pass, table: dict[str, Any], depth: int) -> Pass:
        declared = declaration_of(made)
        for key, value in table.items():
            parameter = declared.parameter(key)
            with at(f"{declared.label}: '{key}'"):
                value = self._value(parameter, value, depth)
            setattr(made, key, parameter.check(value, declared.label))
        return made

    def _live_address(self, value: Any) -> str | None:
        if isinstance(value, dict) and not value.keys() & {"effect", "shader"}:
            return str(value["source"]) if "source" in value else None
        is_live = isinstance(value, str) and is_live_address(value) and not os.path.isfile(self._folder / value)
        return value if is_live else None

    def _value(self, parameter: Parameter, value: Any, depth: int) -> Any:
        if parameter.kind == "texture" and (address := self._live_address(value)):
            if not self._is_show:
                raise ParameterError(refusal(address))
            if isinstance(value, str):
                return live_source(value, lambda name: self._pass({"effect": name}, depth + 1))
            check_keys(value, ("source", "pass"))
            own = self.chain({"pass": value.get("pass", [])}, depth + 1)
            keep_strengths(own, self._version, self.stated)
            return LiveSource(address, *own.passes)
        if isinstance(value, dict) and parameter.kind == "texture" and value.keys() & {"effect", "shader", "pass"}:
            return self._pass(value, depth + 1)
        if isinstance(value, dict):
            return signal_from_table(value, self._folder)
        if not isinstance(value, str):
            return value
        if parameter.spells_signal(value, self._folder):
            return parse_signal(value, self._folder)
        if names_pass(parameter, value, self._folder):
            return self._pass({"effect": value}, depth + 1)
        is_path = parameter.kind == "file" or (parameter.kind == "texture" and not names_a_color(value, self._folder))
        is_path = is_path or parameter.names_a_person(value, self._folder)
        is_path = is_path or (parameter.kind == "font" and not names_a_family(value, self._folder))
        return self._folder / os.path.expanduser(value) if is_path else value


def chain_text(chain: Group, path: Path, make: Callable[..., Group]) -> str:
    """What a file at `path` would hold."""
    whole = describe(chain)
    for part in whole.parts(off_too=True):  # which finds a pass that contains itself
        for name in (name for name, value in part.settings().items() if isinstance(value, LiveSource)):
            raise ParameterError(f"{part.label}: a chain file cannot hold the live source in '{name}'. Save a show.")
    text = as_toml({"version": VERSION, **pass_table(whole, path.absolute().parent)})
    try:
        text.encode()
        chain_from_text(text, path, make)
    except (PostFXError, UnicodeError) as error:
        raise ParameterError(f"The chain was not saved, because it would not load again: {error}") from None
    return text


def write_chain(path: Path, chain: Group, make: Callable[..., Group]) -> None:
    data = chain_text(chain, path, make).encode()
    with staged(path) as part:
        part.write_bytes(data)


def pass_table(each: Description, folder: Path) -> dict[str, Any]:
    values = {name: _stored(each, name, value, folder) for name, value in each.changed().items()}
    if isinstance(chain := each.each, Group):
        settings = {key: getattr(chain, key) for key in _SETTINGS if getattr(chain, key) != _SETTINGS[key][0]}
        return {**settings, **values, "pass": [pass_table(member, folder) for member in each.members(off_too=True)]}
    if each.declared.path:
        key, name = "effect", relative(each.declared.path, folder)
    elif each.declared.text is not None:
        key, name = "shader", each.declared.text
    elif effects().get(each.label) is type(each.each):
        key, name = "effect", each.label
    else:
        raise ParameterError(
            f"A chain file cannot hold {type(each.each).__name__}: only shaders and effects that `postfx list` shows."
        )
    for taken in values.keys() & {key, "effect"}:
        raise ParameterError(f"{each.label}: a chain file cannot hold a parameter named '{taken}'. Rename it.")
    return {key: name, **({"name": each.label} if each.declared.is_named else {}), **values}


def _stored(each: Description, name: str, value: Any, folder: Path) -> Any:
    if isinstance(value, Pass):
        return pass_table(describe(value), folder)
    if isinstance(value, LiveSource):
        passes = [pass_table(describe(inner), folder) for inner in value.passes]
        return {"source": value.address, "pass": passes} if passes else value.address
    if isinstance(value, Path):
        return relative(value, folder)
    if isinstance(value, Signal) and (stored := stored_signal(value, lambda file: relative(file, folder))):
        return stored
    if isinstance(value, np.ndarray):
        remedy = "Save the array as a picture"
    elif isinstance(value, Signal):
        remedy = f"No text spells {value!r}"
    elif callable(value) and not isinstance(value, Keyframes):
        remedy = "Use Keyframes, not a function"
    else:
        return value
    raise ParameterError(f"{each.label}: a chain file cannot hold the value of '{name}'. {remedy}.")
