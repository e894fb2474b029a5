"""Where a frame's time goes."""

import statistics
import time
from collections import deque
from collections.abc import Iterator, Mapping

from ..gl.api import gl

_ORDER = ("decode", "signal", "upload", "draw", "python", "read back", "encode")


class Profile(Mapping[str, float]):
    """Milliseconds a frame, by step. Printing it gives a table."""

    def __init__(self, frames: int = 10_000) -> None:
        self._frames = frames
        self._samples: dict[str, deque[float]] = {}

    def add(self, step: str, seconds: float) -> None:
        self._samples.setdefault(step, deque(maxlen=self._frames)).append(seconds * 1000)

    def __getitem__(self, step: str) -> float:
        # A codec works in bursts, so its mean is the true cost; a draw's first run includes compiling.
        average = statistics.fmean if step in ("decode", "encode") else statistics.median
        return average(self._samples[step])

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._samples, key=lambda step: [step.startswith(name) for name in _ORDER].index(True)))

    def __len__(self) -> int:
        return len(self._samples)

    @property
    def is_held_by_encoder(self) -> bool:
        """Decoding, drawing and encoding run side by side, so the slowest sets the pace."""
        drawing = sum(milliseconds for step, milliseconds in self.items() if step not in ("decode", "encode"))
        return self.get("encode", 0) > max(drawing, self.get("decode", 0))

    def __repr__(self) -> str:
        return "\n".join(f"{milliseconds:8.2f} ms  {step}" for step, milliseconds in self.items())


class Stopwatch:
    """Times the steps of one frame, at the price of waiting for the driver after each."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._draws = 0
        self.restart()

    def restart(self) -> None:
        self._began = time.perf_counter()

    def lap(self, step: str) -> None:
        gl.Finish()
        self.seconds[step] = self.seconds.get(step, 0.0) + time.perf_counter() - self._began
        self.restart()

    def lap_draw(self, label: str) -> None:
        self._draws += 1
        self.lap(f"draw {self._draws}: {label}")
