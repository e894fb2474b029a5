import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from postfx import Effect, ParameterError, param

Points = Annotated[Sequence[float] | Sequence[Sequence[float]], "array"]

_CURVES = ("all", "red", "green", "blue")
_STRAIGHT = (0.0, 0.0, 1.0, 1.0)
_STEPS = 1020  # a multiple of 255, so that each level of a byte has an entry


def _through(name: str, numbers: tuple[float, ...], x: NDArray[Any]) -> NDArray[Any]:
    """Fritsch and Butland's cubic, which never overshoots its points."""
    points = dict(zip(numbers[::2], numbers[1::2], strict=False))
    if 2 * len(points) != len(numbers) or not all(0 <= number <= 1 for number in numbers):
        raise ParameterError(
            f"curves: '{name}' takes pairs of input and output from 0 to 1, each input once, as in 0.25,0.2,0.75,0.8."
        )
    xs, ys = np.array(sorted(({0.0: 0.0, 1.0: 1.0} | points).items())).T
    widths = np.maximum(np.diff(xs), 1e-9)
    rises = np.diff(ys) / widths
    before, after = rises[:-1], rises[1:]
    early, late = 2 * widths[1:] + widths[:-1], widths[1:] + 2 * widths[:-1]
    same_way = before * after > 0
    inner = same_way * (early + late) * before * after / np.where(same_way, early * after + late * before, 1)
    slopes = np.concatenate([rises[:1], inner, rises[-1:]])
    n = np.clip(np.searchsorted(xs, x, "right") - 1, 0, len(widths) - 1)
    t = (x - xs[n]) / widths[n]
    bow = (slopes[n] - rises[n]) * (1 - t) - (slopes[n + 1] - rises[n]) * t
    curve: NDArray[Any] = ys[n] + widths[n] * t * (rises[n] + (1 - t) * bow)
    return curve


@functools.lru_cache(maxsize=8)
def _table(**curves: tuple[float, ...]) -> NDArray[np.float32]:
    shared = _through("all", curves.pop("all"), np.linspace(0, 1, _STEPS + 1))
    rows = np.array([_through(name, numbers, shared) for name, numbers in curves.items()])[::-1]
    table = np.dstack([rows, np.diff(rows, append=rows[:, -1:]), rows, rows]).astype(np.float32)
    table.flags.writeable = False  # so that it is uploaded once
    return table


@dataclass
class Curves(Effect):
    """Bend the tones along smooth curves through points. Neutral by default.

    Points are pairs of input and output, from 0 to 1. Black and white stay unless a point moves them.
    """

    purpose = "Colour"
    maps_color = True
    light_range = "light"

    all: Points = param(_STRAIGHT, "For every channel, first. 0.25,0.2,0.75,0.8 adds contrast.", main=True)
    red: Points = param(_STRAIGHT, "For red.")
    green: Points = param(_STRAIGHT, "For green.")
    blue: Points = param(_STRAIGHT, "For blue.")

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        return {"table": _table(**{name: self.value(name) for name in _CURVES})}
