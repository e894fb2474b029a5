"""PyOpenGL's 3.3 entry points and constants, loaded on first use.

Importing PyOpenGL freezes its configuration flags, which belong to the host program, so nothing is imported until
something is drawn. Its `raw` modules load in a third of the time of `OpenGL.GL`.
"""

import ctypes
import importlib
import sys
from typing import Any

_VERSIONS = ("1_0", "1_1", "1_2", "1_3", "1_4", "1_5", "2_0", "2_1", "3_0", "3_1", "3_2", "3_3")
_FOR_COMPUTE = ("4_2", "4_3")
_SETTINGS = ("Uniform", "Bind", "ActiveTexture", "UseProgram", "Viewport", "PixelStore", "Enable", "Disable", "Blend")


class _Api:
    """`gl.DrawArrays` is `glDrawArrays`, and `gl.TEXTURE_2D` is `GL_TEXTURE_2D`."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        constant = name.replace("x", "").isupper()
        full_name = ("GL_" if constant else "gl") + name
        for version in (*_VERSIONS, *_FOR_COMPUTE):
            found = getattr(importlib.import_module(f"OpenGL.raw.GL.VERSION.GL_{version}"), full_name, None)
            if found is not None:
                value = int(found) if constant else _entry_point(name, found)
                setattr(self, name, value)
                _free_the_importers()
                return value
        raise AttributeError(f"{full_name} is not in OpenGL")


def _free_the_importers() -> None:
    """PyOpenGL keeps the error of not finding its accelerator, whose traceback holds every caller's pictures."""
    if error := getattr(sys.modules.get("OpenGL._dispatch"), "_IMPORT_ERROR", None):
        error.__traceback__ = None


def _entry_point(name: str, function: Any) -> Any:
    """One that only notes a setting keeps Python's lock. Getting it back from the threads that analyse takes longer."""
    function = _unchecked(function)
    if not (name.startswith(_SETTINGS) and hasattr(function, "_flags_")):  # which only ctypes' own have
        return function
    address = ctypes.cast(function, ctypes.c_void_p).value or 0
    return ctypes.PYFUNCTYPE(function.restype, *function.argtypes)(address)


def _unchecked(function: Any) -> Any:
    """A private copy without the error check after each call: we check once a frame, and the host keeps its own."""
    if not hasattr(function, "load"):  # PyOpenGL_accelerate's entry points, which check in C
        return function
    from OpenGL import platform

    platform_: Any = platform.PLATFORM
    return platform_.nullFunction(
        function.__name__,
        function.DLL,
        resultType=function.restype,
        argTypes=function.argtypes,
        argNames=function.argNames,
        extension=function.extension,
    ).load()


gl = _Api()


def new_name(generate: Any) -> int:
    """One fresh object name from a `glGen*` function."""
    names = (ctypes.c_uint * 1)()
    generate(1, names)
    return int(names[0])


def delete_name(delete: Any, name: int) -> None:
    delete(1, (ctypes.c_uint * 1)(name))


def integers(name: int, count: int = 1) -> list[int]:
    values = (ctypes.c_int * max(count, 4))()
    gl.GetIntegerv(name, values)
    return list(values)[:count]


def string(name: int) -> str:
    return (ctypes.cast(gl.GetString(name), ctypes.c_char_p).value or b"").decode(errors="replace")


def extensions() -> set[str]:
    names = (gl.GetStringi(gl.EXTENSIONS, n) for n in range(*integers(gl.NUM_EXTENSIONS)))
    return {(ctypes.cast(name, ctypes.c_char_p).value or b"").decode() for name in names}
