"""Cartoons, and footage from a slower rate, hold each picture for two or three frames. That is no pause."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Planes
from ..media.convert import Converter
from ..media.scaling import scaled
from ..media.source import Item, Picture

_LONGEST_HOLD = 3  # frames
_SAME = 5 / 255  # as far as a codec leaves two copies apart


def _small(picture: Picture, converter: Converter) -> Array:
    pixels = converter.drawable(picture.frame)
    full = pixels.unpadded()[0] if isinstance(pixels, Planes) else pixels
    bits = pixels.encoding.bits if isinstance(pixels, Planes) else 8 * full.itemsize
    small = scaled(full, (max(full.shape[1] // 4, 1), max(len(full) // 4, 1)))
    return small / np.float32(1 if full.dtype.kind == "f" else 2**bits - 1)


def with_holds_joined(items: Iterable[Item]) -> Iterator[Item]:
    """A short run of one picture becomes one frame that lasts as long."""
    converter, run, is_long, shown = Converter(), list[Picture](), False, np.empty(0)
    for item in items:
        if not isinstance(item, Picture):
            yield item
            continue
        before, shown = shown, _small(item, converter)
        if before.shape != shown.shape or np.abs(before - shown).max() > _SAME:
            if run:
                yield replace(run[0], duration=item.time - run[0].time) if len(run) > 1 else run[0]
            run, is_long = [], False
        run.append(item)
        if is_long or len(run) > _LONGEST_HOLD:
            yield from run
            run, is_long = [], True
    yield from run
