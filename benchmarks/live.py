"""A loopback MJPEG camera, through `postfx live`, to an X server whose screen we watch."""

import os
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import numpy as np
import psutil

from postfx import read_frames
from tests.rigs import Camera, Display, jpeg
from tests.support import wait_for

from .measure import POSTFX, Bench, effect_flags, race, report

_EFFECTS = ("matrix_rain", "bloom")
_RATE, _BITS, _CELL = 30, 6, 48
WATCH_SECONDS, _SOAK_SECONDS, _SETTLE_SECONDS = 15, 600, 6


def numbered(pictures: Iterable[np.ndarray]) -> list[bytes]:
    """Each frame carries its number, in red blocks along the top: the green rain hardly touches that channel."""
    frames = []
    for number, frame in zip(range(2**_BITS), pictures, strict=False):
        frame[:_CELL, : _CELL * _BITS] = 0
        frame[:_CELL, : _CELL * _BITS, 0] = np.repeat([200 * (number >> bit & 1) for bit in range(_BITS)], _CELL)
        frames.append(jpeg(frame))
    return frames


def number_in(picture: np.ndarray) -> int:
    cells = picture[4 : _CELL // 2 : 2, 2 : _CELL * _BITS : 4, 0].reshape(-1, _BITS, _CELL // 4)[..., 3:-3]
    return sum(int(level > 110) << bit for bit, level in enumerate(cells.mean(axis=(0, 2))))


def delay(camera: Camera, number: int, now: float) -> float:
    """In frames, from sending the one with that number."""
    newest = int(now * _RATE)
    return (now - camera.sent.get(newest - (newest - number) % 2**_BITS, np.nan)) * _RATE


@contextmanager
def running(frames: list[bytes], *arguments: str) -> Iterator[tuple[Camera, Display, psutil.Process]]:
    with closing(Camera(lambda n: frames[n % len(frames)], _RATE)) as camera, closing(Display(1280, 720)) as display:
        command = [*POSTFX, "live", camera.url, "-q", *arguments]
        with psutil.Popen(command, env=os.environ | display.env, stderr=subprocess.DEVNULL) as process:
            try:
                time.sleep(_SETTLE_SECONDS)
                yield camera, display, process
            finally:
                process.terminate()


def on_screen(frames: list[bytes], *effects: str) -> list[float]:
    """The delay of each frame that was shown."""
    with running(frames, *effect_flags(effects)) as (camera, display, _):
        delays, last, end = [], number_in(display.screen), time.monotonic() + WATCH_SECONDS
        while (now := time.monotonic()) < end:
            if (number := number_in(display.screen)) != last and number == number_in(display.screen):
                delays.append(delay(camera, last := number, now))
            time.sleep(0.004)
    return delays


def footage(bench: Bench, height: int) -> list[bytes]:
    return numbered(frame for _, frame in read_frames(bench.clip(height, 5)))


def rate_and_delay(bench: Bench) -> None:
    for height in (720, 360):
        frames = footage(bench, height)
        runs = [on_screen(frames, *_EFFECTS) for _ in range(bench.runs if height == 720 else 1)]
        delays, rates = min(runs, key=len), ", ".join(f"{len(run) / WATCH_SECONDS:.1f}" for run in runs)
        work = f"live, {height}p `matrix_rain` and `bloom`"
        report(
            f"{work}: frames a second", len(delays) / WATCH_SECONDS, f"worst of {rates}; {_RATE} sent", at_least=29.5
        )
        report(
            f"{work}: delay in frames, 95th percentile",
            np.nanpercentile(delays, 95),
            f"median {np.nanmedian(delays):.2f}",
            at_most=2,
        )


def responses(bench: Bench) -> None:
    shader, waits = bench.folder / "grey.frag", []

    def save(level: int) -> None:
        """The salt makes each version new to the driver's cache."""
        red = f"{level}. / 255. + c.r * {np.random.default_rng().uniform(0, 0.001):.9f}"
        shader.write_text(f"vec4 effect(vec4 c, vec2 uv) {{ return vec4(vec3({red}), 1); }}")

    save(0)
    with running(footage(bench, 720), "-e", str(shader)) as (_, display, _):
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
    memory_growth("live", footage(bench, 720), *_EFFECTS)


def memory_growth(work: str, frames: list[bytes], *effects: str) -> None:
    with running(frames, *effect_flags(effects)) as (_, _, process):
        sizes = []
        for _ in range(_SOAK_SECONDS // 2):
            time.sleep(2)
            sizes.append(process.memory_info().rss / 1e6)
    first, last = np.median(sizes[:30]), np.median(sizes[-30:])
    report(f"{work} memory, tenth minute / first", last / first, f"{last:.0f} MB against {first:.0f} MB", at_most=1.05)
