"""When outputs get the last picture again. While no frame comes, that keeps servers and calls connected."""

import time

# Seconds with no new frame, after which the last one is sent again: as it is, and if it has changed.
_STALL, _SHORT_STALL = 0.5, 0.2


class Repeats:
    def __init__(self) -> None:
        self.is_unsent = False
        """Whether the picture has been drawn again since it was last sent."""
        self._new_at = self._repeat_at = 0.0

    def note_new_frame(self) -> None:
        self._new_at = time.perf_counter()

    @property
    def is_stalled(self) -> bool:
        """Whether a change should not wait for the next frame."""
        return time.perf_counter() > self._new_at + _SHORT_STALL / 2

    def is_due(self, interval: float, keeps_changing: bool) -> bool:
        now = time.perf_counter()
        stall = _SHORT_STALL if self.is_unsent or keeps_changing else _STALL + interval
        if now < max(self._new_at + stall, self._repeat_at):
            return False
        self._repeat_at = max(self._repeat_at + interval, now)
        return True
