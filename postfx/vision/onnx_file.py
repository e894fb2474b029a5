"""Reading and writing an ONNX file. It is a protocol buffer, and the numbers are those of the fields in onnx.proto."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap

from ..gl.arrays import Array

Attribute = int | str | Sequence[int]

_UNKNOWN_FIELD = 15 << 3  # as a tag; readers pass over it
_FLOAT = 1  # a tensor's type
_INTEGER, _STRING, _INTEGERS = 2, 3, 7  # an attribute's
_IR_VERSION, _OPSET = 7, 14


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    """The number there, and where it ends."""
    value = 0
    for length in range(10):
        value |= (data[at + length] & 0x7F) << 7 * length
        if data[at + length] < 0x80:
            return value, at + length + 1
    raise ValueError


def fields(message: memoryview) -> Iterator[tuple[int, int | memoryview]]:
    at = 0
    while at < len(message):
        tag, at = _varint(message, at)
        number, wire_type = divmod(tag, 8)
        if wire_type in (1, 5):
            at += 8 if wire_type == 1 else 4
            continue
        value, at = _varint(message, at)
        if wire_type == 2:
            yield number, message[at : at + value]
            at += value
        else:
            yield number, value


def parts(message: memoryview, *path: int) -> Iterator[memoryview]:
    """The inner messages or texts that are reached by those fields in turn."""
    if not path:
        yield message
        return
    for number, value in fields(message):
        if number == path[0] and isinstance(value, memoryview):
            yield from parts(value, *path[1:])


def open_sides(model: memoryview) -> None:
    """Takes every fixed length out of the shapes of its inputs, its outputs and the tensors between."""
    for tensors in (11, 12, 13):
        for dimension in filter(None, parts(model, 7, tensors, 2, 1, 2, 1)):
            dimension[0] |= _UNKNOWN_FIELD


def unblock_single_scales(model: memoryview) -> None:
    """OpenCV's quantiser gives a block size to weights that are all one block, and ONNX Runtime then refuses them."""
    single = set[bytes]()
    for weights in parts(model, 7, 5):
        if [side for number, side in fields(weights) if number == 1] == [1]:
            single.update(map(bytes, parts(weights, 8)))
    for node in parts(model, 7, 1):
        if single.intersection(map(bytes, list(parts(node, 1))[1:2])):  # its second input is the scale
            for attribute in parts(node, 5):
                if (at := bytes(attribute).find(b"block_size\x18")) >= 0:
                    attribute[at + len("block_size")] |= _UNKNOWN_FIELD


def _varint_of(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint_of(value >> 7)


def _encoded(number: int, *values: int | str | bytes) -> bytes:
    """That field, once for each value."""

    def field(value: int | str | bytes) -> bytes:
        if isinstance(value, int):
            return _varint_of(number << 3) + _varint_of(value)
        data = value.encode() if isinstance(value, str) else value
        return _varint_of(number << 3 | 2) + _varint_of(len(data)) + data

    return b"".join(map(field, values))


def _attribute(name: str, value: Attribute) -> bytes:
    if isinstance(value, int):
        return _encoded(1, name) + _encoded(3, value) + _encoded(20, _INTEGER)
    if isinstance(value, str):
        return _encoded(1, name) + _encoded(4, value) + _encoded(20, _STRING)
    return _encoded(1, name) + _encoded(8, *value) + _encoded(20, _INTEGERS)


def node(operator: str, inputs: Sequence[str], output: str, **attributes: Attribute) -> bytes:
    listed = _encoded(5, *(_attribute(name, value) for name, value in attributes.items()))
    return _encoded(1, *inputs) + _encoded(2, output) + _encoded(4, operator) + listed


def _declared(name: str, shape: Sequence[int]) -> bytes:
    """A tensor of floats. A side of 0 is left open."""
    sides = _encoded(1, *(_encoded(1, side) if side else b"" for side in shape))
    return _encoded(1, name) + _encoded(2, _encoded(1, _encoded(1, _FLOAT) + _encoded(2, sides)))


def _stored(name: str, floats: Array) -> bytes:
    return (
        _encoded(1, *floats.shape)
        + _encoded(2, _FLOAT)
        + _encoded(8, name)
        + _encoded(9, floats.astype("<f4").tobytes())
    )


def model_of(
    nodes: Sequence[bytes],
    weights: Mapping[str, Array],
    inputs: Mapping[str, Sequence[int]],
    outputs: Mapping[str, Sequence[int]],
) -> bytes:
    """The inputs and the outputs are names with shapes."""
    graph = [
        _encoded(1, *nodes),
        _encoded(2, "main"),
        _encoded(5, *starmap(_stored, weights.items())),
        _encoded(11, *starmap(_declared, inputs.items())),
        _encoded(12, *starmap(_declared, outputs.items())),
    ]
    return _encoded(1, _IR_VERSION) + _encoded(7, b"".join(graph)) + _encoded(8, _encoded(2, _OPSET))


def with_output(model: bytes, nodes: Sequence[bytes], output: str, rank: int) -> bytes:
    """With those further nodes, of which one gives floats under that name. They are then all that it gives."""

    def without(number: int, message: memoryview) -> bytes:
        kept = ((each, value) for each, value in fields(message) if each != number)
        return b"".join(_encoded(each, value if isinstance(value, int) else bytes(value)) for each, value in kept)

    (graph,) = parts(memoryview(model), 7)
    additions = _encoded(1, *nodes) + _encoded(12, _declared(output, [0] * rank))
    return without(7, memoryview(model)) + _encoded(7, without(12, graph) + additions)
