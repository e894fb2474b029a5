"""One chain at work on a run of frames: first all that needs no OpenGL, and then upload, draw and read back."""

import functools
import weakref
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..gl.arrays import Array, as_bytes, packed, read_only, visible
from ..gl.context import Context, shared_context
from ..gl.layers import Layers
from ..gl.planes import Pixels, Planes, size_of
from ..gl.resources import ResourceCache
from ..signals.audio_signal import SILENCE
from ..store.assets import Assets
from ..store.frame import Frame
from ..store.scheduler import Scheduler
from ..store.store import FrameStore
from .description import describe
from .draw import RenderTexture
from .executor import Executor
from .frame_graph import Downloads, FrameGraph, dry_run, record_output
from .graph import Graph, recording
from .profile import Profile, Stopwatch
from .record import Condition, without_waiting
from .settings import InputSettings, ToneMap

Finish = Callable[[], None]
"""Completes a read-back. Until it is called, the driver works on."""


class _Converter:
    """Draws the conversions alone, for signals and textures. It does not keep its renderer's owner alive."""

    def __init__(self, context: Context | None) -> None:
        self.context = context
        self.renderer: Renderer | None = None

    def _convert(self, pixels: Pixels, tone_map: ToneMap | None, out: Array) -> Array:
        self.renderer = self.renderer or Renderer(self.context)
        self.renderer.submit(self.renderer.prepare(None, InputSettings(True, True, tone_map), pixels, 0), out)
        return out

    @staticmethod
    def must_draw(pixels: Pixels, settings: InputSettings) -> bool:
        is_deep = isinstance(pixels, Planes) and pixels.planes[0].dtype != np.uint8
        return is_deep or bool(settings.tone_map or settings.hdr_in)

    def rgb(self, pixels: Pixels, order: str, settings: InputSettings) -> Array:
        """What signals see."""
        if self.must_draw(pixels, settings):
            out = np.empty((*size_of(pixels)[::-1], 4 if settings.has_alpha else 3), np.uint8)
            pixels = self._convert(pixels, settings.tone_map or settings.hdr_in, out)
        elif isinstance(pixels, Planes):
            from ..media.yuv import to_rgb  # planes come from a codec, which is loaded by now

            pixels = to_rgb(pixels, 4)
        pixels = as_bytes(pixels)
        return read_only(packed(visible(pixels) if settings.has_alpha else pixels, order, 4))

    def tone_mapped(self, pixels: Array, color: Any) -> Array:
        return self._convert(pixels, ToneMap.of(color), np.empty_like(pixels))


