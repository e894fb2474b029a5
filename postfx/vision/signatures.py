"""The names and shapes of a model file's inputs and outputs, which OpenCV does not tell."""

import struct
from typing import NamedTuple

from .onnx_file import fields, parts

Shape = tuple[int, ...]
"""A side that is left open is 0."""


class Signature(NamedTuple):
    inputs: dict[str, Shape]
    outputs: dict[str, Shape]


def is_tflite(data: bytes) -> bool:
    return data[4:8] == b"TFL3"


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


# TFLite is a FlatBuffer. The slots are those of the tables in its schema.fbs.


def _of_tflite(data: bytes) -> Signature:
    def integer(at: int, format: str = "<i") -> int:
        return int(struct.unpack_from(format, data, at)[0])

    def vector(table: int, slot: int, item_size: int = 4) -> range:
        """Where each of its items lies."""
        slots = table - integer(table)
        if 4 + 2 * slot >= integer(slots, "<H") or not (offset := integer(slots + 4 + 2 * slot, "<H")):
            return range(0)
        start = table + offset + integer(table + offset)
        return range(start + 4, start + 4 + item_size * integer(start), item_size)

    def table(at: int) -> int:
        return at + integer(at)

    graph = table(vector(table(0), 2)[0])

    def tensors(slot: int) -> dict[str, Shape]:
        found = {}
        for index in map(integer, vector(graph, slot)):
            tensor = table(vector(graph, 0)[index])
            name = vector(tensor, 3, item_size=1)
            found[data[name.start : name.stop].decode()] = tuple(max(integer(at), 0) for at in vector(tensor, 0))
        return found

    return Signature(tensors(1), tensors(2))
