import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from postfx import Effect, File, param, read_asset

from .helpers import ocio
from .helpers.notes import note_once

_IN_CODE_VALUES = re.compile(r"\b(s|v|canon)[ _-]?log", re.IGNORECASE)


@dataclass
class ColorSpace(Effect):
    """Convert a camera's log, or any other colour space, with OpenColorIO. It needs the `color` extra."""

    changes_primaries = True
    purpose = "Colour"
    maps_color = True
    kind = "pixel"

    source: str = param(
        "", "The picture's space, such as `S-Log3 S-Gamut3.Cine`, `V-Log`, `Apple Log` or `ACEScg`.", main=True
    )
    target: str = param(
        "", "Another space; or, with `view`, a display. With none, it is the sRGB display's usual view."
    )
    view: str = param("", "How the scene is fitted to the display.")
    config: File = param(None, "An .ocio file. With none, it is OpenColorIO's studio config.")
    levels: Literal["auto", "data", "video"] = param(
        "auto", "How 10-bit video is read. `data` takes its code values, as `auto` does for S-Log, V-Log and Canon Log."
    )

    def _conversion(self) -> ocio.Conversion:
        names = self.source, self.target, self.view
        if not self.source:
            return ocio.Conversion("vec4 converted(vec4 color) { return color; }", {}, True)
        return read_asset(self.config, ocio.from_file, *names) if self.config else ocio.built_in(*names)

    @property
    def maps_to_display(self) -> bool:  # type: ignore[override]
        return bool(self.source) and self._conversion().is_for_display

    def shader(self) -> str:
        return _with_effect(self._conversion().code)

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        if not self.source:
            note_once(self, "color_space has no 'source', so it changes nothing. Give one, as in source=V-Log.")
        conversion = self._conversion()
        is_data = self.levels == "data" or (self.levels == "auto" and bool(_IN_CODE_VALUES.search(self.source)))
        keywords = {"CONVERTS": bool(self.source), "FOR_DISPLAY": conversion.is_for_display, "DATA_LEVELS": is_data}
        return conversion.tables | keywords


@functools.lru_cache(maxsize=16)
def _with_effect(code: str) -> str:
    return code + Path(__file__).with_suffix(".frag").read_text(encoding="utf-8")
