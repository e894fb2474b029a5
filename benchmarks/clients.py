"""`--serve`: how late the stream is, how soon `postfx control` answers, and what ill-behaved clients cost the show."""

import re
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import cv2
import numpy as np

from tests.rigs import Camera

from .live import delay, footage, number_in
from .measure import POSTFX, Bench, call, race, report

_RATE, _SECONDS, _CLIENTS = 30, 6, 10
_FLOODER = """
import asyncio, sys
port, request = int(sys.argv[1]), sys.argv[2].encode()
async def flood():
    while True:
        try:
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            while writer.write(request) or await reader.read(1 << 20): pass
            writer.close()
        except OSError: pass
async def main(): await asyncio.gather(*(flood() for _ in range(int(sys.argv[3]))))
asyncio.run(main())
"""


@contextmanager
def _serving(bench: Bench) -> Iterator[tuple[Camera, str]]:
    frames = footage(bench, 720)
    with closing(Camera(lambda n: frames[n % len(frames)], _RATE)) as camera:
        command = [*POSTFX, "live", camera.url, "-e", "vignette:strength=0.2", "--no-window", "--serve", "0", "-q"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                url = process.stderr.readline().strip()
                time.sleep(3)
                yield camera, url
            finally:
                process.terminate()


def _stream_delays(camera: Camera, url: str) -> list[float]:
    """In seconds, from the camera's sending a frame to its last byte's coming."""
    delays, end = [], time.monotonic() + _SECONDS
    with urllib.request.urlopen(f"{url}stream.mjpg") as stream:
        while time.monotonic() < end:
            if length := re.match(rb"Content-Length: (\d+)", stream.readline()):
                data, now = stream.read(2 + int(length[1]))[2:], time.monotonic()
                picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB)
                delays.append(delay(camera, number_in(picture), now) / _RATE)
    return delays


def _rate(port: int) -> float:
    def count() -> tuple[int, float]:
        status = subprocess.check_output([*POSTFX, "control", "status", "--run", str(port)])
        return int(re.search(rb'"frames": (\d+)', status)[1]), time.monotonic()

    (first, began), _, (last, ended) = count(), time.sleep(2 * _SECONDS), count()
    return (last - first) / (ended - began)


def serving(bench: Bench) -> None:
    with _serving(bench) as (camera, url):
        delays, (_, host, path, *_), port = _stream_delays(camera, url), urlsplit(url), urlsplit(url).port
        detail = f"median {np.nanmedian(delays):.3f}; 720p, {len(delays) / _SECONDS:.0f} frames a second"
        report(
            "seconds by which the stream is late, 95th percentile", np.nanpercentile(delays, 95), detail, at_most=0.333
        )
        (answer,) = race(9, lambda: call([*POSTFX, "control", "set", "vignette.softness=0.5", "--run", str(port)]))
        report("seconds for `postfx control set`", answer.wall, str(answer), at_most=0.3)

        def get(name: str) -> str:
            return f"GET {name} HTTP/1.1\r\nHost: {host}\r\n\r\n"

        body = '{"command": "set", "arguments": ["vignette.softness", 0.6]}'
        post = f"POST {path}command HTTP/1.1\r\nHost: {host}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        plain = _rate(port)

        def check(clients: str) -> None:
            rate = _rate(port)
            report(
                f"rate with ten {clients} / with none", rate / plain, f"{rate:.1f} against {plain:.1f}", at_least=0.98
            )

        for clients, request in (
            ("silent clients", ""),
            ("clients that never read the stream", get(f"{path}stream.mjpg")),
        ):
            sockets = [socket.create_connection(("127.0.0.1", port)) for _ in range(_CLIENTS)]
            for each in sockets:
                each.sendall(request.encode())
            check(clients)
            for each in sockets:
                each.close()
        for what, request in (
            ("with no key", get("/")),
            ("for frames", get(f"{path}frame.jpg")),
            ("with commands", post),
        ):
            with subprocess.Popen([sys.executable, "-c", _FLOODER, str(port), request, str(_CLIENTS)]) as flooder:
                check(f"clients that flood it {what}")
                flooder.kill()
