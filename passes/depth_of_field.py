import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Material, Number, Place, RenderTexture, blit, param, temporary
from postfx.signals import Face, FaceSize, Person, Signal

from .helpers.notes import note_once
from .helpers.scene import DepthEffect

_PLANES, _SHRINK, _REACH, _GATHER = (
    Material(Path(__file__).with_name(f"depth_of_field_{step}.frag"))
    for step in ("planes", "shrink", "reach", "gather")
)
_READS = 7e6  # for a frame that is all at the greatest blur. It is blurred on a copy that is small enough for that
_WIDEST = 9  # texels of that copy
_TILE = 8


def _aperture(blades: int) -> dict[str, Any]:
    """The uniforms that depth_of_field_gather.frag takes its shape from."""
    if blades < 3:
        return {"blades": 0, "first_side": (0.0, 0.0), "turn": (1.0, 0.0)}
    wedge = 2 * math.pi / blades
    to_disc = math.sqrt(blades * math.tan(wedge / 2) / math.pi)
    first_side = to_disc * math.sin(wedge / 2), to_disc * math.cos(wedge / 2)
    return {"blades": blades, "first_side": first_side, "turn": (math.cos(wedge), math.sin(wedge))}


@dataclass
class DepthOfField(DepthEffect):
    """Focus at one distance, as a lens does. With no depth, it keeps the person sharp."""

    light_range = "light"
    does_without_depth = True

    focus: Place = param(
        None,
        -10,
        1e9,
        "A distance, or a point to focus on. With none it is the face, or else the centre.",
        slider=(0, 1),
        point=True,
        main=True,
    )
    radius: Number = param(0.015, 0, 0.1, "Of the blur at infinity, in frame heights.", slider=(0.002, 0.05), log=True)
    blades: int = param(0, 0, 12, "Sides of the aperture. Below 3 it is round.")

    def signals(self) -> Sequence[Signal]:
        return (Person(), Face(), FaceSize()) if self.focus is None else (Person(),)

    def _lens(self, src: RenderTexture) -> dict[str, Any]:
        """Those of depth_of_field_lens.glsl."""
        lens: dict[str, Any] = {"widest": self.value("radius") * src.height}
        if self.value("depth") is None:
            note_once(self, "There is no depth, so depth_of_field keeps the person sharp and blurs all the rest.")
            blit(self.texture_of(Person()), planes := temporary(*src.size, "float"), _PLANES)
            return lens | {"distances": planes, "focused_at": 1.0}
        depth, focus = self.texture("depth"), self.value("focus")
        if isinstance(focus, float):
            return lens | {"distances": depth, "focused_at": max(focus, 1e-9)}
        if focus is None:
            focus = self.signal(Face()) if self.signal(FaceSize()) else (0.5, 0.5)
        return lens | {"distances": depth, "focused_at": 0.0, "scene": self.measured(depth, focus)}

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        lens = self._lens(src)
        reads = src.width * src.height * math.pi * lens["widest"] ** 2
        stride = max(math.ceil((reads / _READS) ** 0.25), math.ceil(lens["widest"] / _WIDEST), 1)
        size = -(-src.width // stride), -(-src.height // stride)
        affordable = math.sqrt(5 * _READS / (math.pi * size[0] * size[1])) * stride
        lens["nearest"] = min(max(1.5 * lens["widest"], affordable), 2 * _TILE * stride)  # the widest near blur
        small, far, near = (temporary(*size, "float") for _ in range(3))
        blit(src, small, _SHRINK, stride=stride, frame_size=src.size, **lens)
        blit(small, reach := temporary(-(-size[0] // _TILE), -(-size[1] // _TILE), "float"), _REACH)
        aperture = _aperture(self.value("blades"))
        for target in (far, near):
            blit(None, target, _GATHER, small=small, reach=reach, is_near=target is near, **aperture)
        scale = src.width / (size[0] * stride), src.height / (size[1] * stride)
        return lens | {"far": far, "near": near, "stride": stride, "scale": scale}
