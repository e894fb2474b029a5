"""Working signals out on a pool of threads, ahead of the drawing.

A value depends only on its inputs, so it makes no difference which thread works it out, or when. The thread that draws
takes on whatever it needs that no other has begun. A task is given a thread only once its inputs are done, since one
that waited for them would keep a core idle.
"""

import functools
import heapq
import itertools
import threading
import time
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .. import limits
from ..system.cores import thread_count, thread_pool
from .plan import Plan, Step, needed_by
from .signal import Signal

if TYPE_CHECKING:
    from .frame import Frame
    from .store import FrameStore

_BYTES_A_PIXEL = 8  # of a frame that is read ahead, as decoded and as signals see it
_FRAMES_A_SEARCH = 3  # a model's search of a whole frame lasts as long as so many frames' other work


@dataclass(slots=True)
class _Task:
    """One signal for one frame."""

    number: int
    """The lowest that is ready goes first."""
    step: Step
    store: "FrameStore"
    index: int
    inputs_left: int = 0
    readers: list["_Task"] = field(default_factory=list)


@dataclass
class _Wanted:
    steps: dict[Step, int]
    asked_at: int
    """The frame for which a pass last asked for it."""
    reach: int
    """How many later frames it reads."""
    is_held_back: bool = False
    """Whether frames are at hand that are too far ahead to be worth their results' memory yet."""

    @functools.cached_property
    def frames_a_thread(self) -> int:
        return max((_FRAMES_A_SEARCH if step.signal.models else 1 for step in self.steps), default=0)


