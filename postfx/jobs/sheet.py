"""One frame under several looks or effects, side by side and labelled."""

import logging
import math
import os
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import font_source_sans_pro
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from .. import limits
from ..chain.chain import Chain, as_chain, like
from ..chain.names import looks
from ..chain.registry import new_pass, parse_effect
from ..errors import ParameterError
from ..files.staging import Guard, staged
from ..graph.description import describe
from ..graph.files_used import all_files
from ..graph.passes import Pass
from ..graph.renderer import Renderer
from ..media.options import Options
from ..media.stills.encode import FOR_DISPLAY, encode_picture
from ..media.writing.outputs import claimed
from .job import Progress
from .render import render_file

_TILE_PIXELS, _SHEET_PIXELS = 960 * 540, 3200 * 1800
_GAP, _LETTER = 8, 22  # pixels
_GROUND = (20, 20, 24)


def write_sheet(
    input: str,
    output: str,
    names: Sequence[str],
    time: str | None,
    overwrite: bool,
    progress: Progress | None,
    shows_steps: bool = False,
) -> None:
    """Each picture is what `render --time` gives, made smaller."""
    if (format := FOR_DISPLAY.get(Path(output).suffix.lower())) is None:
        raise ParameterError(f"The sheet is a picture, so '{output}' must end in one of {', '.join(FOR_DISPLAY)}.")
    if input == "-":
        raise ParameterError("compare reads its input once for each picture, so it cannot read a pipe.")
    if len(names) > limits.PASSES:
        raise ParameterError(f"A sheet holds at most {limits.PASSES} pictures.")
    if shows_steps and not names:
        raise ParameterError("--steps needs a look or some effects, as in `postfx compare in.png out.png --steps vhs`.")
    named = [(name, parse_effect(name)) for name in names] or [(n, new_pass(str(path))) for n, path in looks().items()]
    shown = _steps([each for _, each in named]) if shows_steps else [(name, as_chain(each)) for name, each in named]
    chains = [("original", Chain()), *shown]
    options, guard, pictures = Options.parse(time=time), Guard(overwrite), []
    notices: dict[str, None] = {}
    inputs = [Path(input), *(file for _, chain in chains for file in all_files(describe(chain)))]
    with (
        claimed(output, "still", guard, inputs),
        tempfile.TemporaryDirectory() as folder,
        closing(Renderer()) as drawer,
    ):
        tile = os.path.join(folder, "tile.png")
        for _, chain in chains:
            report = render_file(chain, input, tile, options, Guard(True), renderer=drawer, one_file=True)
            notices |= {notice: None for notice in report.notices if tile not in notice}
            with Image.open(tile) as image:
                tags = {"icc_profile": image.info["icc_profile"]} if "icc_profile" in image.info else {}
                shrink = min(math.sqrt(min(_TILE_PIXELS, _SHEET_PIXELS / len(chains)) / math.prod(image.size)), 1)
                size = max(round(image.width * shrink), 1), max(round(image.height * shrink), 1)
                pictures.append(image.convert("RGBA").resize(size, Image.Resampling.LANCZOS))
            if progress:
                progress(len(pictures), len(chains))
        sheet = _laid_out(pictures, [name for name, _ in chains])
        with staged(Path(output), guard) as part:
            part.write_bytes(encode_picture(np.asarray(sheet), format, tags))
    for notice in notices:
        logging.getLogger("postfx").warning(notice)


def _steps(passes: list[Pass]) -> list[tuple[str, Chain]]:
    """The chain as far as each of its passes."""
    whole = as_chain(passes[0]) if len(passes) == 1 else Chain(*passes)
    members = describe(whole).members()
    return [
        (f"{count}. {member.label}", like(whole, *(each.each for each in members[:count])))
        for count, member in enumerate(members, 1)
    ]


def _laid_out(pictures: Sequence[Image.Image], labels: Sequence[str]) -> Image.Image:
    """In cells of the first picture's size, and in as many columns as come nearest to a screen's shape."""
    cell, font = pictures[0].size, ImageFont.truetype(font_source_sans_pro.font_files_ttf["SourceSansPro"], _LETTER)
    across, down = max(cell[0], 6 * _LETTER) + _GAP, cell[1] + _GAP + round(1.4 * _LETTER)
    rows = min(range(1, len(pictures) + 1), key=lambda n: max(math.ceil(len(pictures) / n) * across / 1.6, n * down))
    columns = math.ceil(len(pictures) / rows)
    sheet = Image.new("RGB", (columns * across + _GAP, rows * down + _GAP), _GROUND)
    for n, (picture, label) in enumerate(zip(pictures, labels, strict=True)):
        left, top = _GAP + n % columns * across, _GAP + n // columns * down
        picture = ImageOps.contain(picture, cell) if picture.width > cell[0] or picture.height > cell[1] else picture
        sheet.paste(picture, (left + (cell[0] - picture.width) // 2, top + (cell[1] - picture.height) // 2), picture)
        label = " ".join(label.split())[:200]
        while font.getlength(label) > across - _GAP:
            label = f"{label[:-2]}…"
        ImageDraw.Draw(sheet).text((left, top + cell[1] + 2), label, "white", font)
    return sheet
