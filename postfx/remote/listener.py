"""The process that holds a run's sockets. It reads the run's messages on standard input, and ends when that closes."""

import asyncio
import logging
import os
import pickle
import signal
import socket
import sys
import threading
from contextlib import suppress
from typing import IO

from .endpoints import LOOPBACK, USUAL_PORT, Endpoint
from .protocol import receive, send
from .run_end import RunEnd

_NICENESS = 10
_LAST_WORDS = 0.1  # seconds for the answer to `quit` to go out


def _bound(endpoint: Endpoint, kind: socket.SocketKind) -> socket.socket:
    if endpoint.port is None:
        with suppress(OSError):
            return _bound(endpoint._replace(port=USUAL_PORT), kind)
    host, port = endpoint.host or LOOPBACK, endpoint.port or 0
    family, *_, address = min(socket.getaddrinfo(host, port, type=kind))  # IPv4, if the name has both
    if kind == socket.SOCK_STREAM:
        return socket.create_server(address, family=family)
    bound = socket.socket(family, kind)
    bound.bind(address)
    return bound


def _lower_priority() -> None:
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)


async def _listen(incoming: IO[bytes], outgoing: IO[bytes]) -> None:
    _, page, osc, key = receive(incoming)
    loop, run, bound = asyncio.get_running_loop(), RunEnd(outgoing), {}
    for endpoint, kind in ((page, socket.SOCK_STREAM), (osc, socket.SOCK_DGRAM)):
        try:
            bound[kind] = endpoint and _bound(endpoint, kind)
        except (OSError, UnicodeError) as error:
            code = getattr(error, "errno", None) or 0
            cause = os.strerror(code) if code > 0 else "there is no such host"
            send(outgoing, ("failed", f"Cannot listen on {endpoint}: {cause}. Choose another."))
            return
    kept: list[object] = []
    if page:
        from .server import serve

        page = page._replace(port=bound[socket.SOCK_STREAM].getsockname()[1])
        kept.append(await serve(run, bound[socket.SOCK_STREAM], page, key))
    if osc:
        from .osc import receive_osc

        osc = osc._replace(port=bound[socket.SOCK_DGRAM].getsockname()[1])
        kept.append(asyncio.create_task(receive_osc(run, bound[socket.SOCK_DGRAM])))
    send(outgoing, ("listening", page, osc))
    _lower_priority()
    ended = asyncio.Event()

    def read() -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                loop.call_soon_threadsafe(run.take, receive(incoming))
        loop.call_soon_threadsafe(ended.set)

    threading.Thread(target=read, daemon=True).start()
    await ended.wait()
    await asyncio.sleep(_LAST_WORDS)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the run decides when it ends
    outgoing = open(os.dup(1), "wb")  # noqa: SIM115 (it lasts as long as the process)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    logging.disable()  # a library's record of a request would hold the key
    with suppress(EOFError, BrokenPipeError):
        asyncio.new_event_loop().run_until_complete(_listen(sys.stdin.buffer, outgoing))
    os._exit(0)  # no client and no thumbnail is waited for


if __name__ == "__main__":
    main()
