"""Turning sound of any kind into stereo at one rate, with each sample at its time."""

import io
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

import av
import av.filter
import numpy as np

from ...gl.arrays import Array
from ...sound.audio_source import RATE
from ..extras import Track, TrackPacket
from .layouts import can_be_mixed, in_order

Writer = Callable[[int, Array], None]
"""Takes the position of some samples, and the samples."""

_LEAP = 0.5  # seconds
_EXACT = "async=1:min_hard_comp=0.02"
_DRIFTING = "async=200:min_comp=0.002:min_hard_comp=0.025"  # stretches by up to 200 samples a second, unheard


class Resampler:
    def __init__(self, write: Writer, drifts: bool = False) -> None:
        """If the sound's clock `drifts` from the times that it is given, the sound is stretched to follow them."""
        self._write, self._following = write, _DRIFTING if drifts else _EXACT
        self._graph: av.filter.Graph | None = None
        self._kind: tuple[Any, ...] = ()
        self._began = self._next = 0.0

    def push(self, frame: av.AudioFrame, time: float | None) -> None:
        time, kind = self._next if time is None else time, (frame.sample_rate, frame.format.name, frame.layout.name)
        if self._graph is None or kind != self._kind or abs(time - self._next) > _LEAP:
            self.flush()
            self._graph, self._kind, self._began = self._build(frame), kind, time
        self._next = time + frame.samples / frame.sample_rate
        frame.pts, frame.time_base = round((time - self._began) * frame.sample_rate), Fraction(1, frame.sample_rate)
        self._graph.push(frame)
        self._drain()

    def _build(self, frame: av.AudioFrame) -> av.filter.Graph:
        graph, layout, tick = av.filter.Graph(), frame.layout, Fraction(1, frame.sample_rate)
        is_placed = layout.nb_channels > 1 and can_be_mixed(layout)
        graph.link_nodes(
            graph.add_abuffer(sample_rate=frame.sample_rate, format=frame.format, layout=layout, time_base=tick),
            *([] if is_placed else [graph.add(*in_order(layout, av.AudioLayout("stereo")))]),
            graph.add("aresample", f"{RATE}:{self._following}:lfe_mix_level=1:rematrix_maxval=1"),
            graph.add("aformat", "sample_fmts=flt:channel_layouts=stereo"),
            graph.add("abuffersink"),
        ).configure()
        return graph

    def _drain(self) -> None:
        with suppress(BlockingIOError, EOFError):
            while self._graph:
                frame: Any = self._graph.pull()
                samples = np.frombuffer(frame.planes[0], np.float32, 2 * frame.samples).reshape(-1, 2)
                self._write(round(self._began * RATE) + frame.pts, samples)

    def flush(self) -> None:
        if self._graph:
            self._graph.push(None)
            self._drain()
        self._graph = None


class Decoder:
    """Has a codec of its own, since the track's may be in use for the output, and remembers what it has heard."""

    def __init__(self, track: Track, write: Writer, drifts: bool = False) -> None:
        self._number, self._resampler = track.number, Resampler(write, drifts)
        self._holder = av.open(io.BytesIO(), "w", format="null")  # the only way to copy all of a codec's settings
        self._codec: Any = self._holder.add_stream_from_template(track.stream, opaque=True).codec_context
        self._is_first = True

    def hear(self, track_packets: list[TrackPacket], shift: float = 0.0) -> None:
        """`shift` is added to their times."""
        for number, time, packet in track_packets:
            with suppress(av.FFmpegError):  # a damaged packet leaves silence
                for index, frame in enumerate(self._codec.decode(packet) if number == self._number else ()):
                    start = None if time is None or index else float(time) + shift
                    if self._is_first and start is not None and packet.duration:  # the codec has cut off its lead-in
                        start += max(packet.duration * packet.time_base - frame.samples / frame.sample_rate, 0)
                    self._is_first = False
                    self._resampler.push(frame, start)

    def flush(self) -> None:
        self._resampler.flush()
