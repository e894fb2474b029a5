from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from postfx import Color, File, Material, ParameterError, Pass, RenderTexture, blit, draw_mesh, param, temporary
from postfx.signals import FaceTracks, Signal, TrackedFace

from .helpers.quads import quads, table

_HERE = Path(__file__).parent
_AVERAGE = Material(_HERE / "hide_faces_cells.frag")
_COVER = Material(_HERE / "hide_faces.frag", vertex=_HERE / "helpers/quads.vert", blend="alpha")
_STYLES = ("blur", "mosaic", "fill")
_HALF_SIZE = 0.641, 0.774  # of the cover with its soft edge, in face sizes
_CELLS = 10  # along each side of a face's grid
_CELL = {"blur": 0.2, "mosaic": 0.27, "fill": 0.27}  # in face sizes
_AT_ONCE = 1024


@dataclass
class HideFaces(Pass):
    """Make every face unreadable, near or far."""

    purpose = "People and green screens"
    kind = "filter"
    hides_faces = True
    reveals_nothing = True

    style: Literal["blur", "mosaic", "fill"] = param("blur", "A blur or a mosaic is sized to each face.", main=True)
    spare: Literal["none", "largest"] | Path = param(
        "none", "Who is left bare. `largest` is the first face that is plainly so.", person=True
    )
    color: Color = param((0.12, 0.12, 0.14), "Of a fill.")
    only: File = param(None, "A picture of the one person to hide, or a folder of such pictures.", person=True)

    def hides(self, masked: bool) -> bool:
        return True

    def signals(self) -> Sequence[Signal]:
        spare, only = self.value("spare"), self.value("only")
        if only and spare != "none":
            raise ParameterError("hide_faces takes 'spare' or 'only', and not both.")
        picture = spare if isinstance(spare, Path) else None
        return (FaceTracks(spares_largest=spare == "largest", spares=picture, spares_all_but=only),)

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        blit(src, dst)
        faces: list[TrackedFace] = self.signal(self.signals()[0]) or []
        rows = [self._row(face, src.height) for face in sorted(faces, key=lambda face: face.size) if not face.is_spared]
        for first in range(0, len(rows), _AT_ONCE):
            some = rows[first : first + _AT_ONCE]
            shared = {"table": table(some), "cells_across": _CELLS}
            blit(src, cells := temporary(_CELLS, _CELLS * len(some), "float"), _AVERAGE, size=src.size, **shared)
            style = _STYLES.index(self.style)
            draw_mesh(quads(len(some)), dst, _COVER, cells=cells, style=style, color=self.value("color"), **shared)

    def _row(self, face: TrackedFace, height: int) -> list[float]:
        size = max(face.size * height, 4.0)
        half_width, half_height = (share * size * face.cover for share in _HALF_SIZE)
        cell = max(_CELL[self.style] * size, 2.2 * half_height / _CELLS)
        return [face.center[0], face.center[1], half_width, half_height * 1.04, face.tilt, cell, 0, 0]
