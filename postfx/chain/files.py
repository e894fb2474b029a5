"""Chain files. They are data: nothing in one is ever run as Python."""

import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from .. import limits
from ..errors import ParameterError, PostFXError, suggestion
from ..staging import staged
from .base import Pass, unknown_parameter
from .keyframes import Keyframes
from .registry import effects, new_pass
from .shader_pass import Discovered, ShaderPass

VERSION = 1
_SETTINGS: dict[str, tuple[Any, ...]] = {"precision": ("8bit", "float"), "fuse": (True, False)}
"""What each may be, its default first."""


def read_chain(path: Path) -> tuple[list[Pass], dict[str, Any]]:
    document = _read_document(path)
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise ParameterError(f"{path}: a chain file begins with `version = {VERSION}`.")
    if version > VERSION:
        raise ParameterError(f"{path} is version {version}, and this postfx reads up to {VERSION}. Upgrade postfx.")
    _check_keys(document, ("version", "pass", *_SETTINGS), f"{path}: ")
    settings = {key: document[key] for key in _SETTINGS if key in document}
    for key, value in settings.items():
        if value not in _SETTINGS[key]:
            raise ParameterError(
                f"{path}: '{key}' takes {' or '.join(map(str, _SETTINGS[key])).lower()}, not {value!r}."
            )
    tables = document.get("pass", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise ParameterError(f"{path}: begin each pass with [[pass]], in double brackets.")
    if len(tables) > limits.PASSES:
        raise ParameterError(f"{path}: a chain holds at most {limits.PASSES} passes.")
    passes = []
    for number, table in enumerate(tables, 1):
        try:
            passes.append(_read_pass(dict(table), path.parent))
        except PostFXError as error:
            raise type(error)(f"{path}, pass {number}: {error}") from None
    return passes, settings


def _read_document(path: Path) -> dict[str, Any]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limits.CHAIN_FILE_BYTES + 1)
        if len(text) <= limits.CHAIN_FILE_BYTES:
            return tomllib.loads(text)
    except OSError as error:
        raise PostFXError(f"Cannot read the chain file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ParameterError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ParameterError(f"{path} is not valid TOML: {error}.") from None
    raise ParameterError(f"{path} is larger than the limit for a chain file, {limits.CHAIN_FILE_BYTES >> 20} MiB.")


def _check_keys(table: dict[str, Any], known: Sequence[str], where: str) -> None:
    for key in table.keys() - known:
        raise ParameterError(f"{where}unknown key '{key}'. {suggestion(key, known)}")


def _read_pass(table: dict[str, Any], folder: Path) -> Pass:
    key = "effect" if "effect" in table else "shader"
    if not isinstance(name := table.pop(key, None), str):
        raise ParameterError('it needs `effect = "name"`, with the name of an effect or a shader file.')
    made = new_pass(name, folder) if key == "effect" else ShaderPass(name)
    for key, value in table.items():
        if key not in made._parameters():
            raise unknown_parameter(made._label(), key, made._parameters())
        kind = made._parameters()[key].kind
        if isinstance(value, dict):
            _check_keys(value, ("keys", "ease", "loop"), f"{made._label()}: '{key}': ")
            value = Keyframes(**{"keys": [], **value})
        elif isinstance(value, str) and (kind == "file" or (kind == "texture" and not value.startswith("#"))):
            value = folder / os.path.expanduser(value)
        setattr(made, key, value)
    return made


def write_chain(path: Path, passes: Sequence[Pass], settings: dict[str, Any]) -> None:
    changed = {key: value for key, value in settings.items() if value != _SETTINGS[key][0]}
    sections = [tomli_w.dumps({"version": VERSION, **changed})]
    for each in passes:
        lines = [f"{key} = {_toml(value)}\n" for key, value in _pass_table(each, path.absolute().parent).items()]
        sections.append("[[pass]]\n" + "".join(lines))
    with staged(path) as part:
        part.write_text("\n".join(sections), encoding="utf-8")


def _toml(value: Any) -> str:
    """A value on one line, as a person would write it."""
    if isinstance(value, Keyframes):
        return f"{{ keys = {_toml(value.keys)}, ease = {_toml(value.ease)}, loop = {_toml(value.loop)} }}"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return tomli_w.dumps({"v": value}, multiline_strings=True).removeprefix("v = ").removesuffix("\n")


def _pass_table(each: Pass, folder: Path) -> dict[str, Any]:
    table: dict[str, Any]
    if isinstance(each, Discovered) and each._path:
        table = {"effect": _relative(each._path, folder)}
    elif isinstance(each, ShaderPass):
        table = {"shader": each._text}
    elif effects().get(each._label()) is type(each):
        table = {"effect": each._label()}
    else:
        raise ParameterError(
            f"A chain file cannot hold {type(each).__name__}: only shaders and effects that `postfx list` shows."
        )
    for name, parameter in each._parameters().items():
        value = getattr(each, name)
        if isinstance(value, np.ndarray) or (callable(value) and not isinstance(value, Keyframes)):
            remedy = "Save the array as a picture" if isinstance(value, np.ndarray) else "Use Keyframes, not a function"
            raise ParameterError(f"{each._label()}: a chain file cannot hold the value of '{name}'. {remedy}.")
        if value != parameter.default:
            table[name] = _relative(value, folder) if isinstance(value, Path) else value
    return table


def _relative(path: Path, folder: Path) -> str:
    try:
        text = Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()
    return text if "." in text and text[0] not in "#~" else f"./{text}"
