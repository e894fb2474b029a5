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
from tests.support import wait_for

from .measure import POSTFX, Bench, effect_flags, race, report

_EFFECTS = ("matrix_rain", "bloom")
_RATE, _BITS, _CELL = 30, 6, 48
_WATCH_SECONDS, _SOAK_SECONDS, _SETTLE_SECONDS = 15, 600, 6


@contextmanager
def _running(bench: Bench, height: int, *effects: str) -> Iterator[tuple[Camera, Display, psutil.Process]]:
    """Each frame carries its number, in red blocks along the top: the green rain hardly touches that channel."""
    frames = []
    for number, (_, frame) in zip(range(2**_BITS), read_frames(bench.clip(height, 5)), strict=False):
        frame[:_CELL, : _CELL * _BITS] = 0
        frame[:_CELL, : _CELL * _BITS, 0] = np.repeat([200 * (number >> bit & 1) for bit in range(_BITS)], _CELL)
        frames.append(jpeg(frame))
    with closing(Camera(lambda n: frames[n % len(frames)], _RATE)) as camera, closing(Display(1280, 720)) as display:
        command = [*POSTFX, "live", camera.url, "-q", *effect_flags(effects)]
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
        with _running(bench, height, *_EFFECTS) as (camera, display, _):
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


def responses(bench: Bench) -> None:
    shader, waits = bench.folder / "grey.frag", []

    def save(level: int) -> None:
        """The salt makes each version new to the driver's cache."""
        red = f"{level}. / 255. + c.r * {np.random.default_rng().uniform(0, 0.001):.9f}"
        shader.write_text(f"vec4 effect(vec4 c, vec2 uv) {{ return vec4(vec3({red}), 1); }}")

    save(0)
    with _running(bench, 720, str(shader)) as (_, display, _):
        for level in range(20, 220, 20):
            save(level)
            began = time.monotonic()
            wait_for(lambda level=level: display.screen[200, 600, 0] == level)
            waits.append(time.monotonic() - began)
            time.sleep(0.3)
    report(
        "seconds from saving a shader to seeing it, worst of 10",
        max(waits),
        f"median {np.median(waits):.2f}; 720p",
        at_most=0.5,
    )
    command = [*POSTFX, "live", "camera:977", "--no-window"]
    (refusal,) = race(bench.runs, lambda: subprocess.run(command, capture_output=True))
    report("seconds to report a missing camera", refusal.wall, str(refusal), at_most=5)


def soak(bench: Bench) -> None:
    with _running(bench, 720, *_EFFECTS) as (_, _, process):
        sizes = []
        for _ in range(_SOAK_SECONDS // 2):
            time.sleep(2)
            sizes.append(process.memory_info().rss / 1e6)
    first, last = np.median(sizes[:30]), np.median(sizes[-30:])
    report("live memory, tenth minute / first", last / first, f"{last:.0f} MB against {first:.0f} MB", at_most=1.05)
