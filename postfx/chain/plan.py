"""Which passes are drawn together. No GL here."""

import functools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..gl.declarations import declarations
from ..gl.source import Source, parse
from .base import Effect, Pass
from .fusion import Layout, Stage, can_join, compose, fits_blocks, own_shader

_AT_DEFAULT = "AT_DEFAULT_"
_DRAWN = parse(own_shader("drawn.frag"), "drawn.frag")


class Mode(NamedTuple):
    fuse: bool = True
    clamp: bool = True
    """Whether each pass's result is held to 0..1."""
    settled: bool = False
    """Whether it may be compiled in that a parameter is at its default, so that changing it compiles again."""
    opaque: bool = False
    """Whether alpha means nothing here, as on a screen."""


@dataclass(frozen=True)
class Step:
    """One draw of a group of passes or, with no stages and one pass, that pass's own draws."""

    passes: tuple[Pass, ...] = ()
    stages: tuple[Stage, ...] = ()
    clamp: bool = False
    reads: Layout = "texture"
    writes: Layout = "texture"
    target_clamps: bool = False
    scopes: tuple[tuple[int, int], ...] = field(default=(), compare=False)
    """Names each pass's history: which object it is, and which time that object appears."""

    @property
    def is_custom(self) -> bool:
        return bool(self.passes) and not self.stages

    @property
    def keeps_history(self) -> bool:
        return bool(self.stages) and self.stages[-1].keeps_history

    @property
    def covers_input(self) -> bool:
        """Whether, with the opacity that it has now, none of its input's colour can show."""
        return bool(self.stages) and self.stages[0].ignores_rgb and self.passes[0]._is_plain()

    @functools.cached_property
    def fragment(self) -> Source:
        return compose(self.stages, self.clamp, self.reads, self.writes, self.target_clamps and not self.keeps_history)

    @functools.cached_property
    def label(self) -> str:
        return " + ".join(each._label() for each in self.passes) or "convert"


def is_shader(each: Pass) -> bool:
    return type(each).on_render_image is Effect.on_render_image


@functools.lru_cache(maxsize=256)
def _asked_about(source: Source) -> list[str]:
    return sorted(word.removeprefix(_AT_DEFAULT) for word in declarations(source).words if word.startswith(_AT_DEFAULT))


def _at_default(each: Pass, source: Source) -> tuple[str, ...]:
    """A software driver runs both sides of every branch, so only the preprocessor can spare it work."""
    parameters = each._parameters()
    return tuple(
        _AT_DEFAULT + name
        for name in _asked_about(source)
        if name in parameters and parameters[name].kind != "texture" and getattr(each, name) == parameters[name].default
    )


def stage_of(each: Pass, settled: bool) -> Stage:
    if isinstance(each, Effect) and is_shader(each):
        source, prepares = each._source(), type(each).prepare is not Effect.prepare
    else:
        source, prepares = _DRAWN, True
    masked = each._common("mask") is not None
    fades = not settled or masked or each._common("opacity") != 1
    return Stage(
        source,
        each._common("blend"),
        masked,
        prepares,
        each._wants_output(),
        fades,
        _at_default(each, source) * settled,
    )


def signature(passes: Sequence[Pass], mode: Mode) -> Hashable:
    """Changes whenever the plan would. A plan holds its passes, so their ids stay theirs."""

    def of(each: Pass) -> Hashable:
        source = each._source() if isinstance(each, Effect) and is_shader(each) else None
        opaque = (mode.settled or source is None) and each._common("opacity") == 1
        defaults = mode.settled and source and _at_default(each, source)
        return id(each), source, opaque, defaults, each._common("blend"), each.mask is None

    return mode, *map(of, passes)


def plan(passes: Sequence[Pass], mode: Mode, target_clamps: bool = True) -> list[Step]:
    """`target_clamps` says that the textures drawn into hold only 0 to 1 anyway."""
    steps: list[Step] = []
    seen: list[int] = []
    for each in passes:
        stage, scope = stage_of(each, mode.settled), (id(each), seen.count(id(each)))
        seen.append(id(each))
        last = steps[-1] if steps else Step()
        if not is_shader(each) and each._is_plain() and not stage.keeps_history and (target_clamps or not mode.clamp):
            steps.append(Step((each,), scopes=(scope,)))
        elif mode.fuse and last.stages and can_join(last.stages, stage):
            steps[-1] = replace(
                last, passes=(*last.passes, each), stages=(*last.stages, stage), scopes=(*last.scopes, scope)
            )
        else:
            steps.append(Step((each,), (stage,), mode.clamp, target_clamps=target_clamps, scopes=(scope,)))
    return steps


def with_ends(steps: Sequence[Step], reads: Layout, writes: Layout) -> list[Step]:
    """Lets the first and last draws convert from and to YUV, or adds draws that do."""
    steps = list(steps)
    if not steps or (reads != "texture" and (steps[0].is_custom or steps[0].stages[0].needs_texture)):
        steps.insert(0, Step())
    last = steps[-1]
    if last.keeps_history or (writes == "blocks" and (last.is_custom or not fits_blocks(last.stages))):
        steps.append(Step())
    if reads == "blocks" and (writes != "blocks" or len(steps) > 1):
        reads = "planes"
    steps[0] = replace(steps[0], reads=reads)
    steps[-1] = replace(steps[-1], writes=writes)
    return steps
