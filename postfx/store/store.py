"""The frame store. It owns frames and all that is derived from them, and it alone lets go of any."""

import threading
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..gl.arrays import Array
from .plan import Plan, Step, plan_of
from .signal import Signal, key_of

if TYPE_CHECKING:
    from .frame import Frame
    from .handoff import Handoff
    from .scheduler import Scheduler

_SMALL = 1 << 16  # bytes


class Result:
    """One node's value for one frame. The first thread to ask works it out, and any other waits for it."""

    __slots__ = ("_lock", "is_done", "node", "size", "value")

    def __init__(self, node: object) -> None:
        self.node = node
        """It is held so that nothing else can take its id."""
        self.is_done, self.size = False, 0
        self.value: Any = None
        self._lock = threading.RLock()

    def get(self, work: Callable[[], Any]) -> Any:
        """A failure is not kept: the next to ask meets it too, on its own thread."""
        with self._lock:
            if not self.is_done:
                self.value = work()
                self.size, self.is_done = sum(array.nbytes for array in _arrays_in(self.value)), True
        return self.value


def _arrays_in(value: Any) -> list[Array]:
    if isinstance(value, tuple):
        return [array for each in value if isinstance(each, (tuple, np.ndarray)) for array in _arrays_in(each)]
    return [value] if isinstance(value, np.ndarray) else []


class FrameStore:
    """The frames at one place in a chain, by number. The store of the chain's input holds those of the other places."""

    def __init__(self, is_film: bool = False) -> None:
        self.is_film = is_film
        """Whether each frame is drawn with the later ones at hand."""
        self.is_open = is_film
        """Whether later frames are still to come."""
        self.frames: dict[int, Frame] = {}
        self.results: dict[Hashable, dict[int, Result]] = {}
        """By node, and then by frame."""
        self.state: dict[int, dict[Hashable, tuple[Any, ...]]] = {}
        """What each frame hands on to the next."""
        self.offers: dict[int, dict[Hashable, Any]] = {}
        """What each frame offers to earlier ones, while it is being drawn."""
        self.places: dict[Hashable, FrameStore] = {}
        self.plan = Plan(0)
        self.scheduler: Scheduler | None = None
        """With none, each signal is worked out when it is asked for."""
        self.handoff: Handoff | None = None

    def declare(self, signals: Sequence[Signal], rate: float) -> None:
        """Those that will be asked for. What they cannot read is not kept."""
        declared = [root.key for root in self.plan.roots]
        if list(map(key_of, signals)) != declared or (signals and rate != self.plan.rate):
            self.plan = plan_of(signals, rate)

    def result(self, node: Any, index: int, key: Hashable = None) -> Result:
        by_frame = self.results.setdefault(key_of(node) if key is None else key, {})
        return by_frame.get(index) or by_frame.setdefault(index, Result(node))

    def add(self, frame: "Frame", repeats: "Frame | None" = None) -> None:
        """If it `repeats` a frame, no model need look at it again."""
        if repeats and repeats.store is self:
            for step in self.plan.steps.values():
                result = self.results.get(step.key, {}).get(repeats.index)
                if result and result.is_done and step.runs_ahead and step.signal.models and not step.signal.run_up:
                    self.results[step.key][frame.index] = result
        self.frames[frame.index] = frame
        if self.scheduler:
            self.scheduler.submit(self)

    def drop_views_of(self, pixels: Array, index: int) -> None:
        """For an array that its owner may go on to change."""
        for by_frame in self.results.values():
            arrays = _arrays_in(by_frame[index].value) if index in by_frame else []
            if any(np.may_share_memory(array, pixels) for array in arrays):
                del by_frame[index]

    def finish(self, index: int, stays_in_view: bool = False) -> None:
        """That frame is drawn. If it `stays_in_view`, as a live one does, its own results may still be asked for."""
        if self.scheduler:
            self.scheduler.finish(index)
        _drop_before(self.offers, index + 1)
        _drop_before(self.state, index)
        now = index if stays_in_view else index + 1
        needed, oldest_read = self._oldest_needed(now)
        oldest = now + self.plan.reach[0] if self.plan.roots else now
        if self.is_film:  # its signals are worked out ahead, and have done with most of the earlier frames
            oldest = max(oldest, oldest_read)
        _drop_before(self.frames, oldest)
        for key, by_frame in list(self.results.items()):
            step = self.plan.steps.get(key)
            _drop_before(by_frame, needed[step] if step else oldest)
            if not (by_frame or step):
                del self.results[key]
        self._keep_to_budget(now)
        for key, place in list(self.places.items()):
            if place.frames and max(place.frames) >= index:
                place.finish(index, stays_in_view=True)
            else:
                self.places.pop(key).close()

    def _oldest_needed(self, now: int) -> tuple[dict[Step, int], int]:
        """The oldest frame at which a pass, or a result that is still to come, may read each signal; and any frame."""
        needed, oldest_read = dict.fromkeys(self.plan.roots, now), now
        first_frame = min(self.frames, default=now)
        for step in reversed(self.plan.steps.values()):
            by_frame, missing = self.results.get(step.key, {}), max(needed[step], first_frame)
            while missing in by_frame and by_frame[missing].is_done:
                missing += 1
            for source, first, *_ in step.edges:
                if source not in needed or missing + first < needed[source]:
                    needed[source] = missing + first
            if not self.is_film:  # a live frame's may build on those of the frames just before it
                needed[step] = min(needed[step], now - 1)
            oldest_read = min(oldest_read, needed[step], missing + step.own_range[0])
        return needed, oldest_read

    def _keep_to_budget(self, now: int) -> None:
        """Drops the large results that can be worked out again, from the frames farthest from the next one."""
        entries = [
            (abs(index - now), index, key, result.size)
            for key, step in self.plan.steps.items()
            if step.runs_ahead and step.run_up == 0
            for index, result in list(self.results.get(key, {}).items())
            if result.size > _SMALL and max(index + step.reach[0], 0) in self.frames
        ]
        excess = sum(size for *_, size in entries) - limits.STORE_BYTES
        for _, index, key, size in sorted(entries, key=lambda entry: -entry[0]):
            if excess <= 0:
                break
            del self.results[key][index]
            excess -= size

    def close(self) -> None:
        """Lets go of everything. Work that is under way finds no frames, and nobody reads its result."""
        if self.scheduler:
            self.scheduler.cancel()
        for place in self.places.values():
            place.close()
        self.is_open = False
        for held in (self.frames, self.results, self.state, self.offers, self.places):
            held.clear()


def _drop_before(by_frame: dict[int, Any], index: int) -> None:
    while (oldest := min(by_frame, default=index)) < index:
        del by_frame[oldest]