class Scheduler:
    """For one store. It prepares what the last frame asked for, so a pass that is faded out costs nothing."""

    def __init__(self) -> None:
        self._threads = thread_count()
        self._wanted: dict[Hashable, _Wanted] = {}
        self._next: dict[Hashable, int] = {}
        """For each signal, the first frame that has not been submitted."""
        self._numbers = itertools.count()
        self._lock = threading.Lock()
        """For all that follows."""
        self._frame_is_done = threading.Condition(self._lock)
        self._unfinished: dict[Hashable, dict[int, _Task]] = {}
        """By signal, and then by frame."""
        self._ready: list[tuple[int, _Task]] = []
        """A heap."""
        self._tasks_left: Counter[int] = Counter()
        self._done_at: dict[int, float] = {}
        """These two are by frame."""
        self._workers = self._running = 0
        self._is_cancelled = False
        self._has_failed = False

    @property
    def is_busy(self) -> bool:
        return any(wanted.steps for wanted in self._wanted.values())

    def frames_ahead(self, width: int, height: int) -> int:
        """How many more frames a film should have at hand than its signals read, to keep every thread at work."""
        affordable = limits.STORE_BYTES // 2 // (_BYTES_A_PIXEL * width * height)
        a_thread = max((wanted.frames_a_thread for wanted in self._wanted.values()), default=0)
        return min(a_thread * max(self._threads - 1, 1), affordable)

    def want(self, signal: Signal, key: Hashable, frame: "Frame") -> None:
        """A pass asks for it. It is likely to do so in the next frames too."""
        if wanted := self._wanted.get(key):
            is_later, wanted.asked_at = frame.index > wanted.asked_at, max(wanted.asked_at, frame.index)
            if is_later and wanted.is_held_back:
                self._submit([wanted], frame.store)
            return
        root = frame.store.plan.steps.get(key) or Plan(frame.rate).step(signal)
        self._wanted[root.key] = _Wanted(needed_by(root) if root.runs_ahead else {}, frame.index, root.reach[1])
        self._submit(list(self._wanted.values()), frame.store)

    def submit(self, store: "FrameStore") -> None:
        """A frame has come, or no more will. What is held back waits for a pass to ask again."""
        self._submit([wanted for wanted in self._wanted.values() if not wanted.is_held_back], store)

    def _submit(self, signals: list[_Wanted], store: "FrameStore") -> None:
        """All of their work that has its frames at hand. Each task comes after its inputs."""
        if not (signals and store.frames):
            return
        due, newest = [], store.frames[max(store.frames)]
        frames_ahead = self.frames_ahead(newest.width, newest.height)
        for wanted in signals:
            far_enough = wanted.asked_at + wanted.reach + frames_ahead + 1
            wanted.is_held_back = store.is_film and far_enough < newest.index
            last = far_enough if wanted.is_held_back else newest.index
            for step, first in wanted.steps.items():
                # A live run has no time to go back over frames that it has shown.
                start = max(self._next.get(step.key, 0), wanted.asked_at + (first if store.is_film else 0))
                ahead = step.reach[1] if store.is_film else 0
                stop = last + 1 - (ahead if store.is_open or wanted.is_held_back else 0)
                if start < stop:
                    due += [(index + ahead, step, index) for index in range(start, stop) if index in store.frames]
                    self._next[step.key] = stop
        if not due:
            return
        for frame in store.frames.values():
            frame.prepare_for_threads()
        with self._lock:
            for _, step, index in sorted(due, key=lambda task: task[0]):
                store.result(step.signal, index, step.key)  # so that a signal with state finds the frame before it
                self._add(_Task(next(self._numbers), step, store, index))
            self._start_workers()

    def _add(self, task: _Task) -> None:
        step, index = task.step, task.index
        reads = [(edge.source.key, edge.first, edge.last) for edge in step.edges]
        if step.signal.run_up != 0:
            reads.append((step.key, -1, -1))
        for key, first, last in reads:
            if by_frame := self._unfinished.get(key):
                for source in filter(None, map(by_frame.get, range(index + first, index + last + 1))):
                    source.readers.append(task)
                    task.inputs_left += 1
        self._unfinished.setdefault(step.key, {})[index] = task
        self._tasks_left[index] += 1
        if not task.inputs_left:
            heapq.heappush(self._ready, (task.number, task))

    def _start_workers(self) -> None:
        """A worker goes on while any task is ready, since waking a thread takes longer than most tasks do."""
        with suppress(RuntimeError):  # Python is exiting
            while self._workers < min(self._running + len(self._ready), self._threads):
                thread_pool("analysis", self._threads).submit(self._work)
                self._workers += 1

    def _work(self) -> None:
        task = None
        while task := self._next_task(after=task):
            step, store, index = task.step, task.store, task.index
            try:
                frame = store.frames.get(index)
                if frame and index in store.results.get(step.key, ()) and not self._has_failed:
                    frame.worked_out(step.signal, step.key)
            except BaseException:  # drawing the frame tries it again, and says what is wrong
                self._has_failed = True

    def _next_task(self, after: _Task | None) -> _Task | None:
        with self._lock:
            if after:
                self._note_done(after)
            if self._is_cancelled or not self._ready:
                self._workers -= 1
                return None
            _, task = heapq.heappop(self._ready)
            self._running += 1
            self._start_workers()
            return task

    def _note_done(self, task: _Task) -> None:
        self._running -= 1
        self._unfinished.get(task.step.key, {}).pop(task.index, None)
        for reader in task.readers:
            reader.inputs_left -= 1
            if not reader.inputs_left:
                heapq.heappush(self._ready, (reader.number, reader))
        self._tasks_left[task.index] -= 1
        if not self._tasks_left[task.index]:
            del self._tasks_left[task.index]
            self._done_at[task.index] = time.perf_counter()
            self._frame_is_done.notify_all()

    def wait(self, index: int, timeout: float | None) -> float | None:
        """The moment at which all that was submitted for a frame was done; None if that is not by the deadline."""
        with self._lock:
            is_done = self._frame_is_done.wait_for(lambda: self._is_cancelled or not self._tasks_left[index], timeout)
            return self._done_at.get(index, 0.0) if is_done else None

    def finish(self, index: int) -> None:
        """That frame is drawn."""
        self._has_failed = False
        with self._lock:
            self._done_at = {later: moment for later, moment in self._done_at.items() if later > index}
            if any(wanted.asked_at < index for wanted in self._wanted.values()):
                self._wanted = {key: wanted for key, wanted in self._wanted.items() if wanted.asked_at >= index}
                in_use = {step.key for wanted in self._wanted.values() for step in wanted.steps}
                self._next = {key: start for key, start in self._next.items() if key in in_use}
                self._unfinished = {key: tasks for key, tasks in self._unfinished.items() if tasks}

    def cancel(self) -> None:
        with self._lock:
            self._wanted.clear()
            self._is_cancelled = True
            self._frame_is_done.notify_all()
