"""A sequence of passes that is called like a function."""

import math
import numbers
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self, TextIO

import numpy as np

from .. import limits
from ..errors import ParameterError, check_choice
from ..gl.arrays import Array, as_frame
from ..gl.context import borrowed_context, shared_context
from ..gl.texture import RenderTexture
from .base import Effect, Pass, unknown_parameter
from .plan import Mode, is_shader, plan
from .profile import Profile
from .renderer import Renderer
from .steps import draw_within

Precision = Literal["8bit", "float"]
Order = Literal["rgb", "bgr"]


class OverBlack(Effect):
    """For outputs that have no alpha: what was transparent must not show its hidden colour."""

    def shader(self) -> str:
        return "vec4 effect(vec4 color, vec2 uv) { return vec4(color.rgb * color.a, 1.0); }"


OVER_BLACK = OverBlack()


class Chain(Pass):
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
        for name in common.keys() - self._parameters().keys():
            raise unknown_parameter("Chain", name, ["precision", "fuse", "context", *self._parameters()])
        super().__init__(**common)
        check_choice("precision", precision, ("8bit", "float"))
        check_choice("context", context, (None, "current"))
        self.passes = list(passes)
        self.precision = precision
        self.fuse = fuse
        self._context = borrowed_context() if context else None
        self._renderer: Renderer | None = None
        self._lock = threading.RLock()
        self._flattened()

    def __call__(self, frame: Array, time: float = 0.0, *, order: Order = "rgb") -> Array:
        """The frame with every pass applied, as a new array of the same type."""
        view = as_frame(frame)
        check_choice("order", order, ("rgb", "bgr"))
        if not isinstance(time, numbers.Real) or not math.isfinite(time):
            raise ParameterError(f"'time' takes a number of seconds, not {time!r}.")
        passes = self._as_passes()
        if not passes:
            return np.array(view, order="C")
        keyed = view.shape[2] == 3 and self.makes_alpha()
        passes += [OVER_BLACK] * keyed
        mode = self._mode(opaque=view.shape[2] == 3 and not keyed)
        with self._lock:
            if self._renderer is None:
                self._renderer = Renderer(self._context or shared_context())
            self._renderer.workspace.pool.check_size(view.shape[1], view.shape[0])
            result = np.empty(view.shape, view.dtype)
            with self._renderer.context.active():
                self._renderer.submit(passes, view, result, float(time), mode, order == "bgr")()
        return result

    def makes_alpha(self) -> bool:
        return any(type(each).makes_alpha(each) for each in self._flattened())

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        draw_within(self._flattened(), src, dst, self._mode())

    def explain(self, file: TextIO | None = None) -> str:
        """Prints the draws, one to a line, and returns the same text."""
        lines = []
        for number, step in enumerate(plan(self._as_passes(), self._mode()), 1):
            first = step.passes[0]
            note = ""
            if not is_shader(first):
                note = f"  ({first._label()} makes its own draws)"
            elif step.stages[0].prepares:
                note = f"  (after {first._label()} prepares)"
            lines.append(f"draw {number}: {step.label}{note}")
        text = "\n".join(lines) or "no draws: the frame passes through"
        print(text, file=file)
        return text

    def profile(self, frame: Array | None = None, *, frames: int = 10) -> Profile:
        """Milliseconds for the upload, each draw and the read-back, on `frame` or on 1080p noise."""
        if frame is None:
            frame = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), np.uint8)
        view, profile = as_frame(frame), Profile()
        result = np.empty(view.shape, view.dtype)
        mode = self._mode(opaque=view.shape[2] == 3 and not self.makes_alpha())
        renderer = Renderer(self._context or shared_context())  # its own, so that history is left alone
        try:
            for index in range(frames + 1):
                renderer.submit(self._as_passes(), view, result, index / 30, mode)()
                renderer.profile = profile
        finally:
            renderer.close()
        return profile

    def reset(self) -> None:
        """Forgets earlier frames, as also happens when time goes backward."""
        with self._lock:
            if self._renderer:
                self._renderer.workspace.clear_history()

    def close(self) -> None:
        """Frees the chain's GL objects. A later call makes them again."""
        with self._lock:
            if self._renderer:
                self._renderer.close()
                self._renderer = None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a chain file."""
        from .files import read_chain

        passes, settings = read_chain(Path(path))
        chain = cls(*passes, **settings)
        chain._chain_file = Path(path).absolute()
        for each in passes:
            each._chain_file = chain._chain_file
        return chain

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a chain file."""
        from .files import write_chain

        if not self._is_plain():
            raise ParameterError(
                "A chain file cannot hold a chain's own opacity, blend or mask; set them on its passes."
            )
        write_chain(Path(path), self._flattened(disabled_too=True), {"precision": self.precision, "fuse": self.fuse})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Chain({', '.join(map(repr, self.passes))})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_context": None, "_renderer": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    def _mode(self, precision: str | None = None, *, settled: bool = False, opaque: bool = False) -> Mode:
        return Mode(self.fuse, (precision or self.precision) == "8bit", settled, opaque)

    def _as_passes(self) -> list[Pass]:
        """What to draw when this chain is the outermost."""
        if not self.enabled:
            return []
        return self._flattened() if self._is_plain() else [self]

    def _flattened(self, disabled_too: bool = False) -> list[Pass]:
        passes = []
        for each in self._walk(disabled_too, (self,)):
            passes.append(each)
            if len(passes) > limits.PASSES:
                raise ParameterError(f"A chain holds at most {limits.PASSES} passes.")
        return passes

    def _walk(self, disabled_too: bool, outer: tuple["Chain", ...]) -> Iterator[Pass]:
        for each in self.passes:
            if not isinstance(each, Pass):
                hint = f" Write {each.__name__}()." if isinstance(each, type) else ""
                raise ParameterError(f"A chain is made of passes, and {each!r} is not one.{hint}")
            if any(each is chain for chain in outer):
                raise ParameterError("A chain cannot contain itself.")
            if isinstance(each, Chain) and each.enabled and each._is_plain() and each.precision == self.precision:
                yield from each._walk(disabled_too, (*outer, each))
            elif disabled_too or each._common("enabled"):
                yield each

    def _run_up(self) -> int | None:
        frames = [each._run_up() for each in self._flattened()]
        return None if None in frames else sum(filter(None, frames))

    def _assets(self) -> tuple[Path, ...]:
        return (*super()._assets(), *(file for each in self.passes for file in each._assets()))

    def _files(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys([*super()._files(), *(file for each in self.passes for file in each._files())]))


def as_chain(effect: Pass) -> Chain:
    return effect if isinstance(effect, Chain) else Chain(effect)
