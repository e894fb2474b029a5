"""The names and shapes of a model file's inputs and outputs, which OpenCV does not tell."""

import struct
from typing import NamedTuple

from .onnx_file import fields, parts
from .tflite_file import TFLiteFile, is_tflite

Shape = tuple[int, ...]
"""A side that is left open is 0."""


class Signature(NamedTuple):
    inputs: dict[str, Shape]
    outputs: dict[str, Shape]


def signature_of(data: bytes) -> Signature | None:
    """None if it is no ONNX or TFLite model."""
    try:
        signature = _of_tflite(data) if is_tflite(data) else _of_onnx(memoryview(data))
    except (IndexError, ValueError, TypeError, struct.error):
        return None
    return signature if signature.inputs and signature.outputs else None


def _of_onnx(model: memoryview) -> Signature:
    def side(dimension: memoryview) -> int:
        value = dict(fields(dimension)).get(1, 0)
        return value if isinstance(value, int) and value < 2**63 else 0

    def tensors(field: int) -> dict[str, Shape]:
        return {
            bytes(name).decode(): tuple(map(side, parts(tensor, 2, 1, 2, 1)))
            for tensor in parts(model, 7, field)
            for name in parts(tensor, 1)
        }

    # Some files list their weights among the inputs: those that are stored, and old ones that no node reads.
    stored, read = ({bytes(name).decode() for name in parts(model, 7, *path)} for path in ((5, 8), (1, 1)))
    inputs = tensors(11)
    given = read - stored if stored & inputs.keys() else inputs.keys()
    return Signature({name: shape for name, shape in inputs.items() if name in given}, tensors(12))


def _of_tflite(data: bytes) -> Signature:
    file = TFLiteFile(data)
    return Signature(*({each.name: each.shape for each in tensors} for tensors in (file.inputs, file.outputs)))
