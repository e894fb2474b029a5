"""The cameras, screens and URLs that a live run uses as textures. Each has its own reader, and none is waited for."""

import time
from dataclasses import dataclass, replace

import numpy as np

from ...chain.chain import Chain
from ...errors import PostFXError
from ...gl.arrays import Array, read_only
from ...gl.context import Context
from ...graph.renderer import Renderer
from ...media.source import Framing
from ...signals.live_source import LiveSource
from ...store.assets import Assets
from ...store.knobs import Knobs
from ..faults import FAULTS, named
from ..messages import Messages
from ..quality import Level
from ..sources.feed import CapturedFrame, Feed
from .intake import Intake

_NOTHING = read_only(np.zeros((9, 16, 4), np.uint8))
_FIRST_WAIT = 4.0  # seconds for its first frame, before the run has begun
_UNUSED = 3.0  # seconds after which a source is closed, so that a camera's light goes off
_MOST_SOURCES = 8


@dataclass
class _Reader:
    feed: Feed | None = None
    newest: CapturedFrame | None = None
    used_at: float = 0.0

    def close(self) -> None:
        if self.feed:
            self.feed.close()


class _Use:
    """Of a source, with its own passes."""

    def __init__(self, chain: Chain, renderer: Renderer, is_in_step: bool) -> None:
        """If it `is_in_step`, each frame is waited for."""
        self.renderer, self.picture = renderer, _NOTHING
        self.used_at, self.has_failed = 0.0, False
        self._chain, self._patience = chain, None if is_in_step else 0
        self._intake = Intake(renderer, self._capture)
        self._offered: CapturedFrame | None = None
        self._last: CapturedFrame | None = None

    def _capture(self, timeout: float) -> tuple[CapturedFrame, float] | None:
        if self._offered is None or self._offered is self._last:
            return None
        captured = self._last = self._offered
        return replace(captured, settings=replace(captured.settings, holds_alpha=True)), float(captured.picture.time)

    def update(self, newest: CapturedFrame | None, level: Level) -> None:
        self._offered, self._intake.level = newest, level
        if self._intake.advance(self._patience):
            graph = self._intake.graph(self._chain)
            result = np.empty((*graph.size[::-1], 3 if graph.frame.opaque else 4), np.uint8)
            self.renderer.submit(graph, result)
            self.picture = read_only(result)


class SideSources:
    def __init__(self, main_address: str | None, context: Context, messages: Messages, knobs: Knobs) -> None:
        self.main: CapturedFrame | None = None
        """The run's own frame. A camera cannot be opened twice, so a texture that names it gets this."""
        self.level = Level()
        self.has_begun = False
        """Until then a fault is raised; afterwards it is said, and the last picture is held."""
        self._main_address, self._context, self._messages = main_address, context, messages
        self._knobs = knobs
        self._readers: dict[str, _Reader] = {}
        self._uses: dict[LiveSource, _Use] = {}

    @property
    def in_use(self) -> bool:
        return bool(self._readers)

    def picture(self, source: LiveSource) -> Array:
        """Only a frame that has been through all of the source's passes is ever given."""
        is_main = source.address == self._main_address
        if (use := self._uses.get(source)) is None:
            renderer = Renderer(self._context, Assets(self._messages.complain))
            renderer.assets.knobs = self._knobs
            use = self._uses[source] = _Use(Chain(*source.passes), renderer, is_in_step=is_main)
        use.used_at = time.perf_counter()
        try:
            use.update(self.main if is_main else self._newest(source.address), self.level)
        except FAULTS as error:
            if not self.has_begun:
                raise
            if not use.has_failed:
                self._messages.complain(named(error))
            use.has_failed = True
        return use.picture

    def _newest(self, address: str) -> CapturedFrame | None:
        is_new = address not in self._readers
        if is_new and len(self._readers) >= _MOST_SOURCES:
            raise PostFXError(f"A live run takes at most {_MOST_SOURCES} sources as textures.")
        reader = self._readers.setdefault(address, _Reader())
        reader.used_at = time.perf_counter()
        if is_new:
            reader.feed = Feed(address, Framing(), None)
        if feed := reader.feed:
            reader.newest = feed.take(_FIRST_WAIT if is_new and not self.has_begun else 0) or reader.newest
        return reader.newest

    def close_unused(self, frame_began: float) -> None:
        """Call it after a frame is drawn."""
        limit = frame_began - _UNUSED
        for address in [address for address, reader in self._readers.items() if reader.used_at < limit]:
            self._readers.pop(address).close()
        for source in [source for source, use in self._uses.items() if use.used_at < limit]:
            self._uses.pop(source).renderer.close()

    def close(self) -> None:
        for reader in self._readers.values():
            reader.close()
        for use in self._uses.values():
            use.renderer.close()
