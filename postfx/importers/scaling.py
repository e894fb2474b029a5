"""For programs that change the size: the parameters that ask for one, and the draws that reach it."""

from collections.abc import Callable, Container
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import limits
from ..gl.source import join
from ..graph.draw import Draw, Read, Size
from ..parameters.parameter import Parameter

_SPLINE = join([Path(__file__).with_suffix(".glsl").read_text(encoding="utf-8")])
_ASKING = (
    Parameter("scale", "float", None, 0.01, 64, "The output's size, as a multiple of the input's.", slider=(1, 8)),
    Parameter(
        "width", "int", None, 1, limits.FRAME_SIDE, "Or in pixels. Alone, it keeps the shape.", slider=(64, 3840)
    ),
    Parameter("height", "int", None, 1, limits.FRAME_SIDE, "The same.", slider=(64, 2160)),
)


class AskedSize:
    def __init__(self, taken: Container[str]) -> None:
        """A name that the shader has taken gets `output_` before it."""
        self.parameters = [replace(p, name=f"output_{p.name}") if p.name in taken else p for p in _ASKING]

    def __call__(self, size: Size, value: Callable[[str], Any]) -> Size | None:
        scale, width, height = (value(parameter.name) for parameter in self.parameters)
        scale = width / size[0] if width else height / size[1] if height else scale
        return (width or max(round(size[0] * scale), 1), height or max(round(size[1] * scale), 1)) if scale else None


def resampled(source: Any, target: str, size: Size, to: Size, offset: tuple[float, float] = (0, 0)) -> list[Draw]:
    """`offset` is added to each place that is read, in the source's pixels."""
    draws = []
    for axis, name, reached in ((0, f"{target} across", (to[0], size[1])), (1, target, to)):
        values = {"axis": (1 - axis, axis), "stride": size[axis] / to[axis], "offset": offset[axis]}
        draws.append(Draw(_SPLINE, name, reached, {"picture": Read(source)}, values, "float"))
        source = name
    return draws
