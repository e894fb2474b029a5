"""Taking noise out of one picture: each band of a Laplacian pyramid is kept as far as it stands above the noise."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from postfx import Material, RenderTexture, blit, temporary

from .pyramid import halved

_KEEP, _ADD = (Material(Path(__file__).with_name(f"wiener_{step}.frag")) for step in ("keep", "add"))
# What white noise of variance 1 leaves in each band, by the scale at which that noise is measured.
_BAND_VARIANCES = np.array([[0.73, 0.12, 0, 0], [0.007, 0.05, 0.012, 0], [0, 0.001, 0.01, 0.002], [0, 0, 0, 0.0033]])


def wiener_uniforms(picture: RenderTexture, sigmas: NDArray[np.float64], is_averaged: bool) -> dict[str, Any]:
    """Those of wiener.glsl. If it `is_averaged`, its alpha is the share of the noise's variance that it has."""
    levels: list[RenderTexture] = [picture]
    for _ in sigmas:
        levels.append(halved(levels[-1]))
    coarse, uniforms, in_bands = levels[-1], {}, _BAND_VARIANCES @ np.square(sigmas)
    for n in reversed(range(len(sigmas))):
        band = {"level": levels[n], "below": levels[n + 1]}
        kept = temporary(*levels[n + 1].size, "rgba8")
        blit(None, kept, _KEEP, variances=tuple(in_bands[n]), is_averaged=is_averaged, **band)
        uniforms = {"kept": kept, "coarse": coarse, **band}
        if n:
            blit(None, coarse := temporary(*levels[n].size, "float"), _ADD, **uniforms)
    return uniforms


def clipping_uniforms(sigmas: NDArray[np.float64]) -> dict[str, Any]:
    """The sigma of one pixel's red, green and blue."""
    luma, blue, red = (3 / 4, 3 / 16, 3 / 64, 1 / 64) @ np.square(sigmas)
    return {"sigma": tuple(np.sqrt(luma + np.array([1.97 * red, 0.51 * red + 0.12 * blue, 3.14 * blue])) + 1e-6)}
