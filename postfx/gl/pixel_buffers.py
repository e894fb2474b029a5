"""Moving pixels through pixel buffers, so that a GPU's bus works while the next frame is drawn."""

import ctypes
import functools
import itertools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import DriverError
from ..system.cores import thread_pool
from .api import delete_name, gl, new_name
from .arrays import Array
from .texture import GLTexture
from .transfer import DirectTransfers, layout_of, read_pixels, write_pixels

_SECOND = 10**9


def _mapped(target: int, size: int, access: int) -> Array:
    address = gl.MapBufferRange(target, 0, size, access)
    if not address:
        raise DriverError("The OpenGL driver could not map a pixel buffer. Set POSTFX_PATH=software to do without.")
    return np.frombuffer(memoryview((ctypes.c_ubyte * size).from_address(address)), np.uint8)


def _as(array: Array, memory: Array) -> Array:
    """The start of that memory, in the array's form."""
    return memory[: array.nbytes].view(array.dtype).reshape(array.shape)


@dataclass(eq=False)
class _Download:
    """Some arrays' bytes, one after another in a pixel buffer."""

    buffer: int
    fence: Any
    arrays: list[Array]
    copying: Future[None] | None = None
    """From when the buffer is mapped."""

    def has_arrived(self, nanoseconds: int = 0) -> bool:
        return bool(gl.ClientWaitSync(self.fence, 0, nanoseconds) != gl.TIMEOUT_EXPIRED)

    def copy_out(self) -> Future[None]:
        """It is copied on another thread, since that can be a third of the drawing thread's work."""
        if self.copying is None:
            with _bound(gl.PIXEL_PACK_BUFFER, self.buffer) as target:
                memory = _mapped(target, sum(array.nbytes for array in self.arrays), gl.MAP_READ_BIT)
            self.copying = thread_pool("copying", 1).submit(self._copy, memory)
        return self.copying

    def _copy(self, memory: Array) -> None:
        for array in self.arrays:
            np.copyto(array, _as(array, memory))
            memory = memory[array.nbytes :]

    def close(self) -> None:
        gl.DeleteSync(self.fence)
        if self.copying:
            wait([self.copying])
            with _bound(gl.PIXEL_PACK_BUFFER, self.buffer) as target:
                gl.UnmapBuffer(target)


@contextmanager
def _bound(target: int, buffer: int) -> Iterator[int]:
    gl.BindBuffer(target, buffer)
    try:
        yield target
    finally:
        gl.BindBuffer(target, 0)


class BufferedTransfers(DirectTransfers):
    """An upload does not wait for the GPU, and a download need not."""

    _UPLOAD_RING = 6  # two frames of three planes

    def __init__(self) -> None:
        super().__init__()
        self._uploads = deque(new_name(gl.GenBuffers) for _ in range(self._UPLOAD_RING))
        self._idle: list[int] = []
        self._under_way: list[_Download] = []
        self._sizes: dict[int, int] = {}

    def _make_room(self, target: int, buffer: int, size: int, usage: int) -> None:
        if self._sizes.get(buffer, 0) < size:  # it only grows, since planes and masks of several sizes take turns
            gl.BufferData(target, size, None, usage)
            self._sizes[buffer] = size

    def upload(self, array: Array, texture: GLTexture, bgr: bool = False) -> None:
        self._uploads.rotate()
        with _bound(gl.PIXEL_UNPACK_BUFFER, self._uploads[0]) as target:
            self._make_room(target, self._uploads[0], array.nbytes, gl.STREAM_DRAW)
            memory = _mapped(target, array.nbytes, gl.MAP_WRITE_BIT | gl.MAP_INVALIDATE_BUFFER_BIT)
            np.copyto(_as(array, memory), array)
            gl.UnmapBuffer(target)
            write_pixels(texture, layout_of(array, bgr), ctypes.c_void_p(0))

    def start_download(self, pairs: Sequence[tuple[GLTexture, Array]], bgr: bool = False) -> Callable[[], None]:
        """Call the result, in the same context, to finish."""
        for earlier in self._under_way:
            if earlier.copying is None and earlier.has_arrived():
                earlier.copy_out()
        buffer = self._idle.pop() if self._idle else new_name(gl.GenBuffers)
        *offsets, size = itertools.accumulate((array.nbytes for _, array in pairs), initial=0)
        with _bound(gl.PIXEL_PACK_BUFFER, buffer) as target:
            self._make_room(target, buffer, size, gl.STREAM_READ)
            for (texture, array), offset in zip(pairs, offsets, strict=True):
                read_pixels(texture, layout_of(array, bgr), ctypes.c_void_p(offset))
        download = _Download(buffer, gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), [array for _, array in pairs])
        self._under_way.append(download)
        gl.Flush()
        return functools.partial(self._finish, download)

    def _finish(self, download: _Download) -> None:
        while not (download.copying or download.has_arrived(_SECOND)):
            pass  # back in Python once a second, where Ctrl-C is heard
        download.copy_out().result()
        self._under_way.remove(download)
        self._idle.append(download.buffer)
        download.close()

    def delete(self) -> None:
        super().delete()
        for download in self._under_way:
            download.close()
        for buffer in (*self._uploads, *self._idle, *(download.buffer for download in self._under_way)):
            delete_name(gl.DeleteBuffers, buffer)
