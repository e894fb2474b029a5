"""Between linear light with premultiplied alpha, as EXR has it, and the working space."""

import numpy as np

from ..gl.arrays import Array

_FAINTEST = 2.0**-14  # the alpha that stands for 0 where light is only added, as by a flame


def to_working(light: Array) -> Array:
    """sRGB's curve, continued above 1 and mirrored below 0, with straight alpha."""
    rgb, alpha = light[..., :3], light[..., 3:]
    if alpha.size:
        alpha = np.where((alpha <= 0) & rgb.any(axis=2, keepdims=True), np.float32(_FAINTEST), alpha)
        rgb = rgb / np.where(alpha > 0, alpha, 1)
    size = np.abs(rgb)
    coded = np.copysign(np.where(size > 0.0031308, 1.055 * size ** (1 / 2.4) - 0.055, 12.92 * size), rgb)
    return np.dstack([coded, alpha]).astype(np.float32, copy=False)


def to_light(pixels: Array) -> Array:
    """From floats, or from integers."""
    pixels = np.nan_to_num(pixels) if pixels.dtype.kind == "f" else pixels / np.float32(np.iinfo(pixels.dtype).max)
    size, alpha = np.abs(pixels[..., :3]), pixels[..., 3:]
    light = np.copysign(np.where(size > 0.04045, ((size + 0.055) / 1.055) ** 2.4, size / 12.92), pixels[..., :3])
    if alpha.size:
        light, alpha = light * alpha, np.where(alpha > _FAINTEST, alpha, 0)
    return np.dstack([light, alpha]).astype(np.float32, copy=False)
