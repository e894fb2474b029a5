from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .frame import Frame, evaluate
from .signal import Signal


@dataclass(frozen=True)
class Not(Signal):
    """A mask turned inside out, or 1 less a number."""

    inner: Signal | Callable[[float], Any]

    def __post_init__(self) -> None:
        vars(self).update(
            kind=getattr(self.inner, "kind", "number"), measured_after=getattr(self.inner, "measured_after", None)
        )

    def value(self, frame: Frame) -> Any:
        value = np.asarray(evaluate(self.inner, frame))
        white = np.iinfo(value.dtype).max if value.dtype.kind == "u" and value.ndim > 1 else 1
        if value.shape[2:] == (4,):
            return 1 - (value[..., :3] / white) @ (0.2126, 0.7152, 0.0722) * (value[..., 3] / white)
        return ~value if value.dtype == bool else white - value

    def __invert__(self) -> Signal:
        return self.inverse_of or Not(self)

    @property
    def inverse_of(self) -> Signal | None:
        return self.inner if isinstance(self.inner, Signal) else None
