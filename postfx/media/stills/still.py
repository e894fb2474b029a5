"""A decoded picture file, whichever library read it."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ... import limits
from ...errors import FrameError, MediaError, PostFXError
from ...gl.arrays import Array
from ..source import ColorTags


@dataclass(frozen=True)
class Still:
    pixels: Array
    """Upright RGB or RGBA, with straight alpha: uint8, uint16, or float32 in the working space."""
    tags: dict[str, Any] = field(default_factory=dict)
    """What a copy should carry along, by Pillow's names: icc_profile, exif, xmp, dpi and text."""
    notices: tuple[str, ...] = ()
    """What was changed or left out, each as the rest of a sentence that begins with the file's name."""
    color: ColorTags = ColorTags()
    float_bits: int = 0
    """Of the file's own numbers, if they are linear light."""
    layers: Mapping[str, Array] = field(default_factory=dict)
    stored: Array | None = None
    """The file's own numbers, if they are linear light."""
    pixel_aspect: float = 1.0


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the decoders' many kinds of failure into ours."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError:
        raise FrameError(f"{path} is past the limit of {limits.FRAME_PIXELS // 10**6} megapixels a frame.") from None
    except (PostFXError, MemoryError):
        raise
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) else None
        cause = cause or f"it is damaged, or of a kind that the decoder lacks ({' '.join(str(error).split())})"
        raise MediaError(f"Cannot read the picture {path}: {cause}.") from None


def as_rgb(samples: Array) -> Array:
    """From one to four channels: grey or RGB, with or without alpha."""
    samples = np.atleast_3d(samples)
    return samples if samples.shape[2] > 2 else samples[..., [0, 0, 0, 1][: samples.shape[2] + 2]]


def unpremultiplied(rgba: Array) -> Array:
    """Of values from 0 to 1."""
    alpha = rgba[..., 3:]
    return np.dstack([rgba[..., :3] / np.where(alpha > 0, alpha, 1), alpha])


def as_data(still: Still) -> Still:
    """With the file's own numbers, as a mask or a depth map needs."""
    return still if still.stored is None else replace(still, pixels=still.stored)
