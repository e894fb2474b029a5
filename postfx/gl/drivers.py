"""Making an OpenGL 3.3 core context with no help from the user."""

import ctypes
import importlib
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from ..errors import DriverError
from .binding import current_binding
from .windowless import VERSIONS, cgl_context, wgl_context

INSTALL_HINT = (
    "On Debian or Ubuntu run `sudo apt install libegl1 libgl1 libgl1-mesa-dri`; on Fedora, `sudo dnf install "
    "mesa-libEGL mesa-dri-drivers`; elsewhere, install your graphics card's driver."
)
WORKER_NUMBER = "POSTFX_WORKER"
CHOOSING_A_GPU = {
    "win32": "Windows chooses the GPU: add python.exe under Settings, System, Display, Graphics, as High performance.",
    "darwin": "macOS chooses the GPU: if it has two, turn off Automatic graphics switching in Settings, Battery.",
}
_WINDOWLESS = {"darwin": ("CGL", cgl_context), "win32": ("WGL", wgl_context)}
_WSL_GPU = "/dev/dxg"  # which EGL does not list as a device
_EGL_PLATFORM_DEVICE = 0x313F
_EGL_PLATFORM_SURFACELESS = 0x31DD


@dataclass(frozen=True)
class Driver:
    """A context that lives as long as the process."""

    system: str
    bind: Callable[[], object]
    unbind: Callable[[], object]


def idle_gpu_advice(device: str = "/dev/nvidiactl") -> str | None:
    """For a driver that draws in software."""
    if not os.path.exists(device) or os.environ.keys() & {"POSTFX_DEVICE", "LIBGL_ALWAYS_SOFTWARE", WORKER_NUMBER}:
        return None
    return (
        "This machine has an NVIDIA card, but postfx is drawing in software. In a container, set "
        "NVIDIA_DRIVER_CAPABILITIES=all when you start it; elsewhere, install the driver's OpenGL libraries."
    )


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


_begun: list["Future[Driver]"] = []


def begin_opening() -> None:
    """On another thread, for a command that will surely draw. A GPU's driver takes as long to start as our imports."""
    if sys.platform == "linux" and not os.path.exists(_WSL_GPU):
        with suppress(Exception):  # `open_driver` meets it again
            importlib.import_module("numpy")  # two threads must not import it at once
            importlib.import_module("OpenGL.EGL.devices")
            _begun.append(ThreadPoolExecutor(1, "driver").submit(_open_egl))


def open_driver() -> Driver:
    """The first way to a context that works here."""
    is_main = threading.current_thread() is threading.main_thread()  # GLFW wants its windows made there
    ways: list[Callable[[], Driver]]
    if own := _WINDOWLESS.get(sys.platform):
        if "POSTFX_DEVICE" in os.environ:
            logging.getLogger("postfx").warning(f"POSTFX_DEVICE does nothing here. {CHOOSING_A_GPU[sys.platform]}")
        ways = [lambda: Driver(own[0], *own[1]()), *[_open_glfw] * is_main]
    elif is_main and os.path.exists(_WSL_GPU) and not os.environ.keys() & {"POSTFX_DEVICE", WORKER_NUMBER}:
        ways = [*[_open_glfw] * has_display(), _open_egl]
    else:  # a window of GLFW's would go when the program calls glfw.terminate()
        ways = [_begun.pop().result if _begun else _open_egl, *[_open_glfw] * has_display()]
    reasons = []
    for way in ways:
        try:
            return way()
        except Exception as error:  # each loader and driver fails with a type of its own
            reasons.append(" ".join(str(error).split())[:160])
    raise DriverError(f"No OpenGL 3.3 driver was found ({'; '.join(reasons)}). {INSTALL_HINT}")


@contextmanager
def _glfw_errors() -> Iterator[list[str]]:
    import glfw

    if sys.platform == "darwin" and threading.current_thread() is not threading.main_thread():
        raise DriverError("macOS opens windows only from the main thread.")  # Cocoa would end the process
    reasons = ["no reason given"]
    hosts_callback = glfw.set_error_callback(lambda _, text: reasons.append(text.decode(errors="replace")))
    try:
        yield reasons
    finally:
        glfw.set_error_callback(hosts_callback)


def start_glfw(has_menu: bool = True) -> Any:
    """The module, ready for use. On macOS a menu bar brings a Dock icon."""
    import glfw

    with _glfw_errors() as reasons:
        glfw.init_hint(glfw.COCOA_CHDIR_RESOURCES, False)  # or it would move into the application bundle
        glfw.init_hint(glfw.COCOA_MENUBAR, has_menu)
        if not glfw.init():
            raise DriverError(f"GLFW could not open a window: {reasons[-1]}.")
    return glfw


