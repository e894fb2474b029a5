"""The owner of one chain's GL objects, and the frame that is being drawn with them."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from ..errors import DriverError, PostFXError, ShaderError
from .api import delete_name, gl, new_name
from .context import Context
from .hoist import hoisted
from .program import Program
from .source import Source
from .texture import Pool, RenderTexture
from .transfer import BufferedTransfers, DirectTransfers

T = TypeVar("T")

SUPPLIED = ("time", "time_step", "resolution")

_thread = threading.local()


@dataclass(slots=True)
class _Entry:
    value: Any
    delete: Callable[[Any], None]
    expires: int


class Workspace:
    """Make and use it with its context active."""

    _PROGRAM_FRAMES = 300  # long enough to switch a pass off and on without compiling again
    _DATA_FRAMES = 2

    def __init__(self, context: Context) -> None:
        hardware = context.capabilities.hardware_path
        self.pool = Pool(context.capabilities.max_size)
        self.transfers = BufferedTransfers() if hardware else DirectTransfers()
        self.float_format = "rgba16f" if hardware else "rgba32f"
        self.format = "rgba8"
        """What `temporary` gives by default."""
        self.opaque = False
        self.time = 0.0
        self.time_step = 0.0
        self.frame_index = -1
        """Counts from 0 since history was last cleared."""
        self.mouse = (0.0, 0.0, 0.0, 0.0)
        self.scope: Hashable = None
        """Names the pass that is being drawn, and so its history."""
        self.vertex_array = new_name(gl.GenVertexArrays)
        self._entries: dict[Hashable, _Entry] = {}
        self._hoists = not hardware
        self._frames = 0
        self._history = 0

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Makes this the workspace that `blit` and `temporary` use on this thread."""
        outer = getattr(_thread, "workspace", None)
        _thread.workspace = self
        gl.BindVertexArray(self.vertex_array)
        try:
            yield
        finally:
            _thread.workspace = outer
            gl.BindVertexArray(outer.vertex_array if outer else 0)
            error = gl.GetError()
        if error:
            cause = "ran out of memory" if error == gl.OUT_OF_MEMORY else f"reported error {error:#x}"
            raise DriverError(f"The OpenGL driver {cause} while drawing.")

    def next_frame(self, time: float) -> None:
        if time < self.time:
            self.clear_history()
        self.frame_index += 1
        self.time_step = time - self.time if self.frame_index else 0.0
        self.time = time
        self._frames += 1
        for key in [key for key, entry in self._entries.items() if entry.expires < self._frames]:
            entry = self._entries.pop(key)
            entry.delete(entry.value)
        self.pool.next_frame()

    def supplied(self, size: tuple[int, int]) -> dict[str, Any]:
        """The uniforms that every shader may use."""
        return dict(zip(SUPPLIED, (self.time, self.time_step, size), strict=True))

    def clear_history(self) -> None:
        self._history += 1
        self.frame_index = -1

    def cached(self, key: Hashable, make: Callable[[], T], delete: Callable[[T], None], frames: int = 0) -> T:
        """An object that lives until it has gone unused for some frames."""
        entry = self._entries.get(key)
        if entry is None:
            entry = self._entries[key] = _Entry(make(), delete, 0)
        entry.expires = self._frames + (frames or self._DATA_FRAMES)
        value: T = entry.value
        return value

    def program(self, vertex: Source, fragment: Source) -> Program:
        key = (vertex.text, fragment.text)
        return self.cached(key, lambda: self._compile(vertex, fragment), Program.delete, self._PROGRAM_FRAMES)

    def _compile(self, vertex: Source, fragment: Source) -> Program:
        if self._hoists and not any(vertex.origins):  # the vertex shader is ours
            with suppress(ShaderError):  # then the text as written either works or gives the true error
                return Program(*hoisted(vertex, fragment))
        try:
            return Program(vertex, fragment)
        except ShaderError:
            # Shaders from other hosts lean on what 4.1 added, such as ints that convert to uints.
            with suppress(ShaderError):
                return Program(vertex, fragment, version=410)
            raise

    def history(self, name: str, width: int, height: int, format: str) -> list[RenderTexture]:
        """Two textures of the current pass that outlast the frame, cleared at first. Reverse the list to swap them."""

        def make() -> list[RenderTexture]:
            pair = [self.pool.keep(self.pool.acquire(width, height, format)) for _ in range(2)]
            for texture in pair:
                texture._clear()
            return pair

        def delete(pair: list[RenderTexture]) -> None:
            for texture in pair:
                self.pool.give_up(texture)

        return self.cached((self._history, self.scope, name, width, height, format), make, delete, frames=1)

    def delete(self) -> None:
        gl.UseProgram(0)  # a program in use outlives its deletion
        for entry in self._entries.values():
            entry.delete(entry.value)
        self._entries.clear()
        self.pool.delete()
        self.transfers.delete()
        delete_name(gl.DeleteVertexArrays, self.vertex_array)


def current_workspace() -> Workspace:
    workspace: Workspace | None = getattr(_thread, "workspace", None)
    if workspace is None:
        raise PostFXError("This works only while a chain is drawing: call it from a pass's on_render_image().")
    return workspace


def temporary(width: int, height: int, format: str | None = None) -> RenderTexture:
    """A render texture from the pool, held until its `with` block, or else the pass, ends. Its contents are undefined.

    `format` is "rgba8", "rgba16", "rgba16f", "rgba32f", or "float" for the quicker of the last two on this driver.
    By default it follows the chain's precision. A side below 1 becomes 1.
    """
    workspace = current_workspace()
    format = workspace.float_format if format == "float" else format or workspace.format
    return workspace.pool.acquire(max(int(width), 1), max(int(height), 1), format)


def current_time() -> float:
    """The time of the frame being drawn, in seconds and in double precision."""
    return current_workspace().time
