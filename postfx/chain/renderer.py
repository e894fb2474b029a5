"""One chain at work: for each frame, first all that needs no OpenGL, and then upload, draw and read back."""

import functools
import time as clock
import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..gl.api import gl
from ..gl.arrays import FORMAT_OF, Array, as_bytes, packed, read_only
from ..gl.context import Context, shared_context
from ..gl.draw import FULL_SCREEN
from ..gl.planes import BlockTarget, Planes, upload_planes
from ..gl.texture import RenderTexture
from ..gl.workspace import Workspace
from .assets import Assets
from .base import Group, Pass
from .description import Size, describe
from .frame import Frame, showing
from .fusion import Layout
from .intake import Intake
from .outline import Mode, Outline
from .plan import Transfer
from .profile import Profile
from .steps import Painter, compiled

Pixels = Array | Planes


@dataclass(frozen=True)
class Shot:
    """A frame that is ready to be drawn."""

    frame: Frame
    pixels: Pixels
    order: str
    outline: Outline
    lead: int
    """How many of its nodes come before the chain's own."""
    later: Outline | None
    """For a first frame that leaves passes out: with all of them, so that a fault in one is found now."""


def size_of(pixels: Pixels) -> Size:
    return (pixels.width, pixels.height) if isinstance(pixels, Planes) else (pixels.shape[1], pixels.shape[0])


def transfer_for(pixels: Pixels, out: Pixels | None, out_size: Size, float_format: str = "rgba32f") -> Transfer:
    """With no `out`, the result stays in a texture for a screen."""
    reads: Layout = "texture"
    if isinstance(pixels, Planes):
        reads = "blocks" if pixels.in_blocks else "planes"
    format = FORMAT_OF[(pixels.planes[0] if isinstance(pixels, Planes) else pixels).dtype]
    out_format = FORMAT_OF[out.dtype] if isinstance(out, np.ndarray) else "rgba8"
    depth = max(format, out_format, key=list(FORMAT_OF.values()).index)
    floats = float_format if depth == "rgba8" else "rgba32f"  # half floats hold 11 bits, too few for a deep input
    writes: Layout = "blocks" if isinstance(out, Planes) else "texture"
    return Transfer(size_of(pixels), out_size, depth, floats, float_format, out_format, reads, writes)


