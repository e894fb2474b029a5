"""What a name stands for: an effect, a look, a shader file or a chain file."""

import functools
import os
import re
from collections.abc import Callable
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from ..errors import ParameterError, ShaderError, suggestion
from ..files.addresses import is_url
from ..graph.passes import Group, Pass
from ..parameters.declaration import declaration_of, declare
from ..parameters.parameter import Parameter, declared_parameters
from ..signals.live_source import LiveSource
from ..system.plugins import registered, registered_name
from .shader_pass import load_shader

G = TypeVar("G", bound=Group)

PASS_FILES = (".toml", ".frag", ".glsl", ".fs", ".shader", ".json", ".hook", ".glslp", ".slangp", ".slang", ".effect")
_NOT_PASSES = {"lut:": ".cube .3dl", "overlay:": ".png .jpg .jpeg .webp .gif .mp4 .mov .webm .mkv"}


def effects() -> dict[str, type[Pass]]:
    return registered("postfx.passes", Pass)


def effect_class(name: str) -> type[Pass]:
    found = effects().get(registered_name(name))
    if found is None:
        raise ParameterError(f"There is no effect '{name}'. {suggestion(name, [*effects(), *looks()])}")
    return found


def by_purpose() -> dict[str, list[str]]:
    """The effects' names under their headings. Those that give none come last."""
    groups: dict[str, list[str]] = {}
    for name, effect in effects().items():
        groups.setdefault(Pass.purpose if "purpose" in declared_parameters(effect) else effect.purpose, []).append(name)
    return dict(sorted(groups.items(), key=lambda group: (group[0] == Pass.purpose, group[0])))


@functools.cache
def looks() -> dict[str, Path]:
    """Those that come with postfx. Each is a chain file whose first line says what it is."""
    return {path.stem: path for path in sorted(Path(str(files("postfx.passes")), "looks").glob("*.toml"))}


def look_summary(name: str) -> str:
    return looks()[name].read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def built_in_look(name: str, load_chain: Callable[[Path], G]) -> G | None:
    if (path := looks().get(registered_name(name))) is None:
        return None
    chain = load_chain(path)
    declare(chain, replace(declaration_of(chain), label=path.stem))
    return chain


def named_pass(name: str, folder: Path, load_chain: Callable[[Path], Group]) -> Pass:
    """At its defaults."""
    if re.search(r"[./\\]", name) or (name not in effects() and os.path.isfile(folder / name)):
        path = folder / os.path.expanduser(name)
        for use, suffixes in _NOT_PASSES.items():
            if path.suffix.lower() in suffixes.split():
                raise ShaderError(f"{path} is not a shader or a chain file. To apply it, write {use}{path}.")
        return load_chain(path) if path.suffix.lower() == ".toml" else load_shader(path)
    if registered_name(name) not in effects() and (look := built_in_look(name, load_chain)):
        return look
    try:
        return effect_class(name)()
    except TypeError as error:
        raise ParameterError(f"The effect '{name}' cannot be made by name: {error}") from None


def names_pass(parameter: Parameter, text: str, folder: Path = Path()) -> bool:
    """Whether a text gives a texture parameter an effect, a look, a shader or a chain file."""
    is_effect = (text in effects() or text in looks()) and not os.path.isfile(folder / text)
    return parameter.kind == "texture" and (is_effect or _is_file(text))


def live_source(text: str, make_pass: Callable[[str], Pass]) -> LiveSource:
    """From `ADDRESS[+PASS...]`. A URL may have a + of its own, so there only the name of a pass counts."""
    address, *pieces = text.split("+")
    if is_url(text):
        names = [piece.partition(":")[0] for piece in pieces]
        others = [n for n, name in enumerate(names, 1) if name not in (*effects(), *looks()) and not _is_file(name)]
        kept = max(others, default=0)
        address, pieces = "+".join([address, *pieces[:kept]]), pieces[kept:]
    return LiveSource(address, *map(make_pass, pieces))


def _is_file(name: str) -> bool:
    return name.lower().endswith(PASS_FILES)