class Renderer:
    def __init__(self, context: Context | None = None, assets: Assets | None = None) -> None:
        """With no context it takes the shared one, when it first has something to draw."""
        self.profile: Profile | None = None
        """Set it to time each step, at the price of waiting for each."""
        self.mouse: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
        self.place_in_batch = (0, 1)
        self.assets = assets or Assets()
        self.store = FrameStore()
        self._context, self._converter = context, _Converter(context)
        self._executor: Executor | None = None
        self._time, self._index = 0.0, 0

    @property
    def context(self) -> Context:
        self._context = self._context or shared_context()
        return self._context

    @property
    def executor(self) -> Executor:
        if self._executor is None:
            with self.context.active():
                self._executor = Executor(ResourceCache(self.context))
            self._forgotten = weakref.finalize(self, self.context.delete_later, self._executor.resources.delete)
        return self._executor

    def close(self) -> None:
        self.forget()
        if self._converter.renderer:
            self._converter.renderer.close()
        if self._executor:
            with self.context.active():
                if self._forgotten.detach():
                    self._executor.resources.delete()

    def forget(self, is_film: bool = False) -> None:
        """The next frame is a first frame."""
        self.store.close()
        self.store, self._index = FrameStore(is_film), 0

    def add_frame(
        self,
        settings: InputSettings,
        pixels: Pixels,
        time: float,
        step: float | None = None,
        order: str = "rgb",
        reduced: Pixels | None = None,
        repeats: Frame | None = None,
        layers: Layers | None = None,
    ) -> Frame:
        """Puts the next frame in the store, where work on its signals may begin at once.

        `step` is by default the time since the last. `reduced` is a smaller copy, which is to be drawn in its place.
        """
        if self._context:
            self._context.check_process()
        if time < self._time and not self.store.is_film:
            self.forget()
        if step is None:
            step = time - self._time if self._index else 0.0
        # A call has no later frame, and the profile of a film times each signal as it is asked for.
        if self.store.scheduler is None and (settings.is_live or (self.store.is_film and self.profile is None)):
            self.store.scheduler = Scheduler()
        frame = Frame(
            *size_of(pixels),
            time=time,
            step=step,
            index=self._index,
            opaque=not settings.has_alpha,
            read_pixels=functools.partial(self._converter.rgb, pixels, order, settings),
            reads_by_drawing=self._converter.must_draw(pixels, settings),
            assets=self.assets,
            is_live=settings.is_live,
            place_in_batch=self.place_in_batch,
            tone_map=self._converter.tone_mapped,
            rate=settings.rate,
            source_rate=settings.source_rate,
            input_time=settings.input_time,
            model_every=settings.model_every,
            layers=layers or {},
            read_again=settings.read_again,
            seconds=None if self.profile is None else {},
            store=self.store,
        )
        if isinstance(pixels, Planes) and not (frame.reads_by_drawing or settings.has_alpha):
            frame.planes, frame.reduced_planes = pixels, reduced if isinstance(reduced, Planes) else None
        if reduced is not None and not frame.reads_by_drawing:
            frame.read_reduced = functools.partial(self._converter.rgb, reduced, order, settings)
        if settings.sound:
            heard = time / settings.sound_speed if settings.sound_time is None else settings.sound_time
            frame.sound = settings.sound, heard
        self._time, self._index = time, self._index + 1
        self.store.add(frame, repeats)
        return frame

    def resolve(self, graph: FrameGraph) -> None:
        """Works out signals and reads files, holding no GL lock."""
        self.assets.next_frame()
        frame = graph.frame
        frame.mouse = self.mouse
        try:
            graph.resolve()
            frame.store.declare(graph.signals, frame.rate)
        except BaseException:
            self.finish(graph)
            raise

    def prepare(
        self,
        chain: Any,
        settings: InputSettings,
        pixels: Pixels,
        time: float,
        order: str = "rgb",
        layers: Layers | None = None,
    ) -> FrameGraph:
        """`add_frame` and `resolve`, for a caller's picture, which does not wait for later ones."""
        frame = self.add_frame(settings, pixels, time, order=order, layers=layers)
        self.resolve(graph := FrameGraph(frame, chain, settings, pixels, order))
        plan = self.store.plan
        if plan.roots and plan.reach[0] < 0 and isinstance(pixels, np.ndarray):  # its owner may reuse it
            frame.read_pixels = functools.partial(self._converter.rgb, pixels.copy(), order, settings)
            self.store.drop_views_of(pixels, frame.index)
        return graph

    def finish(self, graph: FrameGraph) -> None:
        """Nothing more of the frame will be recorded."""
        if self.profile is not None:
            for name, seconds in (graph.frame.seconds or {}).items():
                self.profile.add(f"signal: {name}", seconds)
        graph.frame.store.finish(graph.frame.index, stays_in_view=graph.settings.is_live)

    def steps(
        self, graph: FrameGraph, out: Pixels | None, keeps_before: bool = False
    ) -> Generator[Condition, None, Downloads]:
        """Records and runs the graph, as far as it can go at a time."""
        executor, is_hardware = self.executor, self.context.capabilities.hardware_path
        executor.resources.pool.check_size(*size_of(graph.pixels))
        graph.use(executor)
        graph.stopwatch = None if self.profile is None else Stopwatch()
        try:
            if graph.has_skipped and not graph.frame.index:
                self._warm_up(graph, out)
            return (yield from self._run(graph, graph.record(out, is_hardware, keeps_before)))
        finally:
            self.finish(graph)

    def _run(
        self, graph: FrameGraph, recorder: Generator[Condition, None, Downloads]
    ) -> Generator[Condition, None, Downloads]:
        executor = self.executor
        while True:
            with self.context.active(), recording(graph):
                if graph.stopwatch:
                    graph.stopwatch.restart()
                downloads: Downloads | None = None
                try:
                    condition = next(recorder)
                except StopIteration as end:
                    downloads = end.value
                graph.run()
                if downloads is not None:
                    for texture in filter(None, [graph.before, *(texture for texture, _ in downloads)]):
                        executor.storage(texture)  # it may be the input itself
                    executor.resources.next_frame()
                    return downloads
            yield condition

    def _warm_up(self, graph: FrameGraph, out: Pixels | None) -> None:
        """Compiles the passes that the first frame leaves out, so that a fault in one is found now."""
        for signal in describe(graph.chain).all_signals:
            if signal.uses_audio:
                signal(graph.frame)  # a missing sound is named too
        frame = Frame(
            graph.frame.width, graph.frame.height, assets=self.assets, sound=graph.frame.sound or (SILENCE, 0)
        )
        whole = FrameGraph(frame, graph.chain, graph.settings, graph.pixels)
        whole.calls_users_code, whole.compiles = False, graph.compiles
        with self.context.active():
            for draw in dry_run(whole, out, self.context.capabilities.hardware_path).draws:
                self.executor.resources.program(draw.vertex, draw.fragment)

    def download(self, graph: FrameGraph, downloads: Downloads) -> None:
        with self.context.active():
            self.executor.download(downloads, graph.order == "bgr")
            if graph.stopwatch:
                graph.stopwatch.lap("read back")
        self._add_to_profile(graph.stopwatch)

    def download_later(self, graph: FrameGraph, downloads: Downloads) -> Finish:
        """For when the next frame will be recorded before this one is finished."""
        with self.context.active():
            complete = self.executor.download_later(downloads, graph.order == "bgr")
        return functools.partial(self._in_context, complete)

    def _in_context(self, work: Callable[[], None]) -> None:
        with self.context.active():
            work()

    def _add_to_profile(self, stopwatch: Stopwatch | None) -> None:
        if stopwatch and self.profile is not None:
            for step, seconds in stopwatch.seconds.items():
                self.profile.add(step, seconds)

    def submit(self, graph: FrameGraph, out: Pixels) -> None:
        """Fills `out`, or what `graph.out` has become."""
        with self.context.active():
            self.download(graph, without_waiting(self.steps(graph, out)))

    def draw(self, graph: FrameGraph, keeps_before: bool = False) -> RenderTexture:
        """For a screen."""
        ((texture, _),) = without_waiting(self.steps(graph, None, keeps_before))
        self._add_to_profile(graph.stopwatch)
        return texture

    @contextmanager
    def drawing(self, frame: Frame | None = None) -> Iterator[Graph]:
        """For draws that are no part of a frame's graph. They run when the block ends."""
        graph = Graph(frame or Frame(1, 1, opaque=True))
        graph.use(self.executor)
        with self.context.active(), recording(graph):
            yield graph
            graph.run()

    def read(self, texture: RenderTexture, out: Pixels) -> None:
        """Fills `out` from a texture of its size."""
        with self.drawing() as graph:
            downloads = record_output(texture, out)
            graph.run()
            self.executor.download(downloads)
