"""Show files: a live set-up as TOML. Its passes are written as in a chain file."""

import os
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from ...chain.chain import Chain
from ...chain.documents import as_toml, at, check_keys, parse, read_text, relative
from ...chain.files import CHAIN_KEYS, chain_from_table, pass_table
from ...chain.names import looks as built_in_looks
from ...errors import ParameterError, PostFXError
from ...files.addresses import is_live_address
from ...files.staging import staged
from ...graph.description import describe
from ...graph.passes import Pass
from ...media.options import parse_framing, parse_rate, parse_size
from .looks import KEYS, Looks
from .show import Show

VERSION = 2
_CHAIN_VERSIONS = {1: 3, 2: 4}  # by the show's version
_TRUTH, _TEXT = ((bool,), "true or false"), ((str,), "text in quotes")
_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "source": _TEXT,
    "size": _TEXT,
    "fit": _TEXT,
    "fps": ((int, float, str), "a number"),
    "mirror": _TRUTH,
    "mirror_preview": _TRUTH,
    "mic": ((bool, str), "true, false or a part of a name in quotes"),
    "quality": _TEXT,
    "looks": ((list,), "a list of names"),
    "look": ((str, int), "a name in quotes"),
    "fade": ((int, float), "a number"),
    "window": _TRUTH,
    "fullscreen": _TRUTH,
    "monitor": ((int, str), "a number, or a part of a name in quotes"),
    "record": _TEXT,
    "output": ((str, list), "a URL in quotes, or a list of them"),
    "bitrate": ((int, str), 'a number, or one such as "4.5M"'),
    "virtual_camera": _TRUTH,
    "on_demand": _TRUTH,
    "serve": ((bool, int, str), 'true, a port, or "HOST:PORT"'),
    "osc": ((int, str), 'a port, or "HOST:PORT"'),
    "midi": ((bool, str), "true, false or a part of a name in quotes"),
}


def read_show(path: Path) -> Show:
    return _from_text(read_text(path, "show file"), path)


def _from_text(text: str, path: Path) -> Show:
    document, version = parse(text, path, "show file", VERSION, "If it is a chain file, give it to --chain.")
    with at(str(path)):
        check_keys(document, (*_KEYS, *CHAIN_KEYS))
        values = {key: _checked(key, document.pop(key), path.parent) for key in _KEYS if key in document}
    looks = [each if isinstance(each, dict) else {"effect": each} for each in values.pop("looks", [])]
    chain, looks_chain = (
        chain_from_table(table, path, Chain, _CHAIN_VERSIONS[version], is_show=True)
        for table in (document, {"pass": looks})
    )
    show = Show(chain, looks=looks_chain.passes, path=path.absolute(), **values)
    with at(str(path)):
        show.check()
        parse_framing(show.size, show.fit)
        parse_rate(show.fps)
        if show.look is not None:
            Looks(show.looks).key_of(show.look)
    return show


def _checked(key: str, value: Any, folder: Path) -> Any:
    types, expected = _KEYS[key]
    if type(value) not in types or (key == "output" and not all(isinstance(url, str) for url in value)):
        raise ParameterError(f"'{key}' takes {expected}.")  # the value may hold a stream key
    if key in ("fit", "quality"):
        return value.lower()
    is_path = (key == "record" and value) or (key == "source" and _is_file(value))
    return os.fspath(folder / os.path.expanduser(value)) if is_path else value


def _is_file(source: str) -> bool:
    return source not in ("testcard", "-") and not is_live_address(source)


def write_show(path: Path, show: Show, looks: Looks) -> None:
    """With the look that is on. Only its owner can read a file that names a URL, which may hold a key."""
    if show.address is None:
        raise ParameterError("A show file cannot hold a program's own frames as its source.")
    folder, usual, size = path.absolute().parent, Show(), parse_size(show.size)
    keys = list(range(1, looks.given + 1))
    if looks.key > looks.given:  # one that was chosen by name gets the next key, or takes the last
        keys = [*keys[: KEYS - 1], looks.key]
    entries = tuple(_look_entry(looks.all.passes[key], folder) for key in keys)
    stored = replace(
        show,
        source=relative(Path(show.address), folder) if _is_file(show.address) else show.address,
        size=size and "x".join(str(side or "") for side in size),
        fps=str(show.fps) if isinstance(show.fps, Fraction) else show.fps,
        mic=show.mic or False,
        osc=None if show.osc is False else show.osc,
        serve=False if show.serve is None else show.serve,
        midi=show.midi or False,
        looks=entries,
        look=_look_name(looks, keys, entries),
        record=relative(Path(show.record), folder) if show.record else None,
        output=tuple(show.streams),
    )
    values = {
        key: value
        for key in _KEYS
        if repr(value := getattr(stored, key)) != repr(getattr(usual, key)) or key == "source"
    }
    text = as_toml({"version": VERSION, **values, **pass_table(describe(show.chain), folder)})
    try:
        data = text.encode()
        _from_text(text, path)
    except (PostFXError, UnicodeError) as error:
        raise ParameterError(f"The show was not saved, because it would not load again: {error}") from None
    with staged(path) as part:
        if "://" in text:
            part.chmod(0o600)
        part.write_bytes(data)


def _look_name(looks: Looks, keys: list[int], entries: tuple[Any, ...]) -> str | int | None:
    """A look that is written out has no name, and is known by its key."""
    if not looks.key:
        return "none" if keys else None
    place, name = keys.index(looks.key), looks.names[looks.key - 1]
    return name if isinstance(entries[place], str) and looks.key_of(name) == looks.key else place + 1


def _look_entry(look: Pass, folder: Path) -> str | dict[str, Any]:
    """By its name, unless its passes have been changed."""
    described = describe(look)
    table, path = pass_table(described, folder), described.declared.path
    if isinstance(look, Chain) and path and table["pass"] == pass_table(describe(Chain.load(path)), folder)["pass"]:
        name = described.label if path in built_in_looks().values() else relative(path, folder)
        table = {"effect": name, **{key: value for key, value in table.items() if key in described.parameters}}
    entry: str | dict[str, Any] = table["effect"] if table.keys() == {"effect"} else table
    return entry
