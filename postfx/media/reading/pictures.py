"""Sources made of arrays: a still, an animated picture, a numbered sequence, the test card."""

import itertools
import math
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from ...errors import MediaError
from ...gl.arrays import as_words, over_black
from ..convert import from_array
from ..source import USUAL_SIZE, Framing, Item, MediaSource, Picture, VideoInfo, fit_size
from ..stills.decode import read_still
from ..stills.profiles import for_rgb, in_srgb
from ..stills.still import Still, as_data, reading
from ..stills.with_pillow import decode
from .geometry import Conformer

_SEQUENCE_RATE = Fraction(25)  # FFmpeg's
_PROFILES: dict[str, Callable[[Still], Still]] = {"convert": in_srgb, "keep": for_rgb, "ignore": as_data}


class ArraySource(MediaSource):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    @abstractmethod
    def _stills(self, start: Fraction) -> Iterator[tuple[Still, Fraction, Fraction]]:
        """Each with its time and duration."""

    def _describe(self, first: Still, framing: Framing, **details: Any) -> None:
        (height, width, channels), bits = first.pixels.shape, 8 * first.pixels.itemsize
        self._conformer = Conformer((max(round(width * first.pixel_aspect), 1), height), framing)
        details["has_bars"] = self._conformer.has_bars
        if first.float_bits:  # a later frame may be brighter than the first
            has_highlights = not details.get("still") or bool(first.pixels[..., :3].max() > 1.001)
            bits, details = first.float_bits, details | {"is_linear": True, "has_highlights": has_highlights}
        self.info = VideoInfo(*self._conformer.size, color=first.color, bits=bits, alpha=channels == 4, **details)

    def _ticks(self, start: Fraction, count: int | None) -> Iterator[tuple[int, Fraction, Fraction]]:
        step = 1 / self.info.rate
        numbers = itertools.count(math.floor(start / step))
        return ((n, n * step, step) for n in itertools.takewhile(lambda n: count is None or n < count, numbers))

    def read(self, start: Fraction = Fraction(0), *, tracks: bool = False) -> Iterator[Item]:
        conformer, last = self._conformer, None
        for still, time, duration in self._stills(start):
            if still is not last:
                last, shown = still, _PROFILES[self.profiles](still)
                light = conformer.fitted_light(shown.pixels) if self.info.is_linear else None
            layers = conformer.fitted_layers(still.layers, *shown.pixels.shape[1::-1])
            if light is None:
                frame = from_array(as_words(shown.pixels))
                pictures = list(conformer.push(Picture(frame, time, duration, tags=shown.tags, layers=layers)))
            else:
                pictures = [Picture(light, time, duration, tags=shown.tags, layers=layers)]
            for notice in (*shown.notices, *conformer.notices):
                self.note(f"{self.name} {notice}.")
            yield from pictures


class StillSource(ArraySource):
    """The same picture for as long as it is read."""

    def __init__(self, still: Still, name: str, framing: Framing, rate: Fraction | None) -> None:
        super().__init__(name)
        self._still, rate = still, rate or Fraction(30)
        self._describe(still, framing, rate=rate, time_base=1 / rate, still=True)

    def _stills(self, start: Fraction) -> Iterator[tuple[Still, Fraction, Fraction]]:
        return ((self._still, time, duration) for _, time, duration in self._ticks(start, None))


class AnimationSource(ArraySource):
    """An animated GIF, WebP, PNG or AVIF."""

    def __init__(self, image: Any, name: str, framing: Framing) -> None:
        super().__init__(name)
        self._image, self._path = image, Path(name)
        self._fault: str | None = None
        self._end = Fraction(0)
        with reading(self._path):
            first, frames, loops = decode(image, self._path), image.n_frames, image.info.get("loop", -1)
        self._describe(first, framing, rate=1 / self._delay(), time_base=Fraction(1, 1000), frames=frames, loops=loops)
        # Transparency in the first frame's palette often only marks what later frames leave unchanged.
        self.info = replace(self.info, alpha=self.info.alpha and bool(first.pixels[..., 3].min() < 255))

    def _delay(self) -> Fraction:
        milliseconds = round(self._image.info.get("duration") or 0)
        return Fraction(milliseconds if milliseconds > 10 else 100, 1000)  # as browsers play it

    def _stills(self, start: Fraction) -> Iterator[tuple[Still, Fraction, Fraction]]:
        time, count = Fraction(0), self.info.frames or 0
        for index in range(count):
            try:
                with reading(self._path):
                    self._image.seek(index)
                    still = decode(self._image, self._path)
            except MediaError:
                self._fault = f"{self._path} is truncated or damaged: it ends after {index} frames."
                return
            yield still, time, self._delay()
            self._end = time = time + self._delay()

    def end(self) -> Fraction:
        return self._end

    def is_steady(self) -> bool:
        return False

    def before(self, time: Fraction, frames: int) -> Fraction:
        return Fraction(0)

    def damage(self) -> str | None:
        return self._fault

    def close(self) -> None:
        self._image.close()


class SequenceSource(ArraySource):
    def __init__(self, files: dict[int, Path], name: str, framing: Framing, rate: Fraction | None) -> None:
        super().__init__(name)
        self.files = list(files.values())
        if missing := max(files) - min(files) + 1 - len(files):
            self.note(f"The sequence skips {missing} numbers; the pictures that exist were used in order.")
        rate, count = rate or _SEQUENCE_RATE, len(files)
        self._describe(
            read_still(self.files[0]), framing, rate=rate, time_base=1 / rate, duration=count / rate, frames=count
        )

    def _stills(self, start: Fraction) -> Iterator[tuple[Still, Fraction, Fraction]]:
        for number, time, duration in self._ticks(start, len(self.files)):
            still = read_still(self.files[number])
            if still.pixels.shape[2] == 4 and not self.info.alpha:
                self.note(f"{self.name} begins with a picture that has no alpha, so transparent parts are black.")
                still = replace(still, pixels=over_black(still.pixels))
            yield still, time, duration


class TestCardSource(ArraySource):
    SECONDS = Fraction(5)

    def __init__(self, framing: Framing, rate: Fraction | None, length: Fraction | None) -> None:
        from .testcard import TestCard  # it draws with OpenCV, which files do without

        super().__init__("testcard")
        rate, length = rate or Fraction(30), length or self.SECONDS
        drawn = fit_size(framing.size if framing.fit in (None, "stretch") else None, *USUAL_SIZE)
        self._card = TestCard(*drawn)
        self._conformer = Conformer(drawn, replace(framing, size=fit_size(framing.size, *USUAL_SIZE)))
        self.info = VideoInfo(*self._conformer.size, rate, 1 / rate, length, math.ceil(length * rate))

    def _stills(self, start: Fraction) -> Iterator[tuple[Still, Fraction, Fraction]]:
        return ((Still(self._card(float(time))), time, step) for _, time, step in self._ticks(start, self.info.frames))
