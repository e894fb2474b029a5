import functools
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from postfx import Color, Cue, Cues, File, Font, MediaError, Number, TextRun, Vector, param, read_asset
from postfx.signals import InputTime, RecentFaces, Signal

from .helpers.caption_place import Span, clear_of, features_of
from .helpers.lettered import Lettered
from .helpers.lettering import MOST_CHARACTERS, Sheet, Style, lettering
from .helpers.notes import note_once
from .helpers.typefaces import Typefaces
from .helpers.words import shown

_ROUNDING = 1e-6  # seconds
_MOST_AT_ONCE = 16
_STAYS_AWAY = 2.0  # seconds after a face was in the way, for which new cues still keep off it
_BOX = (0.0, 0.0, 0.0, 0.72)


class _Layout(NamedTuple):
    """Shares of the frame."""

    size: float
    """Of the shorter side."""
    width: float
    bottom: float
    top: float


_WIDE = _Layout(0.052, 0.8, 0.06, 0.06)
_UPRIGHT = _Layout(0.06, 0.72, 0.23, 0.15)  # phone apps have their buttons on the right, and their own text below


class _Script(NamedTuple):
    read: Cues
    times: NDArray[np.float64]
    characters: str


def _script(path: Path, encoding: str, track: str) -> _Script:
    from postfx import read_subtitles  # it loads the codecs

    read = read_subtitles(path, encoding, track)
    texts = [unicodedata.normalize("NFC", "".join(run.text for run in cue.runs)) for cue in read.cues]
    if max(map(len, texts), default=0) > MOST_CHARACTERS:
        raise MediaError(f"{path} has a cue of over {MOST_CHARACTERS} characters.")
    return _Script(read, np.reshape([cue[:2] for cue in read.cues], (-1, 2)), "".join(sorted(set("".join(texts)))))


@functools.lru_cache(maxsize=8)
def _stacked(
    texts: tuple[tuple[tuple[TextRun, ...], Style], ...], typefaces: Typefaces, style: Style
) -> tuple[Sheet, list[int]]:
    """One under the other, and the row at which each ends."""
    sheets = [lettering(runs, typefaces, own) for runs, own in texts]
    width, gap = max((sheet.shape[1] for sheet in sheets), default=1), round(0.1 * style.size)
    ends = np.cumsum([len(sheet) + gap for sheet in sheets]).tolist()
    whole, share = (
        np.zeros((max(ends, default=1), width, 4), np.uint8),
        {"left": 0, "center": 0.5, "right": 1}[style.align],
    )
    for sheet, end in zip(sheets, ends, strict=True):
        left = round(share * (width - sheet.shape[1]))
        whole[end - len(sheet) : end, left : left + sheet.shape[1]] = sheet
    whole.flags.writeable = False  # so that it is uploaded once
    return whole, ends


