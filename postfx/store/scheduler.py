"""Working signals out on a pool of threads, ahead of the drawing.

A value depends only on its inputs, so it makes no difference which thread works it out, or when. The thread that draws
takes on whatever it needs that no other has begun.
"""

import functools
import os
import time
from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .. import limits
from ..system.cores import thread_count
from .plan import Step, needed_by, plan_of
from .signal import Signal, key_of

if TYPE_CHECKING:
    from .frame import Frame
    from .store import FrameStore

_BYTES_A_PIXEL = 8  # of a frame that is read ahead, as decoded and as signals see it


@functools.cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "postfx-analysis")


@dataclass
class _Wanted:
    steps: dict[Step, int]
    asked_at: int
    """The frame for which a pass last asked for it."""


class Scheduler:
    """For one store. It prepares what the last frame asked for, so a pass that is faded out costs nothing."""

    def __init__(self) -> None:
        self._threads = thread_count()
        self._wanted: dict[Hashable, _Wanted] = {}
        self._next: dict[Hashable, int] = {}
        """For each signal, the first frame that has not been submitted."""
        self._tasks: dict[int, list[Future[float]]] = {}
        self._has_failed = False

    @property
    def is_busy(self) -> bool:
        return any(wanted.steps for wanted in self._wanted.values())

    def frames_ahead(self, width: int, height: int) -> int:
        """How many more frames a film should have at hand than its signals read, to keep every thread at work."""
        affordable = limits.STORE_BYTES // 2 // (_BYTES_A_PIXEL * width * height)
        return min(self._threads + 1, affordable) if self.is_busy else 0

    def want(self, signal: Signal, frame: "Frame") -> None:
        """A pass asks for it. It is likely to do so in the next frames too."""
        if wanted := self._wanted.get(key_of(signal)):
            wanted.asked_at = max(wanted.asked_at, frame.index)
            return
        (root,) = plan_of([signal], frame.rate).roots
        self._wanted[root.key] = _Wanted(needed_by(root) if root.runs_ahead else {}, frame.index)
        self.submit(frame.store)

    def submit(self, store: "FrameStore") -> None:
        """All that is wanted and has its frames at hand. Each comes after its inputs."""
        due, newest = [], max(store.frames, default=-1)
        for wanted in self._wanted.values():
            for step, first in wanted.steps.items():
                # A live run has no time to go back over frames that it has shown.
                start = max(self._next.get(step.key, 0), wanted.asked_at + (first if store.is_film else 0))
                ahead = step.reach[1] if store.is_film else 0
                stop = newest + 1 - (ahead if store.is_open else 0)
                due += [(index + ahead, step, index) for index in range(start, stop) if index in store.frames]
                self._next[step.key] = max(start, stop)
        for frame in store.frames.values() if due else ():
            frame.prepare_for_threads()
        pool = _pool(os.getpid(), self._threads)
        for _, step, index in sorted(due, key=lambda task: task[0]):
            store.result(step.signal, index)  # so that a signal with state finds the frame before it
            self._tasks.setdefault(index, []).append(pool.submit(self._run, step, store.frames[index]))

    def _run(self, step: Step, frame: "Frame") -> float:
        """Gives the moment at which it was done."""
        is_still_needed = frame.index in frame.store.results.get(step.key, ())
        if is_still_needed and not self._has_failed:
            try:
                frame.worked_out(step.signal)
            except Exception:  # drawing the frame tries it again, and says what is wrong
                self._has_failed = True
        return time.perf_counter()

    def wait(self, index: int, timeout: float | None) -> float | None:
        """The moment at which all that was submitted for a frame was done; None if that is not by the deadline."""
        done, running = wait(self._tasks.get(index, []), timeout)
        return None if running else max((task.result() for task in done if not task.cancelled()), default=0.0)

    def finish(self, index: int) -> None:
        self._wanted = {key: wanted for key, wanted in self._wanted.items() if wanted.asked_at >= index}
        in_use = {step.key for wanted in self._wanted.values() for step in wanted.steps}
        self._next = {key: start for key, start in self._next.items() if key in in_use}
        self._tasks = {each: tasks for each, tasks in self._tasks.items() if each > index}
        self._has_failed = False

    def cancel(self) -> None:
        self._wanted.clear()
        for tasks in self._tasks.values():
            for task in tasks:
                task.cancel()