def create_window(width: int, height: int, title: str, *, visible: bool) -> Any:
    """A GLFW window with a 3.3 core context, which is not yet current."""
    glfw = start_glfw(has_menu=visible)
    with _glfw_errors() as reasons:
        glfw.default_window_hints()
        glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
        glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
        glfw.window_hint(glfw.SCALE_TO_MONITOR, True)
        glfw.window_hint(glfw.DEPTH_BITS, 0)
        glfw.window_hint(glfw.STENCIL_BITS, 0)
        glfw.window_hint(glfw.VISIBLE, visible)
        window = None
        for major, minor in VERSIONS if sys.platform == "win32" else VERSIONS[-1:]:
            glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, major)
            glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, minor)
            window = window or glfw.create_window(width, height, title, None, None)
        glfw.default_window_hints()
    if not window:
        raise DriverError(f"GLFW could not open a window: {reasons[-1]}.")
    return window


def _open_glfw() -> Driver:
    import glfw

    host = current_binding()
    window = create_window(16, 16, "postfx", visible=False)
    if host:
        host.bind()
    hosts: list[Any] = []

    def bind() -> None:
        hosts.append(glfw.get_current_context())
        glfw.make_context_current(window)
        if not glfw.get_current_context():
            raise DriverError("glfw.terminate() has closed the hidden window in which postfx draws. Call it last.")

    # GLFW keeps its own note of the current window, which a host that also uses GLFW relies on.
    return Driver("GLFW", bind, lambda: glfw.make_context_current(hosts.pop() or None))


def in_order(devices: list[Any], environment: Mapping[str, str]) -> list[Any]:
    """As they are to be tried. Workers take turns among GPUs of one driver, since drivers round differently."""
    if not devices:
        return []
    chosen = devices[int(environment.get("POSTFX_DEVICE", 0)) % len(devices)]
    if "POSTFX_DEVICE" not in environment:
        alike = [device for device in devices if device.driver == chosen.driver]
        chosen = alike[int(environment.get(WORKER_NUMBER, 0)) % len(alike)]
    return sorted(devices, key=lambda device: device is not chosen)


def _open_egl() -> Driver:
    ctypes.CDLL("libEGL.so.1")  # its failure is easier to read than PyOpenGL's
    from OpenGL import EGL
    from OpenGL.EGL.devices import devices

    egl: Any = EGL
    found = devices()
    hardware = in_order([device for device in found if not device.software], os.environ)
    candidates = [(_EGL_PLATFORM_DEVICE, device.handle) for device in (*hardware, *(d for d in found if d.software))]
    for platform, handle in (*candidates, (_EGL_PLATFORM_SURFACELESS, None)):
        try:
            return _egl_context(egl, egl.eglGetPlatformDisplay(platform, handle, None))
        except Exception:  # a device without permission, or without desktop OpenGL: try the next
            continue
    raise DriverError("EGL has no device that offers it")


def _egl_context(egl: Any, display: Any) -> Driver:
    def attributes(*values: int) -> Any:
        return (egl.EGLint * (len(values) + 1))(*values, egl.EGL_NONE)

    egl.eglInitialize(display, None, None)
    host_api = egl.eglQueryAPI()
    egl.eglBindAPI(egl.EGL_OPENGL_API)
    try:
        config, count = egl.EGLConfig(), egl.EGLint()
        wanted = attributes(egl.EGL_SURFACE_TYPE, egl.EGL_PBUFFER_BIT, egl.EGL_RENDERABLE_TYPE, egl.EGL_OPENGL_BIT)
        egl.eglChooseConfig(display, wanted, ctypes.byref(config), 1, ctypes.byref(count))
        version = (egl.EGL_CONTEXT_MAJOR_VERSION, 3, egl.EGL_CONTEXT_MINOR_VERSION, 3)
        profile = (egl.EGL_CONTEXT_OPENGL_PROFILE_MASK, egl.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT)
        context = egl.eglCreateContext(display, config, egl.EGL_NO_CONTEXT, attributes(*version, *profile))
    finally:
        egl.eglBindAPI(host_api)
    if not context:
        raise DriverError("EGL refused an OpenGL 3.3 core context")
    none = egl.EGL_NO_SURFACE
    return Driver(
        "EGL",
        lambda: egl.eglMakeCurrent(display, none, none, context),
        lambda: egl.eglMakeCurrent(display, none, none, egl.EGL_NO_CONTEXT),
    )
