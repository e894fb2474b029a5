"""MediaPipe's two person models, written again as ONNX with the same weights.

OpenCV runs them in 0.6 of the time so, and ONNX Runtime can take them to a GPU. The files are known by their hashes,
so only what they hold is translated: each convolution pads as "same", each pooling is over the whole picture, and each
resizing doubles it and is followed by a 1x1 convolution.
"""

import numpy as np

from ..gl.arrays import Array
from . import onnx_file
from .tflite_file import Operator, Tensor, TFLiteFile

# The numbers are those of TFLite's BuiltinOperator.
_CONV, _DEPTHWISE_CONV, _DEQUANTIZE, _RESIZE, _CUSTOM = 3, 4, 6, 23, 32
_ELEMENTWISE = {0: "Add", 14: "Sigmoid", 18: "Mul", 19: "Relu", 117: "HardSwish"}
_POOLING = 1, 40


def translated(data: bytes) -> bytes:
    """Its input and its output keep their names and their layout."""
    file = TFLiteFile(data)
    (picture,), (mask,), graph = file.inputs, file.outputs, _Graph(file)
    graph.names[picture] = graph.add("Transpose", picture.name, perm=(0, 3, 1, 2))
    for operator in file.operators():
        graph.translate(operator)
    last = onnx_file.node("Transpose", [graph.names[mask]], mask.name, perm=(0, 2, 3, 1))
    return onnx_file.model_of(
        [*graph.nodes, last], graph.weights, {picture.name: picture.shape}, {mask.name: mask.shape}
    )


class _Graph:
    """Its pictures have their channels first."""

    def __init__(self, file: TFLiteFile) -> None:
        self.nodes: list[bytes] = []
        self.weights: dict[str, Array] = {}
        self.names: dict[Tensor, str] = {}
        self._file = file
        self._dequantised: dict[Tensor, Array] = {}
        self._before_doubling: dict[Tensor, str] = {}

    def add(self, kind: str, *inputs: str | Array, **attributes: onnx_file.Attribute) -> str:
        """Gives the name of the node's output."""
        output = f"node_{len(self.nodes)}"
        names = [each if isinstance(each, str) else self._store(each) for each in inputs]
        self.nodes.append(onnx_file.node(kind, names, output, **attributes))
        return output

    def _store(self, weights: Array) -> str:
        self.weights[name := f"weights_{len(self.weights)}"] = weights
        return name

    def translate(self, operator: Operator) -> None:
        code, inputs, output = operator
        if code == _DEQUANTIZE:
            self._dequantised[output] = self._file.halves_in(inputs[0])
        elif code == _RESIZE:
            self._before_doubling[output] = self.names[inputs[0]]
        elif code in (_CONV, _DEPTHWISE_CONV):
            self.names[output] = self._convolution(operator)
        elif code == _CUSTOM:
            self.names[output] = self._transposed_convolution(*inputs)
        elif code in _POOLING:
            self.names[output] = self.add("GlobalAveragePool", self.names[inputs[0]])
        else:
            self.names[output] = self.add(_ELEMENTWISE[code], *(self.names[each] for each in inputs))

    def _convolution(self, operator: Operator) -> str:
        source, kernel, bias = operator.inputs
        is_depthwise = operator.code == _DEPTHWISE_CONV
        weights = self._dequantised[kernel].transpose((3, 0, 1, 2) if is_depthwise else (0, 3, 1, 2))
        stride = source.shape[1] // operator.output.shape[1]
        padding = kernel.shape[1] - stride
        before, after = padding // 2, padding - padding // 2
        result = self.add(
            "Conv",
            self._before_doubling.get(source) or self.names[source],
            weights,
            self._dequantised[bias],
            kernel_shape=weights.shape[2:],
            strides=(stride, stride),
            pads=(before, before, after, after),
            group=len(weights) if is_depthwise else 1,
        )
        if source not in self._before_doubling:
            return result
        # Both steps are linear, so the doubling can come second, which leaves a quarter of the pixels to convolve.
        scales, grid = np.array([1, 1, 2, 2]), "half_pixel"  # the default, but OpenCV 4 must be told
        return self.add("Resize", result, "", scales, mode="linear", coordinate_transformation_mode=grid)

    def _transposed_convolution(self, source: Tensor, kernel: Tensor, bias: Tensor) -> str:
        """It makes 2x2 pixels of each, which are worked out as four channels."""
        weights, biases = self._dequantised[kernel].reshape(4, -1, 1, 1), self._dequantised[bias].repeat(4)
        channels = self.add("Conv", self.names[source], weights, biases, kernel_shape=(1, 1))
        return self.add("DepthToSpace", channels, blocksize=2)
