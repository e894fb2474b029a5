"""All that a file holds besides its picture, described so that a sink needs no source."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self

from av.stream import Disposition


@dataclass(frozen=True)
class Track:
    number: int
    """What its parcels carry."""
    stream: Any = None
    """PyAV's. With none, the track is live sound, and its parcels hold frames of samples."""
    file: str = ""
    origin: Fraction = Fraction(0)
    """The stamp, in seconds, at which its file starts."""
    unapplied: tuple[str, ...] = ()
    """The names of side data that only a copy keeps."""
    cover: bytes | None = None
    """If it is an attached picture."""
    tags: dict[str, str] = field(default_factory=dict)

    @property
    def is_sound(self) -> bool:
        return self.stream is None or self.stream.type == "audio"


class TrackPacket(NamedTuple):
    """A packet of sound, subtitles or the like, on its way past the effects."""

    track: int
    time: Fraction | None
    """Seconds from the start of the input."""
    packet: Any

    @property
    def end(self) -> Fraction:
        return Fraction((self.time or 0) + (self.packet.duration or 0) * self.packet.time_base)


@dataclass(frozen=True)
class Extras:
    tracks: tuple[Track, ...] = ()
    tags: dict[str, str] = field(default_factory=dict)
    chapters: tuple[Any, ...] = ()
    picture_tags: dict[str, str] = field(default_factory=dict)
    picture_disposition: Any = None
    origin: Fraction = Fraction(0)
    rate: Fraction | None = None
    """The one that a timecode counts in."""
    speed: Fraction = Fraction(1)
    """Of the output. A track that was added keeps its own."""
    sound_bitrate: int | None = None
    """If given, each sound track is encoded again, with at most two channels."""

    def speed_of(self, track: int) -> Fraction:
        return Fraction(1) if track == ADDED else self.speed

    @property
    def sound(self) -> Track | None:
        """The track that a player would choose."""

        def preference(track: Track) -> tuple[bool, bool]:  # a stream may not yet have told its channels
            return track.stream.codec_context.channels > 0, bool(track.stream.disposition & Disposition.default)

        return max((t for t in self.tracks if t.is_sound and t.stream.codec_context), key=preference, default=None)

    def without(self, is_dropped: Callable[[Track], bool]) -> Self:
        return replace(self, tracks=tuple(track for track in self.tracks if not is_dropped(track)))

    def with_sound(self, track: Track) -> Self:
        """In place of all its own."""
        return replace(self, tracks=(track, *(each for each in self.tracks if not each.is_sound)))


ADDED = -1
"""The number of a track that does not come from the input."""
