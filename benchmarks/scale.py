"""Long films, segments and batches."""

import subprocess

from .files import FILM_LOOK
from .measure import FFMPEG, POSTFX, Bench, Command, Timing, call, compare, race, report

_STILLS, _SAMPLED_COMMANDS = 200, 20


def _peak_megabytes(command: Command) -> float:
    # From a small parent, since a child's peak starts from its parent's size.
    code = "import os, subprocess, sys; print(os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)[2].ru_maxrss)"
    return int(subprocess.check_output([POSTFX[0], "-c", code, *command])) / 1000


def memory_against_length(bench: Bench) -> None:
    subtitles, peaks = bench.folder / "one.srt", []
    subtitles.write_text("1\n00:00:00,200 --> 00:00:01,200\nHello\n")
    for seconds in (100, 10):
        source = bench.folder / "sparse.mkv"
        extras = ["-i", subtitles, "-f", "lavfi", "-i", "sine=d=1", "-map", "0", "-map", "1", "-map", "2"]
        call([*FFMPEG, "-i", bench.clip(360, seconds), *extras, "-c:v", "copy", source])
        peaks.append(_peak_megabytes(bench.render(source, "out.mkv", "invert")))
    detail = f"{peaks[0]:.0f} MB against {peaks[1]:.0f} MB; 360p, with subtitles and a sound track that stop after 1 s"
    report("peak memory, 100 s / 10 s", peaks[0] / peaks[1], detail, at_most=1.15)


def memory_with_motion(bench: Bench) -> None:
    effects = "stabilize", "denoise", "deflicker", "echo"
    long, short = (_peak_megabytes(bench.render(bench.clip(144, seconds), "out.mp4", *effects)) for seconds in (70, 7))
    detail = f"{long:.0f} MB against {short:.0f} MB; 144p"
    report(f"peak memory of {', '.join(effects)}, 70 s / 7 s", long / short, detail, at_most=1.15)


def splitting(bench: Bench) -> None:
    source = bench.clip(360, 60)
    command = bench.render(source, "out.mp4", *FILM_LOOK)
    split, single = race(1, [*command, "--jobs", "2"], command)
    report(
        "CPU time of 60 s at 360p, `--jobs 2` / one run",
        split.cpu / single.cpu,
        f"{split} against {single}",
        at_most=1.1,
    )

    # What no number of workers shortens: the parent's planning and joining, and then a worker's start.
    code = (
        "import sys, time, postfx, postfx.passes as p; "
        "postfx.render(p.Invert(), sys.argv[1], sys.argv[2], jobs=2, overwrite=True); print(time.process_time())"
    )
    parent = float(subprocess.check_output([POSTFX[0], "-c", code, source, bench.folder / "out.mp4"]))
    (start,) = race(3, [*command, "--duration", "0.01"])
    share = (parent + start.wall) / single.wall
    estimates = " and ".join(f"{1 / (share + (1 - share) / n):.1f} at {n}" for n in (8, 64))
    detail = f"{parent:.2f} s in the parent, {start.wall:.2f} s for a worker to start; estimated speed-up {estimates}"
    report("serial share of that render", share, detail)


def batch(bench: Bench) -> None:
    stills, out = bench.folder / "stills", bench.folder / "batch"
    stills.mkdir()
    call([*FFMPEG, "-i", bench.clip(360, 14), "-frames:v", str(_STILLS), "-q:v", "2", stills / "%03d.jpg"])
    sample = sorted(stills.iterdir())[:_SAMPLED_COMMANDS]
    together, apart = race(
        1,
        [*POSTFX, "batch", stills, "--out-dir", out, "-e", "bloom", "-q"],
        lambda: [call([*POSTFX, "render", path, out / f"one-{path.name}", "-e", "bloom"]) for path in sample],
    )
    factor = _STILLS / _SAMPLED_COMMANDS
    scaled = Timing([apart.wall * factor], [apart.cpu * factor])
    compare(
        f"{_STILLS} commands / a batch of {_STILLS} 360p stills",
        scaled,
        together,
        f"{len(sample)} commands timed, and scaled",
        at_least=10,
    )
