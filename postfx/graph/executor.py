"""Runs draws. Use it with its context active."""

import functools
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from ..errors import PostFXError
from ..gl import staging
from ..gl.api import gl
from ..gl.arrays import Array
from ..gl.draw import TextureBinding, draw_call, end_draws
from ..gl.host import HostTexture
from ..gl.pixel_buffers import BufferedTransfers
from ..gl.resources import ResourceCache
from ..gl.samplers import volume_name
from ..gl.screen import Screen
from ..gl.texture import GLTexture
from .draw import Draw, Read, RenderTexture, Upload
from .profile import Stopwatch


class Executor:
    def __init__(self, resources: ResourceCache) -> None:
        self.resources = resources
        self._put_off: deque[Callable[[], None]] = deque()
        """A software driver's read-backs, which wait for it and must come before the next draw."""

    def run(self, draws: deque[Draw], texture_of: Callable[[Any], RenderTexture], stopwatch: Stopwatch | None) -> None:
        """Empties the queue as it goes, so that each picture's memory is free after the last draw that reads it."""
        while draws and self._put_off:
            self._put_off.popleft()()
        while draws:
            self._run(draws.popleft(), texture_of, stopwatch)
        end_draws()

    def _run(self, draw: Draw, texture_of: Callable[[Any], RenderTexture], stopwatch: Stopwatch | None) -> None:
        resources, target = self.resources, draw.target
        program = resources.program(draw.vertex, draw.fragment)
        sources: list[RenderTexture] = []  # which hold their memory until the draw is made
        bindings: list[TextureBinding] = []
        for name, is_volume in program.samplers:
            value = draw.reads.get(name) or draw.values.get(name)
            value, filter, wrap = value[:3] if isinstance(value, Read) else (value, "linear", "clamp")
            if is_volume:
                bindings.append((gl.TEXTURE_3D, volume_name(resources, value), filter, wrap))
                continue
            if isinstance(value, HostTexture):
                bindings.append((value.kind, value.name, filter, wrap))
                continue
            sources.append(source := texture_of(value))
            if source is target:
                raise PostFXError("A draw cannot read the texture that it writes. Go through a temporary().")
            storage = self.storage(source)
            bindings.append((storage.kind, storage.name, filter, wrap))
        kept_images = {name: self.storage(image) for name, image in draw.images.items()}  # clearing one binds it
        if stopwatch:
            stopwatch.lap("upload")

        corner = 0, 0
        if isinstance(target, RenderTexture):
            storage = self.storage(target, is_target=True)
            if draw.clear_alpha is not None:
                storage.clear(draw.clear_alpha)
            storage.bind_target(draw.layer)
        elif isinstance(target, tuple):
            resources.bind_targets(tuple(self.storage(each, is_target=True) for each in target))
        elif isinstance(target, Screen):
            target.bind_target()
            corner = target.left, target.bottom
        program.use(draw.values)
        images = [kept_images.get(name) or storage for name in program.images]  # a compute shader's result
        draw_call(resources, program, bindings, (*corner, *draw.size), draw.state, draw.mesh, images, draw.groups)
        if draw.unpacks_to:
            halves, texture, first_row = draw.unpacks_to
            resources.transfers.interleave([*map(self.storage, halves)], self.storage(texture, True), first_row)
        if stopwatch:
            stopwatch.lap_draw(draw.label)

    def storage(self, texture: RenderTexture, is_target: bool = False) -> GLTexture:
        """Its memory, which is taken and filled when it is first needed."""
        pool, upload = self.resources.pool, texture._upload
        if texture._storage:
            if texture._storage.pool is not pool:
                raise PostFXError("A render texture belongs to the chain that made it. Use self.buffer() to keep one.")
        elif upload and upload.constant is not None:
            # The entry holds the array, so that no other can take its id.
            return self.resources.cached(
                ("array", id(upload.constant)),
                lambda: (self._uploaded(upload), upload.constant),
                lambda entry: pool.release(entry[0]),
            )[0]
        elif upload:
            texture._storage, texture._upload = self._uploaded(upload), None
        else:
            texture._storage = pool.acquire(texture.width, texture.height, texture.format, texture._layers)
            if texture._starts_clear or not is_target:
                texture._storage.clear()
        return texture._storage

    def _uploaded(self, upload: Upload) -> GLTexture:
        height, width = upload.rows.shape[:2]
        storage = self.resources.pool.acquire(width, height, upload.format)
        staging.upload(self.resources, upload.rows, storage, upload.bgr)
        return storage

    def download(self, pairs: Sequence[tuple[RenderTexture, Array]], bgr: bool = False) -> None:
        """Fills each array, bottom row first."""
        for texture, rows in pairs:
            staging.download(self.resources, self.storage(texture), rows, bgr)

    def download_later(self, pairs: Sequence[tuple[RenderTexture, Array]], bgr: bool = False) -> Callable[[], None]:
        """The result finishes that. Until then the driver draws on, while later frames are recorded."""
        if isinstance(transfers := self.resources.transfers, BufferedTransfers):
            return transfers.start_download([(self.storage(texture), rows) for texture, rows in pairs], bgr)
        read = functools.partial(self.download, pairs, bgr)

        def finish() -> None:
            while read in self._put_off:
                self._put_off.popleft()()

        gl.Flush()
        self._put_off.append(read)
        return finish
