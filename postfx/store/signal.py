"""A signal: a node that works out one value for each frame, from the inputs that it declares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np

from ..gl.arrays import Array
from ..vision.model import Model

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
    """A mask or a point lies on the chain's input, and follows the passes that move pixels. A shape depends only on
    a size, and lies on the pass that uses it. A table is a texture that lies nowhere."""
    run_up: int | None = 0
    """How many earlier frames what it remembers depends on; None for all. Unless it is 0, frames go in order."""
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
    """After a pass that moves pixels, or after any pass, it is worked out on the picture there, not on the input."""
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
            kind=getattr(self.inner, "kind", "number"), measured_after=getattr(self.inner, "measured_after", None)
        )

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


def evaluate(source: Callable[..., Any], frame: "Frame") -> Any:
    """Of a signal, or a function of time."""
    return source(frame) if isinstance(source, Signal) else frame.of_time(source)


def key_of(node: Any) -> Hashable:
    """Equal signals share their results. One that cannot be compared has its own."""
    try:
        hash(node)
    except TypeError:
        return id(node)
    key: Hashable = node
    return key


def inputs_of(signal: Signal) -> list[Input]:
    """Those that it declares; or else the signals among its fields."""
    if (declared := signal.inputs()) is None:
        return [Input(each, None, is_optional=True) for each in vars(signal).values() if isinstance(each, Signal)]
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
