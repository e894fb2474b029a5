"""The bright part of a picture."""

import functools
from pathlib import Path

from postfx import Material, RenderTexture, blit, temporary

_TEXT = Path(__file__).with_suffix(".frag").read_text(encoding="utf-8")


@functools.cache
def _material(is_quarter: bool, marks: bool) -> Material:
    return Material("#define QUARTER\n" * is_quarter + "#define MARKS_HIGHLIGHTS\n" * marks + _TEXT)


def highlights(
    src: RenderTexture, threshold: float, knee: float, halvings: int = 1, marks: bool = False
) -> RenderTexture:
    """Linear light, halved once or twice. `knee` is a fraction of the threshold.

    If it `marks` a float picture, alpha is the luminance that comes from above white.
    """
    light = temporary(-(-src.width >> halvings), -(-src.height >> halvings), "float")
    material = _material(halvings == 2, marks and src.format.endswith("f"))
    blit(src, light, material, threshold=threshold, knee=threshold * knee)
    return light
