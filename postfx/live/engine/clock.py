"""The effects' time in a live run. It stops in a pause, and after a seek it is the time that a render has."""

from fractions import Fraction

from ..sources.feed import CapturedFrame


class Clock:
    def __init__(self) -> None:
        self.is_paused = False
        self._is_the_films = False
        """Whether it also starts again when a file does, as it must once the user has pointed at a moment."""
        self._now: Fraction | None = None
        self._behind = Fraction(0)
        """The source's time."""
        self._seeks = 0

    def take_the_films(self, position: float) -> None:
        if self._now is not None:
            self._behind += self._now - Fraction(position)
            self._now, self._is_the_films = Fraction(position), True

    def has_jumped(self, captured: CapturedFrame) -> bool:
        if self._now is None:
            return False
        in_file = captured.settings.input_time
        has_looped = self._is_the_films and not self.is_paused and in_file is not None and in_file < self._now - 0.5
        return captured.seeks != self._seeks or has_looped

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