class Renderer:
    def __init__(self, context: Context | None = None, assets: Assets | None = None) -> None:
        """With no context it takes the shared one, when it first has something to draw."""
        self.profile: Profile | None = None
        """Set it to time each step, at the price of waiting for each."""
        self.mouse: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
        self.place_in_batch = (0, 1)
        self._context, self._assets = context, assets or Assets()
        self._workspace: Workspace | None = None
        self._reader: Renderer | None = None
        self._time, self._index, self._history = 0.0, 0, 0
        self._memory: dict[Hashable, tuple[Any, ...]] = {}
        self._drawn: list[Pass] = []
        self._lap = 0.0

    @property
    def context(self) -> Context:
        self._context = self._context or shared_context()
        return self._context

    @property
    def workspace(self) -> Workspace:
        if self._workspace is None:
            with self.context.active():
                self._workspace = Workspace(self.context)
            self._forgotten = weakref.finalize(self, self.context.delete_later, self._workspace.delete)
        return self._workspace

    def close(self) -> None:
        if self._reader:
            self._reader.close()
        if self._workspace:
            with self.context.active():
                if self._forgotten.detach():
                    self._workspace.delete()

    def forget(self) -> None:
        """The next frame is a first frame."""
        self._index, self._history, self._memory = 0, self._history + 1, {}

    def let_go(self, each: Pass) -> None:
        """For a pass that is known to outlive this renderer."""
        self._drawn = [other for other in self._drawn if other is not each]

    def prepare(
        self, chain: Group, intake: Intake, pixels: Pixels, time: float, step: float | None = None, order: str = "rgb"
    ) -> Shot:
        """Works out signals and reads files, holding no GL lock. `step` is by default the time since the last call."""
        if self._context:
            self._context.check_process()
        if time < self._time:
            self.forget()
        if step is None:
            step = time - self._time if self._index else 0.0
        size, read = size_of(pixels), functools.partial(self._rgb, intake, pixels, order)
        frame = Frame(
            *size, time, step, self._index, False, self.mouse, read, self._assets, intake.is_live, self._memory
        )
        frame.place_in_batch = self.place_in_batch
        if intake.sound:
            frame.sound = intake.sound, time if intake.sound_time is None else intake.sound_time
        self._time, self._index, self._memory = time, self._index + 1, frame.remembered
        self._assets.next_frame()
        began = clock.perf_counter()
        with showing(frame):
            frame.opaque = not intake.uses_alpha(chain)
            outline = intake.outline(chain, size, frame)
            later = intake.outline(chain, size) if outline.has_sleepers and not frame.index else None
            for signal in describe(chain).all_signals if later else ():
                if signal.hears:
                    signal(frame)  # a missing sound is named now, and not when the pass wakes
        if self.profile is not None and describe(chain).all_signals:
            self.profile.add("signals", clock.perf_counter() - began)
        return Shot(frame, pixels, order, outline, bool(intake.tone_map), later)

    def _rgb(self, intake: Intake, pixels: Pixels, order: str) -> Array:
        """What signals see."""
        if isinstance(pixels, Planes) or intake.tone_map:
            self._reader = self._reader or Renderer(self.context)
            shot = self._reader.prepare(Group(), Intake(True, True, intake.tone_map), pixels, 0)
            self._reader.submit(shot, pixels := np.empty((shot.frame.height, shot.frame.width, 3), np.uint8))()
        return read_only(packed(as_bytes(pixels), order, 4))

    @contextmanager
    def painting(self, frame: Frame | None = None) -> Iterator[Painter]:
        """With a frame, that one begins, and textures that were lent for the last are taken back."""
        workspace = self.workspace
        painter = Painter(workspace, frame or Frame(1, 1), self._history)
        with self.context.active(), showing(frame), painter.active():
            if frame:
                workspace.next_frame()
            yield painter

    def _record(self, name: str) -> None:
        if self.profile is not None:
            gl.Finish()
            start, self._lap = self._lap, clock.perf_counter()
            self.profile.add(name, self._lap - start)

    def submit(self, shot: Shot, out: Pixels) -> Callable[[], None]:
        """Starts to fill `out`, and returns the call that finishes. A GPU works on in between."""
        with self.painting(shot.frame) as painter:
            download = self._download(self.draw(painter, shot, out)[1], out, shot.order)
            self._record("read back")

        def finish() -> None:
            if self.context.capabilities.hardware_path:
                with self.context.active():
                    self._lap = clock.perf_counter()
                    download()
                    self._record("copy out")

        return finish

    def _download(self, result: RenderTexture | BlockTarget, out: Any, order: str = "rgb") -> Callable[[], None]:
        if isinstance(result, BlockTarget):
            return result.download()
        return self.workspace.transfers.download([(result, out[::-1])], order == "bgr")

    def read(self, painter: Painter, texture: RenderTexture, out: Pixels) -> None:
        """Fills `out` from a texture of its size."""
        result: RenderTexture | BlockTarget = texture
        if isinstance(out, Planes):
            result, transfer = BlockTarget(self.workspace, out), Transfer(texture.size, texture.size, writes="blocks")
            plan = compiled(self.workspace, Outline([], Mode(), texture.size, None), transfer)
            painter.draw(plan, [], texture, result, {"pf_from_rgb": out.encoding.from_rgb()})
        self._download(result, out)()

    def draw(
        self, painter: Painter, shot: Shot, out: Pixels | None, shows_input: bool = False
    ) -> tuple[RenderTexture | None, RenderTexture | BlockTarget]:
        """The input if it `shows_input`, and the result in a form that suits `out`."""
        workspace, pixels, outline = self.workspace, shot.pixels, shot.outline
        workspace.pool.check_size(*outline.input_size)
        size = outline.place.size if out is None else size_of(out)
        transfer = transfer_for(pixels, out, size, workspace.float_format)._replace(shows_input=shows_input)
        if shot.later:
            compiled(workspace, shot.later, transfer, shot.lead)
        plan = compiled(workspace, outline, transfer, shot.lead)
        cover = plan.covering_node if shot.frame.opaque and not shows_input else None
        if cover is not None and outline.uses[cover].description.is_plain:
            workspace.program(FULL_SCREEN, plan.steps[0].fragment)  # kept ready, so that a fade compiles nothing
            plan = compiled(workspace, outline, transfer._replace(reads="nothing"), shot.lead)
        self._lap = clock.perf_counter()

        src: RenderTexture | None = None
        converters: dict[str, Any] = {}
        if (reads := plan.steps[0].reads) == "nothing":
            pass
        elif isinstance(pixels, Planes):
            converters = upload_planes(workspace, pixels, as_blocks=reads == "blocks")
        else:
            src = workspace.pool.acquire(*outline.input_size, FORMAT_OF[pixels.dtype])
            workspace.transfers.upload(pixels[::-1], src, shot.order == "bgr")
        self._record("upload")

        dst: RenderTexture | BlockTarget
        if isinstance(out, Planes):
            dst, converters["pf_from_rgb"] = BlockTarget(workspace, out), out.encoding.from_rgb()
        else:
            dst = workspace.pool.acquire(*size, transfer.out_format)
        shown = painter.draw(plan, outline.uses, src, dst, converters, None if self.profile is None else self._record)
        self._drawn = painter.passes
        return shown, dst
