"""A function of time that is plain data, and so can be saved."""

import bisect
import numbers
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from .. import easing
from ..errors import ParameterError, suggestion

EASES: dict[str, Callable[[float], float]] = {
    "linear": easing.linear,
    "smoothstep": easing.smoothstep,
    "sine": easing.sine,
    "power_in": easing.power_in,
    "power_out": easing.power_out,
    "hold": lambda _: 0.0,
}


@dataclass(frozen=True)
class Keyframes:
    """Eases between `(seconds, value)` keys, holding the first and the last unless `loop` repeats them.

    A key may have a third item, the ease from it to the next.
    """

    keys: Sequence[Any]
    ease: str = "linear"
    loop: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.loop, bool):
            raise ParameterError(f"'loop' takes true or false, not {self.loop!r}.")
        if not isinstance(self.keys, (list, tuple)) or not self.keys or not all(map(_is_key, self.keys)):
            raise ParameterError("'keys' takes a list of [seconds, value] pairs.")
        for ease in (self.ease, *(key[2] for key in self.keys if len(key) == 3)):
            if not isinstance(ease, str) or ease not in EASES:
                raise ParameterError(f"Unknown ease {ease!r}. {suggestion(str(ease), EASES)}")
        if any(a[0] >= b[0] for a, b in pairwise(self.keys)):
            raise ParameterError("The times of the keys must increase.")
        object.__setattr__(self, "keys", tuple((float(time), *rest) for time, *rest in self.keys))

    def __call__(self, time: float) -> Any:
        first, last = self.keys[0][0], self.keys[-1][0]
        if self.loop and last > first:
            time = first + easing.loop(time - first, last - first)
        after = bisect.bisect_right(self.keys, time, key=lambda key: key[0])
        if after in (0, len(self.keys)):
            return self.keys[0 if after == 0 else -1][1]
        (start, a, *own_ease), (end, b, *_) = self.keys[after - 1 : after + 1]
        amount = EASES[own_ease[0] if own_ease else self.ease](easing.act(time, start, end - start))
        if isinstance(a, numbers.Real):
            return _between(float(a), b, amount)
        return tuple(_between(x, y, amount) for x, y in zip(a, b, strict=True))


def _is_key(key: Any) -> bool:
    is_pair = isinstance(key, (list, tuple)) and len(key) in (2, 3) and isinstance(key[0], numbers.Real)
    return is_pair and bool(abs(key[0]) <= sys.float_info.max)


def _between(a: float, b: float, amount: float) -> float:
    # Rounding must not step outside the keys, which may sit on the ends of a parameter's range.
    return min(max(a + (b - a) * amount, min(a, b)), max(a, b))
