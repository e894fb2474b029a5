import unicodedata
from dataclasses import dataclass
from typing import Any, Literal

from postfx import Color, Font, Number, ParameterError, TextRun, Vector, Words, param

from .helpers.lettered import Lettered
from .helpers.lettering import MOST_CHARACTERS, lettering
from .helpers.notes import is_off_frame, note_once


@dataclass
class Text(Lettered):
    """Write a caption or a title, in any script."""

    purpose = "Laid over the picture"
    reveals_nothing = True

    text: Words = param("", "What to write, exactly. It may have line breaks, and long lines wrap.", main=True)
    size: Number = param(
        None,
        0.005,
        1,
        "Height of the type, in frame heights. With none it is 0.07 of the shorter side.",
        slider=(0.02, 0.4),
        log=True,
    )
    position: Vector = param(
        (0.5, 0.07),
        -10,
        10,
        "0,0 is the bottom left corner, 0.5,0.5 the middle and 1,1 the top right.",
        slider=(0, 1),
        point=True,
    )
    align: Literal["left", "center", "right"] = param("center", "How the lines stand under each other.")
    color: Color = param((1.0, 1.0, 1.0, 1.0), "Of the letters, with alpha.")
    outline: Number = param(0.05, 0, 0.5, "Its width, as a share of `size`.", slider=(0, 0.2))
    outline_color: Color = param((0.0, 0.0, 0.0, 1.0), "With alpha.")
    box: Color = param((0.0, 0.0, 0.0, 0.0), "The colour of a box behind the text, such as #000000a0.")
    font: Font = param(None, "An installed family, or a .ttf or .otf file. What it lacks comes from other fonts.")
    width: Number = param(0.94, 0.05, 20, "Where lines wrap, as a share of the frame's width.", slider=(0.2, 1))
    spacing: Number = param(1.2, 0.5, 4, "From one line to the next, as a share of `size`.", slider=(0.8, 2))
    bold: bool = param(False, "Heavier letters.")

    def _characters(self) -> str:
        if len(text := self.value("text")) > MOST_CHARACTERS:
            raise ParameterError(f"'text' takes at most {MOST_CHARACTERS} characters, not {len(text)}.")
        return unicodedata.normalize("NFC", text)

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        size = 0.07 * min(width, height) if self.size is None else self.value("size") * height
        style = self._style(size, self.value("width") * width)
        sheet = lettering((TextRun(self.value("text"), bold=self.bold),), self._typefaces(), style)
        if not self.text:
            note_once(self, "text has nothing to write. Give its 'text', as in text:Friday.")
        elif sheet.shape[0] > height + size / 2 and not callable(self.position):
            note_once(self, "The text is taller than the frame, so part of it is cut off. Lower its 'size'.")
        x, y = self.value("position")
        corner = round(x * (width - sheet.shape[1])), round(y * (height - sheet.shape[0]))  # whole, to stay sharp
        middle = (corner[0] + sheet.shape[1] / 2) / width, (corner[1] + sheet.shape[0] / 2) / height
        if not callable(self.position) and is_off_frame(middle, sheet.shape[1::-1], width, height):
            note_once(self, "The text lies off the frame. Its 'position' runs from 0 to 1 each way.")
        extent = sheet.shape[1::-1] if self.value("text") else (0, 0)
        return {"sheet": sheet, "corner": corner, "extent": extent}
