"""The named pictures that go with a frame, such as depth, a matte or a second camera."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import FrameError, MediaError, ParameterError, suggestion
from ..files.paths import existing
from .arrays import FORMAT_OF, Array, read_only, reordered
from .foreign import as_numpy, is_array_like, is_pil

Layers = Mapping[str, Any]
"""Of one frame. Each is an array, a file to be read at the frame's time, or a function that draws a texture."""


def named(given: Any) -> dict[str, Any]:
    if given is not None and not (isinstance(given, Mapping) and all(isinstance(name, str) for name in given)):
        raise ParameterError(f"'layers' takes a mapping from names to pictures, not {given!r:.80}.")
    return dict(given or {})


def as_layer(value: Any, name: str, order: str = "rgb") -> Array:
    """A copy with red first, of height x width, or with two to four channels. Its owner may go on to change it."""
    array = as_numpy(value, f"The layer '{name}'")
    if array.ndim not in (2, 3) or array.shape[2:] > (4,) or not array.size or array.dtype.kind not in "biuf":
        raise FrameError(
            f"The layer '{name}' has shape {array.shape} and dtype {array.dtype}; it must be numbers, height x width, "
            "with up to four channels."
        )
    array = array[..., 0] if array.shape[2:] == (1,) else array
    array = reordered(array, order) if array.shape[2:] >= (3,) and not is_pil(value) else array
    return read_only(np.array(array, array.dtype if array.dtype in FORMAT_OF else np.float32))


def as_layers(given: Any, order: str) -> Layers:
    return {name: as_layer(value, name, order) for name, value in named(given).items()}


def missing_layer(name: str, known: Iterable[str]) -> ParameterError:
    remedy = f"Give it with layers= or --layer {name}=FILE, or keep it with grab:{name} earlier in the chain."
    if known := list(known):
        near = suggestion(name, known)
        remedy = f"Those that there are: {', '.join(known)}. {near if near.startswith('Did') else remedy}"
    return ParameterError(f"There is no layer '{name}'. {remedy}")


class LayerFeed:
    """Gives each frame of a run its layers, from what the user gave: files, single pictures, or iterables of them."""

    def __init__(self, given: Any = None, order: str = "rgb") -> None:
        self._order, self._count = order, 0
        self._steady: dict[str, Path | Array] = {}
        self._series: dict[str, Iterator[Any]] = {}
        for name, value in named(given).items():
            if isinstance(value, (str, os.PathLike)):
                self._steady[name] = existing(value, may_be_many=True)
            elif is_array_like(value) and _is_one_picture(as_numpy(value, f"The layer '{name}'")):
                self._steady[name] = as_layer(value, name, order)
            elif isinstance(value, Iterable):
                self._series[name] = iter(value)
            else:
                raise ParameterError(f"The layer '{name}' is a file, a picture or an iterable, not {value!r:.80}.")

    @property
    def steady(self) -> Layers:
        """Those that serve every frame."""
        return self._steady

    @property
    def files(self) -> list[Path]:
        return [value for value in self._steady.values() if isinstance(value, Path)]

    @property
    def has_series(self) -> bool:
        """If so, it must be asked for every frame of the input, in order."""
        return bool(self._series)

    def following(self) -> Layers:
        layers: dict[str, Any] = dict(self._steady)
        for name, series in self._series.items():
            if (picture := next(series, None)) is None:
                raise MediaError(f"The layer '{name}' ends after {self._count} frames, before the input does.")
            layers[name] = as_layer(picture, name, self._order)
        self._count += 1
        return layers


def _is_one_picture(array: Array) -> bool:
    return array.ndim < 3 or (array.ndim == 3 and array.shape[2] <= 4)
