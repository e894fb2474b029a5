"""Reading a video file, stream or pipe."""

import contextlib
import heapq
import itertools
import os
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, cast

import av
from av.codec.hwaccel import HWAccel
from av.stream import Disposition

from ... import limits
from ...errors import MediaError
from ...system.cores import thread_count
from ..convert import bit_depth, has_alpha
from ..extras import Extras, Track, TrackPacket
from ..pyav import fraction
from ..source import ColorTags, Framing, Item, MediaSource, Picture, VideoInfo
from . import on_gpu, side_data
from .containers import is_seekable, main_video, open_container, origin_of, reason
from .damage import declared_length, is_whole
from .demux import demux
from .geometry import Conformer, cropped, is_sideways, is_tilted, upright_filters
from .timestamps import Arrivals, Restamper, arrived

_BUNDLE = 64
_MOST_THREADS = 16  # FFmpeg advises against more
_SOUND_LEAD = 1  # seconds by which sound may be stored ahead of its picture
_LONGEST_SUBTITLE = 300  # seconds that are searched before a cut


class VideoSource(MediaSource):
    def __init__(self, name: str, framing: Framing = Framing(), promptly: bool = False) -> None:
        """With `promptly`, a stream that has no end is live: no frame of it is held back."""
        super().__init__()
        self.name = name
        self._promptly = promptly
        self._heard: dict[int, Fraction] = {}
        self._covers: dict[int, bytes] = {}
        self._hwaccel: HWAccel | None = None
        self._open()
        self._first = self.container  # `extras` gives out its streams, so it stays open to the end
        try:
            self._side_data = {stream.index: side_data.of_stream(stream) for stream in self.container.streams}
            self._items = self._decoded(demux(self.container))
            self._head: list[Any] = []
            for item in self._items:
                self._head.append(item)
                if isinstance(item, av.VideoFrame):
                    self._describe(item, framing)
                    return
            raise MediaError(
                f"No frame of {name} could be decoded: it is damaged, or its frames are past the size limit "
                f"({limits.FRAME_PIXELS // 10**6} megapixels)."
            )
        except BaseException:
            self.close()
            raise

    def _open(self) -> None:
        self.container = open_container(self.name, self._promptly, hwaccel=self._hwaccel)
        self.is_live = self._promptly and not self.container.duration
        self.stream = main_video(self.container, self.name)
        self._format = self.container.format.name
        self._decoder: Any = self.stream.codec_context
        tags = {key.lower(): value for key, value in self.stream.metadata.items()}
        if tags.get("alpha_mode") == "1" and self._decoder.name in ("vp8", "vp9"):
            # FFmpeg's own decoders ignore the alpha that WebM stores on the side.
            self._decoder = av.CodecContext.create({"vp8": "libvpx", "vp9": "libvpx-vp9"}[self._decoder.name], "r")
        self._decoder.thread_type = "SLICE" if self.is_live else "AUTO"  # a thread for each frame holds frames back
        self._decoder.thread_count = min(thread_count(), _MOST_THREADS)
        self._decoder.options = {"max_pixels": str(limits.FRAME_PIXELS)}
        self._tick = fraction(self.stream.time_base) or Fraction(1, 90_000)
        self.origin = origin_of(self.container)
        self._declared = declared_length(self.container, self.stream, self.origin)
        self._is_whole = is_whole(self.container, self.name)
        self._delay: int | None = None
        self._bad_frames = 0
        self._reached = Fraction(0)
        self._ended: str | None = None

    def _describe(self, frame: av.VideoFrame, framing: Framing) -> None:
        limits.check_frame_size(frame.width, frame.height, self.name)
        upright = upright_filters(frame)
        pixel_shape = fraction(self.stream.sample_aspect_ratio) or 1
        described = self._side_data[self.stream.index]
        if encoding := side_data.foreign_encoding(described, frame):
            raise MediaError(
                f"{self.name} is {encoding}, whose colours postfx cannot read. Export it as HDR10, HLG or SDR first."
            )
        crop = side_data.crop_of(described)
        width, height = cropped(frame, crop)
        self.unapplied = {index: side_data.names(each) for index, each in self._side_data.items()}
        """For each stream, the names of its side data that postfx does nothing with."""
        self.unapplied[self.stream.index] = side_data.names(described, frame)
        if is_tilted(frame):
            self.note(f"{self.name} asks to be turned by {frame.rotation} degrees; it got the nearest quarter turn.")
        if abs(float(pixel_shape) - 1) > 0.005:
            width = max(2 * round(width * pixel_shape / 2), 2)
            limits.check_frame_size(width, height, self.name)
            self.notices.append(f"{self.name} has non-square pixels; they were made square, keeping its shape.")
        self._conformer = Conformer(
            (height, width) if is_sideways(upright) else (width, height), framing, upright, crop
        )
        self._interlaced = frame.interlaced_frame
        rates = (fraction(self.stream.guessed_rate), fraction(self.stream.average_rate), Fraction(25))
        rate = next(rate for rate in rates if 0.001 < rate < 1000).limit_denominator(100_000)
        self._conformer.splits_fields = (framing.rate or rate) / framing.speed > Fraction(6, 5) * rate
        duration = Fraction(self.container.duration, av.time_base) if self.container.duration else None
        self.info = VideoInfo(
            *self._conformer.size,
            rate,
            self._tick,
            duration,
            self.stream.frames or (round(duration * rate) if duration else None),
            ColorTags.of(frame),
            bit_depth(frame.format),
            frame.format.name,
            has_alpha(frame.format) and not frame.format.has_palette,
            self.stream.codec_context.name,
            has_bars=self._conformer.has_bars,
            mastering=side_data.mastering_of(frame),
        )

    @property
    def seekable(self) -> bool:
        return is_seekable(self.container, self.name)

    def prepare_to_read(self, frames: int | None) -> None:
        if self._interlaced or not (self.seekable and on_gpu.is_quicker(self._decoder, self.info, frames)):
            return
        self._hwaccel = on_gpu.accelerator()
        try:
            self._open()
        except (MediaError, RuntimeError):  # there is no such card, or this FFmpeg cannot use one
            self._hwaccel = None
        else:
            self._head, self._items = [], self._decoded(demux(self.container))

    def extras(self) -> Extras:
        def track(stream: Any) -> Track:
            is_cover = stream.disposition & Disposition.attached_pic  # which FFmpeg gives out before any frame
            cover = self._covers.get(stream.index, b"") if is_cover else None
            unapplied = tuple(self.unapplied.get(stream.index, ()))
            return Track(stream.index, stream, self.name, self.origin, unapplied, cover, dict(stream.metadata))

        container, picture = self.container, self.stream
        return Extras(
            tuple(track(stream) for stream in container.streams if stream.index != picture.index),
            dict(container.metadata),
            tuple(container.chapters()),
            dict(picture.metadata),
            picture.disposition,
            self.origin,
            self.info.rate,
        )

    def _decoded(self, packets: Iterator[Any]) -> Iterator[Any]:
        """Frames, and the packets of every other stream."""
        try:
            for packet in packets:
                if packet.pts is not None:
                    self._reached = max(self._reached, (packet.pts + (packet.duration or 0)) * packet.time_base)
                if packet.stream_index == self.stream.index:
                    yield from self._decode(packet)
                elif packet.stream.disposition & Disposition.attached_pic:
                    self._covers[packet.stream_index] = bytes(packet)
                else:
                    yield packet
            self._ended = ""
        except av.FFmpegError as error:
            self._ended = reason(error)
        yield from self._decode(None)

    def _decode(self, packet: Any) -> list[av.VideoFrame]:
        try:
            frames: list[av.VideoFrame] = self._decoder.decode(packet)
        except av.FFmpegError:
            self._bad_frames += 1
            return []
        self._bad_frames += sum(frame.is_corrupt for frame in frames) or bool(packet and packet.is_corrupt)
        return list(map(on_gpu.planar, frames)) if self._hwaccel else frames

    def _seek(self, start: Fraction, margin: int) -> Iterator[Any]:
        """Demuxers land on either side of the time asked for, so check, and go further back until it is right."""
        while (target := start - margin) > 0:
            with contextlib.suppress(av.FFmpegError):
                self.container.seek(int((target + self.origin) / self._tick), stream=self.stream)
                packets, others = demux(self.container), []
                for packet in packets:
                    if packet.stream_index != self.stream.index:
                        others.append(packet)
                    elif packet.is_keyframe:
                        if packet.pts is None or packet.pts * self._tick - self.origin > start - self._interlaced / 4:
                            break
                        self._decoder.flush_buffers()
                        return self._decoded(itertools.chain(others, [packet], packets))
            margin = 2 * margin or 1
        if self.container is not self._first:
            self.container.close()
        self._open()
        return self._decoded(demux(self.container))

    def _time_of(self, packet: Any) -> Fraction:
        return cast(Fraction, (packet.pts or 0) * packet.time_base - self.origin)

    def _track_packet(self, packet: Any, lag: Fraction = Fraction(0)) -> TrackPacket:
        return TrackPacket(packet.stream_index, None if packet.pts is None else self._time_of(packet) + lag, packet)

    def _with_earlier_subtitles(self, items: Iterator[Any], start: Fraction) -> Iterator[Any]:
        """A subtitle is stored where it begins, which may be well before the keyframe that a cut is read from."""
        tracks = {stream.index for stream in self.container.streams.subtitles}

        def is_earlier(item: Any) -> bool:
            is_subtitle = isinstance(item, av.Packet) and item.stream_index in tracks and item.pts is not None
            return is_subtitle and self._time_of(item) < start

        with open_container(self.name) as container, contextlib.suppress(av.FFmpegError):
            if start > _LONGEST_SUBTITLE:
                container.seek(int((start + self.origin - _LONGEST_SUBTITLE) * av.time_base))
            for packet in demux(container):
                if is_earlier(packet):
                    yield packet
                elif packet.pts and self._time_of(packet) > start + _SOUND_LEAD:
                    break
        yield from itertools.filterfalse(is_earlier, items)

    def read(self, start: Fraction = Fraction(0), *, tracks: bool = False) -> Iterator[Item]:
        items: Iterator[Any] = itertools.chain(self._head, self._items)
        self._head = []
        if start > 0 and self.seekable:
            items = self._seek(start, _SOUND_LEAD if tracks else 0)
            if tracks and self.container.streams.subtitles:
                items = self._with_earlier_subtitles(items, start)
        restamper: Restamper[av.VideoFrame] = Restamper(1 / self.info.rate)
        self._heard = {stream.index: Fraction(0) for stream in self.container.streams.audio if tracks}
        bundle: list[TrackPacket] = []
        arrivals = Arrivals()
        for item in items:
            if isinstance(item, av.VideoFrame):
                ColorTags.of(item).tag(item, item.format.is_rgb or item.format.has_palette)
                ready = [arrived(item)] if self.is_live else restamper.push(item, *self._stamp(item))
                if self.is_live and (time := self._stamp(item)[0]) is not None:
                    arrivals.note(float(time), float(ready[0][1]))
            else:
                if tracks and not (self.is_live and arrivals.lag is None):
                    bundle.append(self._track_packet(item, Fraction(arrivals.lag or 0)))
                if item.stream_index in self._heard and item.pts is not None:
                    self._heard[item.stream_index] = self._time_of(item)
                ready = []
            if bundle and (ready or len(bundle) >= _BUNDLE):
                yield bundle
                bundle = []
            yield from self._conformed(ready)
        if bundle:
            yield bundle
        yield from self._conformed(restamper.flush(self._picture_end()))
        yield from self._conformer.flush()

    def _stamp(self, frame: av.VideoFrame) -> tuple[Fraction | None, Fraction | None]:
        """The time and duration that the file gives a frame."""
        if self._format != "avi":
            time = None if frame.pts is None else frame.pts * self._tick - self.origin
            return time, frame.duration * self._tick if frame.duration else None
        # AVI has only decoding times, from which FFmpeg guesses. A frame is due when the decoder gives it out, less
        # the delay with which the decoder began.
        if frame.dts is None:
            return None, None
        if self._delay is None:
            self._delay = frame.dts - (self.stream.start_time or 0) if self._decoder.has_b_frames else 0
        return (frame.dts - self._delay) * self._tick - self.origin, None

    def sound_read(self) -> Fraction | None:
        return min(self._heard.values(), default=None)

    def _conformed(self, ready: list[tuple[av.VideoFrame, Fraction, Fraction]]) -> Iterator[Picture]:
        for picture in ready:
            yield from self._conformer.push(Picture(*picture))
        for notice in self._conformer.notices:
            self.note(f"{self.name} {notice}.")

    def _index(self) -> Iterator[tuple[Fraction, bool]]:
        """Each frame's time, and whether it is a keyframe, in the order of the file and without decoding."""
        with open_container(self.name) as container, contextlib.suppress(av.FFmpegError):
            for count, packet in enumerate(demux(container, [container.streams[self.stream.index]])):
                stamp = packet.dts if packet.pts is None or self._format == "avi" else packet.pts
                time = count / self.info.rate if stamp is None else stamp * self._tick - self.origin
                yield time, packet.is_keyframe

    def is_steady(self) -> bool:
        if not os.path.isfile(self.name):
            return True
        times, rate = sorted(time for time, _ in self._index()), self.info.rate
        counts = ((time - times[0]) * rate for time in times)
        return all(abs(count - round(count)) <= rate / 900 for count in counts)

    def keyframes(self) -> list[Fraction]:
        return sorted({time for time, is_key in self._index() if is_key})

    def before(self, time: Fraction, frames: int) -> Fraction:
        if not (frames and time and self.seekable):
            return Fraction(0) if frames else time
        # The nominal rate will not do, since the true one may vary.
        near = itertools.takewhile(lambda entry: entry[0] < time + 2, self._index())
        return max(min(heapq.nlargest(frames + 1, (t for t, _ in near if t < time)), default=Fraction(0)), Fraction(0))

    def track_packets(self, end: Fraction | None) -> Iterator[TrackPacket]:
        others = [stream for stream in self.container.streams if stream.index != self.stream.index]
        with open_container(self.name) as container, contextlib.suppress(av.FFmpegError):  # a worker reports damage
            for packet in demux(container, [container.streams[stream.index] for stream in others]) if others else ():
                if end is not None and self._time_of(packet) > end + _SOUND_LEAD:
                    return
                yield self._track_packet(packet)

    def _shortfall(self) -> Fraction:
        """Once all is read: the seconds by which the packets end before the header says."""
        missing = self._declared - (self._reached - self.origin)
        is_short = self._ended is not None and self._reached and missing > min(0.1, 2.5 / self.info.rate)
        return missing if is_short else Fraction(0)

    def end(self) -> Fraction:
        if self._is_whole and self._declared and (self._shortfall() or self._format.startswith("mov,")):
            return self._declared
        return self._reached - self.origin

    def _picture_end(self) -> Fraction | None:
        """By the header. A last frame's own duration may be missing, or in MP4 be another frame's."""
        if self._is_whole and self._format.startswith("mov,") and self.stream.duration:
            return ((self.stream.start_time or 0) + self.stream.duration) * self._tick - self.origin
        return self._declared if self._is_whole and self._shortfall() else None

    def lost_in(self, format: str, untouched_h264: bool) -> list[str]:
        """x264 copies the captions of frames that no pass has drawn, and Matroska holds the stereo layout as a tag."""
        accounted_for = {
            side_data.CAPTIONS: untouched_h264,
            side_data.STEREO: format in ("matroska", "webm") and "stereo_mode" in self.stream.metadata,
            side_data.HDR: self.info.color.is_hdr,  # it is carried, or the tone mapping has a note
        }
        return [name for name in self.unapplied[self.stream.index] if not accounted_for.get(name)]

    def damage(self) -> str | None:
        faults = []
        if self._bad_frames:
            faults.append(f"{self._bad_frames} damaged frame{'s' if self._bad_frames > 1 else ''}")
        if not self._is_whole and (missing := self._shortfall()) > max(0.1, 2.5 / self.info.rate):
            faults.append(f"the last {float(missing):.2f} s of {float(self._declared):.2f} s are missing")
        elif self._ended:
            faults.append(f"reading stopped at {float(self.end()):.2f} s ({self._ended})")
        return f"{self.name} is truncated or damaged: {', and '.join(faults)}." if faults else None

    def close(self) -> None:
        self.container.close()
        self._first.close()
