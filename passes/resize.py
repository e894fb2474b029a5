from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postfx import Effect, Material, Number, ParameterError, RenderTexture, blit, param, temporary

from .helpers.sides import side

_ACROSS = Material(Path(__file__).with_name("resize_across.frag"))


@dataclass
class Resize(Effect):
    """Scale the frame up or down, sharply and without aliasing."""

    purpose = "Size and place"
    kind = "filter"

    width: int = param(
        0, 0, None, "In pixels. At 0 it follows the height, and keeps the shape.", slider=(0, 3840), pixels=True
    )
    height: int = param(0, 0, None, "In pixels. At 0 it follows the width.", slider=(0, 2160), pixels=True)
    scale: Number = param(1.0, 0.01, 16, "In place of both.", slider=(0.1, 4), log=True, main=True)

    def output_size(self, width: int, height: int) -> tuple[int, int]:
        across, up, scale = self.value("width"), self.value("height"), self.value("scale")
        if not (across or up):
            return max(round(width * scale), 1), max(round(height * scale), 1)
        if scale != 1:
            raise ParameterError("resize: give 'scale', or 'width' and 'height', but not both.")
        return across or side(up * width / height), up or side(across * height / width)

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        size = self.output_size(*src.size)
        if size == src.size:
            return {"rows": src, "is_same_size": True}
        rows = temporary(size[0], src.height, "float")
        blit(src, rows, _ACROSS, frame=src)
        return {"rows": rows, "is_same_size": False}
