"""Working signals out on a pool of threads, ahead of the drawing.

A value depends only on its inputs, so it makes no difference which thread works it out, or when. The thread that draws
takes on whatever it needs that no other has begun. A task is given a thread only once its inputs are done, since one
that waited for them would keep a core idle.
"""

import itertools
import queue
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .. import limits
from ..system.cores import thread_count, thread_pool
from .plan import Step, needed_by, plan_of
from .signal import Signal, key_of

if TYPE_CHECKING:
    from .frame import Frame
    from .store import FrameStore

_BYTES_A_PIXEL = 8  # of a frame that is read ahead, as decoded and as signals see it
_FRAMES_A_THREAD = 3  # a search of a whole frame lasts as long as several frames' other work


def _when_done(tasks: list["Future[float]"], then: Callable[[], None]) -> None:
    while tasks and tasks[-1].done():
        tasks.pop()
    if tasks:
        tasks.pop().add_done_callback(lambda _: _when_done(tasks, then))
    else:
        then()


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
        self._tasks: dict[Hashable, dict[int, Future[float]]] = {}
        """By signal, and then by frame. Each gives the moment at which it was done."""
        self._ready: queue.PriorityQueue[tuple[int, Step, FrameStore, int, Future[float]]] = queue.PriorityQueue()
        self._numbers = itertools.count()
        self._has_failed = False

    @property
    def is_busy(self) -> bool:
        return any(wanted.steps for wanted in self._wanted.values())

    def frames_ahead(self, width: int, height: int) -> int:
        """How many more frames a film should have at hand than its signals read, to keep every thread at work."""
        affordable = limits.STORE_BYTES // 2 // (_BYTES_A_PIXEL * width * height)
        return min(max(_FRAMES_A_THREAD * (self._threads - 1), 2), affordable) if self.is_busy else 0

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
        for _, step, index in sorted(due, key=lambda task: task[0]):
            store.result(step.signal, index)  # so that a signal with state finds the frame before it
            self._add_task(step, store, index)

    def _add_task(self, step: Step, store: "FrameStore", index: int) -> None:
        reads = [(edge.source.key, edge.first, edge.last) for edge in step.edges]
        if step.signal.run_up != 0:
            reads.append((step.key, -1, -1))
        inputs: list[Future[float]] = []
        for key, first, last in reads:
            by_frame = self._tasks.get(key, {})
            inputs += filter(None, map(by_frame.get, range(index + first, index + last + 1)))
        task = self._tasks.setdefault(step.key, {})[index] = Future()
        number = next(self._numbers)

        def make_ready() -> None:
            self._ready.put((number, step, store, index, task))
            with suppress(RuntimeError):  # Python is exiting
                thread_pool("analysis", self._threads).submit(self._run_oldest)

        _when_done(inputs, make_ready)

    def _run_oldest(self) -> None:
        _, step, store, index, task = self._ready.get()
        if not task.set_running_or_notify_cancel():
            return
        try:
            if (frame := store.frames.get(index)) and index in store.results.get(step.key, ()) and not self._has_failed:
                frame.worked_out(step.signal)
        except Exception:  # drawing the frame tries it again, and says what is wrong
            self._has_failed = True
        finally:
            task.set_result(time.perf_counter())

    def wait(self, index: int, timeout: float | None) -> float | None:
        """The moment at which all that was submitted for a frame was done; None if that is not by the deadline."""
        done, running = wait([tasks[index] for tasks in self._tasks.values() if index in tasks], timeout)
        return None if running else max((task.result() for task in done if not task.cancelled()), default=0.0)

    def finish(self, index: int) -> None:
        self._wanted = {key: wanted for key, wanted in self._wanted.items() if wanted.asked_at >= index}
        in_use = {step.key for wanted in self._wanted.values() for step in wanted.steps}
        self._next = {key: start for key, start in self._next.items() if key in in_use}
        later = ((key, {n: task for n, task in tasks.items() if n > index}) for key, tasks in self._tasks.items())
        self._tasks = {key: tasks for key, tasks in later if tasks}
        self._has_failed = False

    def cancel(self) -> None:
        self._wanted.clear()
        for tasks in self._tasks.values():
            for task in tasks.values():
                task.cancel()
