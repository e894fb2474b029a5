"""The frame that is being drawn."""

import functools
import os
import time as clock
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..errors import PostFXError
from ..files.stamps import stamp
from ..gl.arrays import Array, read_only
from ..gl.planes import Planes
from ..sound.audio_source import AudioSource
from .assets import Assets
from .pictures import Packed, Pixels
from .plan import frames_in
from .signal import Signal, key_of
from .store import FrameStore

T = TypeVar("T")


class _Working(NamedTuple):
    """The signal that this thread is working out."""

    store: FrameStore
    key: Hashable
    declares_inputs: bool


_working: ContextVar[_Working | None] = ContextVar("working", default=None)


def _no_pixels() -> Array:
    raise PostFXError("A shape is drawn from the frame's size alone; it has no pixels to read.")


@dataclass(eq=False)
class Frame:
    """A chain's picture at one moment, with its `width` and `height`: what a signal is worked out from."""

    width: int
    height: int
    time: float = 0.0
    """Seconds."""
    step: float = 0.0
    """Seconds since the frame before, or 0."""
    index: int = 0
    """Counts from 0 since history was last forgotten."""
    opaque: bool = False
    """Whether alpha means nothing here, as on a screen."""
    mouse: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    read_pixels: Callable[[], Array] = _no_pixels
    read_reduced: Callable[[], Array] | None = None
    """Gives the smaller copy that a live run draws in its place."""
    planes: Planes | None = None
    """The same picture as it was decoded, if that is 8-bit YUV."""
    reduced_planes: Planes | None = None
    read_again: Callable[[float, float], Iterable[tuple[float, Planes | Array]]] | None = None
    """If the input is a file: gives its own frames from one time up to another, for a signal that must go backward."""
    reads_by_drawing: bool = False
    """Whether `read_pixels` needs OpenGL, and so the thread that draws."""
    assets: Assets = field(default_factory=Assets)
    is_live: bool = False
    """Whether it is shown as it happens, so that time is short and there are no cuts or segments."""
    sound: tuple[AudioSource, float] | None = field(default=None, repr=False)
    """The input's, if it has one, with this frame's time in it."""
    place_in_batch: tuple[int, int] = (0, 1)
    """Its index among the frames of one call, and their number."""
    tone_map: Callable[[Array, Any], Array] = field(default=lambda pixels, color: pixels, repr=False)
    """For a texture that is an HDR video."""
    rate: float = 30.0
    """The usual number of frames a second."""
    source_rate: float = 30.0
    """The same before any retiming. A numbered sequence that is a texture plays at it."""
    input_time: float | None = None
    """Its time in the file that a live run is playing."""
    model_every: int = 1
    """How many frames there are for each run of a model that can be spared."""
    layers: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """Those that came with it. Read one with `Layer(name)`."""
    seconds: dict[str, float] | None = field(default=None, repr=False)
    """For a profile: what each signal that a pass asked for took."""
    store: FrameStore = field(default_factory=FrameStore, repr=False)

    @property
    def file_time(self) -> float:
        """For a file that was made to go with the input, and so starts again when a live run's film does."""
        return self.time if self.input_time is None else self.input_time

    # Its picture

    @property
    def pixels(self) -> Array:
        """A read-only RGB array of uint8, made when it is first asked for."""
        pixels: Array = self.worked_out(Pixels())
        return pixels

    @property
    def packed(self) -> Array:
        """The same, but with a fourth channel if that spares a copy."""
        pixels: Array = self.worked_out(Packed())
        return pixels

    def prepare_for_threads(self) -> None:
        if self.reads_by_drawing:
            pixels = self.packed
            self.read_pixels, self.reads_by_drawing = lambda: pixels, False

    # The frames around it

    def at(self, offset: int) -> "Frame":
        """The frame so many before or after this one, or the nearest that there is. Declare it in `frame_range`."""
        offset = offset if self.store.is_film else min(offset, 0)
        if frame := self.neighbour(offset):
            return frame
        between = range(self.index + offset, self.index, -1 if offset > 0 else 1)
        return next(filter(None, map(self.store.frames.get, between)), self)

    def neighbour(self, offset: int) -> "Frame | None":
        """The frame at just that offset, if there is one."""
        if offset > 0 and not self.store.is_film:
            return None
        return self.store.frames.get(self.index + offset) if offset else self

    def around(self, first: float, last: float) -> list["Frame"]:
        """Those that there are, from so many seconds before to so many after. Declare it in `time_range`."""
        before, after = frames_in((first, last), self.rate)
        return list(filter(None, map(self.neighbour, range(before, after + 1))))

    def can_see(self, offset: int) -> bool:
        """Whether a later frame has come, or never will."""
        return self.index + offset in self.store.frames or not self.store.is_open

    # What is derived from it

    def value_of(self, signal: Signal) -> Any:
        if signal.kind == "shape":
            return shape_pixels(signal, (self.width, self.height))
        working, scheduler, key = self._working(), self.store.scheduler, key_of(signal)
        if scheduler and not (working and working.declares_inputs):
            scheduler.want(signal, key, self)
        if working or self.seconds is None:
            return self.worked_out(signal, key)
        began, value, name = clock.perf_counter(), self.worked_out(signal, key), type(signal).__name__.lstrip("_")
        self.seconds[name] = self.seconds.get(name, 0.0) + clock.perf_counter() - began
        return value

    def worked_out(self, signal: Signal, key: Hashable = None) -> Any:
        """A signal's value, with no word to the scheduler."""
        store, key = self.store, key or key_of(signal)
        result = store.result(signal, self.index, key)
        if result.is_done:
            return result.value
        if signal.run_up != 0:
            self._catch_up(signal)

        def work() -> Any:
            token = _working.set(_Working(store, key, signal.inputs() is not None))
            try:
                return (
                    store.handoff.value(key, self.time, lambda: signal.value(self))
                    if store.handoff
                    else signal.value(self)
                )
            finally:
                _working.reset(token)

        return result.get(work)

    def values_in(self, frames: Iterable["Frame"], signal: Signal) -> Iterator[Any]:
        """An input's value in each of some frames around this one. It is quicker than a call for each."""
        by_frame = self.store.results.get(key_of(signal), {})
        for frame in frames:
            result = by_frame.get(frame.index)
            yield result.value if result and result.is_done else frame.value_of(signal)

    def _catch_up(self, signal: Signal) -> None:
        """A signal with state takes its frames in order, so first come those that are waiting for a thread."""
        results, waiting = self.store.results.get(key_of(signal), {}), list[Frame]()
        while (earlier := self.neighbour(-1 - len(waiting))) and not getattr(
            results.get(earlier.index), "is_done", True
        ):
            waiting.append(earlier)
        for earlier in reversed(waiting):
            earlier.worked_out(signal)

    def known(self, signal: Signal) -> Any:
        """Its value if that has been worked out, or else None."""
        result = self.store.results.get(key_of(signal), {}).get(self.index)
        return result.value if result and result.is_done else None

    def _working(self) -> _Working | None:
        working = _working.get()
        return working if working and working.store is self.store else None

    def _own(self, key: Hashable) -> Hashable:
        """Each signal has keys of its own, so two that choose the same name cannot clash."""
        working = self._working()
        return (working.key, key) if working else key

    def once(self, key: Hashable, work: Callable[[], T], named: object = None) -> T:
        """What `work` gave the first time that this frame was asked for `key`, which may hold the id of `named`."""
        value: T = self.store.result(named, self.index, (Frame.once, self._own(key))).get(work)
        return value

    def of_time(self, function: Callable[[float], T]) -> T:
        # Each look at a method makes a new object, equal to the last.
        key = key_of(function) if hasattr(function, "__self__") else id(function)
        value: T = self.store.result(function, self.index, (Frame.of_time, key)).get(lambda: function(self.time))
        return value

    def earlier(self, key: Hashable) -> tuple[Any, ...]:
        """What the frames before this one remembered, oldest first."""
        return self.store.state.get(self.index - 1, {}).get(self._own(key), ())

    def latest(self, key: Hashable) -> tuple[Any, ...]:
        """The same, with what this frame has remembered."""
        return self.store.state.get(self.index, {}).get(self._own(key)) or self.earlier(key)

    def remember(self, key: Hashable, value: T, frames: int) -> T:
        """Keeps a value for that many later frames, as long as each of them remembers one too."""
        self.store.state.setdefault(self.index, {})[self._own(key)] = (*self.earlier(key), value)[-frames:]
        return value

    @property
    def offered(self) -> dict[Hashable, Any]:
        """To the frames before it, while it is being drawn."""
        return self.store.offers.setdefault(self.index, {})

    # Files

    def picture(self, path: Path, start: float = 0.0, *, srgb: bool = True) -> Array:
        """What a picture or video shows now, if it began to play at `start`."""
        return self.once((path, start, srgb), lambda: self.assets.picture(path, self, start, srgb))

    def read(self, path: str | os.PathLike[str], reader: Callable[..., T], *arguments: Hashable) -> T:
        """`reader(path, *arguments)`, remembered until the file changes."""
        file = Path(path)
        value: T = self.assets.read(file, (reader, arguments), lambda: _read(file, stamp(file), reader, arguments))
        return value


@functools.lru_cache(maxsize=8)
def _read(path: Path, version: Hashable, reader: Callable[..., Any], arguments: tuple[Hashable, ...]) -> Any:
    return reader(path, *arguments)


def shape_pixels(shape: Signal, size: tuple[int, int]) -> Array:
    return _drawn.__wrapped__(shape, size) if key_of(shape) == id(shape) else _drawn(shape, size)


@functools.lru_cache(maxsize=32)
def _drawn(shape: Signal, size: tuple[int, int]) -> Array:
    return read_only(shape.value(Frame(*size)))
