"""The TOML of chain files and show files: reading one with its version, and writing one as a person would."""

import os
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .. import limits
from ..errors import ParameterError, PostFXError, suggestion
from ..files.confinement import check_file
from ..signals.keyframes import Keyframes


def read_text(path: Path, kind: str) -> str:
    check_file(path)
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(limits.CHAIN_FILE_BYTES + 1)
    except OSError as error:
        raise PostFXError(f"Cannot read the {kind} {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ParameterError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def parse(text: str, path: Path, kind: str, newest: int, if_newer: str = "") -> tuple[dict[str, Any], int]:
    """Its keys but for the version, and that."""
    if len(text) > limits.CHAIN_FILE_BYTES:
        raise ParameterError(f"{path} is larger than the limit for a {kind}, {limits.CHAIN_FILE_BYTES >> 20} MiB.")
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ParameterError(f"{path} is not valid TOML: {error}.") from None
    version = document.pop("version", None)
    if type(version) is not int or version < 1:
        raise ParameterError(f"{path}: a {kind} begins with `version = {newest}`.")
    if version > newest:
        remedy = f"Upgrade postfx. {if_newer}".strip()
        raise ParameterError(f"{path} is version {version}, and this postfx reads up to {newest}. {remedy}")
    return document, version


@contextmanager
def at(where: str) -> Iterator[None]:
    """Puts the place before any error."""
    try:
        yield
    except PostFXError as error:
        raise type(error)(f"{where}{', ' if str(error).startswith('pass ') else ': '}{error}") from None


def check_keys(table: dict[str, Any], known: Iterable[str]) -> None:
    for key in table.keys() - (known := list(known)):
        raise ParameterError(f"unknown key '{key}'. {suggestion(key, known)}")


def as_toml(table: dict[str, Any], heading: str = "pass") -> str:
    """A table's lines, and then a section for each of its passes."""
    passes = table.pop("pass") if isinstance(table.get("pass"), list) and table["pass"] else []
    if "version" in table:
        table.pop("pass", None)
    text = "".join(f"{key} = {_inline(value)}\n" for key, value in table.items())
    return text + "".join(f"\n[[{heading}]]\n{as_toml(each, f'{heading}.pass')}" for each in passes)


def _inline(value: Any) -> str:
    if isinstance(value, Keyframes):
        value = {"keys": value.keys, "ease": value.ease, "loop": value.loop}
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_inline(each)}' for key, each in value.items())} }}"
    if isinstance(value, (tuple, list)):
        return f"[{', '.join(map(_inline, value))}]"
    import tomli_w  # only here, since arrays do without

    return tomli_w.dumps({"v": value}, multiline_strings=True).removeprefix("v = ").removesuffix("\n")


def relative(path: Path, folder: Path) -> str:
    """It never reads as anything but a path."""
    try:
        text = Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()
    return text if "." in text and text[0] not in "#~@" else f"./{text}"
