"""The part of the frame that is picture, and not bars."""

import itertools
from dataclasses import dataclass
from typing import Any

from ..gl.planes import Pixels, size_of
from ..store.frame import Frame
from ..store.pictures import Decoded
from ..store.signal import Input, Signal
from .measure import Measure

_MOMENTS = (0, 0.5, 2, 5, 15, 40, 90)  # seconds


@dataclass(frozen=True)
class Bars(Signal):
    """Of this one frame, in pixels: on the left and the right; and above and below."""

    has_text = False

    def inputs(self) -> tuple[Signal, ...]:
        return (Decoded(),)

    def value(self, frame: Frame) -> tuple[int, int]:
        from ..media.scaling import grey_at  # these load OpenCV
        from ..vision.bars import bars_of, has_dark_edges

        picture, (width, height) = Decoded()(frame), (frame.width, frame.height)
        if not (has_dark_edges(picture) and any(bars_of(grey_at(picture, (min(width, 320), min(height, 180)))))):
            return 0, 0
        return bars_of(grey_at(picture, (width, height)))


def within_bars(frame: Frame, bars: tuple[int, int]) -> Pixels:
    """With a few pixels more cut off, in which a codec rings."""
    from ..media.scaling import cropped

    across, down = (bar and (bar + 3) // 2 * 2 for bar in bars)
    return cropped(Decoded()(frame), across, down, frame.width - across, frame.height - down)


def _of_the_film(frame: Frame) -> list[tuple[int, int]]:
    from ..media.scaling import grey_at
    from ..vision.bars import bars_of

    assert frame.read_again
    pictures = (picture for at in _MOMENTS for _, picture in itertools.islice(frame.read_again(at, at + 1), 1))
    greys = (grey_at(picture, size_of(picture)) for picture in pictures)
    return [bars_of(grey) for grey in greys if grey.max() > 60] or [(0, 0)]


@dataclass(frozen=True)
class ActivePicture(Measure):
    """Its left, bottom, right and top in uv. A pass reads it with `self.signal()`."""

    is_steady: bool = False
    """Whether it is the same all through a file: what most of a few moments have."""

    frame_range = (-4, 4)
    has_text = False

    def inputs(self) -> tuple[Input, ...] | None:
        return None if self.is_steady else (Input(Bars(), self.frame_range),)

    def value(self, frame: Frame) -> Any:
        """It is a median, so that no single dark frame moves it."""
        around = (frame.at(offset) for offset in range(self.frame_range[0], self.frame_range[1] + 1))
        if self.is_steady and frame.read_again:
            found = frame.remember("bars", (frame.earlier("bars") or [None])[0] or _of_the_film(frame), 1)
        else:
            found = [Bars()(each) for each in around if (each.width, each.height) == (frame.width, frame.height)]
        across, down = (sorted(sides)[len(sides) // 2] for sides in zip(*found, strict=True))
        return across / frame.width, down / frame.height, 1 - across / frame.width, 1 - down / frame.height