@dataclass
class Subtitles(Lettered):
    """Burn in subtitles from SRT, WebVTT or ASS, or from a video's text track."""

    purpose = "Laid over the picture"
    reveals_nothing = True

    file: File = param(None, "The subtitles, or a video that has them, such as the input.", main=True)
    highlight: Color = param(None, "The colour of the word that is being spoken.")
    words: int = param(0, 0, 100, "How many show at a time. At 0, the whole cue does.", slider=(0, 8))
    size: Number = param(
        None,
        0.005,
        1,
        "Height of the type, in frame heights. With none it suits the frame.",
        slider=(0.02, 0.2),
        log=True,
    )
    position: Vector = param(
        None,
        -10,
        10,
        "As for `text`. With none it is low, above an app's buttons in an upright frame, and off mouths and eyes.",
        slider=(0, 1),
        point=True,
    )
    align: Literal["left", "center", "right"] = param("center", "How the lines stand under each other.")
    color: Color = param((1.0, 1.0, 1.0, 1.0), "Of the letters, with alpha, unless the file gives one.")
    outline: Number = param(0.0, 0, 0.5, "Its width, as a share of `size`.", slider=(0, 0.2))
    outline_color: Color = param((0.0, 0.0, 0.0, 1.0), "With alpha.")
    box: Color = param(_BOX, "The colour of the box behind each cue. #00000000 is none.")
    font: Font = param(None, "An installed family, or a .ttf or .otf file. What it lacks comes from other fonts.")
    bold: bool = param(False, "Heavier letters.")
    width: Number = param(None, 0.05, 20, "Where lines wrap, as a share of the frame's width.", slider=(0.2, 1))
    spacing: Number = param(1.2, 0.5, 4, "From one line to the next, as a share of `size`.", slider=(0.8, 2))
    encoding: str = param("", "Of a file that is not UTF-8 or UTF-16, such as `cp1252`.")
    track: str = param("", "Of a video: a language such as `eng`, or a number from 1. With none, its default one.")

    def signals(self) -> Sequence[Signal]:
        return (InputTime(), RecentFaces()) if self.position is None and self.file else (InputTime(),)

    def _read(self) -> _Script:
        if self.file is None:
            return _Script(Cues(()), np.zeros((0, 2)), "")
        return read_asset(self.file, _script, self.encoding, self.track)

    def burnt_track(self) -> tuple[Path, int] | None:
        number = self._read().read.track
        return None if number is None else (self.value("file"), number)

    def _characters(self) -> str:
        return self._read().characters

    def _cues_at(self, time: float) -> list[Cue]:
        read, times, _ = self._read()
        if self.file is None:
            note_once(self, "subtitles has no file, so it shows nothing. Give its 'file', as in file=talk.srt.")
        elif not read.cues:
            note_once(self, f"{self.file} has no cue, so subtitles shows nothing.")
        elif read.ignored:
            note_once(self, f"{self.file} also asks for these, which are not drawn: {', '.join(read.ignored)}.")
        return [read.cues[n] for n in np.flatnonzero((times[:, 0] <= time) & (time < times[:, 1]))[:_MOST_AT_ONCE]]

    def _text_of(self, cue: Cue, time: float) -> tuple[TextRun, ...]:
        runs = shown(cue, time, self.value("words"), self.value("highlight"))
        return tuple(run._replace(bold=run.bold or self.bold) for run in runs)

    def _style_of(self, cue: Cue, style: Style) -> Style:
        """The file's own box or outline, unless the user has chosen one. Dark letters never lie on a dark box."""
        if self.outline or self.box != _BOX:
            return style
        if cue.box_color:
            return style._replace(box=cue.box_color)
        if cue.outline_color:
            return style._replace(box=(0.0,) * 4, outline=0.09 * style.size, outline_color=cue.outline_color)
        is_dark = all(max((run.color or style.color)[:3]) < 0.35 for run in cue.runs if run.text.strip())
        return style._replace(box=(1.0, 1.0, 1.0, 0.85)) if is_dark else style

    def _lowest_row(self, layout: _Layout, rows: int, upper_rows: int, since: float, size: tuple[int, int]) -> int:
        """Of a caption that has been up for so many seconds: its usual place, or else lower, or else at the top."""
        width, height = size
        faces = [each.face for each in self.signal(RecentFaces()) or () if each.seconds_ago <= since + _STAYS_AWAY]
        across = Span(0.5 - layout.width / 2, 0.5 + layout.width / 2)
        places = [layout.bottom, _WIDE.bottom, 1 - layout.top - (upper_rows + rows) / height]
        # One line goes where two would, so that cues of both kinds share a place.
        tall = max(rows / height, 2.8 * layout.size * min(size) / height)
        return round(height * clear_of(features_of(faces, across, width / height), places, tall))

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        time, layout = (self.signal(InputTime()) or 0) + _ROUNDING, _UPRIGHT if height > 1.15 * width else _WIDE
        size = layout.size * min(width, height) if self.size is None else self.value("size") * height
        style = self._style(size, (self.value("width") or layout.width) * width, is_caption=True)
        cues = self._cues_at(time)
        # A new cue stands further in, so that it does not push aside one that is being read.
        above, below = [cue for cue in cues if cue.is_at_top], [cue for cue in cues if not cue.is_at_top][::-1]
        texts = tuple((self._text_of(cue, time), self._style_of(cue, style)) for cue in above + below)
        sheet, ends = _stacked(texts, self._typefaces(), style)
        upper = ends[len(above) - 1] if above else 0
        lower = len(sheet) - upper
        x, y = self.value("position") or (0.5, None)
        left = round(x * (width - sheet.shape[1]))
        if y is not None:
            bottom = round(y * (height - lower))
        else:
            since = time - min((cue.start for cue in below), default=time)
            bottom = self._lowest_row(layout, lower, upper, since, (width, height)) if below else 0
        top = round((1 - layout.top) * height)
        return {
            "sheet": sheet,
            "extent": sheet.shape[1::-1],
            "corner": (left, bottom),
            "lower_rows": lower,
            "upper_start": top - upper if above else 1 << 20,
        }
