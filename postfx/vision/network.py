"""A model that takes one RGB picture, ready to run."""

import functools
import math
import threading
from pathlib import Path

import cv2
import numpy as np

from .. import limits
from ..errors import MediaError
from ..gl.arrays import Array
from ..media.scaling import scaled
from . import models, signatures

_OPEN_PIXELS = 512 * 288  # for a model that takes any size


class Network:
    def __init__(self, name: str, data: bytes, known_shape: signatures.Shape | None = None) -> None:
        self.name = name
        is_tflite = signatures.is_tflite(data)
        try:
            inputs = [known_shape] if known_shape else signatures.input_shapes(data)
        except Exception:  # each library fails with types of its own
            inputs = []
        if not inputs:
            raise MediaError(f"{name} is not an ONNX or TFLite model, or is damaged.")
        if len(inputs) != 1 or len(shape := inputs[0]) != 4 or 3 not in (shape[1], shape[3]):
            raise MediaError(f"{name} must take one RGB picture, but its inputs have the shapes {inputs}.")
        self._size = (shape[3], shape[2]) if shape[1] == 3 else (shape[2], shape[1])
        limits.check_frame_size(*self._size, f"The input of {name}")
        self._takes_planes = is_tflite or shape[1] == 3  # OpenCV turns a TFLite model's channels to the front
        self._lock = threading.Lock()
        try:
            read = cv2.dnn.readNetFromTFLite if is_tflite else cv2.dnn.readNetFromONNX
            self._net = read(np.frombuffer(data, np.uint8))
            self._outputs = self._net.getUnconnectedOutLayersNames()
        except cv2.error as error:
            raise self._failure("load", error) from None

    def _failure(self, verb: str, error: cv2.error) -> MediaError:
        cause = " ".join(str(getattr(error, "err", None) or error).split())[:200]
        return MediaError(f"OpenCV {cv2.__version__} cannot {verb} the model {self.name}: {cause}.")

    def size_for(self, width: int, height: int) -> tuple[int, int]:
        """What a frame is scaled to."""
        scale = math.sqrt(_OPEN_PIXELS / (width * height))
        across, down = (32 * min(max(round(side * scale / 32), 1), 32) for side in (width, height))
        return self._size[0] or across, self._size[1] or down

    def __call__(self, picture: Array) -> list[Array]:
        """Its outputs, for height x width x 3 floats."""
        blob = np.ascontiguousarray(picture.transpose(2, 0, 1) if self._takes_planes else picture)[None]
        try:
            with self._lock:
                self._net.setInput(blob)
                outputs = [np.array(each, np.float32) for each in self._net.forward(self._outputs)]
        except cv2.error as error:
            raise self._failure("run", error) from None
        if any(np.isnan(each).any() for each in outputs):
            raise MediaError(f"The model {self.name} gave values that are not numbers.")
        return outputs


@functools.cache
def built_in(model: models.Model) -> Network:
    return Network(model.file, models.contents(model), model.shape)


def from_file(path: Path) -> Network:
    if path.stat().st_size > limits.MODEL_BYTES:
        raise MediaError(f"{path} is larger than the limit for a model, {limits.MODEL_BYTES >> 20} MiB.")
    return Network(str(path), path.read_bytes())


def rgb_at(picture: Array, size: tuple[int, int]) -> Array:
    """Scaled, and without a fourth channel."""
    small = scaled(picture, size)
    return cv2.cvtColor(small, cv2.COLOR_RGBA2RGB) if small.shape[2] == 4 else small
