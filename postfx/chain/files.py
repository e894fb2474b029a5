"""Chain files. They are data: nothing in one is ever run as Python."""

import functools
import os
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import tomli_w

from .. import limits
from ..errors import ParameterError, PostFXError, suggestion
from ..graph.description import Description, describe
from ..graph.passes import Group, Pass
from ..parameters.declaration import COMMON, declaration_of, declare
from ..parameters.parameter import Parameter, names_a_family
from ..signals.keyframes import Keyframes
from ..signals.signal import Signal
from ..signals.text import parse_signal, spelling
from ..staging import staged
from .migration import migrate
from .names import effects, named_pass, names_pass
from .shader_pass import ShaderPass

G = TypeVar("G", bound=Group)

VERSION = 3
"""Each adds keys that the one before refused, and has other defaults, so one reader serves them all."""
_SETTINGS: dict[str, tuple[Any, ...]] = {"precision": ("8bit", "float"), "fuse": (True, False)}
"""What each may be, its default first."""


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
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limits.CHAIN_FILE_BYTES + 1)
    except OSError as error:
        raise PostFXError(f"Cannot read the chain file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ParameterError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    chain = _from_text(text, path, make)
    place, stored = path.absolute(), {**describe(chain).settings(), "passes": list(chain.passes)}
    declare(chain, replace(declaration_of(chain), label=path.name, path=place, files=(place,), stored=stored))
    return chain


def _from_text(text: str, path: Path, make: Callable[..., G]) -> G:
    if len(text) > limits.CHAIN_FILE_BYTES:
        raise ParameterError(f"{path} is larger than the limit for a chain file, {limits.CHAIN_FILE_BYTES >> 20} MiB.")
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ParameterError(f"{path} is not valid TOML: {error}.") from None
    version = document.pop("version", None)
    if type(version) is not int or version < 1:
        raise ParameterError(f"{path}: a chain file begins with `version = {VERSION}`.")
    if version > VERSION:
        raise ParameterError(f"{path} is version {version}, and this postfx reads up to {VERSION}. Upgrade postfx.")
    with _inside(path) as reading, _at(str(path)):
        chain: G = _Reader(path.parent, make, reading, version).chain(document, depth=0)
    return chain


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except PostFXError as error:
        raise type(error)(f"{where}{', ' if str(error).startswith('pass ') else ': '}{error}") from None


def _check_keys(table: dict[str, Any], known: Sequence[str]) -> None:
    for key in table.keys() - known:
        raise ParameterError(f"unknown key '{key}'. {suggestion(key, known)}")


class _Reader:
    def __init__(self, folder: Path, make: Callable[..., Any], reading: _Reading, version: int) -> None:
        self._folder, self._make, self._reading, self._version = folder, make, reading, version

    def chain(self, table: dict[str, Any], depth: int) -> Any:
        _check_keys(table, ("pass", *_SETTINGS, *COMMON))
        settings = {key: table.pop(key) for key in _SETTINGS if key in table}
        for key, value in settings.items():
            if value not in _SETTINGS[key]:
                raise ParameterError(f"'{key}' takes {' or '.join(map(str, _SETTINGS[key])).lower()}, not {value!r}.")
        tables = table.pop("pass", [])
        if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
            raise ParameterError("begin each pass with [[pass]], in double brackets.")
        passes = []
        for number, each in enumerate(tables, 1):
            with _at(f"pass {number}"):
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
        migrate(self._with_values(made, table, depth), self._version, set(table))
        return made

    def _with_values(self, made: Pass, table: dict[str, Any], depth: int) -> Pass:
        declared = declaration_of(made)
        for key, value in table.items():
            parameter = declared.parameter(key)
            with _at(f"{declared.label}: '{key}'"):
                value = self._value(parameter, value, depth)
            setattr(made, key, parameter.check(value, declared.label))
        return made

    def _value(self, parameter: Parameter, value: Any, depth: int) -> Any:
        if isinstance(value, dict) and parameter.kind == "texture" and value.keys() & {"effect", "shader", "pass"}:
            return self._pass(value, depth + 1)
        if isinstance(value, dict):
            _check_keys(value, ("keys", "ease", "loop"))
            return Keyframes(**{"keys": [], **value})
        if not isinstance(value, str):
            return value
        if parameter.spells_signal(value, self._folder):
            return parse_signal(value, self._folder)
        if names_pass(parameter, value, self._folder):
            return self._pass({"effect": value}, depth + 1)
        is_path = parameter.kind == "file" or (parameter.kind == "texture" and not value.startswith("#"))
        is_path = is_path or (parameter.kind == "font" and not names_a_family(value, self._folder))
        return self._folder / os.path.expanduser(value) if is_path else value


def write_chain(path: Path, chain: Group, make: Callable[..., Group]) -> None:
    whole = describe(chain)
    list(whole.parts(off_too=True))  # which finds a pass that contains itself
    text = _section({"version": VERSION, **_table(whole, path.absolute().parent)}, "pass")
    try:
        data = text.encode()
        _from_text(text, path, make)
    except (PostFXError, UnicodeError) as error:
        raise ParameterError(f"The chain was not saved, because it would not load again: {error}") from None
    with staged(path) as part:
        part.write_bytes(data)


def _section(table: dict[str, Any], heading: str) -> str:
    """A table's lines, and then a section for each of its passes."""
    passes = table.pop("pass") if isinstance(table.get("pass"), list) and table["pass"] else []
    if "version" in table:
        table.pop("pass", None)
    text = "".join(f"{key} = {_toml(value)}\n" for key, value in table.items())
    return text + "".join(f"\n[[{heading}]]\n{_section(each, f'{heading}.pass')}" for each in passes)


def _toml(value: Any) -> str:
    """A value on one line, as a person would write it."""
    if isinstance(value, Keyframes):
        value = {"keys": value.keys, "ease": value.ease, "loop": value.loop}
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_toml(each)}' for key, each in value.items())} }}"
    if isinstance(value, (tuple, list)):
        return f"[{', '.join(map(_toml, value))}]"
    return tomli_w.dumps({"v": value}, multiline_strings=True).removeprefix("v = ").removesuffix("\n")


def _table(each: Description, folder: Path) -> dict[str, Any]:
    values = {name: _stored(each, name, value, folder) for name, value in each.changed().items()}
    if isinstance(chain := each.each, Group):
        settings = {key: getattr(chain, key) for key in _SETTINGS if getattr(chain, key) != _SETTINGS[key][0]}
        return {**settings, **values, "pass": [_table(member, folder) for member in each.members(off_too=True)]}
    if each.declared.path:
        key, name = "effect", _relative(each.declared.path, folder)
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
    return {key: name, **values}


def _stored(each: Description, name: str, value: Any, folder: Path) -> Any:
    if isinstance(value, Pass):
        return _table(describe(value), folder)
    if isinstance(value, Path):
        return _relative(value, folder)
    if isinstance(value, Signal) and (text := spelling(value, lambda file: _relative(file, folder))):
        return text
    if isinstance(value, np.ndarray):
        remedy = "Save the array as a picture"
    elif isinstance(value, Signal):
        remedy = f"No text spells {value!r}"
    elif callable(value) and not isinstance(value, Keyframes):
        remedy = "Use Keyframes, not a function"
    else:
        return value
    raise ParameterError(f"{each.label}: a chain file cannot hold the value of '{name}'. {remedy}.")


def _relative(path: Path, folder: Path) -> str:
    try:
        text = Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()
    return text if "." in text and text[0] not in "#~@" else f"./{text}"
