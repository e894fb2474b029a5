"""SRT and WebVTT. pysubs2 would drop WebVTT's placing and inner times, and take braces in the text for commands."""

import html
import re
import unicodedata
from contextlib import suppress

from PIL import ImageColor

from ...errors import MediaError
from ...metadata.cues import Cue, Cues, TextRun

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[,.](\d{1,6}))?"
_TIMING = re.compile(rf"\s*(-?){_TIME}\s*-{{1,3}}\s?>\s*(-?){_TIME}(?![\d:])(.*)")
_BROKEN_TIMING = re.compile(r"\s*-?\d+:\S*\s*-->|\W*\d+:\d\d:\d\d\S*\s*\W+\s*\d+:\d\d:\d\d[,.]\d")
_AS_TYPED = str.maketrans({"\u2010": "-", "\u2013": "-", "\u2014": "-", "\u2212": "-", "\u2192": "->", "\u060c": ","})
# Anything else in angle brackets is text.
_TAG = re.compile(
    r"<(?P<closes>/?)(?P<name>[ibus]|em|strong|span|p|div|font|c|v|lang|ruby|rt)(?P<rest>[ .][^<>]{0,200})?>"
    rf"|<(?P<time>{_TIME})>"
    r"|\{(?P<commands>\\[^{}]{1,200})\}|\{[yYcC]:[^{}]{1,20}\}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"</?(?i:br) ?/?>\n?|\\N")
_SAME_AS = {"em": "i", "strong": "b"}
_ENTITY = re.compile(r"&#?\w{1,8};")
_CLASSES = ("white", "lime", "cyan", "red", "yellow", "magenta", "blue", "black")  # those that WebVTT predefines


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")


def _color(name: str, attributes: str) -> tuple[float, ...] | None:
    asked = re.search(r"""color\s*=\s*["']?([^"'\s]+)""", attributes, re.IGNORECASE) if name == "font" else None
    text = asked[1] if asked else next((each for each in attributes.split(".") if each in _CLASSES), "")
    with suppress(ValueError):
        return tuple(byte / 255 for byte in ImageColor.getrgb(re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", text))[:3])
    return None


def _is_at_top(settings: str) -> bool:
    line = re.search(r"\bline:(-?\d+(?:\.\d+)?)(%?)", settings)
    return bool(line and (float(line[1]) < 50 if line[2] else 0 <= float(line[1]) < 8))


def cue_of(start: float, end: float, text: str, settings: str = "") -> Cue:
    runs, is_at_top, at = [], _is_at_top(settings), 0
    opened: list[tuple[str, tuple[float, ...] | None]] = []
    time, text = None, _BREAK.sub("\n", text)
    for tag in (*_TAG.finditer(text), None):
        names, colors = [name for name, _ in opened], [color for _, color in opened if color]
        if (plain := text[at : tag.start() if tag else None]) and "rt" not in names:
            plain = _ENTITY.sub(lambda entity: html.unescape(entity[0]), plain)
            runs.append(TextRun(plain, "i" in names, "b" in names, colors[-1] if colors else None, time))
            time = None
        if tag is None:
            break
        at, name = tag.end(), (tag["name"] or "").lower()
        name = _SAME_AS.get(name, name)
        if tag["time"]:
            time = _seconds(*re.findall(_TIME, tag["time"])[0])
        elif tag["commands"]:  # left over from ASS
            for command, number in re.findall(r"\\(an|[ib])(\d+)", tag["commands"]):
                if command == "an":
                    is_at_top = number in ("7", "8", "9")
                else:
                    opened = [each for each in opened if each[0] != command] + [(command, None)] * (number != "0")
        elif name and not tag["closes"]:
            opened = [*opened[-15:], (name, _color(name, tag["rest"] or ""))]
        elif name in names:
            del opened[len(names) - 1 - names[::-1].index(name)]
    return Cue(start, end, tuple(runs), is_at_top)


def _as_typed(line: str) -> str:
    """A timing, without what word processors and translators make of its spaces, dashes and colons."""
    if not re.match(r"\W*\d", line := line[:300]):
        return ""
    plain = "".join(c for c in unicodedata.normalize("NFKC", line) if unicodedata.category(c) != "Cf")
    return re.sub(r"(?<=\d) ?([:,]) ?(?=\d)", r"\1", plain.translate(_AS_TYPED))


def parse(text: str, name: str) -> Cues:
    lines, is_vtt = text.split("\n"), text.lstrip().upper().startswith("WEBVTT")
    timings = {}
    for number, line in enumerate(map(_as_typed, lines)):
        if timing := _TIMING.match(line):
            timings[number] = timing
        elif _BROKEN_TIMING.match(line):
            raise MediaError(f"{name}:{number + 1}: write the times as in 00:01:02,500 --> 00:01:04,000.")
    if not timings and text.strip() and not is_vtt:
        raise MediaError(f"{name} has no cue that can be read. postfx reads SRT, WebVTT and ASS.")
    cues = []
    for (number, timing), following in zip(timings.items(), [*list(timings)[1:], len(lines) + 1], strict=False):
        blocks = re.split(r"\n{2,}", "\n".join(line.strip() for line in lines[number + 1 : following]).strip())
        has_next = following <= len(lines)
        if is_vtt:  # the rest are notes, and the next cue's name
            is_only_a_name = has_next and len(blocks) == 1 and lines[following - 1].strip() == blocks[0]
            blocks = [] if is_only_a_name and following > number + 2 else blocks[:1]
        elif has_next and _is_numbered(lines, number, following, blocks):
            blocks[-1] = blocks[-1].rpartition("\n")[0]
        start, end = (
            0.0 if sign else _seconds(*parts) for sign, *parts in (timing.groups()[:5], timing.groups()[5:10])
        )
        cues.append(cue_of(start, end, "\n".join(filter(None, blocks)), timing[11]))
    return Cues.of(cues, {"style sheets"} if is_vtt and "\nSTYLE" in text else set())


def _is_numbered(lines: list[str], timing: int, following: int, blocks: list[str]) -> bool:
    """Whether the last line before the next timing is that cue's number, and not this one's text."""
    if not blocks[-1].rpartition("\n")[2].isdecimal():
        return False
    own_number = next((line for line in reversed(lines[max(timing - 3, 0) : timing]) if line.strip()), "")
    return bool(lines[following - 1].strip()) or (len(blocks) > 1 and own_number.strip().isdecimal())
