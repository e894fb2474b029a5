"""A chain as the `-e` flags that give it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import PostFXError
from ..graph.description import Description, describe
from ..graph.passes import Pass
from ..signals.text import spelling
from .chain import Chain
from .files import pass_table
from .names import effects, looks
from .registry import parse_effect


def as_flags(chain: Chain) -> list[str] | None:
    """None if only a chain file can hold it."""
    specs = _specs(describe(chain)) if chain.fuse and describe(chain).is_plain else None
    if specs is None:
        return None
    return [
        *(word for spec in specs for word in ("-e", spec)),
        *["--precision", "float"] * (chain.precision == "float"),
    ]


def _specs(chain: Description) -> list[str] | None:
    found = []
    for each in map(describe, chain.each.passes):
        if not each.common("enabled"):
            continue
        is_alike = each.role == "group" and each.is_plain and each.each.precision == chain.each.precision
        specs = [spec] if (spec := _spec(each)) else _specs(each) if is_alike else None
        if specs is None:
            return None
        found += specs
    return found


def _name(each: Description) -> str:
    is_built_in = each.declared.path in looks().values() or effects().get(each.label) is type(each.each)
    return each.label if is_built_in else str(each.declared.path or "")


def _spec(each: Description) -> str | None:
    """It is read back, since a text may hold what looks like another parameter, and a file may have been changed."""
    values = each.changed()
    spec = f"{_name(each)}:{','.join(f'{name}={_text(value)}' for name, value in values.items())}".removesuffix(":")
    with suppress(PostFXError):
        ours, read = (pass_table(described, Path.cwd()) for described in (each, describe(parse_effect(spec))))
        if ours == read:
            return spec
    return None


def _text(value: Any) -> str:
    if isinstance(value, Pass):
        return _name(describe(value))
    if isinstance(value, (tuple, list)):
        return ",".join(map(_text, value))
    if isinstance(value, (bool, float)):
        return str(value).lower().removesuffix(".0")
    return (spelling(value) or "") if callable(value) else str(value)
