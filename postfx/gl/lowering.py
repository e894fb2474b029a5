"""Rewriting what GLSL 4.20 and 4.30 added and other hosts' shaders lean on. macOS stops at 4.10."""

import re

from .source import Source

_BRACED_ARRAY = re.compile(r"\b(\w+)(\s+(\w+)\s*)\[(\w*)\](?:\s*\[(\w+)\])?(\s*=\s*)\{([^;]*)\}(?=\s*;)")
_INDEX = r"\[((?:[^\[\]]|\[[^\[\]]*\])+)\]"
_HEAD_OR_RETURN = re.compile(r"\b(?!else\b)(\w+)\s+\w+\s*\([^(){};]*\)\s*\{|\breturn\b([^;#]+);")
_CONVERTED_TO = re.compile(r"float|uint|u?vec[234]")


def lowered(source: Source) -> Source:
    """Line for line: arrays in braces, arrays of arrays, and returns that convert their value."""
    row_lengths: dict[str, str] = {}

    def constructor(array: re.Match[str]) -> str:
        kind, spaced_name, name, length, row_length, equals, items = array.groups()
        if row_length:
            row_lengths[name], length, items = row_length, "", re.sub(r",?(\s*)[{}]", _kept_between_rows, items)
        else:
            items = items.replace("{", f"{kind}(").replace("}", ")")
        return f"{kind}{spaced_name}[{length}]{equals}{kind}[]({re.sub(r',(?=[^,0-9A-Za-z)]*$)', '', items)})"

    text = _BRACED_ARRAY.sub(constructor, source.text)
    for name, row_length in row_lengths.items():
        count = 1
        while count:  # an index may read the same array
            text, count = re.subn(rf"\b{name}\s*{_INDEX}\s*{_INDEX}", rf"{name}[(\1) * {row_length} + (\2)]", text)
    return source.with_text(_with_converted_returns(text))


def _kept_between_rows(brace: re.Match[str]) -> str:
    """A comma before an opening brace parts two rows. One before a closing brace is spare."""
    return brace[0][:-1] if brace[0].endswith("{") else brace[1]


def _with_converted_returns(text: str) -> str:
    returned = ""

    def converted(match: re.Match[str]) -> str:
        nonlocal returned
        returned = match[1] or returned
        return f"return {returned}({match[2]});" if match[2] and _CONVERTED_TO.fullmatch(returned) else match[0]

    return _HEAD_OR_RETURN.sub(converted, text)
