"""A foreign shader as a list of draws between named buffers. Each format has a reader that gives one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..gl.mesh import Mesh
from ..gl.source import join
from ..graph.buffers import RESULT
from ..graph.draw import Draw, Read, Size
from ..parameters.parameter import Parameter
from ..store.frame import Frame

# A true quad, since these shaders may bring a vertex function that is not linear.
QUAD = Mesh(pf_corner=[(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
_COPY = join(
    ["uniform sampler2D last; in vec2 uv; out vec4 result; void main() { result = textureLod(last, uv, 0.0); }"]
)


def shown(buffer: str, size: Size) -> Draw:
    """The draw that makes a buffer the result."""
    return Draw(_COPY, RESULT, size, {"last": Read(buffer)})


@dataclass(frozen=True)
class DrawContext:
    """What a program's draws may depend on."""

    frame: Frame
    size: Size
    out_size: Size
    values: Mapping[str, Any]
    """Of its parameters."""
    size_of: Callable[[Any], Size]
    """Of a texture parameter's value."""


class ImportedProgram(ABC):
    parameters: Sequence[Parameter] = ()
    files: Sequence[Path] = ()
    needs: frozenset[str] = frozenset()
    preroll: int | None = 0
    reads_step = False
    """These five are as in a `Declaration`."""
    minds_alpha = False
    """Whether its last draw writes an alpha that can be trusted over an opaque frame."""
    makes_alpha = False
    """Whether its host lets it cut holes in the picture."""

    @abstractmethod
    def draws(self, context: DrawContext) -> Sequence[Draw]:
        """In order. The last one's target is `RESULT`."""


class ScalingProgram(ImportedProgram):
    @abstractmethod
    def output_size(self, size: Size, value: Callable[[str], Any]) -> Size:
        """`value` gives a parameter's."""
