"""Compiling programs, with errors at the user's own line, and setting their uniforms."""

import ctypes
import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import ParameterError, ShaderError
from . import hoist
from .api import gl
from .declarations import without_prefixes
from .source import Source

# Mesa writes "0:12(5): error: ...", NVIDIA "0(12) : error C1008: ...", and the rest "ERROR: 0:12: ...".
_LOG_LINE = re.compile(r"(?:(ERROR|WARNING): )?(?:\d+|stdin)[:(](\d+)\)?(?:\(\d+\))? ?: ?(.*)")
_EXTENSION = re.compile(r"^[ \t]*#[ \t]*extension[ \t]+(\w+).*$", re.MULTILINE)
_ERRORS_SHOWN = 3
_IMAGE_2D = 0x904D  # by number, so that no other program loads the module of OpenGL 4.2
NO_VERTEX_STAGE = Source("", (None,))
"""With it, the other source is a compute shader."""
_LATER_SYNTAX = ("shading_language_420pack", "arrays_of_arrays")


def describe_log(log: str, source: Source, header_lines: int = 0) -> str:
    """A compiler's log as `file:line: message`, each with the line itself."""
    errors: dict[str, str] = {}
    for match in filter(None, map(_LOG_LINE.match, log.splitlines())):
        origin = source.origin(max(int(match[2]) - header_lines, 0))
        if origin and match[1] != "WARNING" and not re.match(r"(preprocessor )?warning", match[3]):
            errors.setdefault(str(origin), f"{origin}: {match[3].strip()}\n    {origin.written.strip()[:200]}")
    if not errors:
        origin = source.origin(0)
        errors[""] = f"{origin.file if origin else 'shader'}: {' '.join(log.split())}"
    return without_prefixes("\n".join(list(errors.values())[:_ERRORS_SHOWN]))


def _status(get: Any, name: int, key: int) -> int:
    value = (ctypes.c_int * 1)()
    get(name, key, value)
    return int(value[0])


def _log(get: Any, name: int) -> str:
    text = ctypes.create_string_buffer(1 << 14)
    get(name, len(text), None, text)
    return text.value.decode(errors="replace")


def _attach(program: int, stage: int, source: Source, version: int) -> None:
    header = [f"#version {version} core", *(f"#extension {name} : enable" for name in _EXTENSION.findall(source.text))]
    header += [f"#extension GL_ARB_{name} : enable" for name in _LATER_SYNTAX if version > 330]
    text = "\n".join([*header, _EXTENSION.sub("", source.text), ""]).encode("ascii", "replace")
    shader = gl.CreateShader(stage)
    gl.ShaderSource(shader, 1, [text], None)
    gl.CompileShader(shader)
    gl.AttachShader(program, shader)
    gl.DeleteShader(shader)  # it lasts until the program goes
    if not _status(gl.GetShaderiv, shader, gl.COMPILE_STATUS):
        raise ShaderError(describe_log(_log(gl.GetShaderInfoLog, shader), source, len(header)))


@functools.cache
def _types() -> dict[int, tuple[str, int, int]]:
    """GL's uniform types as (f, i or ui; columns; rows)."""
    types = {}
    for base, letter in (("FLOAT", "f"), ("INT", "i"), ("UNSIGNED_INT", "ui"), ("BOOL", "i")):
        types[getattr(gl, base)] = (letter, 1, 1)
        types.update({getattr(gl, f"{base}_VEC{rows}"): (letter, 1, rows) for rows in (2, 3, 4)})
    for columns in (2, 3, 4):
        for rows in (2, 3, 4):
            types[getattr(gl, f"FLOAT_MAT{_shape(columns, rows)}")] = ("f", columns, rows)
    return types


def _shape(columns: int, rows: int) -> str:
    return str(rows) if rows == columns else f"{columns}x{rows}"


