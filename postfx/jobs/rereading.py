"""A second way through a job's input, for a signal that goes backward from some moment."""

from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction

from ..gl.arrays import as_bytes
from ..gl.planes import Pixels, Planes
from ..media.convert import Converter
from ..media.reading.sources import open_source
from ..media.source import Framing, Picture


def frames_between(
    input: str, framing: Framing, rate: Fraction | None, length: Fraction, start: float, end: float
) -> Iterator[tuple[float, Pixels]]:
    """As 8-bit planes or RGB, with their times."""
    converter = Converter()
    with closing(open_source(input, framing, rate, length)) as source:
        for picture in (item for item in source.read(Fraction(start)) if isinstance(item, Picture)):
            if picture.time >= end:
                return
            if picture.time >= start:
                pixels = converter.drawable(picture.frame)
                if isinstance(pixels, Planes) and pixels.encoding.bits > 8:
                    pixels = converter.array(picture.frame, deep=False, alpha=False)
                yield float(picture.time), pixels if isinstance(pixels, Planes) else as_bytes(pixels)
