"""Shader formats that postfx does not read, so that an error can name them."""

import re
from pathlib import Path

from ..errors import ShaderError

_SIGNS = {
    "a Godot shader": r"^[ \t]*shader_type[ \t]+\w+[ \t]*;",
    "a ReShade effect": r'#[ \t]*include[ \t]*["<]ReShade\w*\.fxh|\bReShade::|^[ \t]*technique[ \t]+\w+\s*[<{]',
    "a Cg preset": r"^[ \t]*shader0[ \t]*=.*\.cg\b",
    "WGSL": r"@(?:fragment|vertex|compute)\b|^[ \t]*fn[ \t]+\w+[ \t]*\(",
}
_INSTEAD = " RetroArch's slang and GLSL versions (.slangp, .glslp) do run."


def refuse_unread(code: str, path: Path) -> None:
    """`code` has no comments."""
    for name, sign in _SIGNS.items():
        if re.search(sign, code, re.MULTILINE):
            instead = _INSTEAD if "Cg" in name else ""
            raise ShaderError(f"{path} is {name}, a format that postfx does not read.{instead}")
