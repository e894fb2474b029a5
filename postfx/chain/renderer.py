"""One chain at work in one context: upload, draw, read back."""

import time as clock
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..gl.api import gl
from ..gl.arrays import FORMAT_OF, Array
from ..gl.context import Context
from ..gl.draw import FULL_SCREEN
from ..gl.material import blit
from ..gl.planes import BlockTarget, Planes, upload_planes
from ..gl.texture import RenderTexture
from ..gl.workspace import Workspace
from .base import Pass
from .fusion import Layout
from .plan import Mode
from .profile import Profile
from .steps import compiled, draw_steps


class Renderer:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.profile: Profile | None = None
        """Set it to time each step, at the price of waiting for each."""
        with context.active():
            self.workspace = Workspace(context)
        self._forgotten = weakref.finalize(self, context.delete_later, self.workspace.delete)
        self._lap = 0.0

    def close(self) -> None:
        with self.context.active():
            if self._forgotten.detach():
                self.workspace.delete()

    @contextmanager
    def frame(self, time: float) -> Iterator[Workspace]:
        """Textures from `draw` last until the next frame begins."""
        with self.context.active(), self.workspace.drawing():
            self.workspace.next_frame(time)
            self._lap = clock.perf_counter()
            yield self.workspace

    def _record(self, name: str) -> None:
        if self.profile is not None:
            gl.Finish()
            start, self._lap = self._lap, clock.perf_counter()
            self.profile.add(name, self._lap - start)

    def submit(
        self,
        passes: Sequence[Pass],
        frame: Array | Planes,
        out: Array | Planes,
        time: float,
        mode: Mode,
        bgr: bool = False,
    ) -> Callable[[], None]:
        """Starts to fill `out`, and returns the call that finishes. A GPU works on in between."""
        with self.frame(time) as workspace:
            _, dst = self.draw(passes, frame, out, mode, bgr)
            if isinstance(dst, BlockTarget):
                download = dst.download()
            else:
                assert not isinstance(out, Planes)
                download = workspace.transfers.download([(dst, out[::-1])], bgr)
            self._record("read back")

        def finish() -> None:
            if self.context.capabilities.hardware_path:
                with self.context.active():
                    self._lap = clock.perf_counter()
                    download()
                    self._record("copy out")

        return finish

    def read(self, texture: RenderTexture, out: Array | Planes) -> None:
        """Fills `out` from a texture of this frame, scaling it to fit."""
        workspace = self.workspace
        size = (out.width, out.height) if isinstance(out, Planes) else (out.shape[1], out.shape[0])
        if size != texture.size:
            blit(texture, texture := workspace.pool.acquire(size[0], size[1], texture.format))
        if isinstance(out, Planes):
            target, steps = BlockTarget(workspace, out), compiled(workspace, [], Mode(), True, writes="blocks")
            draw_steps(workspace, steps, texture, target, size, {"pf_from_rgb": out.encoding.from_rgb()})
            target.download()()
        else:
            workspace.transfers.download([(texture, out[::-1])])()

    def draw(
        self,
        passes: Sequence[Pass],
        frame: Array | Planes,
        out: Array | Planes | None,
        mode: Mode,
        bgr: bool = False,
    ) -> tuple[RenderTexture | None, RenderTexture | BlockTarget]:
        """The input's texture, which an array has if `out` is None, and the result in a form that suits `out`."""
        workspace, pool = self.workspace, self.workspace.pool
        if isinstance(frame, Planes):
            size, format = (frame.width, frame.height), FORMAT_OF[frame.planes[0].dtype]
        else:
            size, format = (frame.shape[1], frame.shape[0]), FORMAT_OF[frame.dtype]
        out_format = format if out is None or isinstance(out, Planes) else FORMAT_OF[out.dtype]
        depth = max(format, out_format, key=list(FORMAT_OF.values()).index)
        # Half floats hold 11 bits, which is too few for a deep input.
        workspace.format = depth if mode.clamp else workspace.float_format if depth == "rgba8" else "rgba32f"
        workspace.opaque = mode.opaque
        reads: Layout = "texture" if not isinstance(frame, Planes) else "blocks" if frame.in_blocks else "planes"
        writes: Layout = "blocks" if isinstance(out, Planes) else "texture"
        target_clamps = not workspace.format.endswith("f")
        steps = compiled(workspace, passes, mode, target_clamps, reads, writes)
        if mode.opaque and out is not None and steps[0].covers_input:
            workspace.program(FULL_SCREEN, steps[0].fragment)  # kept ready, so that a fade compiles nothing
            reads = "nothing"
            steps = compiled(workspace, passes, mode, target_clamps, reads, writes)
        self._lap = clock.perf_counter()

        src: RenderTexture | None = None
        ends: dict[str, Any] = {}
        if reads == "nothing":
            pass
        elif isinstance(frame, Planes):
            ends = upload_planes(workspace, frame, as_blocks=steps[0].reads == "blocks")
        else:
            src = pool.acquire(*size, format)
            workspace.transfers.upload(frame[::-1], src, bgr)
        self._record("upload")

        dst: RenderTexture | BlockTarget
        if isinstance(out, Planes):
            dst, ends["pf_from_rgb"] = BlockTarget(workspace, out), out.encoding.from_rgb()
        else:
            dst = pool.acquire(*size, out_format)
        numbers = iter(range(1, len(steps) + 1))
        timed = None if self.profile is None else lambda label: self._record(f"draw {next(numbers)}: {label}")
        draw_steps(workspace, steps, src, dst, size, ends, timed)
        return src, dst
