"""Everything in a file but the picture: sound, subtitles, cover art, chapters and tags."""

import io
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import av
from av.container import OutputContainer
from av.stream import Disposition

from ..extras import ADDED, Extras, Track, TrackPacket
from ..pyav import fraction
from .routes import HAS_EDIT_LISTS, LOSSLESS_SOUND, Copy, Encode, Subtitles, Transcode
from .sound_formats import PLAYABLE, as_it_is, to_fit
from .tags import kept_tags

Route = Copy | Transcode | Encode

_UNLABELLED = (("1 channels", "mono"), ("2 channels", "stereo"))  # as a plain WAV file has them
_LEAST_STEREO = 48_000  # bits a second
_TEXT_SUBTITLES = ("subrip", "srt", "ass", "ssa", "mov_text", "webvtt", "text")
_SUBTITLE_CODEC = {"mp4": "mov_text", "mov": "mov_text", "matroska": "subrip", "webm": "webvtt"}


def codec_name(stream: Any) -> str:
    if stream.codec_context:
        return str(stream.codec_context.codec.canonical_name)
    return getattr(stream, "name", None) or "unknown codec"  # only data and attachments have one without a decoder


def can_copy(stream: Any, format: str) -> bool:
    if stream.type == "audio" and not codec_name(stream).startswith(PLAYABLE.get(format, "")):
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


def _called(track: Track) -> str:
    return f"The sound of {track.file}" if track.number == ADDED else f"Track {track.number}"


