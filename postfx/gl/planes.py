"""Video frames as Y, U and V planes, which shaders convert on the way in and out.

That spares two conversions on the processor and most of the bytes moved. Drawing straight into planes also lets one
fragment shade a block of 4x2 pixels, and what a software driver charges for is fragments and texture reads.
"""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array

BLOCK_WIDTH = 4


@dataclass(frozen=True)
class Encoding:
    """How RGB is stored as YUV."""

    red: float
    blue: float
    """The weights of red and blue in luma."""
    full_range: bool = False
    bits: int = 8

    @functools.cache  # noqa: B019 (there are only a few encodings)
    def from_rgb(self) -> Array:
        """A 3x4 matrix from (r, g, b, 1) to texture values."""
        luma = np.array([self.red, 1 - self.red - self.blue, self.blue])
        blue, red = (np.eye(3)[2] - luma) / (2 - 2 * self.blue), (np.eye(3)[0] - luma) / (2 - 2 * self.red)
        step = 1 << (self.bits - 8)
        spans = [(1 << self.bits) - 1] * 3 if self.full_range else [219 * step, 224 * step, 224 * step]
        offsets = [0 if self.full_range else 16 * step, 128 * step, 128 * step]
        matrix: Array = np.column_stack([np.array([luma, blue, red]) * np.array(spans)[:, None], offsets])
        return matrix / (255 if self.bits == 8 else 65535)

    @functools.cache  # noqa: B019
    def to_rgb(self) -> Array:
        return np.linalg.inv(np.vstack([self.from_rgb(), [0, 0, 0, 1]]))[:3]


@dataclass(frozen=True)
class Planes:
    width: int
    height: int
    planes: tuple[Array, ...]
    """Y, U and V, top row first, as uint8 or uint16. Each row includes its padding."""
    encoding: Encoding
    chroma_shift: tuple[int, int] = (1, 1)
    owner: Any = None
    """The codec's frame that the planes are views of."""

    @property
    def in_blocks(self) -> bool:
        """Whether this is 8-bit 4:2:0 whose rows hold a whole number of 4x2 blocks."""
        blocks = -(-self.width // BLOCK_WIDTH)
        return (
            (self.encoding.bits, self.chroma_shift) == (8, (1, 1))
            and self.width % 2 == self.height % 2 == 0
            and all(plane.shape[1] >= blocks * per for plane, per in zip(self.planes, (4, 2, 2), strict=True))
        )

    def unpadded(self) -> list[Array]:
        chroma_width = -(-self.width >> self.chroma_shift[0])
        return [self.planes[0][:, : self.width], *(plane[:, :chroma_width] for plane in self.planes[1:])]

    def blocks(self) -> list[Array]:
        """Views with one texel to a block: its upper luma row, its lower, its U pair and its V pair."""
        y, u, v = self.planes
        columns, rows = -(-self.width // BLOCK_WIDTH), self.height // 2
        parts = ((y[0::2], 4), (y[1::2], 4), (u, 2), (v, 2))
        return [plane[:rows, : columns * per].reshape(rows, columns, per) for plane, per in parts]


Pixels = Array | Planes


def size_of(pixels: Pixels) -> tuple[int, int]:
    return (pixels.width, pixels.height) if isinstance(pixels, Planes) else (pixels.shape[1], pixels.shape[0])
