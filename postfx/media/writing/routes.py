"""Carrying one sound or subtitle track to the output, cut to the part that is kept."""

import re
from fractions import Fraction
from typing import Any, cast

import av
import av.filter
from av.container import OutputContainer

from ...gl.arrays import Array
from ...sound.audio_source import RATE
from ...sound.stretching import Stretcher
from ..pyav import fraction
from ..reading.timestamps import CLOCK_RESET
from ..sound.layouts import in_order
from .sound_formats import Sound

LOSSLESS_SOUND = ("pcm_", "flac", "alac")
HAS_EDIT_LISTS = ("mp4", "mov")
_PRE_ROLL = Fraction(1, 10)


class Copy:
    def __init__(
        self, stream: Any, container: OutputContainer, target: Any = None, speed: Fraction = Fraction(1)
    ) -> None:
        self._speed = speed
        self.stream = target or container.add_stream_from_template(stream, opaque=True)
        self._tick = fraction(stream.time_base)
        self._is_sound = stream.type == "audio"
        # An edit list hides sound from before the start, which the decoder needs to hear first.
        self._lead = _PRE_ROLL if self._is_sound and container.format.name in HAS_EDIT_LISTS else None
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
        if self._speed != 1:
            stamp, duration = round(stamp / self._speed), round(duration / self._speed)
        packet.stream, packet.pts, packet.dts, packet.duration = self.stream, stamp, stamp, duration
        return [packet]

    def flush(self) -> list[Any]:
        return []


class Subtitles(Copy):
    """Text subtitles, rewritten in another codec."""

    def __init__(self, stream: Any, container: OutputContainer, codec: str, speed: Fraction) -> None:
        self._decoder = stream.codec_context
        self._decoder.open(strict=False)
        target: Any = container.add_stream(codec, time_base=Fraction(1, 1000))
        self._encoder = target.codec_context
        self._encoder.subtitle_header = self._decoder.subtitle_header
        super().__init__(stream, container, target, speed)

    def convert(self, packet: Any, start: Fraction, end: Fraction | None) -> list[Any]:
        if not (cue := self._decoder.decode2(packet)):
            return []
        text = bytes(self._encoder.encode_subtitle(cue))
        if self._encoder.name == "webvtt":  # FFmpeg leaves these bare, and a reader takes them for markup
            text = re.sub(rb"<(?!/?[biu]>)", b"&lt;", re.sub(rb"&(?!\w+;)", b"&amp;", text))
        result: Any = av.Packet(text)
        result.pts, result.duration, result.time_base = packet.pts, packet.duration, packet.time_base
        result.is_keyframe = True
        return super().convert(result, start, end)


class Transcode:
    def __init__(self, stream: Any, container: OutputContainer, sound: Sound, speed: Fraction = Fraction(1)) -> None:
        self._decoder = decoder = stream.codec_context
        self._sound, codec = sound, sound.codec
        rates = av.Codec(codec, "w").audio_rates
        rate = decoder.rate if not rates or decoder.rate in rates else 48_000
        self.stream = cast(
            Any, container.add_stream(codec, rate, sound.options, layout=sound.layout, time_base=Fraction(1, rate))
        )
        if sound.bitrate:
            self.stream.codec_context.bit_rate = sound.bitrate
        elif codec == decoder.codec.canonical_name:
            self.stream.codec_context.format = decoder.format.name
        elif not codec.startswith(LOSSLESS_SOUND):
            self.stream.codec_context.bit_rate = min(96_000 * decoder.channels, 4 * rate * decoder.channels)
        self._graph: av.filter.Graph | None = None
        self._stretcher = None if speed == 1 else Stretcher(float(speed), rate, self.stream.codec_context.channels)
        self._stretched = 0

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
        format, padding = ("flt", ":first_pts=0") if self._stretcher else (encoder.format.name, "")
        graph.link_nodes(
            graph.add_abuffer(sample_rate=frame.sample_rate, format=frame.format, layout=frame.layout, time_base=tick),
            graph.add("atrim", "start_pts=0" + (f":end_pts={round(length / tick)}" if length is not None else "")),
            *([graph.add(*in_order(frame.layout, encoder.layout))] if self._sound.in_order else []),
            # By default, a layout that has no bass channel loses the one that came in.
            graph.add("aresample", f"{encoder.sample_rate}:async=1:min_hard_comp=0.02:lfe_mix_level=1{padding}"),
            graph.add("aformat", f"sample_fmts={format}:channel_layouts={encoder.layout.name}"),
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
                frame: Any = self._graph.pull()
                if self._stretcher:
                    packets += self._encoded(self._stretcher.push(frame.to_ndarray().reshape(frame.samples, -1)))
                else:
                    packets += self.stream.encode(frame)
        except (BlockingIOError, EOFError):
            pass
        return packets

    def _encoded(self, samples: Array) -> list[Any]:
        if not len(samples):
            return []
        encoder = self.stream.codec_context
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", encoder.layout)
        frame.sample_rate, frame.time_base, frame.pts = encoder.sample_rate, encoder.time_base, self._stretched
        self._stretched += len(samples)
        return list(self.stream.encode(frame))

    def flush(self) -> list[Any]:
        self._push(None)
        packets = self._drain()
        packets += self._encoded(self._stretcher.flush()) if self._stretcher else []
        return [*packets, *self.stream.encode(None)]


class Encode:
    """Live sound, which comes as stereo frames that follow one another."""

    def __init__(self, container: OutputContainer, sound: Sound) -> None:
        rate = 48_000 if sound.codec == "libopus" else RATE
        self.stream = cast(Any, container.add_stream(sound.codec, rate, layout="stereo", time_base=Fraction(1, rate)))
        self.stream.codec_context.bit_rate = 160_000
        if sound.codec == "aac":
            self.stream.codec_context.options = {"aac_coder": "fast"}

    def convert(self, frame: Any, start: Fraction, end: Fraction | None) -> list[Any]:
        return list(self.stream.encode(frame))

    def flush(self) -> list[Any]:
        return list(self.stream.encode(None))
