"""What a render was asked for, checked before any work."""

import math
import numbers
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Self, get_args

from ..errors import ParameterError, check_choice
from ..files.paths import existing
from ..gl.layers import LayerFeed
from ..metadata.rules import Metadata
from .source import Fit, Framing, RequestedSize
from .writing.encoders import Encoder

_LONGEST = 10**7  # seconds
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}
_MOST = {"bitrate": 10**9, "max_size": 10**12}


def parse_size(size: Any) -> RequestedSize | None:
    """From (width, height) or "WxH". Either side may be left out, to keep the shape."""
    if size is None:
        return None
    sides = size
    if isinstance(size, str) and (match := re.fullmatch(r"([0-9]{0,9})[xX\u00d7]([0-9]{0,9})", size.strip())):
        sides = [int(side) if side else None for side in match.groups()]
    is_pair = isinstance(sides, (tuple, list)) and len(sides) == 2 and any(sides)
    if not is_pair or not all(side is None or (isinstance(side, numbers.Integral) and int(side) > 0) for side in sides):
        raise ParameterError(f"The size is written like 1280x720, or 1280x or x720 to keep the shape, not {size!r}.")
    return sides[0] and int(sides[0]), sides[1] and int(sides[1])


def parse_framing(size: Any, fit: str | None, mirror: bool = False) -> Framing:
    check_choice("fit", fit, (*get_args(Fit), None))
    return Framing(parse_size(size), fit, mirror)


def _fraction(value: Any) -> Fraction:
    if isinstance(value, str) and "/" in value:
        return Fraction(*map(int, value.split("/", 1)))
    return value if isinstance(value, Fraction) else Fraction(float(value)).limit_denominator(10**6)


def parse_seconds(value: Any, name: str) -> Fraction | None:
    """From a number, or text such as "90.5" or "1:30.5"."""
    if value is None:
        return None
    try:
        parts = [_fraction(part) for part in (value.split(":", 2) if isinstance(value, str) else [value])]
        seconds = sum((part * 60**power for power, part in enumerate(reversed(parts))), Fraction(0))
        if min(parts) >= 0 and seconds <= _LONGEST and (seconds or name != "duration") and str(value)[0] != "-":
            return seconds
    except (TypeError, ValueError, ArithmeticError):
        pass
    least = "above 0" if name == "duration" else "from 0"
    raise ParameterError(f"'{name}' takes seconds {least}, such as 2.5 or 1:30, not {value!r}.")


def parse_rate(value: Any) -> Fraction | None:
    """29.97 and its relatives stand for the exact NTSC rates."""
    if value is None:
        return None
    try:
        rate = _fraction(value)
        if Fraction(1, 1000) <= rate <= 1000:
            ntsc = Fraction(math.ceil(rate) * 1000, 1001)
            return ntsc if rate.denominator > 1 and abs(rate - ntsc) < 0.005 else rate.limit_denominator(1001)
    except (TypeError, ValueError, ArithmeticError):
        pass
    raise ParameterError(f"'fps' takes a rate from 0.001 to 1000, such as 25 or 30000/1001, not {value!r}.")


def parse_speed(value: Any) -> Fraction:
    try:
        speed = _fraction(1 if value is None else value.rstrip("xX") if isinstance(value, str) else value)
        if Fraction(1, 10) <= speed <= 10:
            return speed
    except (TypeError, ValueError, ArithmeticError):
        pass
    raise ParameterError(f"'speed' takes a number from 0.1 to 10, such as 2 or 0.25, not {value!r}.")


def parse_amount(value: Any, name: str) -> int | None:
    """Bits a second or bytes, from a number or text such as "2.5M". k is a thousand, M a million and G a billion."""
    if value is None:
        return None
    match = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]{1,9})?) ?([kmg]?)(b|bps|bit/s)?", str(value).strip().lower())
    if match and 1000 <= (amount := round(Fraction(match[1]) * _MULTIPLES[match[2]])) <= _MOST[name]:
        return amount
    example = "bits a second, such as 6M or 800k" if name == "bitrate" else "bytes, such as 10M or 500k"
    raise ParameterError(f"'{name}' takes {example}, from 1k to {_MOST[name] // 10**9}G, not {value!r}.")


def _sound_file(value: Any) -> Path:
    try:
        return existing(value)
    except TypeError:
        raise ParameterError(f"'sound' takes the path of a file, not {value!r}.") from None
    except ParameterError as error:
        raise ParameterError(f"'sound': {error}") from None


@dataclass(frozen=True)
class Options:
    """Everything that affects the output. Two renders with equal options, chain and input give the same file."""

    time: Fraction | None = None
    size: RequestedSize | None = None
    start: Fraction = Fraction(0)
    duration: Fraction | None = None
    fps: Fraction | None = None
    encoder: Encoder = Encoder()
    precision: str | None = None
    hdr: str = "tonemap"
    strict: bool = False
    fit: str | None = None
    sound: Path | None = None
    metadata: Metadata | None = None
    speed: Fraction = Fraction(1)
    interpolate: bool = False
    layers: Mapping[str, Any] | None = None
    """Those that serve every frame: files, and single pictures."""
    max_size: int | None = None
    mute: bool = False
    sound_bitrate: int | None = None
    """For each sound track, which is then encoded again."""

    @classmethod
    def parse(
        cls,
        *,
        time: Any = None,
        size: Any = None,
        start: Any = None,
        duration: Any = None,
        fps: Any = None,
        codec: str | None = None,
        crf: float | None = None,
        preset: str | None = None,
        precision: str | None = None,
        hdr: str = "tonemap",
        strict: bool = False,
        fit: str | None = None,
        sound: Any = None,
        metadata: Metadata | None = None,
        speed: Any = None,
        interpolate: bool = False,
        layers: Mapping[str, Any] | None = None,
        bitrate: Any = None,
        max_size: Any = None,
        mute: bool = False,
    ) -> Self:
        if bitrate is not None and (crf, max_size) != (None, None):
            raise ParameterError(f"Give --bitrate or {'--max-size' if crf is None else '--crf'}, but not both.")
        check_choice("precision", precision, (None, "8bit", "float"))
        check_choice("hdr", hdr, ("tonemap", "keep"))
        check_choice("metadata", metadata, (*get_args(Metadata), None))
        framing = parse_framing(size, fit)
        return cls(
            parse_seconds(time, "time"),
            framing.size,
            parse_seconds(start, "start") or Fraction(0),
            parse_seconds(duration, "duration"),
            parse_rate(fps),
            Encoder(codec, crf, preset, parse_amount(bitrate, "bitrate")),
            precision,
            hdr,
            strict,
            framing.fit,
            None if sound is None else _sound_file(sound),
            metadata,
            parse_speed(speed),
            bool(interpolate),
            LayerFeed(layers).steady or None,
            parse_amount(max_size, "max_size"),
            bool(mute),
        )
