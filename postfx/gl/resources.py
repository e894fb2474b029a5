"""The owner of one renderer's GL objects."""

import ctypes
import re
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from ..errors import ShaderError
from .api import delete_name, gl, new_name
from .context import Context
from .hoist import hoisted
from .lowering import lowered
from .pixel_buffers import BufferedTransfers
from .program import Program
from .source import Source
from .texture import GLTexture, Pool
from .transfer import DirectTransfers

T = TypeVar("T")

_IMAGE = re.compile(r"\buniform (?:\w+ )*image2D\b")


@dataclass(slots=True)
class _Entry:
    value: Any
    delete: Callable[[Any], None]
    expires: int


class ResourceCache:
    """Make and use it with its context active."""

    _PROGRAM_FRAMES = 300  # long enough to switch a pass off and on without compiling again
    _DATA_FRAMES = 2

    def __init__(self, context: Context) -> None:
        hardware = context.capabilities.hardware_path
        self.pool = Pool(context.capabilities.max_size)
        self.transfers = BufferedTransfers() if hardware else DirectTransfers()
        self.vertex_array = new_name(gl.GenVertexArrays)
        self._entries: dict[Hashable, _Entry] = {}
        self._hoists, self._lowers = not hardware, not context.capabilities.has_later_syntax
        self.capabilities = context.capabilities
        self.frames = 0

    def next_frame(self) -> None:
        self.frames += 1
        for key in [key for key, entry in self._entries.items() if entry.expires < self.frames]:
            entry = self._entries.pop(key)
            entry.delete(entry.value)
        self.pool.next_frame()

    def cached(self, key: Hashable, make: Callable[[], T], delete: Callable[[T], None], frames: int = 0) -> T:
        """An object that lives until it has gone unused for some frames."""
        entry = self._entries.get(key)
        if entry is None:
            entry = self._entries[key] = _Entry(make(), delete, 0)
        entry.expires = max(entry.expires, self.frames + (frames or self._DATA_FRAMES))
        value: T = entry.value
        return value

    def program(self, vertex: Source, fragment: Source) -> Program:
        key = (vertex.text, fragment.text)
        return self.cached(key, lambda: self._compile(vertex, fragment), Program.delete, self._PROGRAM_FRAMES)

    def keep_programs(self) -> None:
        """Those that there are now stay, however long they go unused."""
        for entry in self._entries.values():
            if isinstance(entry.value, Program):
                entry.expires = sys.maxsize

    def _compile(self, vertex: Source, fragment: Source) -> Program:
        if not vertex.text or _IMAGE.search(fragment.text):
            if not self.capabilities.has_compute:
                what = "a shader with a storage texture" if vertex.text else "a compute hook"
                offered = self.capabilities.version
                raise ShaderError(f"{fragment.origin(0)}: {what} needs OpenGL 4.3, and this driver has {offered}.")
            return Program(vertex, fragment, version=430)
        if self._hoists and not any(vertex.origins):  # the vertex shader is ours
            with suppress(ShaderError):  # then the text as written either works or gives the true error
                return Program(*hoisted(vertex, fragment))
        try:
            return Program(vertex, fragment)
        except ShaderError:
            # Shaders from other hosts lean on what 4.1 added, such as ints that convert to uints.
            with suppress(ShaderError):
                return Program(vertex, fragment, version=410)
            if self._lowers:
                with suppress(ShaderError):
                    return Program(lowered(vertex), lowered(fragment), version=410)
            raise

    def compiles(self, vertex: Source, fragment: Source) -> bool:
        def attempt() -> bool:
            with suppress(ShaderError):
                return bool(self.program(vertex, fragment))
            return False

        return self.cached(("compiles", fragment.text), attempt, lambda _: None)

    def bind_targets(self, textures: tuple[GLTexture, ...]) -> None:
        """For a draw that writes them all at once."""

        def make() -> int:
            framebuffer = new_name(gl.GenFramebuffers)
            gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
            attachments = [gl.COLOR_ATTACHMENT0 + n for n in range(len(textures))]
            for attachment, texture in zip(attachments, textures, strict=True):
                gl.FramebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture.name, 0)
            gl.DrawBuffers(len(attachments), (ctypes.c_uint * len(attachments))(*attachments))
            return framebuffer

        framebuffer = self.cached(textures, make, lambda name: delete_name(gl.DeleteFramebuffers, name))
        gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)

    def delete(self) -> None:
        gl.UseProgram(0)  # a program in use outlives its deletion
        for entry in self._entries.values():
            entry.delete(entry.value)
        self._entries.clear()
        self.pool.delete()
        self.transfers.delete()
        delete_name(gl.DeleteVertexArrays, self.vertex_array)
