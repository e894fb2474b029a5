"""Opening a font for an atlas of single glyphs, and naming the characters that it lacks."""

from pathlib import Path
from typing import TYPE_CHECKING

from postfx import MediaError, ParameterError

from .typefaces import is_unseen

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

_NAMED = 12


def open_font(font: Path, size: float) -> "FreeTypeFont":
    from PIL import ImageFont

    try:
        return ImageFont.truetype(font, size)
    except OSError:
        raise MediaError(f"{font} is not a font that can be read. Give a .ttf or .otf file.") from None


def require_characters(face: "FreeTypeFont", characters: str, font: Path | None) -> None:
    """A font draws the same box for every character that it lacks."""
    from PIL import ImageFont

    plain = face.font_variant(size=48, layout_engine=ImageFont.Layout.BASIC)

    def shape(character: str) -> tuple[float, bytes]:
        return plain.getlength(character), bytes(plain.getmask(character))

    absent = shape("\uffff")
    missing = [c for c in dict.fromkeys(characters) if not is_unseen(c) and shape(c) == absent]
    if missing:
        shown = "".join(c for c in missing[:_NAMED] if c.isprintable())
        codes = ", ".join(f"U+{ord(c):04X}" for c in missing[:_NAMED]) + " and more" * (len(missing) > _NAMED)
        raise ParameterError(f"{font or 'The default font'} has no '{shown}' ({codes}). Set 'font' to one that does.")
