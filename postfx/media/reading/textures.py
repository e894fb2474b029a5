"""A picture or video as a function of time, for masks and samplers."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np

from ...gl.arrays import Array, read_only
from ..convert import Converter
from ..source import ColorTags, Picture
from .sources import open_source

ToneMapper = Callable[[Array, ColorTags], Array]

_SLACK = Fraction(1, 1000)  # Matroska rounds its stamps to milliseconds
_SEEK_BEYOND = 5  # seconds
_MOST_DECODERS = 8
_IDLE_CALLS = 64


class _Decoder:
    """A place in the file, which only moves forward."""

    def __init__(self, name: str, start: Fraction, is_data: bool, rate: Fraction) -> None:
        self.source = open_source(name, rate=rate)
        self.source.profiles = "ignore" if is_data else "convert"
        self._pictures: Iterator[Picture] = (item for item in self.source.read(start) if isinstance(item, Picture))
        self.picture = next(self._pictures, None)
        self.begins = min(start, self.picture.time) if self.picture else start
        """The earliest time at which `picture` is the one to show."""
        self.array: Array | None = None
        self.last_call = 0

    @property
    def ends(self) -> Fraction:
        return self.picture.time + self.picture.duration if self.picture else self.begins

    def advance(self, time: Fraction) -> bool:
        """False if the file ends first."""
        while not self.source.info.still and time >= self.ends:
            if (following := next(self._pictures, None)) is None:
                return False
            self.picture, self.begins, self.array = following, self.ends, None
        return True


class Player:
    """Gives the frame that shows at a time, looping. Uses that are at different times each get a decoder."""

    def __init__(self, path: Path, srgb: bool, rate: float) -> None:
        """Without `srgb` its numbers are data, as a mask's are. `rate` is for a numbered sequence."""
        self._rate = Fraction(rate).limit_denominator(1001)
        self._name, self._is_data = str(path), not srgb
        self._converter = Converter()
        self._decoders = [_Decoder(self._name, Fraction(0), self._is_data, self._rate)]
        self.info = self._decoders[0].source.info
        self._length: Fraction | None = None
        self._damage: str | None = None
        self._calls = 0

    @property
    def damage(self) -> str | None:
        return self._damage

    def ends_before(self, seconds: float) -> float | None:
        """Its length, if it has been played past its end."""
        is_over = self._length and seconds + _SLACK >= self._length
        return float(self._length) if self._length and is_over else None

    def __call__(self, seconds: float, tone_map: ToneMapper) -> Array:
        time = Fraction(max(seconds, 0)) + _SLACK
        if self._length:  # what follows a break is unknown, so the last picture before it stays
            time = min(time, self._length - _SLACK) if self._damage else time % self._length
        decoder = self._decoder_for(Fraction(0) if self.info.still else time)
        has_ended = not decoder.advance(time)
        self._damage = decoder.source.damage() or self._damage
        if has_ended and not self._length:
            self._length = decoder.ends
            return self(seconds, tone_map)
        if decoder.array is None:
            assert decoder.picture
            decoder.array = read_only(self._developed(decoder.picture, tone_map))
        return decoder.array

    def _decoder_for(self, time: Fraction) -> _Decoder:
        self._calls += 1
        behind = [each for each in self._decoders if each.begins <= time <= each.ends + _SEEK_BEYOND]
        if behind:
            decoder = max(behind, key=lambda each: each.begins)
        else:
            start = min(time, max((self.info.duration or Fraction(0)) - 1, Fraction(0)))
            decoder = _Decoder(self._name, start, self._is_data, self._rate)
            if decoder.picture is None:  # it ends sooner than it says
                decoder.source.close()
                decoder = _Decoder(self._name, Fraction(0), self._is_data, self._rate)
            self._decoders.append(decoder)
        decoder.last_call = self._calls
        self._decoders.sort(key=lambda each: -each.last_call)
        while len(self._decoders) > _MOST_DECODERS or self._decoders[-1].last_call < self._calls - _IDLE_CALLS:
            self._decoders.pop().source.close()
        return decoder

    def _developed(self, picture: Picture, tone_map: ToneMapper) -> Array:
        array = self._converter.array(picture.frame, deep=self.info.bits > 8, alpha=True)
        if self._is_data:
            return array
        if self.info.color.is_hdr:
            array = tone_map(array, self.info.color)
        return np.where(array[..., 3:], array, 0) if self.info.alpha else array  # filtering would show hidden colour
