"""A signal: a node that works out one value for each frame, from the inputs that it declares."""

import numbers
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np

from ..errors import ParameterError
from ..gl.arrays import Array
from ..vision.model import Model
from .operations import OPERATIONS, of_masks, of_numbers

if TYPE_CHECKING:
    from .frame import Frame

Mover = Callable[[float, float], tuple[tuple[float, float], Array]]
"""Takes a place in uv. Gives where it is now, and the 2x2 matrix that turns and scales a step there, in heights."""


class Look(NamedTuple):
    """One picture on which a point is found: the chain's input, or the picture at the pass that uses it."""

    frame: "Frame"
    move: Mover
    is_exact: bool = True
    """False if a pass since then may have moved things without saying how."""


class Input(NamedTuple):
    """Another signal that one reads, and the first and the last offset of the frames in which it does."""

    signal: "Signal"
    offsets: tuple[int, int] | None = (0, 0)
    """None stands for the reader's own `frame_range` and `time_range`."""
    is_optional: bool = False
    """Whether it is seldom read, and so is not worked out ahead."""


class Signal(ABC):
    """Goes wherever a parameter takes a number or a texture. Make it a frozen dataclass, and override `value`."""

    kind: Literal["any", "number", "mask", "point", "shape", "table"] = "any"
    """It is "any", "number", or one of these. A "mask" or a "point" lies on the chain's input, and follows the passes
    that move pixels. A "shape" is an array that depends only on the size. A "table" is any other texture."""
    run_up: int | None = 0
    """The number of earlier frames that it remembers, or None for all. `--start` and `--jobs` decode that many first.
    Unless it is 0, frames go in order."""
    can_split: bool = True
    """False if it may remember more than it declares, so that one process must show it every frame."""
    frame_range: tuple[int, int] = (0, 0)
    """The first and the last offset that it gives to `frame.at`."""
    time_range: tuple[float, float] = (0.0, 0.0)
    """The same in seconds, for `frame.around`."""
    reads_pixels: ClassVar[bool] = False
    """Whether it does though it is a number or a table, and declares no inputs."""
    has_text: ClassVar[bool] = True
    """Whether it is offered as `@name`."""
    second_look: ClassVar[Literal["add", "replace"] | None] = None
    """After a pass that may have moved pixels and does not say how, it is worked out again on the picture there. This
    says what that does to the first result."""
    must_miss_nothing: bool = False
    """Whether it takes that second look after any pass that may have brought something into view."""
    measured_after: ClassVar[Literal["warps", "passes"] | None] = None
    """It sees the picture at its place in the chain, and not the input, after a pass that moves pixels ("warps") or
    after any pass ("passes")."""
    example = ""
    """Its arguments as text, for the panel to start from."""
    variants: ClassVar[dict[str, str]] = {}
    """Names that text gives in place of the class's, with their summaries. The name is the first argument."""
    fewest_arguments: ClassVar[int] = 1
    """That text may give, if it gives any."""
    outlines_people: ClassVar[bool] = False
    """Whether it is a mask of faces, of people or of their room. A pass that is given one is taken to hide them."""
    uses_audio: ClassVar[bool] = False
    """Whether it may read the frame's sound."""

    is_drawn_in_place: bool = False
    """Whether it is a texture that is put together at the pass that reads it, from its `operands` as they lie there."""

    def inputs(self) -> "Sequence[Signal | Input] | None":
        """The signals that `value` reads, such as `Scaled(64, 64)`. A plain one is read over this one's whole range.

        A signal that declares them is worked out ahead of the drawing, on other threads. One that does not is worked
        out on the thread that draws, when its frame is drawn.
        """
        return None

    @property
    def models(self) -> tuple[Model, ...]:
        """Those that it runs, so that they can be sent to workers. By default, those that it or its class holds."""
        holders = [vars(self), *map(vars, type(self).__mro__)]
        return tuple(value for holder in holders for value in holder.values() if isinstance(value, Model))

    def idleness(self, end: float | None) -> str | None:
        """Why it can do nothing in a film that ends then, as the rest of a sentence."""
        return None

    @abstractmethod
    def value(self, frame: "Frame") -> Any:
        """A number, a vector, or an array that covers the frame."""

    def __call__(self, frame: "Frame") -> Any:
        """The value, worked out once a frame however many ask for it or for an equal signal."""
        return frame.value_of(self)

    def __invert__(self) -> "Signal":
        return Not(self)

    def __and__(self, other: Any) -> "Operation":
        return Operation("and", self, other)

    def __or__(self, other: Any) -> "Operation":
        return Operation("or", self, other)

    def __add__(self, other: Any) -> "Operation":
        return Operation("add", self, other)

    def __sub__(self, other: Any) -> "Operation":
        return Operation("subtract", self, other)

    def __mul__(self, other: Any) -> "Operation":
        return Operation("multiply", self, other)

    def __truediv__(self, other: Any) -> "Operation":
        return Operation("divide", self, other)

    def __rsub__(self, other: Any) -> "Operation":
        return Operation("subtract", other, self)

    def __rtruediv__(self, other: Any) -> "Operation":
        return Operation("divide", other, self)

    def __neg__(self) -> "Operation":
        return Operation("subtract", 0, self)

    __rand__, __ror__, __radd__, __rmul__ = __and__, __or__, __add__, __mul__
    __array_ufunc__ = None  # so that a NumPy number on the left leaves the operator to us

    @property
    def operands(self) -> tuple[Any, ...]:
        """What it was put together from: signals, functions of time and constants."""
        return ()

    @property
    def as_point(self) -> "Signal":
        """Itself, for a parameter that is a place on the picture."""
        return self

    @property
    def inverse_of(self) -> "Signal | None":
        """The mask that this one turns inside out. That is the one that follows a pass."""
        return None

    @property
    def narrowed(self) -> "Signal":
        """The same mask, but it leaves out what is in doubt."""
        return self

    def moved(self, looks: Sequence[Look]) -> Any:
        """A point's value further along a chain, from the input and then from any second look."""
        return looks[-1].move(*self(looks[-1].frame))[0]


