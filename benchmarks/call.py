"""A call: a person on a loopback camera, through `background`, to a stream or a window."""

import io
import socket
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import av
import cv2
import numpy as np

from tests import outside

from .live import WATCH_SECONDS, delay, memory_growth, number_in, numbered, on_screen, running
from .measure import Bench, effect_flags, report

RAIN_BEHIND = ("background", "matrix_rain:mask=@background")


def person(height: int) -> list[bytes]:
    """A portrait that sways."""
    portrait = cv2.cvtColor(cv2.imread(outside.FOLDER / "astronaut.png"), cv2.COLOR_BGR2RGB)
    phases = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    places = (np.array([[2.5, 0, 30 * np.sin(phase)], [0, 2.5, 8 * np.cos(phase)]]) * height / 720 for phase in phases)
    size = height * 16 // 9, height
    return numbered(cv2.warpAffine(portrait, place, size, borderMode=cv2.BORDER_REFLECT) for place in places)


def _received(server: socket.socket) -> Iterator[tuple[bytes, float]]:
    with server.accept()[0] as connection:
        while chunk := connection.recv(1 << 20):
            yield chunk, time.monotonic()


def streamed(frames: list[bytes], *effects: str, seconds: float = WATCH_SECONDS) -> list[float]:
    """The delay of each frame, up to the first of its encoded bytes. They are decoded afterwards."""
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor(1) as pool:
        chunks, output = pool.submit(list, _received(server)), f"tcp://127.0.0.1:{server.getsockname()[1]}"
        with running(frames, "--no-window", "--output", output, *effect_flags(effects)) as (camera, _, _):
            began = time.monotonic()
            time.sleep(seconds)
    data, moments = zip(*chunks.result(), strict=True)
    ends, delays = np.cumsum(list(map(len, data))), []
    with av.open(io.BytesIO(b"".join(data))) as stream:
        for packet in stream.demux(video=0):
            for frame in packet.decode():
                if packet.pos and 0 <= (now := moments[ends.searchsorted(packet.pos, "right")]) - began < seconds:
                    delays.append(delay(camera, number_in(frame.to_ndarray(format="rgb24")), now))
    return delays


def rate_and_delay(bench: Bench) -> None:
    frames = person(720)
    plain, blurred = streamed(frames), streamed(frames, "background")
    work = "720p `background`, streamed with no window"
    report(f"{work}: frames a second", len(blurred) / WATCH_SECONDS, "of 30 sent", at_least=29.5)
    ours, base = np.nanmedian(blurred), np.nanmedian(plain)
    report(
        f"{work}: frames of delay added", ours - base, f"median {ours:.2f}, and {base:.2f} with no effect", at_most=1
    )
    for work, effects in (("`background`", RAIN_BEHIND[:1]), ("`background` and rain behind", RAIN_BEHIND)):
        delays = on_screen(frames, *effects)
        detail = f"of 30 sent; median delay {np.nanmedian(delays):.2f} frames"
        report(f"720p {work}, in a window: frames a second", len(delays) / WATCH_SECONDS, detail)


def soak(bench: Bench) -> None:
    memory_growth("`background` and rain,", person(720), *RAIN_BEHIND)
