"""Reading the sound of a file by itself, as packets."""

import functools
import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import av
from av.stream import Discard

from ...errors import MediaError
from ..extras import ADDED, Extras, Track, TrackPacket
from ..reading.containers import is_seekable, open_container, origin_of
from ..reading.demux import demux
from ..reading.timestamps import CLOCK_RESET

_SEEK_MARGINS = (1, 30)  # seconds
_UNNOTICED = 0.2  # seconds


class Song:
    """A sound file, or a video's sound. Times count from the start of the file, as its pictures' do."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name = os.fspath(path)
        if not os.path.isfile(self.name):
            raise MediaError(f"Cannot read the sound {self.name}: there is no such file.")
        self._described = open_container(os.path.abspath(self.name), holding="a sound or video")
        origin = origin_of(self._described)
        streams = self._described.streams.audio
        track = Extras(tuple(Track(ADDED, each, self.name, origin, tags=dict(each.metadata)) for each in streams)).sound
        if track is None:
            raise MediaError(f"{self.name} has no sound{' that can be decoded' * bool(self._described.streams.audio)}.")
        self.track: Track = track
        self._parcels = self.track_packets()
        self._waiting: TrackPacket | None = None

    def track_packets(self, start: Fraction = Fraction(0)) -> Iterator[TrackPacket]:
        """From `start` or earlier. Each has a time, which is the same wherever reading began."""
        margins = [margin for margin in _SEEK_MARGINS if start > margin and is_seekable(self._described, self.name)]
        for seek_to in (*(start - margin for margin in margins), None):
            track_packets = self._read(seek_to)
            if (first := next(track_packets, None)) and (seek_to is None or (first.time or 0) <= start):
                yield first
                yield from track_packets
                return

    def _read(self, seek_to: Fraction | None) -> Iterator[TrackPacket]:
        origin, follows, offset = self.track.origin, seek_to or Fraction(0), Fraction(0)
        with open_container(os.path.abspath(self.name)) as container, suppress(av.FFmpegError):
            if seek_to is not None:
                container.seek(int((seek_to + origin) * av.time_base))
            stream: Any = container.streams[self.track.stream.index]
            for other in container.streams:
                other.discard = Discard.default if other is stream else Discard.all
            tick = Fraction(stream.time_base.numerator, stream.time_base.denominator)
            for count, packet in enumerate(demux(container, [stream])):
                time = follows if packet.pts is None else packet.pts * tick + (offset - origin)
                if count and follows - time > CLOCK_RESET:
                    offset, time = offset + follows - time, follows
                follows = time + (packet.duration or 0) * tick
                yield TrackPacket(ADDED, time, packet)

    @functools.cached_property
    def length(self) -> Fraction:
        """By its packets, since the header of an MP3 may only guess."""
        end = max((track_packet.end for track_packet in self.track_packets()), default=Fraction(0))
        if end <= 0:
            raise MediaError(f"{self.name} has no sound: it is empty or damaged.")
        return end

    def misfit(self, end: Fraction, is_asked: bool = False) -> list[str]:
        """A notice, if a picture that ends there is not as long."""
        if end > self.length + _UNNOTICED:
            return [f"{self.name} ends at {float(self.length):.2f} s; silence follows."]
        if end < self.length - _UNNOTICED and not is_asked:
            return [f"{self.name} was cut where the picture ends, at {float(end):.2f} s."]
        return []

    def go_to(self, start: Fraction) -> None:
        """So that `until` goes on with the first parcel that begins at `start` or later."""
        self._parcels = itertools.dropwhile(
            lambda track_packet: (track_packet.time or 0) < start, self.track_packets(start)
        )
        self._waiting = None

    def until(self, time: Fraction) -> list[TrackPacket]:
        """The next parcels, as far as those that begin before `time`."""
        due = []
        while (track_packet := self._waiting or next(self._parcels, None)) and (track_packet.time or 0) < time:
            due.append(track_packet)
            self._waiting = None
        self._waiting = track_packet
        return due