def _setter(location: int, letter: str, columns: int, rows: int, length: int) -> Callable[[Any], None]:
    """`length` is 0 for a uniform that is no array."""
    dtype = {"f": np.float32, "i": np.int32, "ui": np.uint32}[letter]
    if columns == 1 and not length:
        function = getattr(gl, f"Uniform{rows}{letter}")
        number = float if letter == "f" else int
        if rows == 1:
            return lambda value: function(location, number(value))
        return lambda value: function(location, *map(number, value))

    def set_array(value: Any) -> None:
        array = np.ascontiguousarray(value, dtype).reshape(-1, columns * rows)
        if columns == 1:
            getattr(gl, f"Uniform{rows}{letter}v")(location, min(length or 1, len(array)), array)
        else:  # transposed, so that a NumPy matrix means what it looks like
            getattr(gl, f"UniformMatrix{_shape(columns, rows)}fv")(location, min(length or 1, len(array)), True, array)

    return set_array


@dataclass(slots=True)
class _Slot:
    name: str
    set: Callable[[Any], None]
    initial: Any
    """What the shader itself gave it; None for arrays."""
    last: Any


class Program:
    def __init__(self, vertex: Source, fragment: Source, version: int = 330) -> None:
        self._name = gl.CreateProgram()
        self._slots: list[_Slot] = []
        self.samplers: list[tuple[str, bool]] = []
        """By texture unit: its name, and whether it is a volume."""
        self.images: list[str] = []
        """By image unit."""
        try:
            if vertex.text:
                _attach(self._name, gl.VERTEX_SHADER, vertex, version)
            _attach(self._name, gl.FRAGMENT_SHADER if vertex.text else gl.COMPUTE_SHADER, fragment, version)
            gl.LinkProgram(self._name)
            if not _status(gl.GetProgramiv, self._name, gl.LINK_STATUS):
                raise ShaderError(describe_log(_log(gl.GetProgramInfoLog, self._name), fragment))
            gl.UseProgram(self._name)
            for index in range(_status(gl.GetProgramiv, self._name, gl.ACTIVE_UNIFORMS)):
                self._add_uniform(index)
        except BaseException:
            self.delete()
            raise

    def _add_uniform(self, index: int) -> None:
        text, count, kind = ctypes.create_string_buffer(512), (ctypes.c_int * 1)(), (ctypes.c_uint * 1)()
        gl.GetActiveUniform(self._name, index, len(text), None, count, kind, text)
        location = gl.GetUniformLocation(self._name, text.value)
        name = text.value.decode().removesuffix("[0]").removeprefix(hoist.PREFIX)
        if location < 0:
            return
        if kind[0] in (gl.SAMPLER_2D, gl.SAMPLER_3D) or (kind[0] == gl.SAMPLER_2D_ARRAY and name.startswith("pf_")):
            gl.Uniform1i(location, len(self.samplers))
            self.samplers.append((name, kind[0] == gl.SAMPLER_3D))
            return
        if kind[0] == _IMAGE_2D:
            gl.Uniform1i(location, len(self.images))
            self.images.append(name)
            return
        if kind[0] not in _types():
            raise ShaderError(f"The uniform '{without_prefixes(name)}' is a kind of sampler other than 2D and 3D.")
        letter, columns, rows = _types()[kind[0]]
        initial: Any = None
        length = count[0] if text.value.endswith(b"[0]") else 0
        if not length and columns == 1:
            numbers = (ctypes.c_float * 4)()
            gl.GetUniformfv(self._name, location, numbers)
            initial = numbers[0] if rows == 1 else tuple(numbers[:rows])
        self._slots.append(_Slot(name, _setter(location, letter, columns, rows, length), initial, initial))

    def attribute(self, name: str) -> int:
        return int(gl.GetAttribLocation(self._name, name.encode()))

    def use(self, values: Mapping[str, Any]) -> None:
        """Makes this the current program and sets every uniform but the samplers."""
        gl.UseProgram(self._name)
        for slot in self._slots:
            value = values.get(slot.name)
            if value is None:
                value = slot.initial
            immutable = slot.initial is not None and isinstance(value, (float, int, tuple))
            if value is None or (immutable and value == slot.last):
                continue
            try:
                slot.set(value)
            except (TypeError, ValueError, ctypes.ArgumentError):
                name = without_prefixes(slot.name)
                raise ParameterError(f"The uniform '{name}' cannot take the value {value!r}.") from None
            slot.last = value if immutable else None

    def delete(self) -> None:
        gl.DeleteProgram(self._name)
