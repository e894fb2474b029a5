"""Reading a TFLite file. It is a FlatBuffer, and the slots are those of the tables in its schema.fbs."""

import struct
from typing import NamedTuple

import numpy as np

from ..gl.arrays import Array


def is_tflite(data: bytes) -> bool:
    return data[4:8] == b"TFL3"


class _Table(NamedTuple):
    data: bytes
    start: int

    def _integer(self, at: int, format: str = "<i") -> int:
        return int(struct.unpack_from(format, self.data, at)[0])

    def _field(self, slot: int) -> int | None:
        """Where it lies, unless it is left at its default."""
        slots = self.start - self._integer(self.start)
        offset = self._integer(slots + 4 + 2 * slot, "<H") if 4 + 2 * slot < self._integer(slots, "<H") else 0
        return self.start + offset if offset else None

    def _vector(self, slot: int, item_size: int = 4) -> range:
        """Where each of its items lies."""
        if (at := self._field(slot)) is None:
            return range(0)
        at += self._integer(at)
        return range(at + 4, at + 4 + item_size * self._integer(at), item_size)

    def number(self, slot: int, format: str = "<i") -> int:
        return 0 if (at := self._field(slot)) is None else self._integer(at, format)

    def numbers(self, slot: int) -> list[int]:
        return list(map(self._integer, self._vector(slot)))

    def raw(self, slot: int) -> bytes:
        places = self._vector(slot, item_size=1)
        return self.data[places.start : places.stop]

    def table(self, slot: int, index: int) -> "_Table":
        at = self._vector(slot)[index]
        return _Table(self.data, at + self._integer(at))

    def tables(self, slot: int) -> list["_Table"]:
        return [self.table(slot, index) for index in range(len(self._vector(slot)))]


class Tensor(NamedTuple):
    number: int
    name: str
    shape: tuple[int, ...]
    """A side that is left open is 0."""


class Operator(NamedTuple):
    code: int
    inputs: list[Tensor]
    output: Tensor


class TFLiteFile:
    """Its main graph."""

    def __init__(self, data: bytes) -> None:
        self._model = _Table(data, struct.unpack_from("<i", data)[0])
        self._graph = self._model.table(2, 0)
        self.inputs, self.outputs = (list(map(self._tensor, self._graph.numbers(slot))) for slot in (1, 2))

    def _tensor(self, number: int) -> Tensor:
        tensor = self._graph.table(0, number)
        return Tensor(number, tensor.raw(3).decode(), tuple(max(side, 0) for side in tensor.numbers(0)))

    def operators(self) -> list[Operator]:
        codes = [max(each.number(0, "<b"), each.number(3)) for each in self._model.tables(1)]
        return [
            Operator(codes[each.number(0)], list(map(self._tensor, each.numbers(1))), self._tensor(each.numbers(2)[0]))
            for each in self._graph.tables(3)
        ]

    def halves_in(self, tensor: Tensor) -> Array:
        """For one that holds weights as 16-bit floats."""
        buffer = self._model.table(4, self._graph.table(0, tensor.number).number(2))
        return np.frombuffer(buffer.raw(0), "<f2").reshape(tensor.shape)
