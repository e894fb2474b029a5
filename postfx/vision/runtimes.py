"""What runs a model. Any thread may call each of these."""

import functools
import importlib.util
import os
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import cv2
import numpy as np

from ..errors import MediaError, ParameterError
from ..gl.arrays import Array
from . import onnx_file
from .signatures import Shape, Signature
from .tflite_file import is_tflite

Runtime = Callable[[list[Array]], list[Array]]

RUNTIME = "POSTFX_RUNTIME"
_PROVIDERS = [f"{name}ExecutionProvider" for name in ("CUDA", "ROCM", "Dml", "CoreML", "CPU")]
_SIZES_KEPT = 12
_FATAL_ONLY = 4


def runtime_for(name: str, data: bytes, signature: Signature, takes_any_size: bool) -> Runtime:
    """LiteRT or ONNX Runtime, if the user has installed it and it takes the model. Otherwise OpenCV."""
    opencv = _OpenCV(name, data, signature)
    if _may_use("ai_edge_litert" if is_tflite(data) else "onnxruntime"):
        with suppress(Exception):  # their errors have no class in common, and OpenCV says what is wrong
            quicker = _LiteRT(data) if is_tflite(data) else _OnnxRuntime(data, signature, takes_any_size)
            return functools.partial(_or_else, quicker, opencv)
    return opencv


def _may_use(package: str) -> bool:
    chosen = os.environ.get(RUNTIME, "").lower()
    if chosen not in ("", "auto", "opencv"):
        raise ParameterError(f"{RUNTIME} is '{chosen}'; it takes 'auto' or 'opencv'.")
    return chosen != "opencv" and importlib.util.find_spec(package) is not None


def _or_else(first: Runtime, second: Runtime, inputs: list[Array]) -> list[Array]:
    with suppress(Exception):
        return first(inputs)
    return second(inputs)


class _LiteRT:
    """An interpreter is for one thread at a time."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._idle = deque([self._new_interpreter()])

    def _new_interpreter(self) -> tuple[Any, list[int], list[int]]:
        """With the numbers of its inputs and of its outputs."""
        litert = importlib.import_module("ai_edge_litert.interpreter")
        interpreter = litert.Interpreter(model_content=self._data, num_threads=1)
        interpreter.allocate_tensors()
        ends = interpreter.get_input_details(), interpreter.get_output_details()
        inputs, outputs = ([each["index"] for each in tensors] for tensors in ends)
        return interpreter, inputs, outputs

    def __call__(self, inputs: list[Array]) -> list[Array]:
        try:
            interpreter, given, wanted = self._idle.pop()
        except IndexError:
            interpreter, given, wanted = self._new_interpreter()
        for number, array in zip(given, inputs, strict=True):
            interpreter.set_tensor(number, array)
        interpreter.invoke()
        outputs = list(map(interpreter.get_tensor, wanted))
        self._idle.append((interpreter, given, wanted))
        return outputs


class _OnnxRuntime:
    def __init__(self, data: bytes, signature: Signature, takes_any_size: bool) -> None:
        onnxruntime, model = importlib.import_module("onnxruntime"), memoryview(bytearray(data))
        onnx_file.unblock_single_scales(model)
        if takes_any_size:
            onnx_file.open_sides(model)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = cv2.getNumThreads()  # one, where the command runs frames side by side
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = _FATAL_ONLY
        options.add_session_config_entry("session.disable_quant_qdq", "1")  # so that weights are dequantised only once
        providers = [each for each in _PROVIDERS if each in onnxruntime.get_available_providers()]
        self._session = onnxruntime.InferenceSession(bytes(model), options, providers=providers)
        self._names = list(signature.inputs)
        unread = (each for each in self._session.get_inputs() if each.name not in signature.inputs)
        self._unread = {each.name: np.zeros(each.shape, np.float32) for each in unread}
        """It asks even for inputs that no node reads."""

    def __call__(self, inputs: list[Array]) -> list[Array]:
        return list(self._session.run(None, self._unread | dict(zip(self._names, inputs, strict=True))))


class _OpenCV:
    """A net is for one thread at a time. It is also kept to one size, since a change costs more than a call."""

    def __init__(self, name: str, data: bytes, signature: Signature) -> None:
        self._name, self._data, self._signature, self._is_tflite = name, data, signature, is_tflite(data)
        self._idle_nets: Callable[[tuple[Shape, ...]], deque[Any]] = functools.lru_cache(_SIZES_KEPT)(lambda _: deque())

    def _new_net(self) -> tuple[Any, list[str]]:
        """With the names of its outputs."""
        try:
            read = cv2.dnn.readNetFromTFLite if self._is_tflite else cv2.dnn.readNetFromONNX
            net = read(np.frombuffer(self._data, np.uint8))
            found, declared = list(net.getUnconnectedOutLayersNames()), list(self._signature.outputs)
        except cv2.error as error:
            raise self._failure("load", error) from None
        if len(found) < len(declared):
            raise MediaError(
                f"OpenCV {cv2.__version__} gives only {len(found)} of the {len(declared)} outputs of the model "
                f'{self._name}, as 5.0 does. Install another: pip install --force-reinstall "opencv-python!=5.0.*"'
            )
        return net, declared if set(declared) <= set(found) else found

    def _failure(self, verb: str, error: cv2.error) -> MediaError:
        cause = " ".join(str(getattr(error, "err", None) or error).split())[:200]
        return MediaError(f"OpenCV {cv2.__version__} cannot {verb} the model {self._name}: {cause}.")

    def __call__(self, inputs: list[Array]) -> list[Array]:
        """OpenCV turns the channels of a TFLite model's pictures to the front."""
        idle = self._idle_nets(tuple(each.shape for each in inputs))
        try:
            net, names = idle.pop()
        except IndexError:
            net, names = self._new_net()
        try:
            for name, array in zip(self._signature.inputs, inputs, strict=True):
                turned = array.transpose(0, 3, 1, 2) if self._is_tflite and array.ndim == 4 else array
                net.setInput(np.ascontiguousarray(turned), name)
            outputs = list(net.forward(names))
        except cv2.error as error:
            raise self._failure("run", error) from None
        idle.append((net, names))
        return [each.transpose(0, 2, 3, 1) if self._is_tflite and each.ndim == 4 else each for each in outputs]
