"""The cameras, screens and URLs that a live run uses as textures. Each has its own reader, and none is waited for."""

import time
from dataclasses import dataclass, field, replace

import numpy as np

from ...chain.chain import Chain
from ...errors import PostFXError
from ...gl.arrays import Array, read_only
from ...gl.context import Context
from ...graph.description import describe
from ...graph.renderer import Renderer
from ...media.source import Framing
from ...signals.live_source import LiveSource
from ...store.assets import Assets
from ...store.knobs import Knobs
from ..faults import FAULTS, named
from ..messages import Messages
from ..quality import Level
from ..sources.feed import Feed
from .study import Studied, Study

_NOTHING = read_only(np.zeros((9, 16, 4), np.uint8))
_FIRST_WAIT = 4.0  # seconds for its first frame, before the run has begun
_UNUSED = 3.0  # seconds after which a source is closed, so that a camera's light goes off
_MOST_SOURCES = 8


@dataclass
class _Reader:
    study: Study | None = None
    feed: Feed | None = None
    newest: Studied | None = None
    used_at: float = 0.0

    def close(self) -> None:
        if self.feed:
            self.feed.close()
        if self.study:
            self.study.close()
        self.feed = self.study = None


@dataclass
class _Layer:
    """One use of a source, with its own passes."""

    chain: Chain
    renderer: Renderer
    picture: Array = field(default_factory=lambda: _NOTHING)
    shows: Studied | None = None
    used_at: float = 0.0
    has_failed: bool = False

    def draw(self, frame: Studied) -> None:
        picture, settings = frame.captured.picture, replace(frame.arrival.settings, holds_alpha=True)
        graph = self.renderer.prepare(
            self.chain, settings, picture.drawable, float(picture.time), reduced=frame.reduced, studied=frame.frame
        )
        result = np.empty((*graph.size[::-1], 3 if graph.frame.opaque else 4), np.uint8)
        self.renderer.submit(graph, result)()
        self.picture = read_only(result)


class SideSources:
    def __init__(self, main_address: str | None, context: Context, messages: Messages, knobs: Knobs) -> None:
        self.main: Studied | None = None
        """The run's own frame. A camera cannot be opened twice, so a texture that names it gets this."""
        self.level = Level()
        self.has_begun = False
        """Until then a fault is raised; afterwards it is said, and the last picture is held."""
        self._main_address, self._context, self._messages = main_address, context, messages
        self._knobs = knobs
        self._readers: dict[str, _Reader] = {}
        self._layers: dict[LiveSource, _Layer] = {}

    @property
    def in_use(self) -> bool:
        return bool(self._readers)

    def picture(self, source: LiveSource) -> Array:
        """Only a frame that has been through all of the source's passes is ever given."""
        if (layer := self._layers.get(source)) is None:
            renderer = Renderer(self._context, Assets(self._messages.complain))
            renderer.assets.knobs = self._knobs
            layer = self._layers[source] = _Layer(Chain(*source.passes), renderer)
        layer.used_at = time.perf_counter()
        try:
            frame = self.main if source.address == self._main_address else self._newest(source.address)
            if frame and frame is not layer.shows:
                layer.shows = frame
                layer.draw(frame)
        except FAULTS as error:
            if not self.has_begun:
                raise
            if not layer.has_failed:
                self._messages.complain(named(error))
            layer.has_failed = True
        return layer.picture

    def _newest(self, address: str) -> Studied | None:
        is_new = address not in self._readers
        if is_new and len(self._readers) >= _MOST_SOURCES:
            raise PostFXError(f"A live run takes at most {_MOST_SOURCES} sources as textures.")
        reader = self._readers.setdefault(address, _Reader())
        reader.used_at = time.perf_counter()
        if is_new:
            reader.feed = Feed(address, Framing(), None)
            reader.study = Study(reader.feed)
        if study := reader.study:
            chains = [layer.chain for source, layer in self._layers.items() if source.address == address]
            study.level = self.level
            study.signals = [signal for signal in describe(Chain(*chains)).all_signals if signal.runs_a_model]
            reader.newest = study.take(_FIRST_WAIT if is_new and not self.has_begun else 0) or reader.newest
        return reader.newest

    def close_unused(self, frame_began: float) -> None:
        """Call it after a frame is drawn."""
        limit = frame_began - _UNUSED
        for address in [address for address, reader in self._readers.items() if reader.used_at < limit]:
            self._readers.pop(address).close()
        for source in [source for source, layer in self._layers.items() if layer.used_at < limit]:
            self._layers.pop(source).renderer.close()

    def close(self) -> None:
        for reader in self._readers.values():
            reader.close()
        for layer in self._layers.values():
            layer.renderer.close()
