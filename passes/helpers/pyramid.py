"""Halving and doubling, for effects that spread light or colour a long way."""

from pathlib import Path

from postfx import Material, RenderTexture, blit, temporary

_DOWN = Material(Path(__file__).with_name("pyramid_down.frag"))
_PREMULTIPLY = Material(Path(__file__).with_name("premultiply.frag"))


def half_of(texture: RenderTexture) -> RenderTexture:
    """Room for the next level. Odd sizes round up, so that each texel covers exactly two of the level above."""
    return temporary((texture.width + 1) // 2, (texture.height + 1) // 2, "float")


def halved(texture: RenderTexture) -> RenderTexture:
    smaller = half_of(texture)
    blit(texture, smaller, _DOWN, texel=(1 / texture.width, 1 / texture.height))
    return smaller


def uv_scale(full: RenderTexture, level: RenderTexture, halvings: int) -> tuple[float, float]:
    """From uv in `full` to uv in a level, which may reach a little past the frame."""
    return full.width / (level.width << halvings), full.height / (level.height << halvings)


def wide_keywords(full: RenderTexture, level: RenderTexture, scale: tuple[float, float]) -> dict[str, bool]:
    """Those of wide.glsl. `scale` is from uv in `full` to uv in the level."""
    texel = round(full.width / (level.width * scale[0]))  # in pixels
    return {"WIDE_TEXELS": texel >= 4, "WIDEST_TEXELS": texel >= 8}


def shrunk(image: RenderTexture, zoom: float) -> tuple[RenderTexture, tuple[float, float]]:
    """A premultiplied copy that is small enough to be read at that zoom, and its `uv_scale`."""
    layer, halvings = temporary(*image.size, "float"), 0
    blit(image, layer, _PREMULTIPLY)
    while zoom * 2**halvings < 0.55:  # a bilinear read skips pixels when it shrinks by more than half
        layer, halvings = halved(layer), halvings + 1
    return layer, uv_scale(image, layer, halvings)
