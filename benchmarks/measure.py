"""Timing things in turn, so that a machine that changes speed slows every peer alike."""

import functools
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

POSTFX = [sys.executable, "-m", "postfx"]
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-y"]
X264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "20", "-pix_fmt", "yuv420p"]

Command = Sequence[str | Path]


@dataclass
class Timing:
    walls: list[float] = field(default_factory=list)
    cpus: list[float] = field(default_factory=list)

    @property
    def wall(self) -> float:
        return median(self.walls)

    @property
    def cpu(self) -> float:
        return median(self.cpus)

    def __str__(self) -> str:
        scale, unit = (1, "s") if self.wall >= 1 else (1000, "ms")

        def spread(values: list[float]) -> str:
            return f"{median(values) * scale:.3g} ±{(max(values) - min(values)) / 2 * scale:.2g}"

        return f"{spread(self.walls)} {unit} (CPU {spread(self.cpus)})"


def _cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def effect_flags(effects: Sequence[str]) -> list[str]:
    return [word for effect in effects for word in ("-e", effect)]


def call(command: Command) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def race(rounds: int, *peers: Command | Callable[[], object]) -> list[Timing]:
    timings = [Timing() for _ in peers]
    for _ in range(rounds):
        for peer, timing in zip(peers, timings, strict=True):
            wall, cpu = time.perf_counter(), _cpu()
            peer() if callable(peer) else call(peer)
            timing.walls.append(time.perf_counter() - wall)
            timing.cpus.append(_cpu() - cpu)
    return timings


def report(
    work: str, result: float, detail: str, *, at_most: float | None = None, at_least: float | None = None
) -> None:
    target, met = "", ""
    if at_most is not None:
        target, met = f"≤ {at_most:g}", "yes" if result <= at_most else "**no**"
    elif at_least is not None:
        target, met = f"≥ {at_least:g}", "yes" if result >= at_least else "**no**"
    print(f"| {work} | {result:.3g} | {target} | {met} | {detail} |", flush=True)


def compare(work: str, ours: Timing, theirs: Timing, note: str = "", **target: float) -> None:
    report(work, ours.wall / theirs.wall, f"{ours} against {theirs}{note and '; '}{note}", **target)


class Bench:
    def __init__(self, folder: Path, footage: Path | None, runs: int) -> None:
        self.folder, self.runs = folder, runs
        self._footage = footage

    @functools.cached_property
    def footage(self) -> Path:
        return self._footage or self.from_debian("python3-imageio", "cockatoo.mp4")

    def from_debian(self, package: str, file: str) -> Path:
        if not (unpacked := self.folder / package).exists():
            subprocess.run(["apt-get", "download", "-qq", package], cwd=self.folder, check=True, capture_output=True)
            call(["dpkg", "-x", next(self.folder.glob(f"{package}_*.deb")), unpacked])
        return next(unpacked.glob(f"**/{file}"))

    def release(self, commit: str) -> Path:
        """A folder for PYTHONPATH, with postfx as it was."""
        if not (folder := self.folder / commit).exists():
            url = f"git+{Path(__file__).parents[1].as_uri()}@{commit}"
            call([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder, url])
        return folder

    def clip(self, height: int, seconds: int) -> Path:
        """The footage as a camera would have stored it at that size: 4:2:0 H.264 with sound."""
        path = self.folder / f"{height}p-{seconds}s.mp4"
        if not path.exists():
            scale = f"scale={height * 16 // 9}:{height}:out_color_matrix=bt709"
            tags = [word for tag in ("colorspace", "color_primaries", "color_trc") for word in (f"-{tag}", "bt709")]
            source = ["-stream_loop", "-1", "-i", self.footage, "-t", str(seconds)]
            call([*FFMPEG, *source, "-vf", scale, *X264, *tags, "-g", "40", path])
        return path

    def render(self, source: Path, name: str, *effects: str) -> list[str | Path]:
        return [
            *POSTFX,
            "render",
            source,
            self.folder / name,
            *effect_flags(effects),
            "--preset",
            "veryfast",
            "--crf",
            "20",
            "-y",
            "-q",
        ]
