import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from postfx import Color, Material, Mesh, Number, Pass, RenderTexture, blit, current_time, draw_mesh, param

from .helpers.clock import split
from .helpers.meter import glare

_DROPS = Material(Path(__file__).with_suffix(".frag"), vertex=Path(__file__).with_suffix(".vert"), blend="alpha")
_BOX = 4.0
_CORNERS = [(-0.5, 0.0), (0.5, 0.0), (0.0, 1.0)]  # a blunt head and a long tail


@functools.lru_cache(maxsize=4)
def _triangles(count: int) -> Mesh:
    return Mesh(drop=np.repeat(np.arange(count), 3), corner=np.tile(_CORNERS, (count, 1)))


@dataclass
class Rain(Pass):
    """Rain falling through the space in front of the camera."""

    purpose = "Laid over the picture"
    kind = "pixel"
    reveals_nothing = True

    count: int = param(
        1500,
        1,
        100_000,
        "Drops in the box, of which the camera sees about a third.",
        slider=(50, 20000),
        log=True,
        main=True,
    )
    speed: Number = param(6.0, 0, 30, "The quickest drops fall three times this many units a second.", slider=(0, 15))
    length: Number = param(0.3, 0, 2, "Of a streak, in units; the box is 4 high.", slider=(0, 1))
    wind: Number = param(0.15, -2, 2, "Units to the right for each unit fallen.", slider=(-1, 1))
    jitter: Number = param(0.1, 0, 1, "How far the box shifts each frame, to hide its pattern.")
    color: Color = param((0.85, 0.9, 1.0, 0.75), "With alpha.")
    seed: int = param(0, 0, 2**31 - 1, "Scatters the drops.", slider=(0, 100))
    adapt: Number = param(1.0, 0, 1, "In a bright scene, shades the drops so that they still show.")
    pale: bool = param(True, "Shades only a drop's edge, and faintly. Without it the whole streak turns dark.")

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        laps, fraction = split(self.travelled("speed") * 3 / _BOX)
        moment, _ = split(current_time() * 240 + 0.5)
        values = {name: self.value(name) for name in ("wind", "jitter", "color", "seed", "adapt", "pale")}
        values |= {"picture": src, "scene": glare(src)}
        blit(src, dst)
        drops = _triangles(self.value("count"))
        draw_mesh(
            drops, dst, _DROPS, laps=laps, lap_fraction=fraction, moment=moment, streak=self.value("length"), **values
        )
