"""Receiving OSC. However quickly it comes, the run gets the latest values of each address, a few times a frame."""

import asyncio
import socket
from contextlib import suppress
from typing import Any

from pythonosc.osc_packet import OscPacket

from ..errors import PostFXError
from .run_end import RunEnd

MOST_DATAGRAM_BYTES, MOST_ADDRESSES, MOST_VALUES = 8192, 64, 16
_INTERVAL = 0.015  # seconds


def messages_in(datagram: bytes) -> list[tuple[str, list[Any]]]:
    """None for what is malformed. A bundle's time is ignored."""
    try:
        timed = OscPacket(datagram).messages if len(datagram) <= MOST_DATAGRAM_BYTES else []
    except Exception:  # the library fails with several types, and a deep bundle with RecursionError
        return []
    found = [(each.message.address, list(each.message.params)) for each in timed]
    return [
        (address, values)
        for address, values in found
        if 0 < len(values) <= MOST_VALUES and all(isinstance(value, (int, float, str)) for value in values)
    ]


class _Receiver(asyncio.DatagramProtocol):
    def __init__(self) -> None:
        self.latest: dict[str, list[Any]] = {}
        self.has_any = asyncio.Event()

    def datagram_received(self, data: bytes, addr: Any) -> None:
        for address, values in messages_in(data):
            self.latest.pop(address, None)  # so that they stay in the order in which they were last sent
            if len(self.latest) < MOST_ADDRESSES:
                self.latest[address] = values
                self.has_any.set()


async def receive_osc(run: RunEnd, bound: socket.socket) -> None:
    _, receiver = await asyncio.get_running_loop().create_datagram_endpoint(_Receiver, sock=bound)
    while await receiver.has_any.wait():
        receiver.has_any.clear()
        latest, receiver.latest = receiver.latest, {}
        with suppress(PostFXError):
            await run.ask("osc", list(latest.items()))
        await asyncio.sleep(_INTERVAL)
