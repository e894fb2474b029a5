"""The little that we need to read and change in a SPIR-V module."""

import array
import re
from collections.abc import Iterator

_NAME, _VARIABLE, _DECORATE, _FREM, _FMOD, _DECORATE_STRING = 5, 59, 71, 140, 141, 5632
_LOCATION, _SEMANTIC = 30, 5635
_STORAGE = {1: "in", 3: "out"}
_HEADER_WORDS = 5


def _instructions(words: "array.array[int]") -> Iterator[tuple[int, int, "array.array[int]"]]:
    """Offset, opcode and operands."""
    offset = _HEADER_WORDS
    while offset < len(words) and (length := words[offset] >> 16):
        yield offset, words[offset] & 0xFFFF, words[offset + 1 : offset + length]
        offset += length


def _string(words: "array.array[int]") -> str:
    return words.tobytes().partition(b"\0")[0].decode(errors="replace")


def with_hlsl_remainders(module: bytes) -> bytes:
    """HLSL's `fmod` and `%` keep the sign of the dividend. glslang gives them GLSL's rule, the divisor's."""
    words = array.array("I", module)
    for offset, opcode, _ in _instructions(words):
        if opcode == _FMOD:
            words[offset] += _FREM - _FMOD
    return words.tobytes()


def interface(module: bytes) -> list[tuple[str, int, str]]:
    """A stage's variables as ("in" or "out", location, semantic such as TEXCOORD0)."""
    names, storage, locations, semantics = {}, {}, {}, {}
    for _, opcode, operands in _instructions(array.array("I", module)):
        if opcode == _NAME:
            names[operands[0]] = _string(operands[1:])
        elif opcode == _VARIABLE and operands[2] in _STORAGE:
            storage[operands[1]] = _STORAGE[operands[2]]
        elif opcode == _DECORATE and operands[1] == _LOCATION:
            locations[operands[0]] = operands[2]
        elif opcode == _DECORATE_STRING and operands[1] == _SEMANTIC:
            semantics[operands[0]] = _string(operands[2:]).upper()
    variables = []
    for variable in storage.keys() & locations.keys():
        semantic = semantics.get(variable, f"UNNAMED{locations[variable]}")
        base = semantic.rstrip("0123456789")
        element = re.search(r"\[(\d+)\]$", names.get(variable, ""))  # an array takes one semantic for each element
        number = int(semantic[len(base) :] or 0) + (int(element[1]) if element else 0)
        variables.append((storage[variable], locations[variable], f"{base}{number}"))
    return sorted(variables)
