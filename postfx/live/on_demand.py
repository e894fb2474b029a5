"""The loop of a run whose source is open only while a program reads the virtual camera."""

import logging
import math
import time

from ..media.capture.readers import Readers
from .engine.session import Session
from .outputs.destination import Destination
from .outputs.kinds.virtual_camera import VirtualCamera
from .sources.feed import Feed

_NAP = 0.5  # seconds
_FLUSH = 1.5  # seconds of blank frames, so that the device keeps no picture for its next reader
_LINGER = 1.0  # seconds; a program may close a camera and open it again to change its format
_log = logging.getLogger("postfx")


class OnDemand:
    def __init__(self, session: Session, camera: Destination) -> None:
        assert isinstance(session.feed, Feed) and isinstance(camera, VirtualCamera)
        self._session, self._feed, self._camera = session, session.feed, camera
        self._readers: Readers | None = None
        self._read_at = -math.inf
        self._flush_until = time.monotonic() + _FLUSH
        self._fault = ""

    def step(self) -> bool:
        if self._readers is None and self._camera.device:
            self._readers = Readers(self._camera.device)
            _log.info(f"Waiting for a program to read {self._camera.device}")
        feed = self._feed
        is_idle = not feed.is_wanted and self._session.frames > 0 and time.monotonic() > self._flush_until
        if self._readers and self._readers.is_read(_NAP if is_idle else 0):
            self._read_at = time.monotonic()
        if (is_wanted := time.monotonic() < self._read_at + _LINGER) != feed.is_wanted:
            feed.is_wanted, self._flush_until = is_wanted, time.monotonic() + _FLUSH
            _log.info(f"{feed.name} is {'on' if is_wanted else 'off'}")
        if feed.fault != self._fault:
            self._fault = feed.fault
            _log.warning(f"Waiting for {feed.name}. {feed.fault}")
        if not (is_idle and self._readers) or feed.has_frame:
            has_drawn = self._session.step(0.01)
            if has_drawn or is_idle:
                self._flush_until = time.monotonic() + _FLUSH
        return True

    def close(self) -> None:
        if self._readers:
            self._readers.close()
