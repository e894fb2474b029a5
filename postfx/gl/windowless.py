"""Contexts from Windows and macOS themselves. GLFW works only on the main thread, and on a Mac it takes a Dock icon."""

import ctypes
import struct
import threading
from collections.abc import Callable
from concurrent.futures import Future
from ctypes import c_int, c_void_p, c_wchar_p
from typing import Any

from ..errors import DriverError

Switches = tuple[Callable[[], object], Callable[[], object]]
"""Make it current on this thread, and make it no longer so."""

VERSIONS = (4, 3), (3, 3)
"""To ask for, in order. On Windows a driver gives just the one that was asked for, and compute shaders need 4.3."""

_CGL_PROFILE, _CGL_CORE, _CGL_ACCELERATED, _CGL_OFFLINE_TOO = 99, 0x3200, 73, 96
_WGL_MAJOR, _WGL_MINOR, _WGL_CORE = 0x2091, 0x2092, (0x9126, 1)
_PIXEL_FORMAT = struct.pack("<HHIBB30x", 40, 1, 0x4 | 0x20, 0, 32)  # for a window, with OpenGL, in 32-bit RGBA


def cgl_context() -> Switches:
    cgl = ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL")
    for wanted in ((_CGL_ACCELERATED,), ()):  # a virtual machine has only the software renderer
        attributes = (_CGL_PROFILE, _CGL_CORE, _CGL_OFFLINE_TOO, *wanted, 0)
        format, count, context = c_void_p(), c_int(), c_void_p()
        cgl.CGLChoosePixelFormat((c_int * len(attributes))(*attributes), ctypes.byref(format), ctypes.byref(count))
        if format:
            cgl.CGLCreateContext(format, None, ctypes.byref(context))
            cgl.CGLDestroyPixelFormat(format)
        if context:
            return lambda: cgl.CGLSetCurrentContext(context), lambda: cgl.CGLSetCurrentContext(None)  # noqa: B023
    raise DriverError("CGL refused a core context")


def wgl_context() -> Switches:
    """WGL needs a window, and a window ends with its thread. So a hidden one gets a thread that never ends."""
    windows: Any = ctypes
    # Copies of our own, since the types that are set here would otherwise reach every other user of them.
    wgl, user, gdi = map(windows.WinDLL, ("opengl32", "user32", "gdi32"))
    for function in (user.CreateWindowExW, user.GetDC, wgl.wglCreateContext, wgl.wglGetProcAddress):
        function.restype = c_void_p

    def create() -> tuple[c_void_p, c_void_p]:
        window = user.CreateWindowExW(0, c_wchar_p("STATIC"), None, 0, 0, 0, 16, 16, None, None, None, None)
        device = c_void_p(user.GetDC(c_void_p(window)) if window else None)
        if not (device and gdi.SetPixelFormat(device, gdi.ChoosePixelFormat(device, _PIXEL_FORMAT), _PIXEL_FORMAT)):
            raise DriverError("Windows has no pixel format for OpenGL")
        old = c_void_p(wgl.wglCreateContext(device))  # only with one of these can a newer one be asked for
        wgl.wglMakeCurrent(device, old)
        context = None
        if address := wgl.wglGetProcAddress(b"wglCreateContextAttribsARB"):
            make = windows.WINFUNCTYPE(c_void_p, c_void_p, c_void_p, ctypes.POINTER(c_int))(address)
            for major, minor in VERSIONS:
                attributes = _WGL_MAJOR, major, _WGL_MINOR, minor, *_WGL_CORE, 0
                context = context or make(device, None, (c_int * len(attributes))(*attributes))
        wgl.wglMakeCurrent(None, None)
        wgl.wglDeleteContext(old)
        if not context:
            raise DriverError("WGL refused an OpenGL 3.3 core context")
        return device, c_void_p(context)

    def serve() -> None:
        try:
            made.set_result(create())
        except Exception as error:
            made.set_exception(error)
            return
        message = ctypes.create_string_buffer(64)
        while user.GetMessageW(message, None, 0, 0) > 0:  # a program that sends to every window waits for this one
            user.DispatchMessageW(message)

    made: Future[tuple[c_void_p, c_void_p]] = Future()
    threading.Thread(target=serve, name="hidden window of postfx", daemon=True).start()
    device, context = made.result()
    return lambda: wgl.wglMakeCurrent(device, context), lambda: wgl.wglMakeCurrent(None, None)
