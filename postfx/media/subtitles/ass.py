"""ASS and SSA: the text, with its italics, bold, colours, karaoke times and top or bottom placing."""

import logging
import re
import warnings
from typing import Any

from ...errors import MediaError
from ...metadata.cues import Cue, Cues, TextRun

_BLOCK = re.compile(r"\{([^{}]*)\}")
_COMMAND = re.compile(r"\\(fn|r|[1-4]?[a-zA-Z]+)(\([^()]*(?:\([^()]*\)[^()]*)*\)|[^\\]*)")
_IGNORED = {
    "fonts and sizes": "fn fs fscx fscy fsp fe", "exact places": "pos move org", "fades": "fad fade", "animation": "t",
    "outlines and shadows": "bord xbord ybord shad xshad yshad be blur 4c", "clipping": "clip iclip",
    "rotation": "fr frx fry frz fax fay", "transparency": "alpha 1a 2a 3a 4a", "underlines": "u s",
    "a second karaoke colour": "2c", "wrapping styles": "q",
}  # fmt: skip
_NAME_OF = {command: name for name, commands in _IGNORED.items() for command in commands.split()}
_UNCHOSEN_SIZES = 16, 20  # FFmpeg's and Aegisub's
_FROM_SSA = {1: 1, 2: 2, 3: 3, 5: 7, 6: 8, 7: 9, 9: 4, 10: 5, 11: 6}


def _color(red: int, green: int, blue: int) -> tuple[float, ...] | None:
    """White is what a file has if nobody chose."""
    return None if min(red, green, blue) == 255 else (red / 255, green / 255, blue / 255)


def _channels(value: str) -> bytes | None:
    blue_first = re.search(r"[0-9a-fA-F]{1,8}", value)
    return int(blue_first[0], 16).to_bytes(4, "little")[:3] if blue_first else None


def _plain(style: Any) -> TextRun:
    color = style.primarycolor
    return TextRun("", bool(style.italic), bool(style.bold), _color(color.r, color.g, color.b))


def _cue(event: Any, styles: dict[str, Any], usual: Any, ignored: set[str]) -> Cue:
    style = styles.get(event.style, usual)
    run, runs, place = _plain(style), [], int(style.alignment)
    clock, is_drawing = event.start / 1000, False
    border = bytes([style.outlinecolor.r, style.outlinecolor.g, style.outlinecolor.b])
    for index, part in enumerate(_BLOCK.split(event.text)):
        if index % 2 == 0 and part and not is_drawing:
            runs.append(run._replace(text=part.replace("\\N", "\n").replace("\\n", " ").replace("\\h", "\xa0")))
            run = run._replace(time=None)
        for command, value in _COMMAND.findall(part) if index % 2 else ():
            number = int(digits[0]) if (digits := re.match(r"\d{1,7}", value)) else None
            if command in ("i", "b"):
                usually = style.italic if command == "i" else style.bold
                is_on = bool(usually) if number is None else number == 1 or number >= 600
                run = run._replace(italic=is_on) if command == "i" else run._replace(bold=is_on)
            elif command in ("c", "1c"):
                run = run._replace(color=_color(*channels) if (channels := _channels(value)) else _plain(style).color)
            elif command == "3c":
                border = _channels(value) or border
            elif command in ("k", "K", "kf", "ko"):
                run, clock = run._replace(time=clock), clock + (number or 0) / 100
            elif command in ("an", "a"):
                place = (number if command == "an" else _FROM_SSA.get(number or 0)) or place
            elif command == "r":
                run = _plain(styles.get(value, style))._replace(time=run.time)
            elif command == "p":
                is_drawing = bool(number)
                ignored.add("drawings")
            else:
                ignored.add(_NAME_OF.get(command, "unknown commands"))
    asked = {
        "places at the side or in the middle": place not in (2, 8),
        "fonts and sizes": style.fontname != usual.fontname or style.fontsize not in _UNCHOSEN_SIZES,
        "scrolling": event.effect.lower().startswith(("banner", "scroll")),
    }
    ignored.update(filter(asked.get, asked))
    # With BorderStyle 3 the outline is a box. Black is what a file has if nobody chose.
    edge = (*(channel / 255 for channel in border), 1 - style.outlinecolor.a / 255)
    box, outline = (edge, None) if style.borderstyle == 3 else (None, edge if any(border) and style.outline else None)
    return Cue(event.start / 1000, event.end / 1000, tuple(runs), place in (7, 8, 9), outline, box)


def _without_under_layers(cues: list[tuple[int, Cue]]) -> list[Cue]:
    """A line that is written again on a lower layer only gives the top one an outline."""
    stacks: dict[tuple[object, ...], dict[int, Cue]] = {}
    for number, (layer, cue) in enumerate(cues):
        stack = stacks.setdefault((cue.start, cue.end, cue.text, cue.is_at_top), {})
        (stacks.setdefault((number,), {}) if layer in stack else stack)[layer] = cue
    return [
        stack[max(stack)]._replace(outline_color=stack[max(stack)].outline_color or stack[min(stack)].outline_color)
        for stack in stacks.values()
    ]


def parse(text: str, name: str) -> Cues:
    import pysubs2

    # pysubs2 logs through the root logger, and that would set up logging in a program that has not.
    logging.root.addHandler(stand_in := logging.NullHandler())
    try:
        with warnings.catch_warnings(action="ignore"):
            file = pysubs2.SSAFile.from_string(text, format_="ass" if "v4+" in text.lower() else "ssa")
    except (pysubs2.Pysubs2Error, ValueError, LookupError, TypeError) as error:
        raise MediaError(f"{name} cannot be read as ASS: {str(error)[:200]}") from None
    finally:
        logging.root.removeHandler(stand_in)
    ignored: set[str] = set()
    events = (event for event in file.events if not event.is_comment)
    cues = [(event.layer, _cue(event, file.styles, pysubs2.SSAStyle(), ignored)) for event in events]
    return Cues.of(_without_under_layers(cues), ignored)
