from dataclasses import dataclass
from typing import Any

from postfx import Color, Number, param

from .helpers.scene import DepthEffect, view_of


@dataclass
class Outline(DepthEffect):
    """Draw lines at silhouettes and creases, from depth."""

    run_up = 0

    width: Number = param(0.003, 0.0005, 0.05, "Of a line, in frame heights.", slider=(0.001, 0.015), main=True)
    color: Color = param((0.0, 0.0, 0.0), "Of the lines.")
    angle: Number = param(35.0, 5, 170, "The slightest crease that gets a line, in degrees.")
    field_of_view: Number = param(45.0, 5, 150, "The camera's, from top to bottom, in degrees.")

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"view": view_of(self.value("field_of_view"), width, height)}
