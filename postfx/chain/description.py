"""All that the engine knows of a pass. Plans, fingerprints, hot reload and run-up ask here, and never the pass.

A uniform may take the name of any attribute or method, so those are reached through the class.
"""

import functools
import numbers
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from .. import limits
from ..errors import ParameterError, PostFXError
from ..gl.declarations import declarations
from ..gl.source import Source
from ..metadata.rules import Metadata
from .base import Effect, Group, Pass, Window
from .declaration import COMMON, declaration_of
from .effect_code import effect_code
from .frame import showing
from .hints import Hints, from_text
from .plugins import is_built_in
from .shader_pass import LoadedPass
from .signal import Signal, files_of, within

Size = tuple[int, int]


@functools.cache
def _overridden(cls: type) -> frozenset[str]:
    """The methods of its kind of pass that a class replaces with its own."""
    base = next(base for base in (Group, Effect, Pass) if issubclass(cls, base))
    names = [name for name in dir(base) if not name.startswith("_") and callable(getattr(base, name))]
    return frozenset(name for name in names if callable(own := getattr(cls, name)) and own is not getattr(base, name))


class Description:
    """A view of a pass as it is now."""

    __slots__ = ("declared", "each", "label", "overrides", "parameters")

    def __init__(self, each: Pass) -> None:
        self.each = each
        self.declared = declaration_of(each)
        self.label, self.parameters = self.declared.label, self.declared.parameters
        self.overrides = _overridden(type(each))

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
    def is_plain(self) -> bool:
        """Whether the result simply replaces the input."""
        return bool(self.common("opacity") == 1 and self.common("blend") == "normal" and self.common("mask") is None)

    @property
    def is_off(self) -> bool:
        return not self.common("enabled") or self.common("opacity") == 0

    # What it draws

    @property
    def is_group(self) -> bool:
        return isinstance(self.each, Group) and "on_render_image" not in self.overrides

    @property
    def code(self) -> Source | None:
        """Its `effect()`; None if it makes its own draws."""
        if not isinstance(self.each, Effect) or "on_render_image" in self.overrides:
            return None
        return self.declared.code or effect_code(self.each)

    @property
    def is_ours(self) -> bool:
        """Whether postfx wrote all of it."""
        return is_built_in(self.each) and not isinstance(self.each, LoadedPass)

    def hints(self, code: Source, prepares: bool) -> Hints:
        guessed, kind = from_text(code, prepares), cast(Any, type(self.each))
        return (
            guessed._replace(**kind.hints(self.each)).coarse() if hasattr(kind, "hints") and self.is_ours else guessed
        )

    @property
    def makes_alpha(self) -> bool:
        return type(self.each).makes_alpha(self.each)

    @property
    def keeps_light(self) -> bool:
        """Whether any of it is drawn at float precision."""
        return any(isinstance(part.each, Group) and part.each.precision == "float" for part in self.parts())

    @property
    def default_metadata(self) -> Metadata:
        """A file's tags must not give away what its picture hides."""
        limited = {id(inner.each) for part in self.parts() if part.common("mask") is not None for inner in part.parts()}
        hiders = (part.each for part in self.parts() if "hides" in part.overrides)
        return "private" if any(type(each).hides(each, id(each) in limited) for each in hiders) else "keep"

    def output_size(self, size: Size) -> Size:
        if "output_size" not in self.overrides:
            return size
        with showing(None):  # so that it cannot come to depend on the frame
            result: Any = type(self.each).output_size(self.each, *size)
        is_pair = isinstance(result, (tuple, list)) and len(result) == 2
        if not is_pair or not all(isinstance(side, numbers.Real) and not side < 1 and side % 1 == 0 for side in result):
            raise ParameterError(f"{self.label}: output_size() must give two whole numbers from 1, not {result!r}.")
        limits.check_frame_size(int(result[0]), int(result[1]), f"The result of {self.label}")
        return int(result[0]), int(result[1])

    def input_window(self, size: Size) -> Window:
        return type(self.each).input_window(self.each, *size)

    # What it holds

    def members(self, off_too: bool = False) -> list["Description"]:
        """A chain's passes. Those of an inner chain stand in its place, if it only groups them."""
        found = []
        for member in self._members(off_too, (self.each,)):
            found.append(member)
            if len(found) > limits.PASSES:
                raise ParameterError(f"A chain holds at most {limits.PASSES} passes.")
        return found

    def _members(self, off_too: bool, outer: tuple[Pass, ...]) -> Iterator["Description"]:
        chain = self.each
        assert isinstance(chain, Group)
        for each in chain.passes:
            member = describe(each, outer)
            is_alike = isinstance(each, Group) and each.precision == chain.precision and each.fuse >= chain.fuse
            if is_alike and each.enabled and member.is_plain:
                yield from member._members(off_too, (*outer, each))
            elif off_too or not member.is_off:
                yield member

    def parts(self, off_too: bool = False, outer: tuple[Pass, ...] = ()) -> Iterator["Description"]:
        """Itself, and every pass inside it or given to it as a texture."""
        if off_too or not self.is_off:
            yield self
            inner = self.each.passes if isinstance(self.each, Group) else []
            for each in (*inner, *(value for value in self.settings().values() if isinstance(value, Pass))):
                yield from describe(each, within := (*outer, self.each)).parts(off_too, within)

    def _signals(self) -> list[Signal]:
        return [value for value in self.settings().values() if isinstance(value, Signal)]

    @property
    def all_signals(self) -> list[Signal]:
        """Of every part that is drawn, with those that they are made from."""
        return [signal for part in self.parts() for each in part._signals() for signal in within(each)]

    @property
    def hears(self) -> bool:
        """Whether the input's sound may matter."""
        return any(signal.hears for signal in self.all_signals)

    @property
    def sees(self) -> bool:
        """Whether a signal may need the input's pixels."""
        return any(signal.kind in ("any", "mask") for signal in self.all_signals)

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

    # History

    def keeps_output(self, code: Source | None) -> bool:
        """Whether the chain must keep its result for the next frame."""
        return bool(self._class_setting("keeps_history") or (code and declarations(code).may_call("previous")))

    def _class_setting(self, name: str) -> Any:
        return getattr(Pass if name in self.parameters else self.each, name)

    @property
    def run_up(self) -> int | None:
        """How many earlier frames the picture depends on; None for all of them."""
        frames = []
        for part in self.parts():
            frames += [part.declared.run_up, *(signal.run_up for signal in part._signals())]
            frames.append(part._class_setting("run_up") if part.keeps_output(part.code) else 0)
        return None if None in frames else sum(filter(None, frames))

    @property
    def reads_step(self) -> bool:
        """Whether the time of the frame before may matter. With a user's own Python, it may."""
        for part in self.parts():
            has_python = not is_built_in(part.each) and part.overrides & {"on_render_image", "prepare", "uniforms"}
            if has_python or part.declared.reads_step or not all(map(is_built_in, part._signals())):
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


def describe(each: Any, outer: tuple[Pass, ...] = ()) -> Description:
    """`outer` are the passes that hold this one."""
    if not isinstance(each, Pass):
        hint = f" Write {each.__name__}()." if isinstance(each, type) else ""
        raise ParameterError(f"A chain is made of passes, and {each!r} is not one.{hint}")
    if id(each) in map(id, outer):
        raise ParameterError(f"A {'chain' if isinstance(each, Group) else 'pass'} cannot contain itself.")
    return Description(each)
