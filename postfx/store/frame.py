"""The frame that is being drawn."""

import functools
import math
import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from .. import limits
from ..errors import PostFXError
from ..files.stamps import stamp
from ..gl.arrays import Array, packed, read_only
from ..sound.audio_source import AudioSource
from .assets import Assets

T = TypeVar("T")


class Neighbours(dict[int, "Frame"]):
    """The frames of one run that are at hand, by index."""

    is_open = False
    """Whether later frames are still to come, and can be waited for."""
    is_film = False
    """Whether each frame is drawn with the later ones at hand."""


def frames_in(time_range: tuple[float, float], rate: float) -> tuple[int, int]:
    """At a very high rate it is less than was asked for, since a window has a limit."""
    first, last = (min(math.ceil(abs(seconds) * rate), limits.WINDOW_FRAMES // 4) for seconds in time_range)
    return -first, last


def _no_pixels() -> Array:
    raise PostFXError("A shape is drawn from the frame's size alone; it has no pixels to read.")


@dataclass(eq=False)
class Frame:
    """The chain's input at one moment: what a signal is worked out from."""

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
    assets: Assets = field(default_factory=Assets)
    is_live: bool = False
    """Whether it is shown as it happens, so that time is short and there are no cuts or segments."""
    memory: dict[Hashable, tuple[Any, ...]] = field(default_factory=dict, repr=False)
    """The frame before's `remembered`."""
    sound: tuple[AudioSource, float] | None = field(default=None, repr=False)
    """The input's, if it has one, with this frame's time in it."""
    place_in_batch: tuple[int, int] = (0, 1)
    """Its index among the frames of one call, and their number."""
    tone_map: Callable[[Array, Any], Array] = field(default=lambda pixels, color: pixels, repr=False)
    """For a texture that is an HDR video."""
    rate: float = 30.0
    """The usual number of frames a second."""
    input_time: float | None = None
    """Its time in the file that a live run is playing."""
    model_every: int = 1
    """How many frames there are for each run of a model that can be spared."""
    findings: dict[str, Any] = field(default_factory=dict, repr=False)
    """What signals have seen, for a render's report."""
    neighbours: Neighbours = field(default_factory=Neighbours, repr=False)
    offered: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)
    """To the frames before it, while it is being drawn."""
    remembered: dict[Hashable, tuple[Any, ...]] = field(default_factory=dict, init=False, repr=False)
    _known: dict[Hashable, tuple[Any, Any]] = field(default_factory=dict, init=False, repr=False)

    @property
    def pixels(self) -> Array:
        """A read-only RGB array of uint8, made when it is first asked for."""
        return self.once("pixels", lambda: read_only(packed(self.packed, "rgb", 3)))

    @property
    def packed(self) -> Array:
        """The same, but with a fourth channel if that spares a copy."""
        return self.once("packed", self.read_pixels)

    @property
    def packed_as_drawn(self) -> Array:
        """The same, at the size at which it is drawn."""
        reduced: Array | None = self.known("reduced")
        return self.packed if reduced is None else reduced

    def at(self, offset: int) -> "Frame":
        """The frame so many before or after this one, or the nearest that there is. Declare it in `frame_range`."""
        between = range(self.index + offset, self.index, -1 if offset > 0 else 1)
        return next((self.neighbours[index] for index in between if index in self.neighbours), self)

    def around(self, first: float, last: float) -> list["Frame"]:
        """Those that there are, from so many seconds before to so many after. Declare it in `time_range`."""
        before, after = frames_in((first, last), self.rate)
        indices = range(self.index + before, self.index + after + 1)
        return [
            self.neighbours.get(index, self) for index in indices if index == self.index or index in self.neighbours
        ]

    def known(self, key: Hashable) -> Any:
        """What `once` has given for that key, or None."""
        return self._known.get(key, (None,))[0]

    def learn_from(self, other: "Frame") -> None:
        """Takes what has been worked out for the same picture."""
        self._known |= other._known

    def can_see(self, offset: int) -> bool:
        """Whether a later frame has come, or never will."""
        return self.index + offset in self.neighbours or not self.neighbours.is_open

    def keep_pixels(self, read_pixels: Callable[[], Array]) -> None:
        """Reads them from elsewhere from now on."""
        self.read_pixels = read_pixels
        for key in ("pixels", "packed", "reduced"):
            self._known.pop(key, None)

    def retire(self) -> None:
        """Once it is drawn: lets go of what only its own draws needed."""
        self.memory.clear()
        self.offered.clear()

    def picture(self, path: Path, start: float = 0.0, *, srgb: bool = True) -> Array:
        """What a picture or video shows now, if it began to play at `start`."""
        return self.once((path, start, srgb), lambda: self.assets.picture(path, self.time, start, srgb, self.tone_map))

    def read(self, path: str | os.PathLike[str], reader: Callable[..., T], *arguments: Hashable) -> T:
        """`reader(path, *arguments)`, remembered until the file changes."""
        file = Path(path)
        value: T = self.assets.read(file, (reader, arguments), lambda: _read(file, stamp(file), reader, arguments))
        return value

    def earlier(self, key: Hashable) -> tuple[Any, ...]:
        """What the frames before this one remembered, oldest first."""
        return self.memory.get(key, ())

    def remember(self, key: Hashable, value: T, frames: int) -> T:
        """Keeps a value for that many later frames, as long as each of them remembers one too."""
        self.remembered[key] = (*self.earlier(key), value)[-frames:]
        return value

    def once(self, key: Hashable, work: Callable[[], T], named: object = None) -> T:
        """What `work` gave the first time that this frame was asked for `key`, which may hold the id of `named`."""
        if key not in self._known:
            self._known[key] = work(), named  # not `work`, which holds the frame: such a cycle is freed late
        value: T = self._known[key][0]
        return value


@functools.lru_cache(maxsize=8)
def _read(path: Path, version: Hashable, reader: Callable[..., Any], arguments: tuple[Hashable, ...]) -> Any:
    return reader(path, *arguments)
