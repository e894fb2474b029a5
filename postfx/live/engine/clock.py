"""The effects' time in a live run. It stops in a pause, and after a seek it is the time that a render has."""

from fractions import Fraction

from ..sources.feed import CapturedFrame


class Clock:
    def __init__(self) -> None:
        self.is_paused = False
        self._now: Fraction | None = None
        self._behind = Fraction(0)
        """The source's time."""
        self._seeks = 0

    def has_jumped(self, captured: CapturedFrame) -> bool:
        return self._now is not None and captured.seeks != self._seeks

    def time_of(self, captured: CapturedFrame) -> float | None:
        """None for a frame that comes during a pause."""
        time = captured.picture.time
        if self.has_jumped(captured):
            self._behind = time - Fraction(captured.settings.input_time or 0)
        elif self.is_paused and self._now is not None:
            self._behind = time - self._now
            return None
        self._now, self._seeks = time - self._behind, captured.seeks
        return float(self._now)
