"""Triangles in a vertex buffer."""

import ctypes

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ParameterError
from .api import delete_name, gl, new_name
from .program import Program
from .resources import ResourceCache
from .texture import pointer


class Mesh:
    """Triangles, three vertices each. Every keyword is a vertex shader input: a vertices x 1 to 4 array of floats.

    The arrays are copied, and uploaded once.
    """

    def __init__(self, **attributes: ArrayLike) -> None:
        columns = {name: np.asarray(values, np.float32) for name, values in attributes.items()}
        columns = {name: column[:, None] if column.ndim == 1 else column for name, column in columns.items()}
        shapes = [column.shape for column in columns.values()]
        if not shapes or any(len(s) != 2 or s[0] != shapes[0][0] or s[0] % 3 or not 1 <= s[1] <= 4 for s in shapes):
            raise ParameterError(
                f"A mesh needs arrays of equal length, three rows to a triangle and 1 to 4 columns, not {shapes}."
            )
        self._widths = {name: column.shape[1] for name, column in columns.items()}
        self._vertices = np.ascontiguousarray(np.hstack(list(columns.values())))

    def _upload(self, program: Program) -> tuple[int, int]:
        vertex_array, buffer = new_name(gl.GenVertexArrays), new_name(gl.GenBuffers)
        gl.BindVertexArray(vertex_array)
        gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
        gl.BufferData(gl.ARRAY_BUFFER, self._vertices.nbytes, pointer(self._vertices), gl.STATIC_DRAW)
        offset, stride = 0, self._vertices.strides[0]
        for name, width in self._widths.items():
            if (location := program.attribute(name)) >= 0:
                gl.EnableVertexAttribArray(location)
                gl.VertexAttribPointer(location, width, gl.FLOAT, False, stride, ctypes.c_void_p(offset))
            offset += width * self._vertices.itemsize
        return vertex_array, buffer

    def _draw(self, resources: ResourceCache, program: Program) -> None:
        def delete(names: tuple[int, int]) -> None:
            delete_name(gl.DeleteVertexArrays, names[0])
            delete_name(gl.DeleteBuffers, names[1])

        gl.BindVertexArray(resources.cached((self, program), lambda: self._upload(program), delete)[0])
        gl.DrawArrays(gl.TRIANGLES, 0, len(self._vertices))
