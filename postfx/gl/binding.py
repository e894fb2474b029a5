"""Which context is current on this thread, whoever made it, and how to make it current again.

A host program may draw through EGL, GLX, WGL or CGL, by way of any toolkit. Asking the window system directly is the
one method that covers them all.
"""

import ctypes
import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

_EGL_DRAW, _EGL_READ = 0x3059, 0x305A


@dataclass(frozen=True)
class Binding:
    """A context with the display and surfaces that it was current on."""

    context: int
    bind: Callable[[], object]
    unbind: Callable[[], object]


class _Library:
    """A system library whose functions all take and return handles."""

    def __init__(self, library: ctypes.CDLL) -> None:
        self._library = library

    def __getattr__(self, name: str) -> Any:
        function = self._library[name]
        function.restype = ctypes.c_void_p

        def call(*handles: int | None) -> int | None:
            result: int | None = function(*map(ctypes.c_void_p, handles))
            return result

        setattr(self, name, call)
        return call


def _egl(egl: _Library) -> Binding | None:
    if not (context := egl.eglGetCurrentContext()):
        return None
    display = egl.eglGetCurrentDisplay()
    surfaces = egl.eglGetCurrentSurface(_EGL_DRAW), egl.eglGetCurrentSurface(_EGL_READ)
    return Binding(
        context, lambda: egl.eglMakeCurrent(display, *surfaces, context), lambda: egl.eglMakeCurrent(display, 0, 0, 0)
    )


def _glx(glx: _Library) -> Binding | None:
    if not (context := glx.glXGetCurrentContext()):
        return None
    display = glx.glXGetCurrentDisplay()
    surfaces = glx.glXGetCurrentDrawable(), glx.glXGetCurrentReadDrawable()
    return Binding(
        context,
        lambda: glx.glXMakeContextCurrent(display, *surfaces, context),
        lambda: glx.glXMakeContextCurrent(display, 0, 0, 0),
    )


def _wgl(wgl: _Library) -> Binding | None:
    if not (context := wgl.wglGetCurrentContext()):
        return None
    device = wgl.wglGetCurrentDC()
    return Binding(context, lambda: wgl.wglMakeCurrent(device, context), lambda: wgl.wglMakeCurrent(0, 0))


def _cgl(cgl: _Library) -> Binding | None:
    if not (context := cgl.CGLGetCurrentContext()):
        return None
    return Binding(context, lambda: cgl.CGLSetCurrentContext(context), lambda: cgl.CGLSetCurrentContext(0))


@functools.cache
def _systems() -> list[Callable[[], Binding | None]]:
    by_platform: dict[str, list[tuple[str, Callable[[_Library], Binding | None]]]] = {
        "win32": [("opengl32", _wgl)],
        "darwin": [("/System/Library/Frameworks/OpenGL.framework/OpenGL", _cgl)],
    }
    # A conda environment may bring a second libGLX. Its own name finds the copy that the host loaded; libGL may not.
    candidates = by_platform.get(sys.platform, [("libEGL.so.1", _egl), ("libGLX.so.0", _glx), ("libGL.so.1", _glx)])
    systems: list[Callable[[], Binding | None]] = []
    for name, query in candidates:
        try:
            systems.append(functools.partial(query, _Library(ctypes.CDLL(name))))
        except OSError:
            continue
    return systems


def current_binding() -> Binding | None:
    return next(filter(None, (query() for query in _systems())), None)
