"""Whether another program has a Linux device open."""

import ctypes
import os
import select
import time
from contextlib import suppress

from ...errors import MediaError

_OPENED_OR_CLOSED = 0x20 | 0x08 | 0x10  # inotify's IN_OPEN, IN_CLOSE_WRITE and IN_CLOSE_NOWRITE
_GLANCE = 0.25  # seconds; a browser that only lists the cameras closes each again sooner


class Readers:
    """It looks through /proc only after the kernel has told of an open or a close, so waiting costs nothing."""

    def __init__(self, device: str) -> None:
        self._device, libc = os.path.realpath(device), ctypes.CDLL(None, use_errno=True)
        self._events = libc.inotify_init1(os.O_CLOEXEC)
        if self._events < 0 or libc.inotify_add_watch(self._events, os.fsencode(device), _OPENED_OR_CLOSED) < 0:
            raise MediaError(f"Cannot watch {device} for readers: {os.strerror(ctypes.get_errno())}.")
        self._look_at: float | None = time.monotonic()
        self._is_read = False

    def is_read(self, timeout: float) -> bool:
        """It waits up to so many seconds for a change."""
        if self._look_at is not None:
            timeout = min(timeout, max(self._look_at - time.monotonic(), 0))
        if select.select([self._events], [], [], timeout)[0]:
            os.read(self._events, 1 << 16)
            self._look_at = self._look_at or time.monotonic() + _GLANCE
        elif self._look_at is not None and time.monotonic() >= self._look_at:
            others = (pid for pid in os.listdir("/proc") if pid.isdecimal() and int(pid) != os.getpid())
            self._look_at, self._is_read = None, any(map(self._has_it_open, others))
        return self._is_read

    def _has_it_open(self, pid: str) -> bool:
        with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as files:  # another user's cannot be seen
            for file in files:
                with suppress(OSError):
                    if os.readlink(file) == self._device:
                        return True
        return False

    def close(self) -> None:
        os.close(self._events)
