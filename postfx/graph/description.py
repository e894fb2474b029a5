"""What a pass declares, and what it holds. The engine asks here, and never the pass.

A uniform may take the name of any attribute or method, so those are reached through the class.
"""

import itertools
import numbers
import weakref
from collections.abc import Iterator
from typing import Any, Literal, Self, cast, get_args

from .. import limits
from ..errors import ParameterError
from ..gl.declarations import declarations
from ..gl.source import Source
from ..parameters.declaration import COMMON, BasePass, declaration_of
from ..store.plan import Range, widest
from ..store.signal import Signal, placed_parts, within
from .analysis import analysis, declared_frames
from .draw import Size
from .effect_code import effect_code
from .graph import recording

Kind = Literal["pixel", "filter", "warp"]
LightRange = Literal["any", "light", "display", "tones", "flat"]

_KINDS = get_args(Kind)
_serials: dict[int, int] = {}
_counter = itertools.count()
_DRAWING_METHODS = frozenset({"on_render_image", "prepare", "uniforms"})


class Description:
    """A view of a pass as it is now."""

    def __init__(self, each: Any, outer: tuple[Any, ...] = ()) -> None:
        """`outer` are the passes that hold this one."""
        if not isinstance(each, BasePass):
            hint = f" Write {each.__name__}()." if isinstance(each, type) else ""
            if callable(each) and not hint:
                hint = (
                    f" To run a function of the frame and the time, write ArrayPass({getattr(each, '__name__', 'it')})."
                )
            raise ParameterError(f"A chain is made of passes, and {each!r} is not one.{hint}")
        self.each: Any = each
        self.role = type(each)._role
        if id(each) in map(id, outer):
            raise ParameterError(f"A {'chain' if self.role == 'group' else 'pass'} cannot contain itself.")
        self.within = (*outer, each)
        self.declared = declaration_of(each)
        self.label, self.parameters = self.declared.label, self.declared.parameters
        self.overrides: frozenset[str] = cast(Any, type(each))._overrides()

    # Parameters

    def settings(self) -> dict[str, Any]:
        """As they were given: signals and functions are not worked out."""
        return {name: getattr(self.each, name) for name in self.parameters}

    def changed(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        defaults = {name: parameter.default for name, parameter in self.parameters.items()}
        return {n: v for n, v in self.settings().items() if hasattr(v, "shape") or v != defaults[n]}

    def common(self, name: str) -> Any:
        return getattr(self.each, name) if name in self.declared.common else COMMON[name].default

    @property
    def mixing(self) -> tuple[Any, str, Any]:
        """Its opacity, its blend and its mask."""
        if len(self.declared.common) == len(COMMON):
            return self.each.opacity, self.each.blend, self.each.mask
        return self.common("opacity"), self.common("blend"), self.common("mask")

    @property
    def is_plain(self) -> bool:
        """Whether the result simply replaces the input."""
        opacity, blend, mask = self.mixing
        return bool(opacity == 1 and blend == "normal" and mask is None)

    @property
    def is_off(self) -> bool:
        return not self.common("enabled") or self.common("opacity") == 0

    # What it draws

    @property
    def is_group(self) -> bool:
        return self.role == "group" and "on_render_image" not in self.overrides

    @property
    def code(self) -> Source | None:
        """Its `effect()`; None if it makes its own draws."""
        if self.role != "effect" or "on_render_image" in self.overrides:
            return None
        return self.declared.code or effect_code(self.each)

    @property
    def has_python(self) -> bool:
        """Whether it has methods of its own that may draw."""
        return not self.overrides.isdisjoint(_DRAWING_METHODS)

    def kind(self, code: Source | None) -> Kind | None:
        """None if it may move pixels, and does not say how."""
        declared: Any = self.class_setting("kind")
        if isinstance(declared, str) and declared in _KINDS:
            return cast(Kind, declared)
        if code and "source_uv" in declarations(code).names:
            return "warp"
        if code and "prepare" not in self.overrides and analysis(code).is_pointwise:
            return "pixel"
        return "pixel" if "input_window" in self.overrides else None

    def is_pointwise_with(self, code: Source) -> bool:
        """Whether its shader needs only the pixel's own colour, in this frame."""
        each, facts = self.each, analysis(code)
        return facts.is_pointwise and each.kind is None and each.frame_range == (0, 0) and each.keeps_history is False

    @property
    def is_pointwise(self) -> bool:
        """Whether all of it is effects that need only each pixel's own colour, and so one draw."""
        for part in self.parts():
            code = part.code
            is_simple = code and part.kind(code) == "pixel" and analysis(code).is_pointwise
            if not (part.is_plain if part.is_group else is_simple) or part.overrides & {"input_window"}:
                return False
        return not self.uses_pixels

    @property
    def makes_alpha(self) -> bool:
        return bool("makes_alpha" in self.overrides and type(self.each).makes_alpha(self.each))

    @property
    def keeps_light(self) -> bool:
        """Whether any of it is drawn at float precision."""
        return any(part.role == "group" and part.each.precision == "float" for part in self.parts())

    @property
    def light_range(self) -> LightRange:
        declared: LightRange = self.class_setting("light_range")
        return declared if declared in get_args(LightRange) else "any"

    @property
    def maps_to_display(self) -> bool:
        return any(part.is_plain and part.class_setting("maps_to_display") is True for part in self.parts())

    @property
    def maps_color(self) -> bool:
        """A subclass may have another shader, so it must say so again."""
        return vars(type(self.each)).get("maps_color") is True

    def output_size(self, size: Size) -> Size:
        if "output_size" not in self.overrides:
            return size
        with recording(None):  # so that it cannot come to depend on the frame
            result: Any = type(self.each).output_size(self.each, *size)
        is_pair = isinstance(result, (tuple, list)) and len(result) == 2
        if not is_pair or not all(isinstance(side, numbers.Real) and not side < 1 and side % 1 == 0 for side in result):
            raise ParameterError(f"{self.label}: output_size() must give two whole numbers from 1, not {result!r}.")
        limits.check_frame_size(int(result[0]), int(result[1]), f"The result of {self.label}")
        return int(result[0]), int(result[1])

    # What it holds

    def members(self, off_too: bool = False) -> list[Self]:
        """A chain's passes. Those of an inner chain stand in its place, if it only groups them."""
        found = list(itertools.islice(self._members(off_too), limits.PASSES + 1))
        if len(found) > limits.PASSES:
            raise ParameterError(f"A chain holds at most {limits.PASSES} passes.")
        return found if off_too else self._joined(found)

    def _joined(self, members: list[Self]) -> list[Self]:
        """Some passes, such as mpv's hooks, work as one when they follow each other, each with its whole result."""
        found: list[Self] = []
        for join, group in itertools.groupby(members, lambda each: each.each._join if each.is_plain else None):
            row = list(group)
            found += [type(self)(join([each.each for each in row]), self.within)] if join and len(row) > 1 else row
        return found

    def _members(self, off_too: bool) -> Iterator[Self]:
        chain = self.each
        for each in chain.passes:
            member = type(self)(each, self.within)
            is_alike = member.role == "group" and each.precision == chain.precision and each.fuse >= chain.fuse
            if is_alike and each.enabled and member.is_plain:
                yield from member._members(off_too)
            elif off_too or not member.is_off:
                yield member

    def parts(self, off_too: bool = False) -> Iterator["Description"]:
        """Itself, and every pass inside it or given to it as a texture."""
        if off_too or not self.is_off:
            yield self
            inner = self.each.passes if self.role == "group" else []
            for each in (*inner, *(value for value in self.settings().values() if isinstance(value, BasePass))):
                yield from Description(each, self.within).parts(off_too)

    @property
    def own_signals(self) -> list[Signal]:
        """Those that this one pass reads."""
        declared = type(self.each).signals(self.each) if "signals" in self.overrides else ()
        given = ((name, value) for name, value in self.settings().items() if isinstance(value, Signal))
        used = (*declared, *(self.as_used(name, signal) for name, signal in given))
        return [part for signal in used for part in placed_parts(signal)]

    def as_used(self, parameter: str, signal: Signal) -> Signal:
        """In doubt a mask covers more, and so one of what is kept in view keeps less."""
        declared = self.parameters[parameter]
        return signal.narrowed if declared.mask == "keeps" else signal.as_point if declared.is_point else signal

    @property
    def root_signals(self) -> list[Signal]:
        """Those that any part that is drawn reads."""
        return [signal for part in self.parts() for signal in part.own_signals]

    @property
    def all_signals(self) -> list[Signal]:
        """The same, with those that they are made from."""
        return [signal for root in self.root_signals for signal in within(root)]

    @property
    def uses_audio(self) -> bool:
        """Whether the input's sound may matter."""
        return any(signal.uses_audio for signal in self.all_signals)

    @property
    def uses_pixels(self) -> bool:
        """Whether a signal may need the input's pixels."""
        return any(signal.kind in ("any", "mask", "point") or signal.reads_pixels for signal in self.all_signals)

    @property
    def shows_a_pass(self) -> bool:
        """Whether it shows a pass that it was given, which may have put things anywhere."""
        return any(isinstance(value, BasePass) for name, value in self.settings().items() if name != "mask")

    # What it reads of other frames

    def keeps_output(self, code: Source | None) -> bool:
        """Whether the chain must keep its result for the next frame."""
        return bool(self.class_setting("keeps_history") or (code and analysis(code).reads_previous))

    def frame_range(self, code: Source | None) -> Range:
        """The first and the last offset at which it reads its input."""
        ranges = [self.class_setting("frame_range"), declared_frames(code) if code else None]
        if ranges == [(0, 0), None]:
            return 0, 0
        return widest(self.label, [each for each in ranges if each is not None])

    def class_setting(self, name: str) -> Any:
        """None if a parameter has taken the name."""
        return None if name in self.parameters else getattr(self.each, name)


def describe(each: Any) -> Description:
    return Description(each)


def serial(each: Any) -> int:
    """Unlike an id, no later pass gets the same. Nor does a copy."""
    if id(each) not in _serials:
        _serials[id(each)] = next(_counter)
        weakref.finalize(each, _serials.pop, id(each), None)
    return _serials[id(each)]
