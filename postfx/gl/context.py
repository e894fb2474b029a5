"""The context that chains draw in: one of our own for the whole process, or the host's."""

import functools
import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass

from ..errors import DriverError
from .api import extensions, gl, integers, string
from .binding import current_binding
from .drivers import INSTALL_HINT, idle_gpu_advice, open_driver
from .state import preserved_state, reset_state

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")


@dataclass(frozen=True)
class Capabilities:
    renderer: str
    version: str
    max_size: int
    software: bool
    has_later_syntax: bool
    """Whether its GLSL takes what 4.20 and 4.30 added."""
    hardware_path: bool
    """Whether transfers go through pixel buffers and float targets are half floats."""
    has_compute: bool = False
    """Whether it has compute shaders and images, from OpenGL 4.3."""

    @property
    def is_mesa(self) -> bool:
        return "Mesa" in self.version


def chosen_path() -> str:
    """The user's: "software", "hardware", or "" to go by the driver."""
    if (path := os.environ.get("POSTFX_PATH", "").lower()) not in ("", "software", "hardware"):
        raise DriverError(f"POSTFX_PATH is '{path}'; it takes 'software' or 'hardware'.")
    return path


def _capabilities() -> Capabilities:
    renderer, version = string(gl.RENDERER), string(gl.VERSION)
    number = (*integers(gl.MAJOR_VERSION), *integers(gl.MINOR_VERSION))
    if version.startswith("OpenGL ES") or number < (3, 3):
        raise DriverError(f"postfx needs OpenGL 3.3, and {renderer} offers {version}. {INSTALL_HINT}")
    software = any(name in renderer.lower() for name in _SOFTWARE_RENDERERS)
    max_size = min(*integers(gl.MAX_TEXTURE_SIZE), *integers(gl.MAX_VIEWPORT_DIMS, 2))
    path = chosen_path() or ("software" if software else "hardware")
    has_later_syntax = {"GL_ARB_shading_language_420pack", "GL_ARB_arrays_of_arrays"} <= extensions()
    # NVIDIA's driver gives just the version that was asked for, and takes later shaders all the same.
    has_compute = number >= (4, 3) or ("NVIDIA" in version and "GL_ARB_compute_shader" in extensions())
    return Capabilities(renderer, version, max_size, software, has_later_syntax, path == "hardware", has_compute)


class Context:
    """Lets one thread at a time draw. `enter` makes the context current and leaves things as they were."""

    def __init__(self, system: str, enter: Callable[[], AbstractContextManager[None]]) -> None:
        self.system = system
        self._enter = enter
        self._lock = threading.RLock()
        self._entered = False
        self._garbage: deque[Callable[[], None]] = deque()
        self._pid = os.getpid()
        with self.active():
            self.capabilities = _capabilities()
            reset_state()

    def check_process(self) -> None:
        if os.getpid() != self._pid:
            raise DriverError(
                "OpenGL does not survive a fork. Start worker processes with multiprocessing.get_context('spawn')."
            )

    @contextmanager
    def active(self) -> Iterator[None]:
        self.check_process()
        with self._lock:
            if self._entered:
                yield
                return
            with self._enter():
                self._entered = True
                try:
                    while self._garbage:
                        self._garbage.popleft()()
                    yield
                finally:
                    self._entered = False

    def delete_later(self, delete: Callable[[], None]) -> None:
        """For finalizers, which may run on any thread and in the middle of a draw."""
        self._garbage.append(delete)


class ProcessLock:
    """A lock that a forked child never finds held by a thread that it does not have."""

    def __init__(self) -> None:
        self._locks: dict[int, threading.RLock] = {}

    def __call__(self) -> AbstractContextManager[bool]:
        return self._locks.setdefault(os.getpid(), threading.RLock())


_creation = ProcessLock()


def shared_context() -> Context:
    with _creation():
        return _shared_context()


@functools.cache
def _shared_context() -> Context:
    driver = open_driver()

    @contextmanager
    def enter() -> Iterator[None]:
        host = current_binding()
        if host and driver.system == "EGL":  # a thread cannot hold a GLX and an EGL context at once
            host.unbind()
        try:
            driver.bind()
            try:
                yield
            finally:
                driver.unbind()
        finally:
            if host:
                host.bind()

    context = Context(driver.system, enter)
    if context.capabilities.software and (advice := idle_gpu_advice()):
        logging.getLogger("postfx").warning(advice)
    return context


def borrowed_context() -> Context:
    """The context that is current on this thread. Its state is put back after every use."""
    binding = current_binding()
    if binding is None:
        raise DriverError("context='current' was given, but no OpenGL context is current on this thread.")

    def enter() -> AbstractContextManager[None]:
        now = current_binding()
        if now is None or now.context != binding.context:
            raise DriverError("This chain draws in your OpenGL context: make that context current before using it.")
        return preserved_state()

    return Context("host", enter)


def window_context() -> Context:
    """The context of a window of ours, which its owner keeps current."""
    return Context("GLFW", nullcontext)
