"""Encoded frames of one part of a film, kept until they are joined.

A container would round the stamps and restart them at zero, so a segment is bare packets: for each, a record of pts,
dts, duration, keyframe flag and size, and then its bytes.
"""

import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av

from ..source import Packets
from .formats import Output
from .video_sink import VideoSink

_RECORD = struct.Struct("<qqq?I")


class SegmentSink(VideoSink):
    def __init__(self, name: str, output: Output, path: Path) -> None:
        super().__init__(name, output, None)
        self._file = path.open("wb")

    def mux(self, packets: Packets) -> None:
        with self._writing():
            for packet in packets:
                self._file.write(
                    _RECORD.pack(packet.pts, packet.dts, packet.duration or 0, packet.is_keyframe, packet.size)
                )
                self._file.write(bytes(packet))

    def finish(self, *, drain: bool = True) -> None:
        self.mux(self.drain())
        with self._writing():
            self._file.flush()
            os.fsync(self._file.fileno())  # it must outlast a power cut to be worth resuming from

    def close(self) -> None:
        super().close()
        if hasattr(self, "_file"):
            with self._writing():
                self._file.close()


def read_segment(path: Path) -> Iterator["av.Packet[Any]"]:
    with path.open("rb") as file:
        while record := file.read(_RECORD.size):
            pts, dts, duration, is_keyframe, size = _RECORD.unpack(record)
            packet: Any = av.Packet(file.read(size))
            packet.pts, packet.dts, packet.duration, packet.is_keyframe = pts, dts, duration, is_keyframe
            yield packet
