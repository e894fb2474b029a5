"""Reading and amending an ONNX file. It is a protocol buffer, and the numbers are those of the fields in onnx.proto."""

from collections.abc import Iterator

_UNKNOWN_FIELD = 15 << 3  # as a tag; readers pass over it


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
