import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from postfx import Effect, File, param, read_asset

from .helpers.lut_pictures import read_picture_table
from .helpers.lut_text import Tables, read_3dl, read_cube
from .helpers.notes import note_once

_FOLD = 256  # a long 1D table is wider than a texture can be, so it lies in rows


@dataclass
class Lut(Effect):
    """Apply a colour look-up table: a .cube or .3dl file, or a Hald, tiled or strip picture."""

    purpose = "Colour"
    maps_color = True

    path: File = param(None, "The table. With none, the picture is unchanged.", main=True)
    layout: Literal["auto", "hald", "tiles", "flipped"] = param(
        "auto", "Of a picture. Tiles lie in a grid or strip from the top left, or if flipped from the bottom left."
    )

    @property
    def light_range(self) -> str:  # type: ignore[override]
        return "any" if any(np.max(table.high) > 1.1 for table in self._tables().values()) else "tones"

    def _tables(self) -> Tables:
        return read_asset(self.path, _read, self.layout) if self.path else {}

    def shader(self) -> str:
        return _variant(*(name in self._tables() for name in ("curve", "cube")))

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        if not self.path:
            note_once(self, "lut has no file, so it changes nothing. Give its 'path', as in lut:film.cube.")
        values: dict[str, Any] = {}
        for name, table in self._tables().items():
            last = len(table.values) - 1
            scale = last / np.subtract(table.high, table.low)
            values |= {name: table.values, f"{name}_low": table.low, f"{name}_scale": scale, f"{name}_last": last}
        if "curve" in values:
            values["curve"] = np.resize(values["curve"], (values["curve_last"] // _FOLD + 1, _FOLD, 3))[::-1]
        return values


def _read(path: Path, layout: str) -> Tables:
    reader = {".cube": read_cube, ".3dl": read_3dl}.get(path.suffix.lower())
    return reader(path) if reader else read_picture_table(path, layout)


@functools.cache
def _variant(curve: bool, cube: bool) -> str:
    return f"#define CURVE {curve:d}\n#define CUBE {cube:d}\n{Path(__file__).with_suffix('.frag').read_text('utf-8')}"
