"""Every effect on arrays, on a file and live, at 360p and 4K. With no GPU it counts what a GPU would leave to us."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from postfx import Chain, PostFXError, preview, read_frames
from postfx.chain.catalog import catalog
from postfx.chain.names import effects
from postfx.chain.registry import parse_effect
from postfx.gl.context import shared_context

from .measure import Bench, report

_WARM_UP, _TIMED, _RATE = 4, 12, 30
_WORST = 8


def _clock() -> float:
    if not shared_context().capabilities.software:
        return time.perf_counter()
    drawing = (task for task in Path("/proc/self/task").iterdir() if (task / "comm").read_text().startswith("llvm"))
    return time.process_time() - sum(int((task / "schedstat").read_text().split()[0]) for task in drawing) / 1e9


def _chains(picture: np.ndarray, folder: Path) -> Iterator[tuple[str, Callable[[], Chain]]]:
    """Each effect that can be drawn with no depth and no sound, with what it needs."""
    (cues := folder / "cues.srt").write_text("1\n00:00:00,000 --> 00:00:09,000\nA line of some length\n")
    files = {"file": cues, "path": Path(__file__).parents[1] / "tests/passes/negative.cube"}
    for entry in (entry for entry in catalog() if entry.name in effects()):

        def make(entry=entry) -> Chain:
            made = parse_effect(f"{entry.name}:{','.join(f'{key}={text}' for key, text in entry.settings.items())}")
            if entry.needed_file:
                setattr(made, entry.needed_file, files.get(entry.needed_file, picture))
            return Chain(made)

        with suppress(PostFXError), make() as trial:
            trial(picture)
            yield entry.name, make


def _timed_loop(frames: list[np.ndarray], marks: list[float]) -> Iterator[tuple[float, np.ndarray]]:
    for number, frame in enumerate(frames):
        if number == _WARM_UP:
            marks.append(_clock())
        yield number / 1000, frame  # so that a live run does not wait for the clock
    marks.append(_clock())


def _on_arrays(chain: Chain, frames: list[np.ndarray], source: Path) -> float:
    marks: list[float] = []
    for number, (_, frame) in enumerate(_timed_loop(frames, marks)):
        chain(frame, number / _RATE)
    return (marks[1] - marks[0]) / _TIMED


def _live(chain: Chain, frames: list[np.ndarray], source: Path) -> float:
    preview(chain, _timed_loop(frames, marks := []), window=False, quality="full")
    return (marks[1] - marks[0]) / _TIMED


def _on_a_file(chain: Chain, frames: list[np.ndarray], source: Path) -> float:
    """From its opening on, since analysis runs ahead of the first frame."""
    began = _clock()
    count = sum(1 for _ in read_frames(source, chain))
    return (_clock() - began) / count


def every_way(bench: Bench, heights: tuple[int, ...] = (360, 2160)) -> None:
    logging.getLogger("postfx").setLevel(logging.ERROR)
    picture = next(read_frames(bench.clip(360, 1)))[1]
    picture.flags.writeable = False
    chains = dict(_chains(picture, bench.folder))
    for height in heights:
        source = bench.clip(height, 1)
        frames = [frame for _, frame in read_frames(source)][: _WARM_UP + _TIMED]
        for way, measure in (("arrays", _on_arrays), ("a file", _on_a_file), ("live", _live)):
            costs = {}
            for name, make in chains.items():
                with make() as chain:
                    costs[name] = 1000 * measure(chain, frames, source)
            worst = ", ".join(
                f"`{name}` {costs[name]:.1f}" for name in sorted(costs, key=costs.get)[: -_WORST - 1 : -1]
            )
            median = float(np.median(list(costs.values())))
            detail = f"ms: `invert` {costs['invert']:.1f}, the median of {len(costs)} {median:.1f}; {worst}"
            report(f"{height}p, {way}: the median effect / `invert`", median / costs["invert"], detail)
