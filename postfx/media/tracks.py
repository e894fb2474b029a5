"""Everything in a file but the picture: sound, subtitles, cover art, chapters and tags."""

import io
from collections.abc import Callable
from fractions import Fraction
from typing import Any, cast

import av
import av.filter
from av.container import OutputContainer
from av.stream import Disposition

from .timestamps import CLOCK_RESET
from .video import VideoSource

# Muxers accept more than players do.
_PLAYABLE_SOUND = {
    "mp4": ("aac", "mp3", "ac3", "eac3", "alac", "opus", "flac"),
    "mov": ("aac", "mp3", "ac3", "eac3", "alac", "pcm_"),
    "webm": ("opus", "vorbis"),
}
_LOSSLESS_SOUND = ("pcm_", "flac", "alac")
_HAS_EDIT_LISTS = ("mp4", "mov")
_WRITTEN_AFRESH = ("encoder", "major_brand", "minor_version", "compatible_brands", "duration", "alpha_mode", "rotate")
_STATISTICS = ("bps", "number_of_", "_statistics_", "duration-")
_MOST_CHANNELS = 8  # that AAC and Opus can be re-encoded with
_PRE_ROLL = Fraction(1, 10)


def kept_tags(tags: dict[str, str]) -> dict[str, str]:
    return {k: v for k, v in tags.items() if k.lower() not in _WRITTEN_AFRESH and not k.lower().startswith(_STATISTICS)}


def codec_name(stream: Any) -> str:
    if stream.codec_context:
        return str(stream.codec_context.codec.canonical_name)
    return getattr(stream, "name", None) or "unknown codec"  # only data and attachments have one without a decoder


def can_copy(stream: Any, format: str) -> bool:
    if stream.type == "audio" and not codec_name(stream).startswith(_PLAYABLE_SOUND.get(format, "")):
        return False
    if stream.type == "data" or (stream.type == "attachment" and format != "matroska"):
        return False
    try:  # the only complete test is to write a header
        with av.open(io.BytesIO(), "w", format=format) as trial:
            trial.add_stream_from_template(stream, opaque=True)
            trial.start_encoding()
    except (ValueError, av.FFmpegError):
        return bool(stream.type == "attachment")
    return True


class _Copy:
    def __init__(self, stream: Any, container: OutputContainer) -> None:
        self.stream = container.add_stream_from_template(stream, opaque=True)
        self._tick: Fraction = stream.time_base
        self._is_sound = stream.type == "audio"
        # An edit list hides sound from before the start, which the decoder needs to hear first.
        self._lead = _PRE_ROLL if self._is_sound and container.format.name in _HAS_EDIT_LISTS else None
        self._offset = 0
        self._last: int | None = None
        self._next = 0

    def convert(self, packet: Any, start: Fraction, end: Fraction | None) -> list[Any]:
        duration = packet.duration or 0
        stamp = self._next if packet.pts is None else packet.pts - round(start / self._tick) + self._offset
        if self._is_sound and self._last is not None and stamp <= self._last:
            if (self._last - stamp) * self._tick > CLOCK_RESET:
                self._offset += self._next - stamp
            stamp = self._next if self._offset else self._last + 1
        self._last, self._next = stamp, stamp + duration
        over = self._next * self._tick < -self._lead if self._lead else stamp < 0 and self._next <= -self._is_sound
        if over or (end is not None and stamp * self._tick >= end - start):
            return []
        if stamp < 0 and not self._is_sound:
            stamp, duration = 0, self._next
        if end is not None:
            duration = min(duration, round((end - start) / self._tick) - stamp)
        packet.stream, packet.pts, packet.dts, packet.duration = self.stream, stamp, stamp, duration
        return [packet]

    def flush(self) -> list[Any]:
        return []


class _Transcode:
    def __init__(self, stream: Any, container: OutputContainer, codec: str) -> None:
        self._decoder = stream.codec_context
        rates = av.Codec(codec, "w").audio_rates
        rate = stream.rate if not rates or stream.rate in rates else 48_000
        layout = stream.layout.name
        if "channels" in layout or (codec in ("aac", "libopus") and stream.channels > 2):
            layout = av.AudioLayout({1: "mono", 2: "stereo", 6: "5.1"}.get(stream.channels, f"{stream.channels}c")).name
        self.stream = cast(Any, container.add_stream(codec, rate, layout=layout, time_base=Fraction(1, rate)))
        if codec.startswith(_LOSSLESS_SOUND):
            self.stream.format = stream.format.name
        else:
            self.stream.bit_rate = min(96_000 * stream.channels, 4 * rate * stream.channels)
        self._graph: av.filter.Graph | None = None

    def convert(self, packet: Any, start: Fraction, end: Fraction | None) -> list[Any]:
        try:
            frames = self._decoder.decode(packet)
        except av.FFmpegError:
            return []  # the gap is filled with silence
        for frame in frames:
            if self._graph is None:
                self._graph = self._build(frame, None if end is None else end - start)
            if frame.pts is not None:
                frame.pts = round((frame.pts * packet.time_base - start) * frame.sample_rate)
            frame.time_base = Fraction(1, frame.sample_rate)
            self._push(frame)
        return self._drain()

    def _build(self, frame: av.AudioFrame, length: Fraction | None) -> av.filter.Graph:
        graph, encoder = av.filter.Graph(), self.stream.codec_context
        tick = Fraction(1, frame.sample_rate)
        graph.link_nodes(
            graph.add_abuffer(sample_rate=frame.sample_rate, format=frame.format, layout=frame.layout, time_base=tick),
            graph.add("atrim", "start_pts=0" + (f":end_pts={round(length / tick)}" if length is not None else "")),
            graph.add("aresample", f"{encoder.sample_rate}:async=1:min_hard_comp=0.02"),
            graph.add("aformat", f"sample_fmts={encoder.format.name}:channel_layouts={encoder.layout.name}"),
            graph.add("abuffersink"),
        ).configure()
        return graph

    def _push(self, frame: av.AudioFrame | None) -> None:
        try:
            if self._graph:
                self._graph.push(frame)
        except EOFError:
            pass  # the cut has ended

    def _drain(self) -> list[Any]:
        packets = []
        try:
            while self._graph:
                packets += self.stream.encode(self._graph.pull())
        except (BlockingIOError, EOFError):
            pass
        return packets

    def flush(self) -> list[Any]:
        self._push(None)
        return [*self._drain(), *self.stream.encode(None)]


