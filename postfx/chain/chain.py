"""A sequence of passes that is called like a function."""

import os
import re
import weakref
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import Any, Literal, Self, TextIO

import numpy as np

from ..errors import ParameterError, check_choice, suggestion
from ..gl.arrays import Array, as_frame
from ..gl.canvas import active_canvas
from ..gl.context import ProcessLock, borrowed_context
from ..gl.foreign import check_float_range
from .base import Group, Pass
from .batch import Batch, Layout, Times
from .declaration import declaration_of, unknown_parameter
from .description import describe
from .files import read_chain, write_chain
from .intake import Intake
from .looks import built_in_look, looks
from .outline import Mode, Outline
from .plan import plan
from .profile import Profile
from .renderer import Renderer, size_of, transfer_for
from .shader_pass import assign

Precision = Literal["8bit", "float"]
Order = Literal["rgb", "bgr"]

_INTAKES = {3: Intake(), 4: Intake(has_alpha=True, holds_alpha=True)}  # by channels


class Chain(Group):
    """Runs passes in order over arrays. `passes` is a plain list, which may change between frames.

    With `context="current"` it draws in the OpenGL context that is current now, and leaves its state as it was.
    """

    def __init__(
        self,
        *passes: Pass,
        precision: Precision = "8bit",
        fuse: bool = True,
        context: Literal["current"] | None = None,
        **common: Any,
    ) -> None:
        known = declaration_of(self).parameters
        for name in common.keys() - known.keys():
            raise unknown_parameter("Chain", name, ["precision", "fuse", "context", *known])
        check_choice("precision", precision, ("8bit", "float"))
        check_choice("context", context, (None, "current"))
        super().__init__(*passes, precision=precision, fuse=fuse, **common)
        self._context = borrowed_context() if context else None
        self._renderer: Renderer | None = None
        self._lock = ProcessLock()
        describe(self).members()

    def __call__(self, frame: Any, time: Times = 0.0, *, order: Order = "rgb", layout: Layout = "hwc") -> Any:
        """The frame with every pass applied, as a new array, image or tensor of the same kind.

        With `layout="chw"` channels come first. A batch has one more axis in front, and a time for each frame.
        """
        batch = Batch(frame, time, order, layout)
        if batch.is_image and self.makes_alpha():
            batch.add_alpha()
        if batch.frames[0].dtype.kind == "f" and not describe(self).keeps_light:
            for view in batch.frames:
                check_float_range(view, ' If it holds light above white, use precision="float".')
        with self._turn():
            renderer = self._renderer = self._renderer or new_renderer(self)
            results = []
            for index, (view, moment) in enumerate(zip(batch.frames, batch.times, strict=True)):
                renderer.place_in_batch = index, len(batch.frames)
                results.append(self._drawn(renderer, view, moment, order))
        return (
            batch.as_image(results[0], describe(self).default_metadata) if batch.is_image else batch.gathered(results)
        )

    def _turn(self) -> AbstractContextManager[Any]:
        """Inside a draw this thread has OpenGL to itself, and to wait for one that is waiting for it would hang."""
        return nullcontext() if active_canvas() else self._lock()

    def _drawn(self, renderer: Renderer, view: Array, time: float, order: str = "rgb") -> Array:
        shot = renderer.prepare(self, _INTAKES[view.shape[2]], view, time, order=order)
        if not (shot.outline.nodes or shot.later or renderer.profile is not None):
            return np.array(view, order="C")
        width, height = shot.outline.place.size
        result = np.empty((height, width, view.shape[2]), view.dtype)
        renderer.submit(shot, result)()
        return result

    def makes_alpha(self) -> bool:
        if all(getattr(type(each), "makes_alpha", None) is Pass.makes_alpha for each in self.passes):
            return False  # asked for every frame, so the usual case is kept quick
        # At opacity 0 too, so that a fade's last step does not change the kind of file that is written.
        return any(each.makes_alpha for each in describe(self).members(off_too=True) if each.common("enabled"))

    def output_size(self, width: int, height: int) -> tuple[int, int]:
        return Outline(describe(self).members(), Mode(), (width, height), None).place.size

    def explain(self, file: TextIO | None = None, *, frame: Array | None = None) -> str:
        """Prints the draws for `frame`, or for 1080p RGB, one to a line, and returns the same text."""
        view = np.broadcast_to(np.uint8(0), (1080, 1920, 3)) if frame is None else as_frame(frame)
        outline = _INTAKES[view.shape[2]].outline(self, size_of(view))
        made = plan(outline.nodes, outline.mode, transfer_for(view, view, outline.place.size))
        text = "\n".join(made.lines(outline.input_size)) if outline.nodes else "no draws: the frame passes through"
        print(text, file=file)
        return text

    def profile(self, frame: Array | None = None, *, frames: int = 10) -> Profile:
        """Milliseconds for the upload, each draw and the read-back, on `frame` or on 1080p noise."""
        if frame is None:
            frame = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), np.uint8)
        view, profile = as_frame(frame), Profile()
        with closing(new_renderer(self)) as renderer:  # its own, so that history is left alone
            for index in range(frames + 1):
                self._drawn(renderer, view, index / 30)
                renderer.profile = profile
        return profile

    def reset(self) -> None:
        """Forgets earlier frames, as also happens when time goes backward."""
        with self._turn():
            if self._renderer:
                self._renderer.forget()

    def close(self) -> None:
        """Frees the chain's GL objects. A later call makes them again."""
        with self._turn():
            if self._renderer:
                self._renderer.close()
                self._renderer = None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a chain file."""
        return read_chain(Path(path), cls)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a chain file."""
        write_chain(Path(path), self, Chain)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Chain({', '.join(map(repr, self.passes))})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_context": None, "_renderer": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=ProcessLock())


def look(name: str | os.PathLike[str], /, **mixing: Any) -> Chain:
    """A built-in look, or a chain file, as one pass. It takes `opacity`, `blend`, `mask` and `enabled`."""
    text = os.fspath(name)
    if (os.path.exists(text) and not os.path.isdir(text)) or re.search(r"[./\\]", text):
        chain = Chain.load(text)
    elif not isinstance(found := built_in_look(text), Chain):
        raise ParameterError(f"There is no look or chain file '{text}'. {suggestion(text, looks())}")
    else:
        chain = found
    assign(chain, mixing)
    return chain


def call_alone(each: Pass, frame: Any, time: Times, **settings: Any) -> Any:
    """Draws a pass in a chain that lasts as long as it does, and never keeps it alive."""
    with _adopting():
        if id(each) not in _callers:
            _callers[id(each)] = _Caller()
            weakref.finalize(each, _callers.pop, id(each), None)
    return _callers[id(each)].draw(each, frame, time, **settings)


class _Caller(Chain):
    def draw(self, each: Pass, *arguments: Any, **settings: Any) -> Any:
        with self._turn():
            self.passes = [each]
            try:
                return self(*arguments, **settings)
            finally:
                self.passes = []
                if self._renderer:
                    self._renderer.let_go(each)


_callers: dict[int, _Caller] = {}
_adopting = ProcessLock()


def new_renderer(chain: Chain) -> Renderer:
    """One that draws in the chain's context."""
    return Renderer(chain._context)


def as_chain(effect: Pass) -> Chain:
    return effect if isinstance(effect, Chain) else Chain(effect)
