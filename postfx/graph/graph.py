"""The draws of one frame, as passes record them."""

import functools
import os
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..errors import ParameterError, PostFXError, suggestion
from ..gl.arrays import Array, read_only
from ..gl.draw import FULL_SCREEN
from ..gl.source import Source
from ..gl.texture import FORMATS, SRGB
from ..store.frame import Frame
from ..store.signal import evaluate
from .draw import Draw, RenderTexture, Size, array_texture
from .executor import Executor
from .profile import Stopwatch
from .settings import InputSettings

T = TypeVar("T")

_WORTH_PACKING, _WORTH_PACKING_LIVE = 400_000, 100_000  # pixels
_current: ContextVar["Graph | None"] = ContextVar("graph", default=None)
_scale: ContextVar[float] = ContextVar("scale", default=1.0)  # it holds where a pass is asked its size, with no graph


class Graph:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.settings = InputSettings()
        self.draws: deque[Draw] = deque()
        """Those that have not been run."""
        self.executor: Executor | None = None
        """With none it is a dry run: the draws are only listed, and no signal is worked out."""
        self.compiles: Callable[[Source], bool] = lambda fragment: True
        self.stopwatch: Stopwatch | None = None
        self.calls_users_code = True
        self.is_specialized = False
        """Whether it may be compiled in that an opacity is 1, so that changing it compiles again."""
        self.is_software = False
        """Whether the driver's cost is in its fragments, so that it pays to shade blocks and to bake tables."""
        self.is_warm_up = False
        """Whether it is drawn only so that its programs are compiled."""
        self.format = "rgba8"
        """What `temporary` gives by default."""
        self.float_format = "rgba32f"
        self.node: Any = None
        """Of the pass that is recording."""
        self.has_state = False
        """Whether a pass has asked for a buffer or its state."""
        self.faces: list[Any] | None = None
        """The sightings of the passes that hide faces, if any has looked."""
        self.clamps = True
        """Whether the pass that is recording is at 8-bit precision."""
        self.grabs: dict[str, tuple[RenderTexture, tuple[Any, ...]]] = {}
        """The layers that passes have kept, each with the warps before it."""
        self.uploads: dict[Hashable, RenderTexture] = {}
        """Of the frame's own layers."""
        self.outputs: list[Any] = []
        """What the frame gives back besides its picture."""
        self.output_form: tuple[np.dtype[Any], int] = np.dtype(np.uint8), 3
        """The dtype and the channels of a picture among those."""
        self.uses: dict[Hashable, int] = {}
        """How often each pass has come up."""
        self.warps_around: dict[int, tuple[int, int]] = {}
        """By a pass's serial number: how many warps come before it, and how many with its own."""

    def use(self, executor: Executor) -> None:
        self.executor, self.compiles = executor, functools.partial(executor.resources.compiles, FULL_SCREEN)

    def is_worth_packing(self, size: Size) -> bool:
        """Whether bytes are drawn in blocks of 4x2 pixels. For a small picture the longer compile is not paid back."""
        (width, height), least = size, _WORTH_PACKING_LIVE if self.settings.is_live else _WORTH_PACKING
        return (
            self.is_software and sys.byteorder == "little" and width % 4 == height % 2 == 0 and width * height >= least
        )

    def add(self, draw: Draw) -> None:
        """For a draw that a pass asks for. What it reads may not have been drawn yet."""
        for value in (*draw.values.values(), *(read.source for read in draw.reads.values())):
            if isinstance(value, RenderTexture):
                value._drawn()
        self.append(draw)

    def append(self, draw: Draw) -> None:
        """For a draw whose sources are drawn. It is labelled with the pass."""
        if self.node:
            draw.label = f"{self.node.label}: {draw.label}" if draw.label else self.node.label
        self.draws.append(draw)

    def run(self) -> None:
        if self.executor:
            self.executor.run(self.draws, self.texture, self.stopwatch)

    @contextmanager
    def unprofiled(self) -> Iterator[None]:
        """For draws that are made once, and so are no part of a frame's usual time."""
        self.run()
        yield
        stopwatch, self.stopwatch = self.stopwatch, None
        self.run()
        if stopwatch:
            self.stopwatch = stopwatch
            stopwatch.restart()

    def read_back(self, texture: RenderTexture, out: Array) -> Array:
        """Runs the graph this far, and waits for it."""
        assert self.executor
        texture._drawn()
        self.run()
        self.executor.download([(texture, out[::-1])])
        return out

    def supplied(self, size: Size) -> dict[str, Any]:
        """The uniforms that every shader may use."""
        return {"time": self.frame.time, "time_step": self.frame.step, "resolution": size}

    def texture(self, value: Any) -> RenderTexture:
        """From a render texture, an array, a colour, a file, or a signal or function that gives one."""
        if isinstance(value, RenderTexture):
            return value
        if value is None or isinstance(value, tuple):
            return array_texture(_flat((*value, 1.0)[:4] if value else (0.0,) * 4))
        if isinstance(value, (str, os.PathLike)):
            return array_texture(self.frame.picture(Path(value)))
        if callable(value):
            return self.texture(evaluate(value, self.frame))
        return array_texture(value)

    def format_named(self, format: str | None) -> str:
        if format not in (None, "float", SRGB, *FORMATS):
            raise ParameterError(f"Unknown texture format '{format}'. {suggestion(str(format), FORMATS)}")
        return self.float_format if format == "float" else format or self.format


@functools.lru_cache(maxsize=256)
def _flat(color: tuple[float, ...]) -> Array:
    return read_only(np.array([[color]], np.float32))


@contextmanager
def recording(graph: Graph | None) -> Iterator[None]:
    token, scale_token = _current.set(graph), _scale.set(graph.settings.scale if graph else _scale.get())
    try:
        yield
    finally:
        _scale.reset(scale_token)
        _current.reset(token)


def active_graph() -> Graph | None:
    return _current.get()


def current_graph() -> Graph:
    if (graph := _current.get()) is None:
        raise PostFXError("This works only while a chain is drawing: call it from a pass's on_render_image().")
    return graph


def temporary(width: int, height: int, format: str | None = None) -> RenderTexture:
    """A render texture whose contents are undefined. A side below 1 becomes 1.

    `format` is "rgba8", "rgba16", "rgba16f", "rgba32f", or "float" for the quicker of the last two that holds the
    frame's depth. By default it follows the chain's precision.
    """
    return RenderTexture(max(int(width), 1), max(int(height), 1), current_graph().format_named(format))


def current_time() -> float:
    """The time of the frame being drawn, in seconds and in double precision."""
    return current_graph().frame.time


def pixel_scale() -> float:
    """The share of its size at which the frame is being drawn: 1, unless a live run draws smaller to keep its rate."""
    return _scale.get()


def read_asset(path: str | os.PathLike[str], reader: Callable[..., T], *arguments: Hashable) -> T:
    """`reader(path, *arguments)`, remembered until the file changes. A live run keeps the last good result."""
    graph = _current.get()
    return (graph.frame if graph else Frame(1, 1)).read(path, reader, *arguments)
