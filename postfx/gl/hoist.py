"""Passing a fragment shader's uniforms through the vertex shader, for software drivers.

llvmpipe checks bounds each time a fragment reads a uniform, and a dozen of them cost as much as the rest of a draw. A
flat input holds the same bits and costs nothing.
"""

import re

from .source import Source, join

PREFIX = "pf_moved"
"""On each uniform that has moved."""

_COMPONENTS = 100  # of llvmpipe's 128
_LITERAL = r"(?:\w+\s*\([-+\d.,\sef]*\)|[-+\d.ef]+)"
_DECLARATION = re.compile(
    rf"\buniform[ \t]+(float|u?int|[iu]?vec([234])|mat4x3)[ \t]+"
    rf"(\w+(?:[ \t]*,[ \t]*\w+)*)([ \t]*=[ \t]*{_LITERAL})?[ \t]*;"
)


def hoisted(vertex: Source, fragment: Source) -> tuple[Source, Source]:
    """The same program. `vertex` must end with the closing brace of its `main`."""
    declared: list[str] = []
    copies: list[str] = []
    room = _COMPONENTS

    def move(match: re.Match[str]) -> str:
        nonlocal room
        kind, names, initializer = match[1], re.findall(r"\w+", match[3]), match[4] or ""
        size = len(names) * (16 if kind == "mat4x3" else int(match[2] or 1))
        if size > room or (initializer and len(names) > 1) or "\n" in match[0]:
            return match[0]
        room -= size
        for name in names:
            declared.append(f"uniform {kind} {PREFIX}{name}{initializer}; flat out {kind} {name};")
            copies.append(f"{name} = {PREFIX}{name};")
        return f"flat in {kind} {match[3]};"

    fragment = fragment.with_text(_DECLARATION.sub(move, fragment.text))
    return join([*declared, vertex.text.rstrip().removesuffix("}"), *copies, "}"]), fragment
