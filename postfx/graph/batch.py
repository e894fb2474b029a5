"""What a chain is called with, as frames and times; and their results, put back in the same form."""

import logging
import math
import numbers
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from ..errors import FrameError, ParameterError, check_choice
from ..gl.arrays import Array, as_bytes, as_frame, with_alpha
from ..gl.foreign import as_numpy, in_library_of, is_array_like, is_pil, like
from ..gl.layers import as_layer, named
from ..metadata.rules import Metadata, note_of

Layout = Literal["hwc", "chw"]
Times = float | Sequence[float] | Array


class Batch:
    def __init__(self, given: Any, time: Any, order: str, layout: str, layers: Any = None) -> None:
        array = as_numpy(given, "The frame")
        check_choice("order", order, ("rgb", "bgr"))
        check_choice("layout", layout, ("hwc", "chw"))
        self.is_image = is_pil(given)
        if self.is_image and (order, layout) != ("rgb", "hwc"):
            raise ParameterError("A PIL image has its own order and layout. Leave out 'order' and 'layout'.")
        self._given, self._is_many, self._channels_first = given, array.ndim == 4, layout == "chw"
        if self._channels_first and array.ndim in (3, 4):
            if array.shape[-3] not in (1, 3, 4):
                raise FrameError(f"The frame has shape {array.shape}; 'chw' needs 1, 3 or 4 channels before the rows.")
            array = np.moveaxis(array, -3, -1)
        self.frames = list(map(as_frame, array)) if self._is_many and len(array) else [as_frame(array)]
        self.times = self._times(time, len(self.frames))
        self.layers: list[dict[str, Array]] = [{} for _ in self.frames]
        for name, value in named(layers).items():
            for own, each in zip(self.layers, self._of_each_frame(name, value), strict=True):
                own[name] = as_layer(each, name, "rgb" if is_pil(value) else order)

    def _of_each_frame(self, name: str, layer: Any) -> list[Array]:
        """In a batch, a layer has the same axis in front, or is one grey picture for all."""
        array = as_numpy(layer, f"The layer '{name}'")
        pictures = list(array) if self._is_many and array.ndim > 2 and not is_pil(layer) else [array] * len(self.frames)
        if len(pictures) != len(self.frames):
            raise FrameError(f"There are {len(self.frames)} frames, and the layer '{name}' has {len(pictures)}.")
        has_channels_first = self._channels_first and pictures[0].ndim == 3 and not is_pil(layer)
        return [np.moveaxis(each, 0, -1) for each in pictures] if has_channels_first else pictures

    def _times(self, time: Any, count: int) -> list[float]:
        given = as_numpy(time, "'time'").tolist() if is_array_like(time) else time
        times = list(given) if self._is_many and isinstance(given, Sequence) else [given] * count
        if not all(isinstance(each, numbers.Real) and math.isfinite(each) for each in times):
            each = ", or one for each frame" if self._is_many else ""
            raise ParameterError(f"'time' takes a number of seconds{each}, not {time!r:.80}.")
        if len(times) != count:
            raise ParameterError(f"There are {count} frames, and {len(times)} times.")
        return list(map(float, times))

    def add_alpha(self) -> None:
        self.frames = list(map(with_alpha, self.frames))

    def gathered(self, results: list[Array]) -> Any:
        if len({each.shape for each in results}) > 1:
            raise FrameError("The frames of the batch came out in different sizes. Call the chain on each.")
        result = np.stack(results) if self._is_many else results[0]
        if self._channels_first:
            result = np.ascontiguousarray(np.moveaxis(result, -1, -3))
        return like(self._given, result)

    def gathered_outputs(self, values: list[Any]) -> Any:
        """One value for each frame. Pictures come back in the frame's layout and library."""
        if not all(isinstance(each, np.ndarray) and each.ndim > 1 and each.shape == values[0].shape for each in values):
            return values if self._is_many else values[0]
        result = np.stack(values) if self._is_many else values[0]
        if self._channels_first and values[0].ndim == 3:
            result = np.ascontiguousarray(np.moveaxis(result, -1, -3))
        return result if self.is_image else in_library_of(self._given, result)

    def as_image(self, result: Array, metadata: Metadata) -> Any:
        """With the tags of the image that was given."""
        from PIL import Image

        from ..metadata.photos import allowed_tags, tags_of

        given, dropped = self._given, set[str]()
        tags = tags_of(given.info, given.getexif(), given.format)[0]
        # A grey or CMYK profile would not describe the result.
        carried = ("dpi", "exif", "icc_profile") if given.mode in ("RGB", "RGBA", "P") else ("dpi", "exif")
        image = Image.fromarray(as_bytes(result))
        image.info.update(allowed_tags({key: tags[key] for key in carried if key in tags}, metadata, dropped))
        if dropped:
            logging.getLogger("postfx").warning(note_of(dropped))
        return image
