"""Calling a pass or a chain on arrays, like a function."""

import math
import numbers
import weakref
from contextlib import closing
from typing import Any, TypeVar

import numpy as np

from ..errors import ParameterError
from ..gl.arrays import Array
from ..gl.context import Context, ProcessLock
from ..gl.foreign import check_float_range
from ..gl.layers import Layers
from ..gl.planes import size_of
from ..signals.audio_signal import SILENCE
from ..store.frame import Frame
from .batch import Batch
from .description import describe
from .frame_graph import FrameGraph, dry_run
from .hiding import default_metadata
from .hosted import draw_hosted
from .profile import Profile
from .renderer import Renderer
from .settings import InputSettings

T = TypeVar("T")

_SETTINGS = {3: InputSettings(), 4: InputSettings(has_alpha=True, holds_alpha=True)}  # by channels


class Caller:
    """Holds the compiled shaders and the history of one pass or chain, and lets one thread at a time draw it."""

    def __init__(self, context: Context | None = None) -> None:
        self.context = context
        self.renderer: Renderer | None = None
        self._lock = ProcessLock()
        self._outputs: Any = None

    def __call__(
        self, chain: Any, frame: Any, time: Any, order: str, layout: str, layers: Any = None, has_outputs: bool = False
    ) -> Any:
        batch, whole = Batch(frame, time, order, layout, layers), describe(chain)
        if batch.is_image and whole.makes_alpha:
            batch.add_alpha()
        if batch.frames[0].dtype.kind == "f" and not whole.keeps_light:
            for view in batch.frames:
                check_float_range(view, ' If it holds light above white, use precision="float".')
        with self._lock():
            renderer = self.renderer = self.renderer or Renderer(self.context)
            results = []
            for index, (view, moment, own) in enumerate(zip(batch.frames, batch.times, batch.layers, strict=True)):
                renderer.place_in_batch = index, len(batch.frames)
                results.append(_drawn(renderer, chain, view, moment, order, own))
        pictures, *outputs = map(list, zip(*results, strict=True))
        picture = batch.as_image(pictures[0], default_metadata(whole)) if batch.is_image else batch.gathered(pictures)
        return (picture, *map(batch.gathered_outputs, outputs)) if has_outputs else picture

    def same_outputs(self, outputs: T) -> T:
        """The last call's, if that wanted the same, so that its signals keep their history."""
        with self._lock():
            if self._outputs is None or vars(self._outputs) != vars(outputs):
                self._outputs = outputs
            same: T = self._outputs
            return same

    def draw(self, chain: Any, texture: Any, framebuffer: Any, viewport: Any, time: Any, layers: Any) -> None:
        if self.context is None:
            raise ParameterError('draw() needs a chain that was made with context="current", in your OpenGL context.')
        if not (isinstance(time, numbers.Real) and math.isfinite(time)):
            raise ParameterError(f"'time' takes a number of seconds, not {time!r:.80}.")
        with self._lock():
            self.renderer = self.renderer or Renderer(self.context)
            draw_hosted(self.renderer, chain, texture, framebuffer, viewport, float(time), layers)

    def profile(self, chain: Any, view: Array, frames: int) -> Profile:
        profile = Profile()
        with closing(Renderer(self.context)) as renderer:  # its own, so that history is left alone
            for index in range(frames + 1):
                _drawn(renderer, chain, view, index / 30)
                renderer.profile = profile
        return profile

    def reset(self) -> None:
        with self._lock():
            if self.renderer:
                self.renderer.forget()

    def close(self) -> None:
        with self._lock():
            if self.renderer:
                self.renderer.close()
                self.renderer = None


def _drawn(
    renderer: Renderer, chain: Any, view: Array, time: float, order: str = "rgb", layers: Layers | None = None
) -> list[Any]:
    """The picture, and whatever else the chain gives back."""
    graph = renderer.prepare(chain, _SETTINGS[view.shape[2]], view, time, order, layers)
    if not (graph.must_be_run or renderer.profile is not None):
        renderer.finish(graph)
        return [np.array(view, order="C")]
    (width, height), graph.may_resize = graph.size, True
    renderer.submit(graph, np.empty((height, width, view.shape[2]), view.dtype))
    return [graph.out, *graph.outputs]


def explained(chain: Any, view: Array) -> str:
    """A line for each draw. Its size is given where it is not the input's."""
    size = size_of(view)
    graph = dry_run(FrameGraph(Frame(*size, sound=(SILENCE, 0)), chain, _SETTINGS[view.shape[2]], view), view)
    lines = []
    for number, draw in enumerate(graph.draws, 1):
        width, height = draw.shaded or draw.size
        lines.append(f"draw {number}: {draw.label}" + ("" if (width, height) == size else f"  ({width}x{height})"))
    return "\n".join(lines) or "no draws: the frame passes through"


_callers: dict[int, Caller] = {}
_adopting = ProcessLock()


def caller_of(each: Any) -> Caller:
    """One that lasts as long as the pass does, and never keeps it alive."""
    with _adopting():
        if id(each) not in _callers:
            _callers[id(each)] = Caller()
            weakref.finalize(each, _callers.pop, id(each), None)
        return _callers[id(each)]
