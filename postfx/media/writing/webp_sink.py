"""Animated WebP."""

import struct
from typing import Any

import av

from ..source import Packets, Picture
from .video_sink import VideoSink

_RIFF_HEADER = 12
_DURATION_OFFSET = 20  # in an ANMF chunk: three bytes of milliseconds


def with_total_duration(webp: bytes, milliseconds: int) -> bytes:
    """Gives the last frame whatever time the others leave."""
    data, offset, fields = bytearray(webp), _RIFF_HEADER, []
    while offset < len(data):
        kind, size = struct.unpack_from("<4sI", data, offset)
        fields += [slice(offset + _DURATION_OFFSET, offset + _DURATION_OFFSET + 3)] * (kind == b"ANMF")
        offset += 8 + size + size % 2
    if fields:
        left = milliseconds - sum(int.from_bytes(data[field], "little") for field in fields[:-1])
        data[fields[-1]] = min(max(left, 1), 2**24 - 1).to_bytes(3, "little")
    return bytes(data)


class WebpSink(VideoSink):
    """The encoder gives the whole animation as one packet at the end, with a guess for its last frame's duration."""

    _span: tuple[Picture, Picture] | None = None

    def _write(self, picture: Picture) -> None:
        self._span = (self._span[0] if self._span else picture, picture)
        super()._write(picture)

    def _timed(self, packets: Packets) -> Packets:
        if not packets or not self._span:
            return []
        first, last = self._span
        packet: Any = av.Packet(
            with_total_duration(bytes(packets[0]), round(1000 * (last.time + last.duration - first.time)))
        )
        packet.pts = packet.dts = packets[0].pts
        return [packet]
