"""Reading and amending an ONNX file. It is a protocol buffer, and the numbers are those of the fields in onnx.proto."""

from collections.abc import Iterator, Sequence

_UNKNOWN_FIELD = 15 << 3  # as a tag; readers pass over it
_FLOAT, _INTEGER = 1, 2  # a tensor's type; an attribute's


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


def _encoded(number: int, value: int | bytes) -> bytes:
    def varint(value: int) -> bytes:
        return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)

    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def concatenation(inputs: Sequence[str], output: str, axis: int) -> bytes:
    """A node."""
    attribute = _encoded(1, b"axis") + _encoded(3, axis) + _encoded(20, _INTEGER)
    ends = [*(_encoded(1, name.encode()) for name in inputs), _encoded(2, output.encode())]
    return b"".join(ends) + _encoded(4, b"Concat") + _encoded(5, attribute)


def with_output(model: bytes, nodes: Sequence[bytes], output: str, rank: int) -> bytes:
    """With those further nodes, of which one gives floats under that name. They are then all that it gives."""

    def without(number: int, message: memoryview) -> bytes:
        kept = ((each, value) for each, value in fields(message) if each != number)
        return b"".join(_encoded(each, value if isinstance(value, int) else bytes(value)) for each, value in kept)

    (graph,) = parts(memoryview(model), 7)
    tensor_type = _encoded(1, _FLOAT) + _encoded(2, _encoded(1, b"") * rank)
    declared = _encoded(1, output.encode()) + _encoded(2, _encoded(1, tensor_type))
    additions = b"".join(_encoded(1, node) for node in nodes) + _encoded(12, declared)
    return without(7, memoryview(model)) + _encoded(7, without(12, graph) + additions)
