"""Setting text with Skia, at the size at which it is shown."""

import functools
import math
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from postfx import ParameterError, TextRun

from .skia_start import unicode_rules
from .typefaces import STYLES, Typefaces, style_of

Sheet = NDArray[np.uint8]
Color = tuple[float, ...]

MOST_CHARACTERS, _LONGEST_SIDE = 10_000, 16_384
_ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
_RIGHT_TO_LEFT, _END_OF_DIRECTION = "\u2067", "\u2069"  # Skia's Python binding has no other way to say it
_ASCENT, _LINE = 0.82, 1.05  # of the size


class Style(NamedTuple):
    """Lengths are in pixels."""

    size: float
    room: float
    align: str
    spacing: float
    outline: float
    color: Color
    outline_color: Color
    box: Color
    is_caption: bool = False
    """Then its lines are made of nearly one length, and its box has round corners."""


@functools.lru_cache(maxsize=16)
def _collection(typefaces: Typefaces) -> Any:
    import skia

    provider, collection = skia.textlayout.TypefaceFontProvider(), skia.textlayout.FontCollection()
    for number, typeface in enumerate([*map(typefaces.chosen.get, STYLES), *typefaces.fallbacks]):
        provider.registerTypeface(typeface, str(number))
    collection.setDefaultFontManager(provider)
    return collection


def _paragraphs(runs: Sequence[TextRun]) -> Iterator[list[TextRun]]:
    paragraph: list[TextRun] = []
    for run in runs:
        for line in unicodedata.normalize("NFC", run.text).expandtabs(4).splitlines(keepends=True):
            paragraph.append(run._replace(text=(text := line.splitlines()[0])))
            if text != line:
                yield paragraph
                paragraph = []
    if paragraph:
        yield paragraph


def _is_right_to_left(runs: Sequence[TextRun]) -> bool:
    classes = (unicodedata.bidirectional(character) for run in runs for character in run.text)
    return next((each != "L" for each in classes if each in ("L", "R", "AL")), False)


def _built(runs: list[TextRun], typefaces: Typefaces, style: Style, is_outline: bool) -> Any:
    import skia

    layout = skia.textlayout
    whole, strut = layout.ParagraphStyle(), layout.StrutStyle()
    strut.setFontFamilies(["0"])
    strut.setFontSize(style.size)
    strut.setHeight(style.spacing)
    for turn_on in (strut.setStrutEnabled, strut.setHeightOverride, strut.setForceStrutHeight):
        turn_on(True)
    whole.setStrutStyle(strut)
    whole.setTextAlign(getattr(layout.TextAlign, f"k{style.align.title()}"))
    builder = layout.ParagraphBuilder.make(whole, _collection(typefaces), unicode_rules())
    if _is_right_to_left(runs):
        runs = [runs[0]._replace(text=_RIGHT_TO_LEFT), *runs, runs[-1]._replace(text=_END_OF_DIRECTION)]
    for run in runs:
        paint = skia.Paint(AntiAlias=True)
        if is_outline:
            paint.setStyle(skia.Paint.kStrokeAndFill_Style)
            paint.setStrokeWidth(2 * style.outline)
            paint.setStrokeJoin(skia.Paint.kRound_Join)
        color = (*style.outline_color[:3], 1) if is_outline else (*(run.color or style.color)[:3], style.color[3])
        paint.setColor4f(skia.Color4f(*color))
        text = layout.TextStyle()
        families = [STYLES.index((run.bold, run.italic)), *range(len(STYLES), len(STYLES) + len(typefaces.fallbacks))]
        text.setFontFamilies(list(map(str, families)))
        text.setFontStyle(style_of(run.bold, run.italic))
        text.setFontSize(style.size)
        text.setForegroundPaint(paint)
        builder.pushStyle(text)
        builder.addText(run.text)
        builder.pop()
    return builder.Build()


def _balanced(paragraph: Any, room: float) -> float:
    """The least room in which it has no more lines, and no word is broken."""
    paragraph.layout(room)
    height, low = paragraph.Height, min(max(paragraph.MinIntrinsicWidth + 2, room / 2), room)
    while room - low > 4 and paragraph.MaxIntrinsicWidth > low:
        paragraph.layout(middle := (low + room) / 2)
        low, room = (low, middle) if paragraph.Height <= height else (middle, room)
    return room


@functools.lru_cache(maxsize=32)
def lettering(runs: tuple[TextRun, ...], typefaces: Typefaces, style: Style) -> Sheet:
    """RGBA, with a margin on every side."""
    import skia

    size, margin, share = style.size, round(0.25 * style.size), _ALIGNMENTS[style.align]
    room, lines, length, placed = max(style.room - 2 * margin, 1), 0, 0.0, []
    for each in _paragraphs(runs):
        layers = [_built(each, typefaces, style, is_outline) for is_outline in (False, True)[: 1 + (style.outline > 0)]]
        width = math.floor(_balanced(layers[0], room) if style.is_caption else room)
        for layer in layers:
            layer.layout(width)
        placed.append((layers, width, size * (_ASCENT + style.spacing * lines) - layers[0].AlphabeticBaseline))
        lines += max(round(layers[0].Height / max(round(size * style.spacing), 1)), 1)
        length = max(length, layers[0].LongestLine)
    block = math.ceil(length), math.ceil(size * (_LINE + style.spacing * max(lines - 1, 0)))
    spare = math.ceil(size + style.outline) + 1  # flourishes and stacked accents reach past the lines
    width, height = (side + 2 * spare for side in block)
    if max(width, height) > _LONGEST_SIDE or width * height > _LONGEST_SIDE**2 // 4:
        raise ParameterError(f"The text would be {width}x{height} pixels, which is too large. Lower its 'size'.")

    picture = np.zeros((height, width, 4), np.uint8)
    surface = skia.Surface(picture, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)
    canvas = surface.getCanvas()
    for layer, alpha in ((1, style.outline_color[3]), (0, 1.0))[style.outline <= 0 :]:
        canvas.saveLayerAlpha(None, round(255 * alpha))
        for layers, across, down in placed:
            layers[layer].paint(canvas, spare + share * (block[0] - across), spare + round(down))
        canvas.restore()
    left, top = (_margin(picture[..., 3].any(axis=axis), spare, margin) for axis in (0, 1))
    bounds = skia.Rect(spare - left, spare - top, width - spare + left, height - spare + top)
    behind = skia.Paint(AntiAlias=True, Color4f=skia.Color4f(*style.box), BlendMode=skia.BlendMode.kDstOver)
    canvas.drawRoundRect(bounds, *[0.2 * size * style.is_caption] * 2, behind)
    straight = surface.toarray(colorType=skia.kRGBA_8888_ColorType, alphaType=skia.kUnpremul_AlphaType)
    sheet: Sheet = straight[spare - top : height - spare + top, spare - left : width - spare + left].copy()
    sheet.flags.writeable = False  # so that it is uploaded once
    return sheet


def _margin(is_inked: Any, spare: int, least: int) -> int:
    """The same on both sides, so that the middle stays."""
    inked = np.flatnonzero(is_inked | is_inked[::-1])
    return min(max(spare - int(inked[0]) + 1, least), spare) if len(inked) else least
