import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from postfx import Material, Number, Pass, RenderTexture, Texture, Vector, blit, draw_mesh, param
from postfx.signals import FaceTracks, Signal, TrackedFace

from .helpers.notes import note_once
from .helpers.pyramid import shrunk
from .helpers.quads import quads, table

_STICK = Material(
    Path(__file__).with_suffix(".frag"), vertex=Path(__file__).parent / "helpers/quads.vert", blend="alpha"
)
_WIDTHS = {"eyes": 0.84, "forehead": 0.95, "mouth": 0.5, "face": 1.15}  # in face sizes
_FOREHEAD = 0.2  # face sizes from the eyes to where it rests
_LINGERS = 0.15  # seconds
_SURE = 0.84  # the score of any but the main face


@dataclass
class Sticker(Pass):
    """Put a picture on each face. It follows the face's size and tilt."""

    purpose = "People and green screens"
    kind = "pixel"

    image: Texture = param(None, "A picture or video, with its alpha.", main=True)
    on: Literal["eyes", "forehead", "mouth", "face"] = param(
        "eyes", "Where its middle goes. On the forehead it stands, as a hat does."
    )
    scale: Number = param(
        1.0, 0.05, 10, "At 1 it is as wide as glasses, a hat, a moustache or a mask.", slider=(0.3, 3)
    )
    offset: Vector = param((0.0, 0.0), -5, 5, "Right and up, in face heights.", slider=(-1, 1))

    def hides(self, masked: bool) -> bool:
        return self.image is not None

    def signals(self) -> Sequence[Signal]:
        return () if self.image is None else (FaceTracks(),)

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        blit(src, dst)
        if self.image is None:
            note_once(self, "sticker has no file, so it shows nothing. Give its 'image', as in sticker:hat.png.")
            return
        image = self.texture("image")
        faces: list[TrackedFace] = self.signal(FaceTracks()) or []
        for face in sorted(faces, key=lambda face: face.size):
            if face.absence <= _LINGERS and (face is faces[0] or face.score >= _SURE):
                row = self._row(face, image.height / image.width, *src.size)
                layer, layer_scale = shrunk(image, 2 * row[2] / image.width)
                draw_mesh(quads(1), dst, _STICK, table=table([row]), layer=layer, layer_scale=layer_scale)

    def _row(self, face: TrackedFace, shape: float, width: int, height: int) -> list[float]:
        size, tilt = face.size * height, math.radians(face.tilt)
        half_width = _WIDTHS[self.on] * self.value("scale") * size / 2
        right, up = (share * size for share in self.value("offset"))
        up += _FOREHEAD * size + half_width * shape if self.on == "forehead" else 0
        x, y = {"mouth": face.mouth, "face": face.center}.get(self.on, face.eyes)
        x += (right * math.cos(tilt) - up * math.sin(tilt)) / width
        y += (right * math.sin(tilt) + up * math.cos(tilt)) / height
        return [x, y, half_width, half_width * shape, face.tilt, 0, 0, 0]