class Tracks:
    """Adds a source's other streams to a container, and carries their packets across."""

    def __init__(
        self, source: VideoSource, container: OutputContainer, cut: bool, notice: Callable[[str], None]
    ) -> None:
        self._container, self._origin, self._notice = container, source.origin, notice
        self._format = container.format.name
        self._routes: dict[int, _Copy | _Transcode] = {}
        self._damaged: set[int] = set()
        self._covers: list[tuple[Any, bytes]] = []
        self._chapters: list[Any] = source.container.chapters()
        container.metadata.update(kept_tags(source.container.metadata))
        for stream in source.container.streams:
            if stream.index == source.stream.index:
                continue
            if stream.disposition & Disposition.attached_pic:
                self._add_cover(stream, source.cover(stream.index))
            elif not self._is_rewritten(stream):
                self._add(stream, cut)
        if self._chapters and self._format not in ("mp4", "mov", "matroska", "webm", "nut"):
            notice(f"The chapters were dropped: {self._format} cannot hold them.")
            self._chapters = []

    def _is_rewritten(self, stream: Any) -> bool:
        """QuickTime keeps timecode and chapters as tracks, which the muxer makes again from tags and chapters."""
        is_chapters = self._chapters and codec_name(stream) == "bin_data"
        is_timecode = "timecode" in stream.metadata and self._format in _HAS_EDIT_LISTS
        return bool(stream.type == "data" and (is_chapters or is_timecode))

    def _add(self, stream: Any, cut: bool) -> None:
        name, format = codec_name(stream), self._format
        copies = stream.type != "video" and can_copy(stream, format)
        can_decode = stream.codec_context and 0 < getattr(stream, "channels", 0) <= _MOST_CHANNELS
        route: _Copy | _Transcode
        if stream.type == "audio" and can_decode and format not in ("gif", "webp"):
            if not copies:
                codec = {"webm": "libopus", "avi": "libmp3lame"}.get(format, "aac")
                route = _Transcode(stream, self._container, codec)
                self._notice(f"Sound track {stream.index} was re-encoded from {name} to {codec} to fit {format}.")
            elif cut and name.startswith(_LOSSLESS_SOUND):  # its packets are long, and cutting inside one loses nothing
                route = _Transcode(stream, self._container, name)
            else:
                route = _Copy(stream, self._container)
        elif copies:
            route = _Copy(stream, self._container)
        else:
            why = "postfx writes one picture track" if stream.type == "video" else f"it cannot be copied into {format}"
            self._notice(f"Track {stream.index} ({stream.type}, {name}) was dropped: {why}.")
            return
        route.stream.metadata.update(kept_tags(stream.metadata))
        route.stream.disposition = stream.disposition
        self._routes[stream.index] = route

    def _add_cover(self, stream: Any, picture: bytes) -> None:
        is_png = codec_name(stream) == "png"
        if self._format == "matroska":
            name = stream.metadata.get("filename", "cover.png" if is_png else "cover.jpg")
            self._container.add_attachment(name, "image/png" if is_png else "image/jpeg", picture)
        elif self._format == "mp4" and picture:
            cover = self._container.add_stream_from_template(stream, opaque=True)
            cover.disposition = Disposition.attached_pic
            self._covers.append((cover, picture))
        else:
            self._notice(f"The cover art was dropped: {self._format} cannot hold it.")

    @property
    def has_cover(self) -> bool:
        return bool(self._covers)

    def begin(self, start: Fraction, end: Fraction | None) -> None:
        """Writes the header. `start` and `end` are the part of the input that is kept, in seconds from its start."""
        self._start, self._end = start + self._origin, None if end is None else end + self._origin
        chapters = []
        for chapter in self._chapters:
            tick = chapter["time_base"] or Fraction(1, 1000)
            first, last = (max(chapter[side] * tick - self._start, 0) for side in ("start", "end"))
            last = last if end is None else min(last, end - start)
            if first < last:
                chapters.append(chapter | {"start": round(first / tick), "end": round(last / tick)})
        self._container.set_chapters(chapters)
        self._container.start_encoding()
        for stream, picture in self._covers:
            packet: Any = av.Packet(picture)
            packet.stream, packet.pts, packet.dts, packet.time_base = stream, 0, 0, stream.time_base
            self._container.mux(packet)

    def write(self, packet: Any) -> None:
        if route := self._routes.get(packet.stream_index):
            index = packet.stream_index
            try:
                self._container.mux(route.convert(packet, self._start, self._end))
            except (
                ValueError,
                av.error.PatchWelcomeError,
            ):  # the muxer checks what it copies; a full disk is an OSError, and still ends the render
                if index not in self._damaged:
                    self._notice(f"Track {index} has damaged packets, which were left out.")
                self._damaged.add(index)

    def flush(self) -> None:
        for route in self._routes.values():
            self._container.mux(route.flush())
