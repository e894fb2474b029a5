from typing import ClassVar, Literal

from ..store.signal import Signal


class Measure(Signal):
    """What is found in the picture as a whole, and so is found again after a pass that moves it."""

    kind = "table"
    reads_pixels = True
    measured_after: ClassVar[Literal["warps", "passes"]] = "warps"