@dataclass(frozen=True)
class Not(Signal):
    """A mask turned inside out, or 1 less a number."""

    inner: Signal | Callable[[float], Any]

    def __post_init__(self) -> None:
        vars(self).update(
            kind=getattr(self.inner, "kind", "number"),
            measured_after=getattr(self.inner, "measured_after", None),
            is_drawn_in_place=getattr(self.inner, "is_drawn_in_place", False),
        )

    operation = "not"

    @property
    def operands(self) -> tuple[Any, ...]:
        return (self.inner,)

    def value(self, frame: "Frame") -> Any:
        value = np.asarray(evaluate(self.inner, frame))
        white = np.iinfo(value.dtype).max if value.dtype.kind == "u" and value.ndim > 1 else 1
        if value.shape[2:] == (4,):
            return 1 - (value[..., :3] / white) @ (0.2126, 0.7152, 0.0722) * (value[..., 3] / white)
        return ~value if value.dtype == bool else white - value

    def __invert__(self) -> Signal:
        return self.inverse_of or Not(self)

    @property
    def inverse_of(self) -> Signal | None:
        return self.inner if isinstance(self.inner, Signal) else None


class HasCoordinates(Signal):
    """A point, which `*point` gives as two numbers."""

    @property
    def x(self) -> "Operation":
        return Operation("x", self)

    @property
    def y(self) -> "Operation":
        return Operation("y", self)

    def __iter__(self) -> Iterator["Operation"]:
        return iter((self.x, self.y))


