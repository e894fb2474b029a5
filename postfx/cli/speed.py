"""`postfx doctor --bench`: how quick this machine is, on the test card."""

import itertools
import os
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..chain.chain import Chain
from ..chain.registry import parse_effect
from ..errors import PostFXError
from ..gl.arrays import Array
from ..jobs.frames import read_frames
from ..media import survey

_SIZES = {"1080p": (1920, 1080), "4K": (3840, 2160)}
_WORK = ("invert", "cinematic", "matrix", "vhs", "oil")
_SECONDS, _MOST_FRAMES = 1.2, 300  # for each figure
_WARM_UP = 4  # frames, in which shaders are compiled and tables filled
_DEADLINE = 40  # seconds, after which no new figure is begun


def _frames_a_second(draw: Callable[[float], object]) -> float:
    times = (n / 30 for n in itertools.count())
    began, seconds = time.perf_counter(), list[float]()
    for _ in range(_WARM_UP):
        draw(next(times))
        if time.perf_counter() > began + 3 * _SECONDS:
            break
    while not seconds or (sum(seconds) < _SECONDS and len(seconds) < _MOST_FRAMES):
        began = time.perf_counter()
        draw(next(times))
        seconds.append(time.perf_counter() - began)
    return 1 / statistics.median(seconds)


def _rate(name: str, frame: Array) -> str:
    with Chain(parse_effect(name)) as chain:
        return f"{_frames_a_second(lambda time: chain(frame, time)):.1f}"


def _transfers(frame: Array) -> str:
    rgba = np.dstack([frame, np.full(frame.shape[:2], 255, np.uint8)])
    with Chain(parse_effect("invert")) as chain:
        profile = chain.profile(rgba, frames=5)
    up, down = profile["upload"], profile["read back"]
    return f"up {rgba.nbytes / up / 1e6:.1f} GB/s, down {rgba.nbytes / down / 1e6:.1f} GB/s"


def _card(size: tuple[int, int]) -> Array:
    return next(read_frames("testcard", size=size))[1]


def findings() -> Iterator[tuple[str, str]]:
    began = time.perf_counter()

    def measured(measure: Callable[[], str]) -> str:
        try:
            return measure() if time.perf_counter() < began + _DEADLINE else "not timed, for want of time"
        except PostFXError as error:
            return f"FAILED: {error}"

    yield "processor cores", str(os.cpu_count())
    yield "encoders", ", ".join(survey.software_encoders())
    yield "hardware encoders", ", ".join(survey.hardware_encoders()) or "none"
    for label, size in _SIZES.items():
        frame = _card(size)
        yield f"{label} transfers", measured(partial(_transfers, frame))
        yield label, "frames a second, array to array"
        for name in _WORK:
            yield f"  {name}", measured(partial(_rate, name, frame))
    yield "took", f"{time.perf_counter() - began:.0f} s"
