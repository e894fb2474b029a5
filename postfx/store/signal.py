"""Values that are worked out for each frame."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np

from ..errors import ParameterError
from ..gl.arrays import Array, read_only
from .frame import Frame

Mover = Callable[[float, float], tuple[tuple[float, float], Array]]
"""Takes a place in uv. Gives where it is now, and the 2x2 matrix that turns and scales a step there, in heights."""


class Signal(ABC):
    """Goes wherever a parameter takes a number or a texture. Make it a frozen dataclass, and override `value`."""

    kind: Literal["any", "number", "mask", "point", "shape", "table"] = "any"
    """A mask or a point lies on the chain's input, and follows the passes that move pixels. A shape depends only on
    a size, and lies on the pass that uses it. A table is a texture that lies nowhere."""
    run_up: int | None = 0
    """How many earlier frames its value depends on; None for all of them."""
    frame_range: tuple[int, int] = (0, 0)
    """The first and the last offset that it gives to `frame.at`."""
    time_range: tuple[float, float] = (0.0, 0.0)
    """The same in seconds, for `frame.around`."""
    reads_pixels: ClassVar[bool] = False
    """Whether it does though it is a number or a table."""
    has_text: ClassVar[bool] = True
    """Whether it is offered as `@name`."""
    second_look: ClassVar[Literal["add", "replace"] | None] = None
    """After a pass that may have moved pixels and does not say how, it is worked out again on the picture there. This
    says what that does to the first result."""
    measured_after: ClassVar[Literal["warps", "passes"] | None] = None
    """After a pass that moves pixels, or after any pass, it is worked out on the picture there, not on the input."""
    example = ""
    """Its arguments as text, for the panel to start from."""
    variants: ClassVar[dict[str, str]] = {}
    """Names that text gives in place of the class's, with their summaries. The name is the first argument."""
    fewest_arguments: ClassVar[int] = 1
    """That text may give, if it gives any."""
    runs_a_model: ClassVar[bool] = False
    """Whether it is slow, and needs only the input's frames. A live run then works it out on another thread."""
    outlines_people: ClassVar[bool] = False
    """Whether it is a mask of faces, of people or of their room. A pass that is given one is taken to hide them."""
    uses_audio: ClassVar[bool] = False
    """Whether it may read the frame's sound."""

    @property
    def models(self) -> tuple[str, ...]:
        """What it uses the built-in models for, so that they can be sent to workers."""
        return ()

    def idleness(self, end: float | None) -> str | None:
        """Why it can do nothing in a film that ends then, as the rest of a sentence."""
        return None

    @abstractmethod
    def value(self, frame: Frame) -> Any:
        """A number, a vector, or an array that covers the frame."""

    def __call__(self, frame: Frame) -> Any:
        """The value, worked out once a frame however many ask for it or for an equal signal."""
        if self.kind == "shape":
            return shape_pixels(self, (frame.width, frame.height))
        return frame.once(_key(self), lambda: self.value(frame), self)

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

    def moved(self, looks: Sequence[tuple[Frame, Mover]]) -> Any:
        """A point's value further along a chain, from the input and then from any second look."""
        frame, move = looks[-1]
        return move(*self(frame))[0]


@dataclass(frozen=True)
class Not(Signal):
    """A mask turned inside out, or 1 less a number."""

    inner: Signal | Callable[[float], Any]

    def __post_init__(self) -> None:
        vars(self).update(kind=getattr(self.inner, "kind", "number"), run_up=getattr(self.inner, "run_up", 0))

    def value(self, frame: Frame) -> Any:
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


@dataclass(frozen=True)
class PerFrame(Signal):
    """A value for each frame of a batch."""

    values: tuple[Any, ...]
    parameter: str

    kind = "number"

    def value(self, frame: Frame) -> Any:
        index, count = frame.place_in_batch
        if count != len(self.values):
            raise ParameterError(
                f"{self.parameter} has {len(self.values)} values, one for each frame of a batch, and this call has "
                f"{count}. For a value that changes over time, use Keyframes or a function."
            )
        return self.values[index]


def within(value: Any) -> list[Signal]:
    """A signal and those that it is made from; none, for any other value."""
    return (
        [value, *(inner for each in vars(value).values() for inner in within(each))]
        if isinstance(value, Signal)
        else []
    )


def files_of(value: Any) -> list[Path]:
    return [each for signal in within(value) for each in vars(signal).values() if isinstance(each, Path)]


def evaluate(source: Callable[..., Any], frame: Frame) -> Any:
    """Of a signal, or a function of time."""
    if isinstance(source, Signal):
        return source(frame)
    # Each look at a method makes a new object, equal to the last.
    return frame.once(_key(source) if hasattr(source, "__self__") else id(source), lambda: source(frame.time), source)


def _key(source: Any) -> Hashable:
    try:
        return source, hash(source)
    except TypeError:
        return id(source)


def shape_pixels(shape: Signal, size: tuple[int, int]) -> Array:
    return _drawn(shape, size) if isinstance(_key(shape), tuple) else _drawn.__wrapped__(shape, size)


@functools.lru_cache(maxsize=32)
def _drawn(shape: Signal, size: tuple[int, int]) -> Array:
    return read_only(shape.value(Frame(*size)))
