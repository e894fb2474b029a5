"""The part of the frame that is picture, and not bars."""

import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..gl.planes import size_of
from ..store.frame import Frame
from ..store.pictures import Decoded
from ..store.signal import Input, Signal
from .measure import Measure
from .small_copies import Halved

if TYPE_CHECKING:
    from ..media.pyramid import Pyramid

_MOMENTS = (0, 0.5, 2, 5, 15, 40, 90)  # seconds


@dataclass(frozen=True)
class Bars(Signal):
    """Of this one frame, in pixels: on the left and the right; and above and below."""

    has_text = False

    def inputs(self) -> tuple[Input, ...]:
        return Input(Decoded()), Input(Halved(), is_optional=True)

    def value(self, frame: Frame) -> tuple[int, int]:
        from ..vision.bars import bars_of, has_dark_edges  # it loads OpenCV

        if not has_dark_edges(Decoded()(frame)):
            return 0, 0
        picture, width, height = Halved()(frame), frame.width, frame.height
        if not any(bars_of(picture.grey_at((min(width, 320), min(height, 180))))):
            return 0, 0
        return bars_of(picture.grey_at((width, height)))


def margins(bars: tuple[int, int]) -> tuple[int, ...]:
    """They take in a few pixels more, in which a codec rings."""
    return tuple(bar and (bar + 3) // 2 * 2 for bar in bars)


def within_bars(frame: Frame, bars: tuple[int, int]) -> "Pyramid":
    across, down = margins(bars)
    pyramid: Pyramid = Halved()(frame).cropped(across, down, frame.width - across, frame.height - down)
    return pyramid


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
        size = frame.width, frame.height
        if self.is_steady and frame.read_again:
            found = frame.remember("bars", (frame.earlier("bars") or [None])[0] or _of_the_film(frame), 1)
        else:
            found = list(frame.values_in((each for each in around if (each.width, each.height) == size), Bars()))
        across, down = (sorted(sides)[len(sides) // 2] for sides in zip(*found, strict=True))
        return across / frame.width, down / frame.height, 1 - across / frame.width, 1 - down / frame.height
