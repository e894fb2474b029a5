"""A sequence of passes that is called like a function."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self, TextIO

import numpy as np

from ..errors import ParameterError, check_choice, suggestion
from ..gl.arrays import Array, as_frame
from ..gl.context import borrowed_context
from ..gl.layers import Layers
from ..graph.calling import Caller, explained
from ..graph.description import describe
from ..graph.loaded import assign
from ..graph.passes import Group, Outputs, Pass
from ..graph.passes import Order as Order
from ..graph.profile import Profile
from ..graph.renderer import Renderer
from ..parameters.declaration import declaration_of, unknown_parameter
from .files import chain_from_text, chain_text, read_chain, write_chain
from .names import built_in_look, looks

Precision = Literal["8bit", "float"]
_TEXT = Path("the chain's text")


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
        self._caller = Caller(borrowed_context() if context else None)
        describe(self).members()

    def _own_caller(self) -> Caller:
        return self._caller

    def draw(
        self,
        texture: Any,
        framebuffer: Any = 0,
        *,
        viewport: Sequence[int] | None = None,
        time: float = 0.0,
        layers: Layers | None = None,
    ) -> None:
        """Reads a texture of your own and writes your framebuffer, each given by its name. It needs context="current".

        `viewport` is x, y, width and height; by default the result's size. A layer is a texture, a `DepthBuffer` or an
        array.
        """
        self._caller.draw(self, texture, framebuffer, viewport, time, layers)

    def steps(
        self, frame: Any, time: float = 0.0, *, order: Order = "rgb", layers: Layers | None = None
    ) -> list[tuple[Pass, Any]]:
        """Each of its passes, with the picture after it. It is drawn as a first frame, and leaves history alone."""
        tapped = (each for member in self.passes for each in (member, Outputs([None], order)))
        with like(self, *tapped) as whole:
            whole._caller = Caller(self._caller.context)
            _, *pictures = whole(frame, time, order=order, layers=layers, also=[])
        return list(zip(self.passes, pictures, strict=True))

    def makes_alpha(self) -> bool:
        if all(getattr(type(each), "makes_alpha", None) is Pass.makes_alpha for each in self.passes):
            return False  # asked for every frame, so the usual case is kept quick
        # At opacity 0 too, so that a fade's last step does not change the kind of file that is written.
        return any(each.makes_alpha for each in describe(self).members(off_too=True) if each.common("enabled"))

    def output_size(self, width: int, height: int) -> tuple[int, int]:
        size = width, height
        for member in describe(self).members():
            size = member.output_size(size)
        return size

    def explain(self, file: TextIO | None = None, *, frame: Array | None = None) -> str:
        """Prints the draws for `frame`, or for 1080p RGB, one to a line, and returns the same text."""
        text = explained(self, np.broadcast_to(np.uint8(0), (1080, 1920, 3)) if frame is None else as_frame(frame))
        print(text, file=file)
        return text

    def profile(self, frame: Array | None = None, *, frames: int = 10) -> Profile:
        """Milliseconds for the upload, each draw and the read-back, on `frame` or on 1080p noise."""
        if frame is None:
            frame = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), np.uint8)
        return self._caller.profile(self, as_frame(frame), frames)

    def reset(self) -> None:
        """Forgets earlier frames, as also happens when time goes backward."""
        self._caller.reset()

    def close(self) -> None:
        """Frees the chain's GL objects. A later call makes them again."""
        self._caller.close()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a chain file."""
        return read_chain(Path(path), cls)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a chain file."""
        write_chain(Path(path), self, Chain)

    @classmethod
    def loads(cls, text: str) -> Self:
        """From the text of a chain file. Paths are from the current folder."""
        if not isinstance(text, str):
            raise ParameterError(f"loads takes the text of a chain file, not {text!r:.80}.")
        return chain_from_text(text.removeprefix("\ufeff"), _TEXT, cls)

    def dumps(self) -> str:
        """The text of a chain file in the current folder."""
        return chain_text(self, _TEXT, Chain)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Chain({', '.join(map(repr, self.passes))})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_caller": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _caller=Caller())


def look(name: str | os.PathLike[str], /, **mixing: Any) -> Chain:
    """A built-in look, or a chain file, as one pass. It takes `opacity`, `blend`, `mask` and `enabled`."""
    text = os.fspath(name)
    if (os.path.exists(text) and not os.path.isdir(text)) or re.search(r"[./\\]", text):
        chain = Chain.load(text)
    elif (found := built_in_look(text, Chain.load)) is None:
        raise ParameterError(f"There is no look or chain file '{text}'. {suggestion(text, looks())}")
    else:
        chain = found
    assign(chain, mixing)
    return chain


def new_renderer(chain: Chain) -> Renderer:
    """One that draws in the chain's context."""
    return Renderer(chain._caller.context)


def as_chain(effect: Pass) -> Chain:
    return effect if isinstance(effect, Chain) else Chain(effect)


def like(chain: Chain, *passes: Pass) -> Chain:
    """A plain chain of those passes, which is drawn with the other's precision and fusion."""
    return Chain(*passes, precision="float" if chain.precision == "float" else "8bit", fuse=chain.fuse)
