"""Results that depend on all earlier frames. One process works them out first, so that others can split the film."""

import bisect
import pickle
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any

from .. import limits

Recorded = list[dict[float, Any]]
"""For each node, its result at each time."""


class TooLarge(Exception):
    """The results would cost more to send than to work out."""


class Handoff:
    def __init__(self, nodes: Sequence[Hashable], given: Recorded | None = None) -> None:
        """With nothing `given` it records. The `nodes` are in the same order in every process."""
        self._numbers = {node: number for number, node in enumerate(nodes)}
        self._is_recording, self._bytes = given is None, 0
        self.recorded: Recorded = [{} for _ in nodes] if given is None else given

    @property
    def given(self) -> Collection[Hashable]:
        """The nodes that need no earlier frames, since their results are here."""
        return () if self._is_recording else self._numbers.keys()

    def value(self, node: Hashable, time: float, work: Callable[[], Any]) -> Any:
        if (number := self._numbers.get(node)) is None:
            return work()
        if time in self.recorded[number]:
            return self.recorded[number][time]
        value = work()
        if self._is_recording:
            data = pickle.dumps(value)
            self.recorded[number][time], self._bytes = pickle.loads(data), self._bytes + len(data)
            if self._bytes > limits.HANDOFF_BYTES:
                raise TooLarge
        return value

    def around(self, start: float, end: float, margin: int) -> Recorded:
        """Those between two times, and of so many more frames on each side."""
        parts = []
        for by_time in self.recorded:
            times = sorted(by_time)
            first, stop = max(bisect.bisect_left(times, start) - margin, 0), bisect.bisect_right(times, end) + margin
            parts.append({time: by_time[time] for time in times[first:stop]})
        return parts
