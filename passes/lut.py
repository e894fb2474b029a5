import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from postfx import Effect, File, param

from . import cube

_FOLD = 256  # a long 1D table is wider than a texture can be, so it lies in rows


@dataclass
class Lut(Effect):
    """Apply a colour look-up table: a 1D or 3D .cube file, or a Hald picture."""

    path: File = param(None, "The table. With none, the picture is unchanged.")

    def _tables(self) -> tuple[cube.Table | None, cube.Table | None]:
        return cube.load(Path(self.path)) if self.path else (None, None)

    def shader(self) -> str:
        return _variant(*(table is not None for table in self._tables()))

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, table in zip(("curve", "cube"), self._tables(), strict=True):
            if table:
                last = len(table.values) - 1
                scale = last / np.subtract(table.high, table.low)
                values |= {name: table.values, f"{name}_low": table.low, f"{name}_scale": scale, f"{name}_last": last}
        if "curve" in values:
            values["curve"] = np.resize(values["curve"], (values["curve_last"] // _FOLD + 1, _FOLD, 3))[::-1]
        return values


@functools.cache
def _variant(curve: bool, cube: bool) -> str:
    return f"#define CURVE {curve:d}\n#define CUBE {cube:d}\n{Path(__file__).with_suffix('.frag').read_text('utf-8')}"
