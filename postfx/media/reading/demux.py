"""A container's packets, less the stamps that transmission errors have thrown far off."""

import itertools
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from av.container import InputContainer

_BROADCAST = ("mpegts", "mpeg")
_FAR, _NEAR = 60, 5  # seconds
_MOST_B_FRAMES = 16
_LOOK_AHEAD = 200  # packets


def demux(container: InputContainer, streams: Sequence[Any] = ()) -> Iterator[Any]:
    """Of the given streams, or of all. None of the packets is empty."""
    packets = (packet for packet in container.demux(list(streams or container.streams)) if packet.size)
    return _without_stray_stamps(packets) if container.format.name in _BROADCAST else packets


def _without_stray_stamps(packets: Iterator[Any]) -> Iterator[Any]:
    """A stamp is stray if it leaps and its stream goes on from where it was. A leap that lasts is kept."""
    ahead: deque[Any] = deque()
    latest: dict[int, int] = {}
    while (packet := ahead.popleft() if ahead else next(packets, None)) is not None:
        if packet.pts is not None and packet.stream.type in ("audio", "video"):
            index, tick = packet.stream_index, packet.time_base
            before = latest.get(index, _decoded_at(packet))
            if max(abs(stamp - before) for stamp in (packet.pts, _decoded_at(packet))) * tick > _FAR:
                ahead.extend(itertools.islice(packets, _LOOK_AHEAD - len(ahead)))
                later = [each for each in ahead if each.stream_index == index and each.pts is not None]
                if _is_stray(packet, before, later):
                    packet.pts = packet.dts = None
            latest[index] = before if packet.pts is None else _decoded_at(packet)
        yield packet


def _decoded_at(packet: Any) -> int:
    return int(packet.pts if packet.dts is None else packet.dts)


def _is_stray(packet: Any, before: int, later: list[Any]) -> bool:
    far = _FAR / packet.time_base
    if abs(_decoded_at(packet) - before) > far:
        return any(abs(_decoded_at(each) - before) * packet.time_base < _NEAR for each in later)
    # Only the time to show it leaps. So it does in the frame after a long rest, when B-frames from before come next.
    shown_earlier = sum(each.pts < packet.pts - far for each in later)
    return bool(packet.pts < before or shown_earlier > _MOST_B_FRAMES)
