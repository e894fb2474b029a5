"""What runs a model. Each of these is for one thread at a time."""

import functools
import importlib.util
from collections.abc import Callable
from contextlib import suppress

import cv2
import numpy as np

from ..errors import MediaError
from ..gl.arrays import Array
from .signatures import Signature, is_tflite

Runtime = Callable[[list[Array]], list[Array]]
GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider", "CoreMLExecutionProvider")


def runtime_for(name: str, data: bytes, signature: Signature) -> Runtime:
    """ONNX Runtime if the user has installed one for a GPU and it takes the model, and otherwise OpenCV."""
    if not is_tflite(data) and (providers := _gpu_providers()):
        with suppress(Exception):  # its errors have no class in common, and OpenCV says what is wrong
            return _OnnxRuntime(name, data, providers)
    return _OpenCV(name, data, signature)


@functools.cache
def _gpu_providers() -> list[str]:
    if not importlib.util.find_spec("onnxruntime"):
        return []
    offered = importlib.import_module("onnxruntime").get_available_providers()
    return [provider for provider in GPU_PROVIDERS if provider in offered]


class _OnnxRuntime:
    def __init__(self, name: str, data: bytes, providers: list[str]) -> None:
        self._name = name
        self._session = importlib.import_module("onnxruntime").InferenceSession(data, providers=providers)

    def __call__(self, inputs: list[Array]) -> list[Array]:
        names = (each.name for each in self._session.get_inputs())
        try:
            return list(self._session.run(None, dict(zip(names, inputs, strict=True))))
        except Exception as error:
            raise MediaError(f"ONNX Runtime cannot run the model {self._name}: {error}") from None


class _OpenCV:
    def __init__(self, name: str, data: bytes, signature: Signature) -> None:
        self._name, self._signature, self._is_tflite = name, signature, is_tflite(data)
        try:
            read = cv2.dnn.readNetFromTFLite if self._is_tflite else cv2.dnn.readNetFromONNX
            self._net = read(np.frombuffer(data, np.uint8))
            found = list(self._net.getUnconnectedOutLayersNames())
        except cv2.error as error:
            raise self._failure("load", error) from None
        if len(found) < len(signature.outputs):
            raise MediaError(
                f"OpenCV {cv2.__version__} gives only {len(found)} of the {len(signature.outputs)} outputs of the "
                f'model {name}, as 5.0 does. Install another: pip install --force-reinstall "opencv-python!=5.0.*"'
            )
        self._outputs = list(signature.outputs) if set(signature.outputs) <= set(found) else found

    def _failure(self, verb: str, error: cv2.error) -> MediaError:
        cause = " ".join(str(getattr(error, "err", None) or error).split())[:200]
        return MediaError(f"OpenCV {cv2.__version__} cannot {verb} the model {self._name}: {cause}.")

    def __call__(self, inputs: list[Array]) -> list[Array]:
        """OpenCV turns the channels of a TFLite model's pictures to the front."""
        try:
            for name, array in zip(self._signature.inputs, inputs, strict=True):
                turned = array.transpose(0, 3, 1, 2) if self._is_tflite and array.ndim == 4 else array
                self._net.setInput(np.ascontiguousarray(turned), name)
            outputs = [np.array(each) for each in self._net.forward(self._outputs)]
        except cv2.error as error:
            raise self._failure("run", error) from None
        return [each.transpose(0, 2, 3, 1) if self._is_tflite and each.ndim == 4 else each for each in outputs]
