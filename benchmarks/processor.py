"""What a GPU would leave to the processor: the time of every thread but llvmpipe's, on the hardware path."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

from postfx import Chain, read_frames, render

from .measure import Bench, report

sys.path.append(str(Path(__file__).parent.parent / "tests"))
_RELEASE = "1165fd4"
_TARGETS = {"invert": 0.9, "stabilize": 0.8, "reframe": 0.35, "background": 0.6, "denoise": 0.6, "hide_faces": 0.35}
_METER = """
import json, pathlib, sys, time, postfx
from postfx.chain.names import effects

def spent():
    tasks = pathlib.Path("/proc/self/task").iterdir()
    drawing = (task for task in tasks if (task / "comm").read_text().startswith("llvmpipe"))
    return time.process_time() - sum(int((task / "schedstat").read_text().split()[0]) for task in drawing) / 1e9

source, name, way = sys.argv[1:]
chain, marks = postfx.Chain(effects()[name]()), []

def mark(*_):
    marks.append((spent(), time.thread_time(), time.process_time(), time.perf_counter()))

def work(**options):
    if way == "render":
        postfx.render(chain, source, "out.mp4", preset="ultrafast", overwrite=True, **options)
    else:
        for _ in postfx.read_frames(source, chain, **options):
            pass

count = sum(1 for _ in postfx.read_frames(source))
work(duration=0.1)  # this loads the models and compiles the shaders
mark(), work(), mark()
print(json.dumps([(end - start) * 1000 / count for start, end in zip(*marks)]))
"""
_PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "postfx", *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)
"""


def with_a_face(bench: Bench, height: int = 1080, seconds: int = 4) -> Path:
    """The footage, with a portrait that moves across it."""
    from portraits import crowd

    path = bench.folder / f"face-{height}p-{seconds}s.mp4"
    if not path.exists():
        side = height // 2
        portrait = crowd((side, side), [("astronaut.png", side // 2, side * 2 // 5, side // 3, 0)])[0]

        def frames():
            for time, frame in read_frames(bench.clip(height, seconds)):
                frame, left = frame.copy(), round(height * (0.6 + 0.3 * np.sin(time)))
                frame[-side:, left : left + side] = portrait
                yield time, frame

        render(Chain(), frames(), path)
    return path


def _measured(bench: Bench, script: str, *arguments: str | Path, **env: str) -> list[float]:
    command = [sys.executable, "-c", script, *arguments]
    output = subprocess.check_output(
        command, env=os.environ | {"POSTFX_PATH": "hardware"} | env, cwd=bench.folder, stderr=subprocess.DEVNULL
    )
    return np.atleast_1d(json.loads(output)).tolist()


def against_release(bench: Bench) -> None:
    source, release = with_a_face(bench), str(bench.release(_RELEASE))
    for name, target in _TARGETS.items():
        runs = [
            [_measured(bench, _METER, source, name, "read", **env)[0] for env in ({}, {"PYTHONPATH": release})]
            for _ in range(bench.runs)
        ]
        ours, theirs = map(statistics.median, zip(*runs, strict=True))
        work = f"`{name}`, processor time outside llvmpipe / {_RELEASE}'s"
        report(work, ours / theirs, f"{ours:.1f} ms against {theirs:.1f} ms", at_most=target)


def drawing_thread(bench: Bench) -> None:
    for name in _TARGETS:
        runs = [_measured(bench, _METER, with_a_face(bench), name, "render") for _ in range(bench.runs)]
        _, own, whole, wall = map(statistics.median, zip(*runs, strict=True))
        detail = f"{whole / wall:.1f} of {os.cpu_count()} cores busy"
        report(f"`{name}`, ms of the drawing thread for a frame of a render", own, detail, at_most=10)


def memory(bench: Bench) -> None:
    photo, release = bench.folder / "photo.jpg", str(bench.release(_RELEASE))
    cv2.imwrite(str(photo), cv2.resize(next(read_frames(bench.clip(1080, 1), order="bgr"))[1], (8660, 5774)))
    all_three = ["-e", "hide_faces", "-e", "denoise", "-e", "stabilize"]
    work = {
        "six 4K frames through three effects": [
            with_a_face(bench, 2160, 1),
            "out.mp4",
            "--duration",
            "0.3",
            *all_three,
        ],
        "a 50-megapixel photo through `denoise`": [photo, "out.jpg", "-e", "denoise"],
    }
    for name, arguments in work.items():
        (ours,), (theirs,) = (
            _measured(bench, _PEAK, "render", *arguments, "-y", "-q", POSTFX_PATH="software", **env)
            for env in ({}, {"PYTHONPATH": release})
        )
        report(f"{name}, memory / {_RELEASE}'s", ours / theirs, f"{ours:.2f} GB against {theirs:.2f} GB", at_most=0.5)
