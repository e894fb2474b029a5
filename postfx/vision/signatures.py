"""The shapes of a model file's inputs, which OpenCV does not tell. A side that is left open is 0."""

import itertools
import struct
from collections.abc import Iterator
from typing import Any

Shape = tuple[int, ...]


def of_tflite(data: bytes) -> list[Shape]:
    """It is a FlatBuffer. The numbers are those of the fields in TFLite's schema."""

    def number(at: int, form: str = "<i") -> int:
        return int(struct.unpack_from(form, data, at)[0])

    def followed(at: int) -> int:
        return at + number(at)

    def vector(table: int, field: int) -> range:
        offset = number(table - number(table) + 4 + 2 * field, "<H")
        start = followed(table + offset)
        return range(start + 4, start + 4 + 4 * number(start), 4) if offset else range(0)

    graph = followed(vector(followed(0), 2)[0])
    tensors = [followed(vector(graph, 0)[number(at)]) for at in vector(graph, 1)]
    return [tuple(max(number(at), 0) for at in vector(tensor, 0)) for tensor in tensors]


def of_onnx(data: bytes) -> list[Shape]:
    """It is a protocol buffer. Old files list their weights among the inputs."""
    (graph,) = _at(memoryview(data), 7)
    weights = {bytes(name) for name in _at(graph, 5, 8)}
    inputs = [each for each in _at(graph, 11) if bytes(_at(each, 1)[0]) not in weights]
    return [tuple(sum(_at(side, 1)) % 2**32 % (2**32 - 1) for side in _at(each, 2, 1, 2, 1)) for each in inputs]


def _at(message: memoryview, first: int, *rest: int) -> list[Any]:
    """Every value at a path of field numbers."""
    found: list[Any] = [value for field, value in _fields(message) if field == first]
    return [value for inner in found for value in _at(inner, *rest)] if rest else found


def _fields(message: memoryview) -> Iterator[tuple[int, int | memoryview]]:
    place = 0

    def varint() -> int:
        nonlocal place
        value = 0
        for shift in itertools.count(0, 7):
            value, place = value | (message[place] & 127) << shift, place + 1
            if message[place - 1] < 128 or shift > 63:
                break
        return value

    while place < len(message):
        field, wire_type = divmod(varint(), 8)
        if wire_type == 0:
            yield field, varint()
        else:
            length = varint() if wire_type == 2 else {1: 8, 5: 4}[wire_type]
            yield field, message[place : place + length]
            place += length
