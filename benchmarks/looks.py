"""The shipped looks: their cost beside the first release's, and their rate in a live run."""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from contextlib import closing

import numpy as np

from postfx import read_frames
from postfx.chain.names import looks
from tests.rigs import Camera, jpeg
from tests.support import times

from .call import RAIN_BEHIND, person, streamed
from .live import footage
from .measure import POSTFX, Bench, effect_flags, report

_RELEASE = "16a40e9"
_RATE, _SETTLE_SECONDS, _SECONDS = 30, 4, 5
_TIMER = """
import json, sys, time, numpy, postfx
frames, costs = numpy.load(sys.argv[1]), {}
for name in sys.argv[2:]:
    with postfx.look(name) as chain:
        for n in range(5):
            chain(frames[n], n / 30)
        began = time.process_time()
        for n in range(5, len(frames)):
            chain(frames[n], n / 30)
        costs[name] = (time.process_time() - began) / (len(frames) - 5)
print(json.dumps(costs))
"""


def against_release(bench: Bench) -> None:
    """Processor time for a 720p frame, array to array, on moving footage."""
    frames, release = bench.folder / "frames.npy", bench.release(_RELEASE)
    np.save(frames, [frame for _, frame in read_frames(bench.clip(720, 2), duration=1.25)])

    def costs(**env: str) -> dict[str, float]:
        command = [sys.executable, "-c", _TIMER, frames, *looks()]
        return json.loads(subprocess.check_output(command, env=os.environ | env, cwd=bench.folder))

    runs = [(costs(), costs(PYTHONPATH=str(release))) for _ in range(bench.runs)]
    ours, theirs = ({name: statistics.median(run[n][name] for run in runs) for name in looks()} for n in (0, 1))
    ratios = {name: ours[name] / theirs[name] for name in looks()}
    detail = ", ".join(f"`{name}` {ratio:.2f} ({1000 * ours[name]:.0f} ms)" for name, ratio in ratios.items())
    mean = statistics.geometric_mean(ratios.values())
    report(f"the looks, processor time, geometric mean / {_RELEASE}'s", mean, detail, at_most=0.7)
    for name in ("cinematic", "matrix"):
        detail = f"{1000 * ours[name]:.0f} ms against {1000 * theirs[name]:.0f} ms"
        report(f"`{name}` / {_RELEASE}'s", ratios[name], detail, at_most=0.65)


def recorded(bench: Bench, frames: list[bytes], *arguments: str) -> tuple[float, str]:
    """Frames a second in the recording once the run has settled, and the size at which it said that it drew."""
    path = bench.folder / "live.mkv"
    path.unlink(missing_ok=True)
    with closing(Camera(lambda n: frames[n % len(frames)], _RATE)) as camera:
        command = [*POSTFX, "live", camera.url, "--no-window", "--record", path, *arguments]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            while not path.exists() and process.poll() is None:
                time.sleep(0.05)
            time.sleep(_SETTLE_SECONDS + _SECONDS + 0.3)
            process.terminate()
            said = re.search(r"drawn at (\d+x\d+)", process.communicate()[1])
    stamps = times(path)
    count = np.count_nonzero((stamps >= _SETTLE_SECONDS) & (stamps < _SETTLE_SECONDS + _SECONDS))
    return int(count) / _SECONDS, said[1] if said else "full size"


def live_rates(bench: Bench, height: int, target: float) -> None:
    frames = [jpeg(frame) for _, frame in read_frames(bench.clip(height, 5))]
    work = {f"`{name}`": (frames, [name]) for name in looks()}
    work["`background` with rain behind"] = person(height), list(RAIN_BEHIND)
    plain, _ = recorded(bench, frames)
    for name, (source, effects) in work.items():
        rate, size = recorded(bench, source, *effect_flags(effects))
        full, _ = recorded(bench, source, *effect_flags(effects), "--quality", "full")
        detail = f"{rate:.1f} against {plain:.1f}, drawn at {size}; {full:.1f} with `--quality full`"
        report(f"{height}p {name}, recorded / no effect", rate / plain, detail, at_least=target)


def live_720p(bench: Bench) -> None:
    live_rates(bench, 720, 0.95)


def live_1080p(bench: Bench) -> None:
    live_rates(bench, 1080, 0.8)


def live_delays(bench: Bench) -> None:
    """A look would spoil the frames' numbers, so it is kept off the strip that holds them."""
    frames, below_strip = footage(bench, 720), "mask=@rect:0.5,0.4,1,0.8"

    def delay(source: list[bytes], *effects: str) -> float:
        return float(np.nanmedian(streamed(source, *effects, seconds=3)))

    plain = delay(frames)
    added = {name: delay(frames, f"{name}:{below_strip}") - plain for name in looks()}
    added["background"] = delay(person(720), *RAIN_BEHIND) - plain
    detail = ", ".join(f"`{name}` {frames:.1f}" for name, frames in added.items())
    report("720p, streamed: most frames of delay that a look adds", max(added.values()), detail, at_most=2)
