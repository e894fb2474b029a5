"""What every source of frames has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, Self

import av

from .. import limits
from .extras import Extras, TrackPacket

RequestedSize = tuple[int | None, int | None]
"""Width and height; None follows from the other and the picture's shape."""
Fit = Literal["stretch", "contain", "cover", "blur"]

SAME_SHAPE = 0.02

# FFmpeg's numbers for colour tags, which are those of ITU-T H.273.
RGB, BT709, UNSPECIFIED, BT470BG, SMPTE170M, BT2020 = 0, 1, 2, 5, 6, 9
PQ, HLG = 16, 18
LIMITED, FULL = 1, 2
LUMA_WEIGHTS = {
    BT709: (0.2126, 0.0722),
    4: (0.30, 0.11),
    BT470BG: (0.299, 0.114),
    SMPTE170M: (0.299, 0.114),
    7: (0.212, 0.087),
    BT2020: (0.2627, 0.0593),
}


@dataclass(frozen=True)
class ColorTags:
    matrix: int = BT709
    primaries: int = BT709
    transfer: int = BT709
    full_range: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame) -> Self:
        """A frame's tags. Where it has none, what players assume: BT.709 for HD and BT.601 below."""
        is_yuv = not (frame.format.is_rgb or frame.format.has_palette)
        is_jpeg = frame.format.name.startswith("yuvj")
        matrix = frame.colorspace if is_yuv else BT709
        if matrix not in LUMA_WEIGHTS:
            is_hd = (frame.width >= 1280 or frame.height > 576) and not is_jpeg
            matrix = BT2020 if frame.color_primaries == BT2020 else BT709 if is_hd else SMPTE170M
        untagged = (0, UNSPECIFIED, 3)
        usual = matrix if matrix in (BT470BG, SMPTE170M, BT2020) and not is_jpeg else BT709
        is_grey = frame.format.name.startswith("gray") and frame.color_range != LIMITED
        return cls(
            matrix,
            usual if frame.color_primaries in untagged else frame.color_primaries,
            (SMPTE170M if usual in (BT470BG, SMPTE170M) else BT709) if frame.color_trc in untagged else frame.color_trc,
            is_yuv and (is_jpeg or is_grey or frame.color_range == FULL),
        )

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (PQ, HLG)

    @property
    def is_pq(self) -> bool:
        return self.transfer == PQ

    @property
    def is_wide(self) -> bool:
        return self.primaries == BT2020

    def tag(self, target: Any, is_rgb: bool) -> None:
        """Writes the tags on a frame or an encoder."""
        target.colorspace = RGB if is_rgb else self.matrix
        target.color_range = FULL if is_rgb or self.full_range else LIMITED
        target.color_primaries = self.primaries
        target.color_trc = self.transfer


@dataclass(frozen=True)
class Mastering:
    """An HDR video's static metadata."""

    display: tuple[float, ...] = ()
    """x and y of red, green, blue and white; and the least and the most cd/m2."""
    light_levels: tuple[int, ...] = ()
    """MaxCLL and MaxFALL."""


@dataclass(frozen=True)
class VideoInfo:
    """The frames that a source gives: upright, with square pixels, and all of one size."""

    width: int
    height: int
    rate: Fraction = Fraction(30)
    time_base: Fraction = Fraction(1, 30)
    duration: Fraction | None = None
    frames: int | None = None
    """An estimate, for progress."""
    color: ColorTags = ColorTags()
    bits: int = 8
    pixel_format: str = "rgb24"
    alpha: bool = False
    codec: str = ""
    still: bool = False
    steady: bool = True
    """False if frames are known to come between the multiples of 1/rate."""
    loops: int = 0
    """An animation's count: 0 for ever, and -1 if it plays once."""
    has_bars: bool = False
    """Whether a size of another shape was asked for, with no word on how to fit it."""
    is_linear: bool = False
    """Whether the file holds linear light. Its frames are then float arrays in the working space."""
    has_highlights: bool = False
    """Whether those may be brighter than white."""
    mastering: Mastering = Mastering()


USUAL_SIZE = 1280, 720
"""Of a camera or a test card, unless another is asked for."""


