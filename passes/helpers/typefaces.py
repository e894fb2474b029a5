"""Finding the typefaces that a text needs."""

import difflib
import functools
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from postfx import MediaError, ParameterError

from .skia_start import font_manager

STYLES = [(bold, italic) for bold in (False, True) for italic in (False, True)]
_OWN = dict(zip(STYLES, ("Semibold", "SemiboldIt", "Black", "BlackIt"), strict=True))
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "BOPOMOFO")
_NAMED = 12


def style_of(bold: bool, italic: bool) -> Any:
    import skia

    return getattr(skia.FontStyle, "Bold" * bold + "Italic" * italic or "Normal")()


def from_file(path: Path) -> Any:
    import skia

    if (typeface := font_manager().makeFromData(skia.Data.MakeWithCopy(path.read_bytes()), 0)) is None:
        raise MediaError(f"{path} is not a font that can be read. Give a .ttf or .otf file.")
    return typeface


@functools.cache
def own_typeface(bold: bool, italic: bool) -> Any:
    import font_source_sans_pro

    return from_file(Path(font_source_sans_pro.font_files_ttf[f"SourceSansPro{_OWN[bold, italic]}"]))


def is_unseen(character: str) -> bool:
    """Spaces, and the marks that only steer their neighbours."""
    is_selector = "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef"
    return character.isspace() or is_selector or unicodedata.category(character) in ("Cf", "Cc")


def _is_emoji(character: str) -> bool:
    return "\U0001f000" <= character <= "\U0001faff" or "\u2600" <= character <= "\u27bf"


def _font_to_install(character: str) -> str:
    script = unicodedata.name(character, "").partition(" ")[0]
    if _is_emoji(character):
        return "Noto Color Emoji"
    if script in _EAST_ASIAN:
        return "Noto Sans CJK"
    return f"Noto Sans {script.title()}" if unicodedata.category(character)[0] in "LM" else "Noto Sans Symbols 2"


def _families() -> list[str]:
    return [font_manager().getFamilyName(number) for number in range(font_manager().countFamilies())]


def _candidates(character: str, languages: list[str]) -> Iterator[Any]:
    """The system's choice, then every family: Windows chooses only among the fonts that came with it."""
    plain = style_of(False, False)
    yield font_manager().matchFamilyStyleCharacter("", plain, languages, ord(character))
    for family in sorted(_families()):
        yield font_manager().matchFamilyStyle(family, plain)


class Installed:
    """The system's typefaces that a pass has used. They go with it to a worker, whose system may have others."""

    def __init__(self, stored: Iterable[tuple[list[Hashable], bytes]] = ()) -> None:
        self._found: dict[Hashable, Any] = {}
        for keys, data in stored:
            import skia

            self._found |= dict.fromkeys(
                keys, skia.Typeface.MakeDeserialize(skia.Data.MakeWithCopy(data), font_manager())
            )

    def __reduce__(self) -> tuple[Any, ...]:
        by_typeface: dict[int, list[Hashable]] = {}
        for key, typeface in self._found.items():
            by_typeface.setdefault(typeface.uniqueID(), []).append(key)
        typefaces = [(keys, self._found[keys[0]]) for keys in by_typeface.values()]
        return Installed, ([(keys, bytes(each.serialize(each.kDoIncludeData))) for keys, each in typefaces],)

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def family(self, name: str, bold: bool, italic: bool) -> Any:
        if (key := (name, bold, italic)) not in self._found:
            families = {each.lower(): each for each in _families()}
            if name.lower() not in families:
                near = ", ".join(families[each] for each in difflib.get_close_matches(name.lower(), families, 3, 0.3))
                hint = f" The nearest are: {near}." if near else ""
                raise ParameterError(f"'{name[:80]}' is neither a font file nor an installed family.{hint}")
            self._found[key] = font_manager().matchFamilyStyle(families[name.lower()], style_of(bold, italic))
        return self._found[key]

    def having(self, character: str, languages: list[str]) -> Any:
        """None if no installed font has it."""
        if character not in self._found:
            languages = ["und-Zsye"] if _is_emoji(character) else languages
            having = (
                each for each in _candidates(character, languages) if each and each.unicharToGlyph(ord(character))
            )
            if (typeface := next(having, None)) is None:
                return None
            self._found[character] = typeface
        return self._found[character]


@dataclass(frozen=True, eq=False)
class Typefaces:
    chosen: dict[tuple[bool, bool], Any]
    """By whether it is bold, and italic."""
    fallbacks: list[Any]


def _languages(characters: str) -> list[str]:
    """Chinese, Japanese and Korean share characters, and draw them differently."""
    scripts = {unicodedata.name(character, "").partition(" ")[0] for character in characters}
    return (
        ["ja"] if scripts & {"HIRAGANA", "KATAKANA"} else ["ko"] if "HANGUL" in scripts else ["zh"] * ("CJK" in scripts)
    )


@functools.lru_cache(maxsize=16)
def typefaces_for(font: "FontFile | str | None", characters: str, installed: Installed) -> Typefaces:
    if isinstance(font, str):
        chosen = {style: installed.family(font, *style) for style in STYLES}
    else:
        chosen = {style: own_typeface(*style) if font is None else font.typeface for style in STYLES}
    fallbacks, missing, languages = list[Any](), [], _languages(characters)
    # Emoji come first, since a font of symbols may have them too, without colour.
    for character in sorted(set(characters), key=lambda each: (not _is_emoji(each), each)):
        has_it = [each.unicharToGlyph(ord(character)) for each in (*chosen.values(), *fallbacks)]
        if is_unseen(character) or all(has_it[: len(STYLES)]) or any(has_it[len(STYLES) :]):
            continue
        known = (
            each for each in (chosen[False, False], own_typeface(False, False)) if each.unicharToGlyph(ord(character))
        )
        if (found := next(known, None) or installed.having(character, languages)) is None:
            missing.append(character)
        else:
            fallbacks.append(found)
    if missing:
        shown = "".join(each for each in missing[:_NAMED] if each.isprintable())
        codes = ", ".join(f"U+{ord(each):04X}" for each in missing[:_NAMED]) + " and more" * (len(missing) > _NAMED)
        wanted = " and ".join(dict.fromkeys(map(_font_to_install, missing[:_NAMED])))
        raise ParameterError(
            f"No installed font has '{shown}' ({codes}). Install {wanted}, or give its file as 'font'."
        )
    return Typefaces(chosen, fallbacks)


@dataclass(frozen=True, eq=False)
class FontFile:
    typeface: Any

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(from_file(path))
