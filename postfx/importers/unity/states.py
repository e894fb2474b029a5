"""ShaderLab's Blend, BlendOp and ColorMask in OpenGL's terms."""

from typing import Any

from ...errors import ShaderError
from ...gl.draw import DrawState
from .shaderlab import LabPass

# In the order of Unity's BlendMode and BlendOp enums, since a property gives one by number.
_FACTORS = {
    "zero": "ZERO", "one": "ONE", "dstcolor": "DST_COLOR", "srccolor": "SRC_COLOR",
    "oneminusdstcolor": "ONE_MINUS_DST_COLOR", "srcalpha": "SRC_ALPHA", "oneminussrccolor": "ONE_MINUS_SRC_COLOR",
    "dstalpha": "DST_ALPHA", "oneminusdstalpha": "ONE_MINUS_DST_ALPHA", "srcalphasaturate": "SRC_ALPHA_SATURATE",
    "oneminussrcalpha": "ONE_MINUS_SRC_ALPHA",
}  # fmt: skip
_OPERATIONS = {"add": "FUNC_ADD", "sub": "FUNC_SUBTRACT", "revsub": "FUNC_REVERSE_SUBTRACT", "min": "MIN", "max": "MAX"}


def draw_state(each: LabPass, values: dict[str, Any], allowed_channels: str) -> DrawState:
    def number(word: str) -> int:
        if not isinstance(value := values.get(word[1:-1].strip()), (int, float)):
            raise ShaderError(f"{each.where}: {word} is not a number among the properties.")
        return int(value)

    def look_up(word: str, table: dict[str, str]) -> str:
        name = dict(enumerate(table)).get(number(word), "") if word.startswith("[") else word.lower()
        if name not in table:
            raise ShaderError(f"{each.where}: the blend setting '{word}' is not supported.")
        return table[name]

    channels = each.channels.lower()
    if channels.startswith("["):
        channels = "".join(channel for bit, channel in enumerate("abgr") if number(each.channels) >> bit & 1)
    a, b, c, d = (look_up(word, _FACTORS) for word in each.blend or ("one", "zero") * 2)
    color, alpha = (look_up(word, _OPERATIONS) for word in each.operations or ("add",) * 2)
    return DrawState((a, b, c, d), (color, alpha), "".join(set(channels) & set(allowed_channels)))
