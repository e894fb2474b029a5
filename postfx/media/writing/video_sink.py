"""Encoding frames, and muxing them with the other tracks."""

import contextlib
import io
import os
from dataclasses import replace
from fractions import Fraction
from typing import Any

import av
from av.video.frame import PictureType

from ...errors import MediaError
from ..extras import Extras, TrackPacket
from ..reading.containers import reason
from ..source import Packets, Picture
from .encoders import HARDWARE, NVENC_DRIVER
from .formats import Output, cannot_hold
from .sinks import Sink
from .tags import MP4_TAGS, kept_tags, lost_tags, moved_timecode
from .tracks import Tracks

_LONG_REST = 10  # seconds
_REORDERED = 32  # more than the frames that any encoder takes out of order


class VideoSink(Sink):
    """Writes to an FFmpeg address. With None there is only the encoder, for `encode` and `drain`.

    With `start` the output is a cut: its clock begins at its first frame, unless that comes late, and
    its sound lasts `duration`.
    """

    def __init__(
        self,
        name: str,
        output: Output,
        address: str | None,
        extras: Extras = Extras(),
        start: Fraction = Fraction(0),
        duration: Fraction | None = None,
        muxer: dict[str, str] | None = None,
    ) -> None:
        super().__init__(name, output)
        self._duration = duration
        self._cut_at, self._speed_of = start, extras.speed_of
        self._origin: int | None = None
        self._early: list[TrackPacket] = []
        self._durations: dict[int, int] = {}
        self._last_pts: int | None = None
        self._last_dts: int | None = None
        self._first_error: Fraction | None = None
        self._source_rate = extras.rate or output.info.rate
        self._container = av.open(address or io.BytesIO(), "w", format=output.format)
        try:
            self._add_picture_stream()
            self._tracks = Tracks(extras, self._container, bool(start or duration), self.notices.append)
            if extras.picture_disposition is not None:
                self._copy_tags(extras)
            self._container.container_options.update(muxer or self._muxer_options())
            if address and not start:
                self._begin(0)
        except BaseException:
            self.close()
            raise

    def _add_picture_stream(self) -> None:
        output = self.output
        # The rate is only a hint beside the stamps, and SVT-AV1 refuses a higher one.
        rate = min(output.info.rate, Fraction(240)) if output.codec == "libsvtav1" else output.info.rate
        try:
            stream: Any = self._container.add_stream(output.codec, rate, dict(output.options))
        except ValueError:
            raise cannot_hold(output.format, output.codec) from None
        self._stream, encoder = stream, stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = output.width, output.height, output.pixel_format
        encoder.time_base = stream.time_base = output.time_base
        # A thread for each frame holds frames back, and would override x264's tuning.
        encoder.thread_type = "SLICE" if output.options.get("tune") == "zerolatency" else "AUTO"
        encoder.sample_aspect_ratio = Fraction(1)
        output.color.tag(encoder, encoder.format.is_rgb or encoder.format.has_palette)
        if encoder.codec.canonical_name == "hevc" and output.format in ("mp4", "mov"):
            encoder.codec_tag = "hvc1"  # the only kind that QuickTime plays
        if output.codec == "libsvtav1":
            os.environ.setdefault("SVT_LOG", "1")  # its only switch for a page of banner
        try:
            encoder.open()
        except av.FFmpegError as error:
            if output.codec.endswith(HARDWARE):
                driver = f" {NVENC_DRIVER}" if output.codec.endswith("nvenc") else ""
                raise MediaError(
                    f"The hardware encoder '{output.codec}' is not available: its device or driver is missing, or "
                    f"refuses these settings ({reason(error)}).{driver} `postfx doctor` lists those that work here."
                ) from None
            raise MediaError(
                f"{output.codec} refuses {output.width}x{output.height} {output.pixel_format} at "
                f"{float(output.info.rate):g} frames a second: {reason(error)}."
            ) from None

    def _copy_tags(self, extras: Extras) -> None:
        self._stream.metadata.update(kept_tags(extras.picture_tags))
        self._stream.disposition = extras.picture_disposition
        format, tracks = self.output.format, [stream.metadata for stream in self._container.streams]
        if lost := lost_tags(format, self._container.metadata, tracks):
            self.note(f"These tags were dropped, as {format} cannot hold them: {', '.join(lost)}.")

    def _muxer_options(self) -> dict[str, str]:
        format = self.output.format
        if format in ("gif", "webp"):
            loops = self.output.info.loops
            return {"loop": str(loops if format == "gif" else abs(loops))}
        if format in ("matroska", "webm"):  # or an audio encoder's lead-in would delay every frame
            return {"avoid_negative_ts": "disabled"}
        if format not in ("mp4", "mov"):
            return {}
        unusual = sorted(tag for tag in self._container.metadata if tag.lower() not in MP4_TAGS)
        if unusual and self._tracks.has_cover:
            self.notices.append(
                f"These tags were dropped, as MP4 cannot hold them beside cover art: {', '.join(unusual)}."
            )
            unusual = []
        return {"movflags": "+faststart" + "+use_metadata_tags" * bool(unusual)}

    def _begin(self, origin: int) -> None:
        self._origin = origin
        start = origin * self.output.time_base
        for tags in (self._container.metadata, *(stream.metadata for stream in self._container.streams)):
            for key in [key for key in tags if key.lower() == "timecode"]:
                tags[key] = moved_timecode(tags[key], start, self._source_rate, self.output.info.rate)
        with self._writing(self._tracks.suspects):
            self._tracks.begin(start, None if self._duration is None else start + self._duration)
        self.carry(self._early)
        self._early = []

    @property
    def header(self) -> bytes:
        """The encoder's parameter sets. Packets that another encoder made fit here only if its are the same."""
        return bytes(self._stream.codec_context.extradata or b"")

    def encode(self, picture: Picture) -> Packets:
        """Packets stamped with time from the start of the input."""
        output = self.output
        frame = self._converter.encodable(
            picture.frame, (output.width, output.height), output.pixel_format, output.color
        )
        return self._encode(frame, picture)

    def _encode(self, frame: av.VideoFrame, picture: Picture) -> Packets:
        tick = self.output.time_base
        pts = round(picture.time / tick)
        after_rest = self._last_pts is not None and (pts - self._last_pts) * tick > _LONG_REST
        is_key_due = self._is_keyframe_due(pts)
        self._last_pts = pts = pts if self._last_pts is None else max(pts, self._last_pts + 1)
        self._check_rounding(picture.time - pts * tick)
        self._durations[pts] = frame.duration = max(round((picture.time + picture.duration) / tick) - pts, 1)
        frame.pts, frame.time_base = pts, tick
        frame.pict_type = PictureType.I if after_rest or is_key_due else PictureType.NONE
        with self._writing():
            return self._timed(self._stream.encode(frame))

    def _is_keyframe_due(self, pts: int) -> bool:
        if not self.output.keyframe_seconds or self._last_pts is None:
            return False
        ticks = self.output.keyframe_seconds / self.output.time_base
        return pts // ticks != self._last_pts // ticks

    def _check_rounding(self, error: Fraction) -> None:
        self._first_error = error if self._first_error is None else self._first_error
        if abs(error - self._first_error) > 0.01:
            step = f"{float(self.output.time_base):.3g}"
            self.note(f"{self.name} counts time in steps of {step} s, so some frames moved. .mp4 and .mkv are exact.")

    def drain(self) -> Packets:
        with self._writing():
            return self._timed(self._stream.encode(None))

    def _timed(self, packets: Packets) -> Packets:
        for packet in packets:
            assert packet.pts is not None
            packet.duration = self._durations.pop(packet.pts, packet.duration)
            # For a clip shorter than its own delay, x265 gives a decoding time that was never set.
            if packet.dts is None or packet.dts > packet.pts:
                packet.dts = packet.pts
            # Decoding times lag by frames, and so by a whole rest. Containers have room for no such lag.
            if packet.is_keyframe and (packet.pts - packet.dts) * self.output.time_base > _LONG_REST:
                packet.dts = packet.pts - _REORDERED
        return packets

    def mux(self, packets: Packets) -> None:
        for packet in packets:
            assert packet.pts is not None and packet.dts is not None
            if self._origin is None:
                is_prompt = packet.pts * self.output.time_base - self._cut_at < 1.5 / self.output.info.rate
                self._begin(packet.pts if is_prompt else round(self._cut_at / self.output.time_base))
            origin = self._origin or 0
            # Where two segments meet, the second one's lead-in may reach back into the first.
            self._last_dts = dts = packet.dts if self._last_dts is None else max(packet.dts, self._last_dts + 1)
            packet.stream, packet.time_base = self._stream, self.output.time_base
            packet.pts, packet.dts = packet.pts - origin, dts - origin
            with self._writing():
                self._container.mux(packet)

    def write(self, picture: Picture) -> None:
        self._note_lost_tags(picture)
        longest = self.output.longest_frame
        while longest and picture.duration > longest:
            self.note(f"{self.name} can show a frame for at most {float(longest):g} s, so a longer one was repeated.")
            self._write(replace(picture, duration=longest))
            picture = replace(picture, time=picture.time + longest, duration=picture.duration - longest)
        self._write(picture)

    def _write(self, picture: Picture) -> None:
        self.mux(self.encode(picture))

    def carry(self, track_packets: list[TrackPacket]) -> None:
        if self._origin is None:
            self._early += [each for each in track_packets if each.end >= self._cut_at * self._speed_of(each.track) - 1]
        else:
            with self._writing():
                for track_packet in track_packets:
                    self._tracks.write(track_packet)

    def finish(self, *, drain: bool = True) -> None:
        if drain:
            self.mux(self.drain())
        with self._writing(self._tracks.suspects):
            self._tracks.flush()
            self._container.close()

    def close(self) -> None:
        with contextlib.suppress(OSError, av.FFmpegError):
            self._container.close()
