"""Averaging a frame with those around it, wherever they show the same thing."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from postfx import Material, RenderTexture, blit, temporary

_HERE = Path(__file__).parent
_ALIGN, _ALIGN_SHARPLY = Material(_HERE / "along_motion_align.frag"), Material(_HERE / "along_motion_align_sharp.frag")
_TRUST = Material(_HERE / "along_motion_trust.frag")
_SHARP = 2  # frames; the rest count for less, and a bilinear read is a third of the work
_AVERAGE = (_HERE / "along_motion_average.frag").read_text(encoding="utf-8")


@functools.cache
def _average_of(count: int) -> Material:
    samplers = "".join(f"uniform sampler2D aligned{n}, trust{n};\n" for n in range(count))
    terms = "".join(f" + weighted(aligned{n}, trust{n}, uv, squares)" for n in range(count))
    return Material(f"{samplers}#define OTHERS {terms}\n{_AVERAGE}")


def averaged(
    src: RenderTexture, others: Sequence[tuple[RenderTexture, Any]], sigmas: NDArray[np.float64]
) -> RenderTexture:
    """The `others` come nearest first, each with the motion since. Alpha is the share of the noise that is left."""
    # Of the difference of two frames: in one pixel, and in the mean of 4x4.
    in_pixel = 2 * (np.square(sigmas[:, 0]) @ (3 / 4, 3 / 16, 3 / 64, 1 / 64))
    in_block = 2 * ((3 / 4, 1 / 4) @ np.square(sigmas[2:])) / 16
    textures: dict[str, Any] = {}
    for n, (other, motion) in enumerate(others):
        aligned, trust = temporary(*src.size), temporary(-(-src.width // 4), -(-src.height // 4), "rgba8")
        blit(src, aligned, _ALIGN_SHARPLY if n < _SHARP else _ALIGN, other=other, motion=motion, variance=in_pixel)
        blit(src, trust, _TRUST, aligned=aligned, variances=tuple(in_block))
        textures |= {f"aligned{n}": aligned, f"trust{n}": trust}
    count = -(-len(others) // 3) * 3  # so that few programs are compiled
    for n in range(len(others), count):
        textures |= {f"aligned{n}": src, f"trust{n}": (1.0, 1.0, 1.0)}
    blit(src, result := temporary(*src.size, "float"), _average_of(count), **textures)
    return result
