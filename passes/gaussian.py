"""A Gaussian blur whose cost hardly depends on its width: halve the picture until the kernel is small."""

import math
from pathlib import Path

from postfx import Material, RenderTexture, blit, temporary

from .pyramid import half_of, halved, uv_scale

_FIRST_HALF = Material(Path(__file__).with_name("gaussian_half.frag"))
_LINE = Material(Path(__file__).with_name("gaussian_line.frag"))
_SMALLEST_SIGMA = 1.25  # texels; any less and the grid of the small picture shows


def blurred(src: RenderTexture, sigma: float) -> tuple[RenderTexture, tuple[float, float]]:
    """A premultiplied picture to be read with bilinear filtering, and the scale from the frame's uv to its own."""
    halvings = max(math.floor(math.log2(max(sigma, 1) / _SMALLEST_SIGMA)), 0)
    # Mirroring at the far edge is only as exact as a texel is small beside the picture.
    halvings = min(halvings, max(min(src.size).bit_length() - 5, 1))
    level, variance = src, sigma**2
    if halvings:
        level = half_of(src)
        blit(src, level, _FIRST_HALF)
        for _ in range(halvings - 1):
            level = halved(level)
        # Less what is blurred on the way: 1/4 by the first half, 3/4 of a texel squared by each other, and 1/6 by
        # the bilinear read at the end.
        variance = (variance - 0.25 - (4**halvings - 4) / 4) / 4**halvings - 1 / 6
    radius = min(math.ceil(3 * math.sqrt(variance)), 256)
    shared = {"radius": radius, "falloff": math.exp(-0.5 / max(variance, 0.02)), "repeats_edge": bool(halvings)}
    across, result = temporary(*level.size, "float"), temporary(*level.size, "float")
    blit(level, across, _LINE, direction=(1, 0), straight_alpha=not halvings, **shared)
    blit(across, result, _LINE, direction=(0, 1), straight_alpha=False, **shared)
    return result, uv_scale(src, result, halvings)
