"""What a shader's text says of how it reads its input, and roughly what it costs."""

import functools
import re
from typing import NamedTuple

from ..errors import ShaderError
from ..gl.declarations import declarations
from ..gl.source import Source, join

_FUNCTION = re.compile(r"\b(\w+)\s*\([^(){};]*\)\s*\{|[{}]")
_OPERATOR = re.compile(r"[-+*/<>^&?]|\w\s*\(")
_PIXEL_READS = ("source_pixel", "source_in_block")
_SLOW_CALLS = {
    **dict.fromkeys(("texelFetch", *_PIXEL_READS), 0.3),
    **dict.fromkeys(("texture", "textureLod", "source", "source_at", "previous"), 0.7),
    **dict.fromkeys(("pow", "exp", "exp2", "log", "log2", "sin", "cos", "tan", "atan"), 0.4),
    **dict.fromkeys(("to_linear", "to_srgb"), 0.35),  # for their square roots
}
_OPERATORS_IN_A_DRAW, _ROUNDS_OF_A_LOOP = 70, 9
# These see the grid of fragments, which is not the grid of pixels when a fragment shades several.
_NEED_A_FRAGMENT_EACH = ("gl_FragCoord", "dFdx", "dFdy", "fwidth")
_CONDITIONAL = re.compile(r"\s*#\s*(ifdef|ifndef|if|elif|else|endif)\b\s*(\w*)")
_TESTED = re.compile(r"(?:#\s*ifn?def|\bdefined)[\s(]+(\w+)")
_FRAMES = re.compile(r"\s*#\s*pragma\s+frames\b(.*)")


class Analysis(NamedTuple):
    """In doubt, each is the cautious answer. Only speed depends on the counts."""

    cost: float
    """Of `effect()`, in units of the cheapest full-size draw."""
    reads: float
    """Calls of `source_pixel()` for each pixel."""
    filters: bool
    """Whether it needs its input as a texture, as `source()` does."""
    uses_blocks: bool
    """Whether the pixels of a block make the same reads."""
    uses_color: bool
    uses_rgb: bool
    """Whether it takes more than alpha from the pixel's own colour."""
    reads_frames: bool
    """Whether it calls `source_at()`."""
    reads_previous: bool
    can_repeat: bool
    """Whether it draws the same when one fragment runs it for several pixels."""
    can_share: bool
    """False if `##` makes names, which cannot be kept from clashing."""
    samplers: int
    length: int
    """Of the code that `effect()` runs, in characters."""

    @property
    def is_pointwise(self) -> bool:
        return not (self.reads or self.filters or self.reads_frames or self.reads_previous)


@functools.lru_cache(maxsize=512)
def analysis(source: Source) -> Analysis:
    found, text = declarations(source), source.text
    cost, reads, length = _counts(_assuming_own_macros(source)).get("effect", (float("inf"), 0.0, len(text)))
    is_uncounted = not reads or found.pastes or found.through_macros.intersection(_PIXEL_READS)
    calls_reads = any(map(found.may_call, _PIXEL_READS))
    heads = re.findall(r"\beffect\b(?:\s*\(\s*vec4\s+(\w+))?", text)
    color = heads[0] if len(heads) == 1 and not found.pastes else ""
    is_plain = color and not found.macros and "discard" not in found.words
    return Analysis(
        cost=cost,
        reads=reads if calls_reads else 0.0,
        filters=found.may_call("source") or found.may_use("pf_source") or (calls_reads and bool(is_uncounted)),
        uses_blocks=found.may_use("block_corner") or found.may_call("source_in_block"),
        uses_color=not color or len(re.findall(rf"\b{color}\b", text)) > 1,
        uses_rgb=not is_plain or len(re.findall(rf"\b{color}\b(?!\.a\b)", text)) > 1,
        reads_frames=found.may_call("source_at") or declared_frames(source) is not None,
        reads_previous=found.may_call("previous"),
        can_repeat=not (found.has_variables or any(map(found.may_use, _NEED_A_FRAGMENT_EACH))),
        can_share=not found.pastes,
        samplers=sum(uniform.type.startswith("sampler") for uniform in found.uniforms),
        length=len("".join(text.split())) if found.macros else length,
    )


def _assuming_own_macros(source: Source) -> str:
    """The likely text, for counting: a macro is taken to be on if it is defined anywhere, and otherwise off."""
    macros = declarations(source).macros
    return variant(source, tuple((name, name in macros) for name in sorted(set(_TESTED.findall(source.text))))).text


def _counts(text: str) -> dict[str, tuple[float, float, int]]:
    """Each function's cost, its reads of the input, and its length with that of the functions that it calls."""
    counts: dict[str, tuple[float, float, int]] = {}
    depth, name, start = 0, "", 0
    for mark in _FUNCTION.finditer(text):
        if not depth:
            name, start = mark[1], mark.end()
        depth += -1 if mark[0] == "}" else 1
        if depth:
            continue
        body = text[start : mark.start()]
        calls = re.findall(r"\b(\w+)\s*\(", body)
        cost = len(_OPERATOR.findall(body)) / _OPERATORS_IN_A_DRAW + sum(_SLOW_CALLS.get(call, 0) for call in calls)
        reads: float = sum(call in _PIXEL_READS for call in calls)
        length = len("".join(body.split()))
        for inner_cost, inner_reads, inner_length in (counts[call] for call in calls if call in counts):
            cost, reads, length = cost + inner_cost, reads + inner_reads, length + inner_length
        rounds = _ROUNDS_OF_A_LOOP ** min(calls.count("for") + calls.count("while"), 3)
        counts[name] = rounds * cost, rounds * reads, length
    return counts


@functools.lru_cache(maxsize=512)
def keywords_of(source: Source) -> tuple[str, ...]:
    """The macros that it tests for, and does not define."""
    return tuple(sorted(set(_TESTED.findall(source.text)) - declarations(source).macros))


@functools.lru_cache(maxsize=512)
def variant(source: Source, keywords: tuple[tuple[str, bool], ...]) -> Source:
    """With the keywords that are on defined, and without the lines that `#ifdef` then leaves out."""
    is_on = dict(keywords)
    taken: list[bool | None] = []  # for each open branch; None if only the compiler can tell
    lines = []
    for line in source.text.split("\n"):
        match = _CONDITIONAL.match(line)
        directive, name = match.groups() if match else ("", "")
        if directive.startswith("if"):
            is_known = directive != "if" and name in is_on
            taken.append(is_on[name] == (directive == "ifdef") if is_known else None)
        elif directive and taken:
            was_taken = taken.pop()
            if directive != "endif":
                taken.append(not was_taken if directive == "else" and was_taken is not None else None)
        lines.append(line if directive or False not in taken else "")
    return join([*(f"#define {name}" for name in is_on if is_on[name]), source.with_text("\n".join(lines))])


@functools.lru_cache(maxsize=512)
def declared_frames(source: Source) -> tuple[int, int] | None:
    """What `#pragma frames` says."""
    for line, origin in zip(source.text.split("\n"), source.origins, strict=True):
        if pragma := _FRAMES.match(line):
            if not (ends := re.fullmatch(r"\s+([-+]?\d{1,9})[\s,]+([-+]?\d{1,9})\s*", pragma[1])):
                raise ShaderError(f"{origin}: write the first and the last offset, as in `#pragma frames -2 3`.")
            return int(ends[1]), int(ends[2])
    return None