@dataclass(frozen=True, init=False, repr=False)
class Operation(HasCoordinates):
    """What an operator makes of signals. It is a mask if one of them is, and follows the picture as they do."""

    operation: str
    given: tuple[Any, ...]

    has_text = False

    def __init__(self, operation: str, *given: Any) -> None:
        given = tuple(tuple(each) if isinstance(each, list) else each for each in given)
        for each in given:
            parts = each if isinstance(each, tuple) else (each,)
            if not (callable(each) or (parts and all(isinstance(part, numbers.Real) for part in parts))):
                raise ParameterError(f"A signal combines with numbers, keyframes and signals, not with {each!r:.80}.")
        if len(given) != getattr(OPERATIONS[operation], "nin", 1):
            raise ParameterError(f"'{operation}' takes {getattr(OPERATIONS[operation], 'nin', 1)}, not {len(given)}.")
        signals = [each for each in given if isinstance(each, Signal)]
        if operation in ("x", "y"):
            signals = [each.as_point for each in signals]
        kinds = {each.kind for each in signals} | ({"point"} if operation == "point" else set())
        is_mask = bool(kinds & {"mask", "shape", "table"}) and len(given) == 2
        kind = "mask" if is_mask else next((each for each in ("point", "any") if each in kinds), "number")
        vars(self).update(operation=operation, given=given, kind=kind, is_drawn_in_place=is_mask)
        for name in ("second_look", "measured_after") if not is_mask else ():
            vars(self)[name] = next(filter(None, (getattr(each, name) for each in signals)), None)

    @property
    def operands(self) -> tuple[Any, ...]:
        return self.given

    @property
    def _read(self) -> list[Any]:
        wants_point = self.operation in ("x", "y")
        return [each.as_point if wants_point and isinstance(each, Signal) else each for each in self.given]

    @property
    def narrowed(self) -> Signal:
        if self.operation not in ("and", "or"):
            return self
        return Operation(self.operation, *(each.narrowed if isinstance(each, Signal) else each for each in self.given))

    def value(self, frame: "Frame") -> Any:
        values = [evaluate(each, frame) if callable(each) else each for each in self._read]
        if self.kind == "mask" or any(np.ndim(each) > 1 for each in values):
            return of_masks(self.operation, values, frame.width, frame.height)
        return of_numbers(self.operation, values)

    def moved(self, looks: Sequence[Look]) -> Any:
        if self.operation == "point":
            return super().moved(looks)

        def here(each: Any) -> Any:
            if getattr(each, "kind", None) == "point":
                return each.moved(looks if each.second_look else looks[:1])
            return evaluate(each, looks[0].frame) if callable(each) else each

        return of_numbers(self.operation, list(map(here, self._read)))

    def __repr__(self) -> str:
        return f"{self.operation}({', '.join(map(repr, self.given))})"


def placed_parts(signal: Signal) -> list[Signal]:
    """Those that are worked out for a pass that is given this one."""
    operands = [each for each in signal.operands if isinstance(each, Signal)]
    if not (signal.is_drawn_in_place and signal.operands):
        return [signal]
    return [part for each in operands for part in placed_parts(each)]


def evaluate(source: Callable[..., Any], frame: "Frame") -> Any:
    """Of a signal, or a function of time."""
    return source(frame) if isinstance(source, Signal) else frame.of_time(source)


def key_of(node: Any) -> Hashable:
    """Equal signals share their results. One that cannot be compared has its own."""
    try:
        # A frozenset keeps its hash. A dataclass works its own out each time, and leaves its class out of it.
        return frozenset([(type(node), node)])
    except TypeError:
        return id(node)


def inputs_of(signal: Signal) -> list[Input]:
    """Those that it declares; or else the signals among its fields."""
    if (declared := signal.inputs()) is None:
        held = {key_of(each): each for each in (*vars(signal).values(), *signal.operands) if isinstance(each, Signal)}
        return [Input(each, None, is_optional=True) for each in held.values()]
    return [each if isinstance(each, Input) else Input(each, None) for each in declared]


def within(value: Any) -> list[Signal]:
    """A signal and all those that it is made from, each after those that read it. None, for any other value."""
    found: dict[Hashable, Signal] = {}

    def visit(signal: Signal) -> None:
        if key_of(signal) not in found:
            for each in inputs_of(signal):
                visit(each.signal)
            found[key_of(signal)] = signal

    if isinstance(value, Signal):
        visit(value)
    return list(reversed(found.values()))


def files_of(value: Any) -> list[Path]:
    paths = (each for signal in within(value) for each in vars(signal).values() if isinstance(each, Path))
    return list(dict.fromkeys(paths))
