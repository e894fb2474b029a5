"""Choosing how much of its work a live run gives up to keep its rate. It is only arithmetic on timings."""

import statistics
from typing import Literal, NamedTuple

Quality = Literal["auto", "full"]
Size = tuple[int, int]

_SCALES = (1.0, 5 / 6, 3 / 4, 2 / 3, 7 / 12, 1 / 2, 5 / 12, 1 / 3, 1 / 4)
_SHORTEST_SIDE = 180  # pixels
_MOST_FIXED = 0.12  # of a frame's work. Going down assumes that much, to be safe
_WINDOW, _FEWEST = 0.4, 3  # the seconds and frames that a judgement rests on
# Shares of the time between two frames:
_PLAINLY_TOO_BUSY, _TOO_BUSY, _AIM, _ROOM = 1.7, 0.85, 0.72, 0.75
_STARVING = 0.3  # with less, it is not the drawing that keeps an encoder behind
_LEAST_GAIN = 0.9  # a smaller picture that takes more than this of the time is not worth having
_PATIENCE, _MOST_PATIENCE = 1.0, 120.0  # seconds of room before it goes up
_TRIAL = 5.0  # seconds within which coming down again shows that going up was wrong


class Level(NamedTuple):
    scale: float = 1.0
    model_every: int = 1

    def size(self, full: Size) -> Size:
        """In whole blocks of 4x2 pixels."""
        if self.scale == 1:
            return full
        return 4 * round(full[0] * self.scale / 4), 2 * round(full[1] * self.scale / 2)

    def cost(self, fixed_share: float) -> float:
        """Beside the best level's, if that share of the work does not shrink with the picture."""
        return (fixed_share + (1 - fixed_share) * self.scale**2) * (0.7 + 0.3 / self.model_every)


class Timing(NamedTuple):
    """Of one frame that was drawn."""

    moment: float
    """When it arrived."""
    work: float
    """Seconds in the slowest stage."""
    missed: int
    """Frames that came since the one before, and were never drawn."""
    is_queued: bool = False
    """Whether frames are waiting for an output."""


def ladder(size: Size, can_spare_model: bool) -> list[Level]:
    """From the best down. A model is spared before the picture is."""
    scales = [scale for scale in _SCALES if scale == 1 or min(size) * scale >= _SHORTEST_SIDE]
    if not can_spare_model:
        return [Level(scale) for scale in scales]
    return [Level(), *(Level(scale, 2 if scale > 0.7 else 3) for scale in scales)]


class Governor:
    def __init__(self) -> None:
        self.level = Level()
        self.steady_since = 0.0
        self._levels = [self.level]
        self._timings: list[Timing] = []
        self._roomy_since: float | None = None
        self._patience, self._raised_at, self._raised_from = _PATIENCE, -_TRIAL, self.level
        self._best_work: float | None = None
        """At the best level, when that was left."""
        self._is_futile = self._was_losing = False

    def start_over(self, levels: list[Level]) -> None:
        """For other work, of which nothing is known. The picture stays as it is until it has been timed."""
        self._levels, self._timings, self._roomy_since = levels, [], None
        self._patience, self._best_work, self._is_futile = _PATIENCE, None, False
        self.level = min(levels, key=lambda level: (abs(level.scale - self.level.scale), level != self.level))

    def observe(self, timing: Timing) -> None:
        timings = self._timings
        timings.append(timing)
        # The first is left out: it may have been compiling, and frames were missed before it began.
        if len(timings) <= _FEWEST or timing.moment - timings[1].moment < _WINDOW:
            return
        first, *rest = timings[1:]
        interval = (timing.moment - first.moment) / sum(1 + each.missed for each in rest)
        work = statistics.median((a.work + b.work) / 2 for a, b in zip(timings[1:], rest, strict=False))
        is_losing = sum(each.missed for each in rest) > 0 and work > _TOO_BUSY * interval
        self._timings = timings[-1:]
        # A run's first moments are its slowest, so a small shortfall must be seen twice.
        was_losing, self._was_losing = self._was_losing, is_losing
        if is_losing and not was_losing and self.level == Level() and work < _PLAINLY_TOO_BUSY * interval:
            return
        if is_losing or (all(each.is_queued for each in rest) and work > _STARVING * interval):
            self._go_down(work, max(work / interval, _TOO_BUSY), timing.moment)
        else:
            self._go_up(work, interval, timing.moment)

    def _go_down(self, work: float, load: float, now: float) -> None:
        self._roomy_since, place = None, self._levels.index(self.level)
        if place == 0:
            self._best_work = work
        elif self._best_work and self.level.scale <= 0.5 and work > _LEAST_GAIN * self._best_work:
            self._is_futile = True  # the time goes elsewhere
            self._move(self._levels[0], now)
        lower = self._levels[place + 1 :]
        if now - self._raised_at < _TRIAL and self._raised_from in lower:
            self._patience, self._raised_at = min(8 * self._patience, _MOST_PATIENCE), -_TRIAL
            self._move(self._raised_from, now)
        elif lower and not self._is_futile:
            affordable = _AIM / load * self.level.cost(_MOST_FIXED)
            self._move(next((each for each in lower if each.cost(_MOST_FIXED) <= affordable), lower[-1]), now)

    def _expected_work(self, level: Level, work: float) -> float:
        """At a better level: in proportion to its cost, or less if the timing at the best level says so."""
        now, then = self.level.cost(0), level.cost(0)
        if self._best_work is None:
            return work * then / now
        return min(work * then / now, work + max(self._best_work - work, 0) * (then - now) / (1 - now))

    def _go_up(self, work: float, interval: float, now: float) -> None:
        higher = self._levels[: self._levels.index(self.level)]
        best = next((each for each in higher if self._expected_work(each, work) <= _ROOM * interval), None)
        if best is None:
            self._roomy_since = None
        elif self._roomy_since is None:
            self._roomy_since = now
        elif now - self._roomy_since >= self._patience:
            self._roomy_since, self._raised_at, self._raised_from = None, now, self.level
            self._move(best, now)

    def _move(self, level: Level, now: float) -> None:
        self.level, self.steady_since, self._timings = level, now, []