class Tracks:
    """Adds the other streams to a container, and carries their packets across."""

    def __init__(self, extras: Extras, container: OutputContainer, cut: bool, notice: Callable[[str], None]) -> None:
        self._container, self._origin, self._notice = container, extras.origin, notice
        self._format, self._extras = container.format.name, extras
        self._routes: dict[int, tuple[Track, Route]] = {}
        self._damaged: set[int] = set()
        self._covers: list[tuple[Any, bytes]] = []
        self._chapters = list(extras.chapters)
        container.metadata.update(kept_tags(extras.tags))
        for track in extras.tracks:
            if track.stream is None:
                self._routes[track.number] = track, Encode(container, to_fit(self._format, av.AudioLayout("stereo")))
            elif track.cover is not None:
                self._add_cover(track.stream, track.cover)
            elif not self._is_rewritten(track.stream):
                self._add(track, cut)
        if self._chapters and self._format not in ("mp4", "mov", "matroska", "webm", "nut"):
            notice(f"The chapters were dropped: {self._format} cannot hold them.")
            self._chapters = []

    def _is_rewritten(self, stream: Any) -> bool:
        """QuickTime keeps timecode and chapters as tracks, which the muxer makes again from tags and chapters."""
        is_chapters = self._chapters and codec_name(stream) == "bin_data"
        is_timecode = "timecode" in stream.metadata and self._format in HAS_EDIT_LISTS
        return bool(stream.type == "data" and (is_chapters or is_timecode))

    def _add(self, track: Track, cut: bool) -> None:
        stream, name, format = track.stream, codec_name(track.stream), self._format
        copies = stream.type != "video" and can_copy(stream, format)
        can_decode = getattr(stream.codec_context, "channels", 0) > 0
        speed = self._extras.speed_of(track.number)
        route: Route
        if stream.type == "audio" and can_decode and format not in ("gif", "webp"):
            if bitrate := self._extras.sound_bitrate:
                is_mono = stream.codec_context.channels == 1 or bitrate < _LEAST_STEREO
                sound = replace(to_fit(format, av.AudioLayout("mono" if is_mono else "stereo")), bitrate=bitrate)
                route = Transcode(stream, self._container, sound, speed)
                self._notice(
                    f"Sound track {stream.index} was re-encoded as {sound.layout} {sound.codec} at "
                    f"{bitrate // 1000} kbit/s, to fit --max-size."
                )
            elif speed != 1 and copies and name.startswith(LOSSLESS_SOUND):
                route = Transcode(stream, self._container, as_it_is(name, stream.codec_context.layout), speed)
            elif speed != 1 or not copies:
                sound = to_fit(format, layout := stream.codec_context.layout)
                route = Transcode(stream, self._container, sound, speed)
                is_same = layout.name == sound.layout or (layout.name, sound.layout) in _UNLABELLED
                moved = "" if is_same else f", and from {layout.name} to {sound.layout},"
                subject = track.file if track.number == ADDED else f"Sound track {stream.index}"
                why = f"fit {format}" if speed == 1 else "change its speed"
                self._notice(f"{subject} was re-encoded from {name} to {sound.codec}{moved} to {why}.")
            elif cut and name.startswith(LOSSLESS_SOUND):  # its packets are long, and cutting inside one loses nothing
                route = Transcode(stream, self._container, as_it_is(name, stream.codec_context.layout))
            else:
                route = Copy(stream, self._container)
        elif copies and (speed == 1 or stream.type != "audio"):
            route = Copy(stream, self._container, speed=speed)
        elif name in _TEXT_SUBTITLES and format in _SUBTITLE_CODEC:
            route = Subtitles(stream, self._container, codec := _SUBTITLE_CODEC[format], speed)
            self._notice(
                f"Subtitle track {stream.index} was converted from {name} to {codec} to fit {format}, which may "
                "lose styling and overlaps."
            )
        else:
            why = "postfx writes one picture track" if stream.type == "video" else f"it cannot be copied into {format}"
            self._notice(f"{_called(track)} ({stream.type}, {name}) was dropped: {why}.")
            return
        if type(route) is not Copy and track.unapplied:
            self._notice(f"{_called(track)} lost its {' and '.join(track.unapplied)}.")
        route.stream.metadata.update(kept_tags(track.tags))
        route.stream.disposition = stream.disposition
        self._routes[track.number] = track, route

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
    def suspects(self) -> str:
        """What to add if the container refuses its header."""
        copies = (track for track, route in self._routes.values() if type(route) is Copy)
        copied = " or ".join(f"{'the sound' if t.number == ADDED else f'track {t.number}'} of {t.file}" for t in copies)
        return copied and f" {self._format} may not accept {copied} as it is. Try .mkv."

    @property
    def has_cover(self) -> bool:
        return bool(self._covers)

    def begin(self, start: Fraction, end: Fraction | None) -> None:
        """Writes the header. `start` and `end` are the part that is kept, in seconds at the output's speed."""
        self._start, self._end = start, end
        chapters = []
        for chapter in self._chapters:
            tick = fraction(chapter["time_base"]) or Fraction(1, 1000)
            first, last = (
                max((chapter[side] * tick - self._origin) / self._extras.speed - start, 0) for side in ("start", "end")
            )
            last = last if end is None else min(last, end - start)
            if first < last:
                chapters.append(chapter | {"start": round(first / tick), "end": round(last / tick)})
        self._container.set_chapters(chapters)
        self._container.start_encoding()
        for stream, picture in self._covers:
            packet: Any = av.Packet(picture)
            packet.stream, packet.pts, packet.dts, packet.time_base = stream, 0, 0, stream.time_base
            self._container.mux(packet)

    def write(self, track_packet: TrackPacket) -> None:
        if track_packet.track not in self._routes:
            return
        track, route = self._routes[track_packet.track]
        speed = self._extras.speed_of(track.number)
        end = None if self._end is None else self._end * speed + track.origin
        try:
            self._container.mux(route.convert(track_packet.packet, self._start * speed + track.origin, end))
        # The muxer checks what it copies. A full disk is an OSError, and still ends the render.
        except (ValueError, av.error.PatchWelcomeError):
            if track.number not in self._damaged:
                self._notice(f"{_called(track)} has packets that {self._format} refuses; they were left out.")
            self._damaged.add(track.number)

    def flush(self) -> None:
        for _, route in self._routes.values():
            self._container.mux(route.flush())
