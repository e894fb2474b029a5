"""All that the engine knows of a pass. The graph, fingerprints and hot reload ask here, and never the pass.

A uniform may take the name of any attribute or method, so those are reached through the class.
"""

import itertools
import numbers
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self, cast, get_args

from .. import limits
from ..errors import ParameterError, PostFXError
from ..gl.declarations import declarations
from ..gl.source import Source
from ..metadata.rules import Metadata
from ..parameters.declaration import COMMON, BasePass, declaration_of
from ..signals.faces import Faces, FaceTracks
from ..store.frame import frames_in
from ..store.signal import Signal, files_of, within
from ..system.plugins import is_built_in
from .analysis import analysis, declared_frames
from .draw import Size
from .effect_code import effect_code
from .graph import recording

Kind = Literal["pixel", "filter", "warp"]
LightRange = Literal["any", "light", "display", "tones", "flat"]

_KINDS = get_args(Kind)
_DRAWING_METHODS = frozenset({"on_render_image", "prepare", "uniforms"})


class Description:
    """A view of a pass as it is now."""

    def __init__(self, each: Any, outer: tuple[Any, ...] = ()) -> None:
        """`outer` are the passes that hold this one."""
        if not isinstance(each, BasePass):
            hint = f" Write {each.__name__}()." if isinstance(each, type) else ""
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
        declared: Any = self._class_setting("kind")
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
        declared: LightRange = self._class_setting("light_range")
        return declared if declared in get_args(LightRange) else "any"

    @property
    def maps_to_display(self) -> bool:
        return any(part.is_plain and part._class_setting("maps_to_display") is True for part in self.parts())

    @property
    def maps_color(self) -> bool:
        """A subclass may have another shader, so it must say so again."""
        return vars(type(self.each)).get("maps_color") is True

    def _hiders(self) -> list["Description"]:
        limited = {id(inner.each) for part in self.parts() if part.common("mask") is not None for inner in part.parts()}
        parts = (part for part in self.parts() if "hides" in part.overrides)
        return [part for part in parts if type(part.each).hides(part.each, id(part.each) in limited)]

    @property
    def hides(self) -> bool:
        """Whether any of it may conceal someone or somewhere. Whatever is given a mask of faces or people may."""
        return bool(self._hiders()) or any(signal.outlines_people for part in self.parts() for signal in part._given())

    def _given(self) -> list[Signal]:
        return [signal for value in self.settings().values() for signal in within(value)]

    @property
    def default_metadata(self) -> Metadata:
        """A file's tags must not give away what its picture hides."""
        return "private" if self.hides else "keep"

    @property
    def hides_faces(self) -> bool:
        hiders = {id(part.each) for part in self._hiders()}
        around = [part for part in self.parts() if hiders & {id(inner.each) for inner in part.parts()}]
        return any(isinstance(signal, (Faces, FaceTracks)) for part in around for signal in part._signals())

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

    def _signals(self) -> list[Signal]:
        own = type(self.each).signals(self.each) if "signals" in self.overrides else ()
        return [*own, *(as_used(name, value) for name, value in self.settings().items() if isinstance(value, Signal))]

    @property
    def measuring_signals(self) -> list[Signal]:
        """Those of this one pass that are worked out on the picture that it gets."""
        return [signal for signal in self._signals() if signal.measured_after]

    @property
    def all_signals(self) -> list[Signal]:
        """Of every part that is drawn, with those that they are made from."""
        return [signal for part in self.parts() for each in part._signals() for signal in within(each)]

    @property
    def uses_audio(self) -> bool:
        """Whether the input's sound may matter."""
        return any(signal.uses_audio for signal in self.all_signals)

    @property
    def uses_pixels(self) -> bool:
        """Whether a signal may need the input's pixels."""
        return any(signal.kind in ("any", "mask", "point") or signal.reads_pixels for signal in self.all_signals)

    @property
    def unsupplied(self) -> list[str]:
        """Notes of what some part reads and nothing fills."""
        notes = []
        for part in self.parts():
            lacking = sorted(part.declared.needs - part.changed().keys()) if part.declared.needs else []
            textures = [name for name in lacking if part.parameters[name].kind == "texture"]
            notes += [
                f"{part.label} reads the texture '{name}', and nothing supplies it, so it is one flat colour. "
                f"Give it a picture or video: -e {part.label}:{name}=FILE"
                for name in textures
            ]
            if numbers := [name for name in lacking if name not in textures]:
                notes.append(
                    f"{part.label} reads {', '.join(numbers)}, which a script would set. What is not set is 0, and may "
                    f"leave the picture blank: -e {part.label}:{numbers[0]}=VALUE"
                )
        return notes

    def idle_settings(self, end: float | None) -> list[str]:
        """Notes of what can do nothing in a film that ends then."""
        notes = []
        for part in self.parts():
            for name, value in part.settings().items():
                reasons = [signal.idleness(end) for signal in within(value)]
                notes += [f"{part.label}: '{name}' {reason}, so it does nothing." for reason in reasons if reason]
                start = part.parameters[name].starts_at and getattr(part.each, part.parameters[name].starts_at)
                if end is not None and isinstance(start, float) and start >= end:
                    notes.append(
                        f"{part.label} begins at {start:g} s, after the end, at {end:g} s, so it does nothing."
                    )
        return notes

    # Time

    def keeps_output(self, code: Source | None) -> bool:
        """Whether the chain must keep its result for the next frame."""
        return bool(self._class_setting("keeps_history") or (code and analysis(code).reads_previous))

    @property
    def may_keep_state(self) -> bool:
        """It has to be known before the first frame, so it is read from the names that the class's methods use."""
        return bool(type(self.each)._keepers_called() - vars(self.each).keys() or self._class_setting("keeps_history"))

    def _class_setting(self, name: str) -> Any:
        return None if name in self.parameters else getattr(self.each, name)

    def frame_range(self, code: Source | None) -> tuple[int, int]:
        """The first and the last offset at which it reads its input."""
        ranges = [self._class_setting("frame_range"), declared_frames(code) if code else None]
        if ranges == [(0, 0), None]:
            return 0, 0
        return _widest(self.label, [each for each in ranges if each is not None])

    def signal_range(self, rate: float) -> tuple[int, int]:
        """The same for the frames that the signals of all its parts look at."""
        return _widest(self.label, [signal_range(signal, rate) for part in self.parts() for signal in part._signals()])

    def own_preroll(self) -> int | None:
        """How many earlier frames this one pass must have drawn; None for all of them."""
        code = self.code
        has_state = self.keeps_output(code) or self.may_keep_state
        run_up = self._class_setting("run_up") if has_state else 0
        if run_up is None or self.declared.preroll is None:
            return None
        return int(run_up + self.declared.preroll - self.frame_range(code)[0])

    def preroll(self, rate: float = 30) -> int | None:
        """How many earlier frames the picture depends on; None for all of them."""
        frames = []
        for part in self.parts():
            signals = part._signals()
            frames += [part.own_preroll(), *(signal.run_up for signal in signals)]
            frames.append(max((-signal_range(signal, rate)[0] for signal in signals), default=0))
        return None if None in frames else sum(filter(None, frames))

    def lookahead(self, rate: float) -> int:
        """How many later frames it depends on."""
        frames = self.signal_range(rate)[1]
        for part in self.parts():
            waits = (signal_range(signal, rate)[1] for signal in part.measuring_signals)
            frames += max([part.frame_range(part.code)[1], *waits])
        return frames

    @property
    def draws_its_preroll(self) -> bool:
        """False if only its signals need the frames before a cut."""
        parts = list(self.parts())
        may_lose_track = any(part.layers_move or not (part.is_group or part.kind(part.code)) for part in parts)
        looks_again = may_lose_track and any(signal.second_look for signal in self.all_signals)
        return looks_again or any(part.own_preroll() != 0 or part.measuring_signals for part in parts)

    @property
    def layers_move(self) -> bool:
        """Whether it shows a pass that it was given, which may have put things anywhere."""
        return any(isinstance(value, BasePass) for name, value in self.settings().items() if name != "mask")

    @property
    def reads_step(self) -> bool:
        """Whether the time of the frame before may matter. With a user's own Python, it may."""
        for part in self.parts():
            has_python = part.has_python and not is_built_in(part.each)
            has_signals = any(signal.time_range != (0, 0) or not is_built_in(signal) for signal in part._signals())
            if has_python or has_signals or part.declared.reads_step or part.may_keep_state:
                return True
            if (code := part.code) and declarations(code).may_use("time_step"):
                return True
        return False

    # Files

    @property
    def own_code(self) -> Source | None:
        """The shader of a user's `Effect`, which is not among its settings."""
        with suppress(PostFXError):  # drawing it will say what is wrong
            return None if is_built_in(self.each) else self.code
        return None

    @property
    def sources(self) -> tuple[Path, ...]:
        """The files that define this one pass."""
        return self.declared.files or (code.files if (code := self.own_code) else ())

    @property
    def assets(self) -> tuple[Path, ...]:
        """The files that are read when it draws, in another process too."""
        found: list[Any] = []
        for part in self.parts(off_too=True):
            found += [*part.settings().values(), *(file for signal in part._signals() for file in files_of(signal))]
            found += () if part.declared.files else part.sources
        return tuple(dict.fromkeys(value for value in found if isinstance(value, Path)))

    @property
    def files(self) -> tuple[Path, ...]:
        """Every file of the user's that the picture depends on."""
        return (*self.assets, *(file for part in self.parts(off_too=True) for file in part.declared.files))