@dataclass(frozen=True)
class Framing:
    """What is asked of a source's frames before any pass sees them."""

    size: RequestedSize | None = None
    fit: str | None = None
    """How `size` treats another shape. None is contain, unless the shapes nearly agree."""
    mirror: bool = False
    rate: Fraction | None = None
    speed: Fraction = Fraction(1)
    """With the `rate` of the output, if that is not its own, it tells whether each field is wanted as a frame."""
    result_size: Callable[[int, int], tuple[int, int]] | None = None
    """That the passes make of a frame's."""

    def is_for_result(self, shown: tuple[int, int]) -> bool:
        """Whether `size` has the shape that the passes cut such a frame to. It is then applied after they have."""
        if not (self.size and self.size[0] and self.size[1] and self.result_size) or self.fit:
            return False
        size = self.size[0], self.size[1]
        return not is_same_shape(shown, size) and is_same_shape(self.result_size(*shown), size)


def is_same_shape(a: tuple[int, int], b: tuple[int, int]) -> bool:
    return abs(a[0] * b[1] / (a[1] * b[0]) - 1) <= SAME_SHAPE


def fit_size(size: RequestedSize | None, width: float, height: float) -> tuple[int, int]:
    """Fills in a missing side with the even number that best keeps the shape."""
    if size is None:
        return int(width), int(height)
    new_width = size[0] or max(2 * round((size[1] or height) * width / height / 2), 2)
    new_height = size[1] or max(2 * round(new_width * height / width / 2), 2)
    limits.check_frame_size(new_width, new_height, "The size asked for")
    return new_width, new_height


@dataclass(frozen=True)
class Picture:
    frame: Any
    """From a source it is an `av.VideoFrame`, or an array of floats. Once it is drawn it is planes or an array."""
    time: Fraction
    """Seconds from the start of the input."""
    duration: Fraction
    began: Fraction | None = None
    """Where a cut begins in the middle of this frame: its time in the whole film, which is what effects see."""
    tags: dict[str, Any] = field(default_factory=dict)
    """Those of the picture file that it came from."""
    step: Fraction = Fraction(0)
    """Seconds since the frame before."""
    between: "tuple[Picture, Picture] | None" = None
    """If it is still to be interpolated: the source's frames before and after it."""
    drawable: Any = None
    """The frame as planes or an array, for a chain to read."""
    layers: Mapping[str, Any] = field(default_factory=dict)
    outputs: Sequence[Any] = ()
    """What the chain gave back besides the picture."""

    @property
    def effect_time(self) -> Fraction:
        return self.time if self.began is None else self.began


Packets = list["av.Packet[Any]"]
Item = Picture | list[TrackPacket]


class MediaSource(ABC):
    info: VideoInfo
    is_live = False
    """Whether frames come as they happen. Then a frame's time is that of its arrival, by `time.perf_counter`."""
    is_users_code = False
    """Whether reading runs a program's own loop, which must stay on its thread and can run only once."""

    def __init__(self) -> None:
        self.notices: list[str] = []
        self.profiles: Literal["convert", "keep", "ignore"] = "convert"
        """Whether frames with a colour profile are converted to sRGB, take it along, or are data."""

    def note(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    @abstractmethod
    def read(self, start: Fraction = Fraction(0), *, tracks: bool = False) -> Iterator[Item]:
        """Everything in order, from the frame that shows at `start` or an earlier one. Call it once."""

    def prepare_to_read(self, frames: int | None) -> None:  # noqa: B027
        """Before `read`, for a reader that needs only their pixels: about how many frames it will take."""

    def extras(self) -> Extras:
        return Extras()

    def track_packets(self, end: Fraction | None) -> Iterator[TrackPacket]:
        """Those of `read`, with nothing decoded. Use it in place of `read`."""
        return iter(())

    def sound_read(self) -> Fraction | None:
        """The time up to which `read` has given every sound track's packets; None if it gives none."""
        return None

    def end(self) -> Fraction:
        """Once `read` has ended: the time at which the last of the input ends, sound included."""
        return self.info.duration or Fraction(0)

    def is_steady(self) -> bool:
        """Whether frames come only at multiples of 1/rate. It may have to read the whole input."""
        return True

    def before(self, time: Fraction, frames: int) -> Fraction:
        """A time that is at least this many frames before another."""
        return max(time - frames / self.info.rate, Fraction(0))

    def keyframes(self) -> list[Fraction] | None:
        """The times from which reading costs nothing extra; None if that is every frame's."""
        return None

    def lost_in(self, format: str, untouched_h264: bool) -> list[str]:
        """The names of what tells a player how to show the picture, and does not reach an output."""
        return []

    def damage(self) -> str | None:
        """What was wrong with the part that has been read."""
        return None

    def close(self) -> None:  # noqa: B027
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()
