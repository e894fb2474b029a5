"""The looks and effects that can be added by name, as the panel and the web page list them."""

import re
from typing import NamedTuple

from ..graph.passes import Pass
from ..parameters.help import own_text
from .names import by_purpose, effects, look_summary, looks

LOOKS = "Looks"


_TO_BEGIN_WITH = {
    "text": {"text": "Your words", "size": "0.16"},
    "crop": {"aspect": "1"},
    "resize": {"scale": "0.5"},
    "transform": {"rotate": "8", "zoom": "1.25"},
    "color_grade": {"temperature": "0.4", "vibrance": "0.5"},
    "curves": {"all": "0.25,0.15,0.75,0.85"},
}
"""For those that change nothing at their defaults."""
_NEEDS_A_FILE = {"lut": "path", "match_color": "reference", "overlay": "image", "sticker": "image", "subtitles": "file"}
_ALSO_CALLED = {
    "background": "virtual backdrop room", "bloom": "glow", "chroma_key": "green screen", "color_grade":
    "color brightness contrast saturation exposure warm", "comic": "cartoon toon", "crt": "television retro",
    "grayscale": "gray black white monochrome", "hide_faces": "anonymize censor privacy", "invert": "negative",
    "lens_blur": "bokeh", "noir": "black white", "oil": "painting", "overlay": "logo watermark", "pixelate": "mosaic",
    "poster": "print cartoon", "reframe": "vertical portrait", "resize": "scale", "smooth": "beauty skin",
    "stabilize": "shake steady", "subtitles": "captions", "text": "title words", "transform": "flip mirror rotate zoom",
    "vhs": "retro vintage old", "arcade": "game retro", "instant": "polaroid retro vintage", "trails": "ghost",
}  # fmt: skip
_SPELLINGS = {"colour": "color", "grey": "gray", "ise": "ize"}


class Entry(NamedTuple):
    name: str
    group: str
    help: str

    @property
    def settings(self) -> dict[str, str]:
        """With which it is added, so that it shows."""
        return _TO_BEGIN_WITH.get(self.name, {})

    @property
    def needed_file(self) -> str | None:
        """The parameter without which it does nothing."""
        return _NEEDS_A_FILE.get(self.name)


def summary(effect: type[Pass]) -> str:
    return own_text(effect).partition("\n")[0]


def catalog() -> list[Entry]:
    entries = [Entry(name, LOOKS, look_summary(name)) for name in looks()]
    for group, names in by_purpose().items():
        entries += [Entry(name, group, summary(effects()[name])) for name in names]
    return entries


def _words(text: str) -> list[str]:
    text = text.casefold()
    for spelling, ours in _SPELLINGS.items():
        text = text.replace(spelling, ours)
    return re.findall(r"[^\W_]+", text)


def _rank(entry: Entry, word: str) -> int | None:
    """Lower is better. None if the word has nothing to do with it."""
    name, others = _words(entry.name), _words(_ALSO_CALLED.get(entry.name, ""))
    matches = [
        name == [word],
        others[:1] == [word],
        word in others,
        any(each.startswith(word) for each in name),
        any(each.startswith(word) for each in others),
        any(each.startswith(word) for each in _words(entry.help)),
        word in "".join(name) or any(each.startswith(word) for each in _words(entry.group)),
    ]
    return matches.index(True) if any(matches) else None


def search(entries: list[Entry], query: str) -> list[Entry]:
    """Those that match every word, the best first."""
    words, found = _words(query), []
    for entry in entries:
        ranks = [_rank(entry, word) for word in words]
        if None not in ranks:
            found.append((_words(entry.name) != words, sum(filter(None, ranks)), entry))
    return [entry for *_, entry in sorted(found, key=lambda each: each[:2])]