def describe(each: Any) -> Description:
    return Description(each)


def as_used(parameter: str, signal: Signal) -> Signal:
    """In doubt, a mask covers more. But `person` is the mask of what stays in view."""
    return signal.narrowed if parameter == "person" else signal


def signal_range(signal: Signal, rate: float) -> tuple[int, int]:
    """With that of the signals that it is made from."""
    ranges = [
        _widest(type(each).__name__, [each.frame_range, frames_in(each.time_range, rate)]) for each in within(signal)
    ]
    return sum(first for first, _ in ranges), sum(last for _, last in ranges)


def _widest(label: str, ranges: list[Any]) -> tuple[int, int]:
    """It always holds the present."""
    for each in ranges:
        is_pair = isinstance(each, (tuple, list)) and len(each) == 2
        if not (is_pair and all(isinstance(end, numbers.Integral) for end in each) and each[0] <= each[1]):
            raise ParameterError(f"{label}: a frame range is a first and a last offset, such as (-2, 3), not {each!r}.")
    first, last = min([0, *(int(each[0]) for each in ranges)]), max([0, *(int(each[1]) for each in ranges)])
    if (count := last - first + 1) > limits.WINDOW_FRAMES:
        raise ParameterError(f"{label} reads a window of {count} frames, and the limit is {limits.WINDOW_FRAMES}.")
    return first, last
