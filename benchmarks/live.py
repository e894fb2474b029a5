"""A loopback MJPEG camera, through `postfx live`, to an X server whose screen we watch."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np
import psutil

from postfx import read_frames
from tests.rigs import Camera, Display, jpeg

from .measure import POSTFX, Bench, report

_RATE, _BITS, _CELL = 30, 6, 48
_WATCH_SECONDS, _SOAK_SECONDS, _SETTLE_SECONDS = 15, 600, 6


@contextmanager
def _running(bench: Bench, height: int) -> Iterator[tuple[Camera, Display, psutil.Process]]:
    """Each frame carries its number, in red blocks along the top: the green rain hardly touches that channel."""
    frames = []
    for number, (_, frame) in zip(range(2**_BITS), read_frames(bench.clip(height, 5)), strict=False):
        frame[:_CELL, : _CELL * _BITS] = 0
        frame[:_CELL, : _CELL * _BITS, 0] = np.repeat([200 * (number >> bit & 1) for bit in range(_BITS)], _CELL)
        frames.append(jpeg(frame))
    with closing(Camera(lambda n: frames[n % len(frames)], _RATE)) as camera, closing(Display(1280, 720)) as display:
        command = [*POSTFX, "live", camera.url, "-e", "matrix_rain", "-e", "bloom", "-q"]
        with psutil.Popen(command, env=os.environ | display.env, stderr=subprocess.DEVNULL) as process:
            try:
                time.sleep(_SETTLE_SECONDS)
                yield camera, display, process
            finally:
                process.terminate()


def _number(display: Display) -> int:
    cells = display.screen[4 : _CELL - 4 : 4, 2 : _CELL * _BITS : 4, 0].reshape(-1, _BITS, _CELL // 4)
    return sum(int(level > 110) << bit for bit, level in enumerate(cells.mean(axis=(0, 2))))


def rate_and_delay(bench: Bench) -> None:
    for height in (720, 360):
        with _running(bench, height) as (camera, display, _):
            delays, last, end = [], _number(display), time.monotonic() + _WATCH_SECONDS
            while (now := time.monotonic()) < end:
                if (number := _number(display)) != last and number == _number(display):
                    newest, last = int(now * _RATE), number
                    if sent := camera.sent.get(newest - (newest - number) % 2**_BITS):
                        delays.append((now - sent) * _RATE)
                time.sleep(0.004)
        work = f"live, {height}p `matrix_rain` and `bloom`"
        report(f"{work}: frames a second", len(delays) / _WATCH_SECONDS, f"of {_RATE} sent", at_least=29.5)
        report(
            f"{work}: delay in frames, 95th percentile",
            np.percentile(delays, 95),
            f"median {np.median(delays):.2f}",
            at_most=2,
        )


def soak(bench: Bench) -> None:
    with _running(bench, 720) as (_, _, process):
        sizes = []
        for _ in range(_SOAK_SECONDS // 2):
            time.sleep(2)
            sizes.append(process.memory_info().rss / 1e6)
    first, last = np.median(sizes[:30]), np.median(sizes[-30:])
    report("live memory, tenth minute / first", last / first, f"{last:.0f} MB against {first:.0f} MB", at_most=1.05)
