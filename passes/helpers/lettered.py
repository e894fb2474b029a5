"""What `text` and `subtitles` share."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from postfx import Effect, PostFXError, read_asset

from .lettering import Style
from .typefaces import FontFile, Installed, Typefaces, typefaces_for


class Lettered(Effect):
    def _characters(self) -> str:
        """All that it may ever draw."""
        raise NotImplementedError

    def _typefaces(self) -> Typefaces:
        font = self.value("font")
        font = read_asset(font, FontFile.read) if isinstance(font, Path) else font
        return typefaces_for(font, self._characters(), vars(self).setdefault("_installed", Installed()))

    def __getstate__(self) -> dict[str, Any]:
        with suppress(PostFXError):  # drawing it will say what is wrong
            self._typefaces()
        return vars(self)

    def _style(self, size: float, room: float, is_caption: bool = False) -> Style:
        """Both are in pixels."""
        colors = (tuple(self.value(name)) for name in ("color", "outline_color", "box"))
        size = max(size, 1.0)
        shape = size, room, self.value("align"), self.value("spacing"), self.value("outline") * size
        return Style._make([*shape, *colors, is_caption])
