"""A program's own frames in place of a `Feed`. Each is asked for on the program's thread, and none is dropped."""

import logging
import math
import threading
import time
from dataclasses import replace
from fractions import Fraction

from ...graph.settings import input_settings
from ...media.convert import Converter
from ...media.reading.given import NAME, FrameSource
from ...media.source import MediaSource, Picture
from ...sound.ring_buffer import RingBuffer
from .feed import CapturedFrame, EndOfFeed


class OwnLoop:
    duration = None
    name, address, fault, patient_until = NAME, None, "", math.inf

    def __init__(self, source: MediaSource, microphone: RingBuffer | None) -> None:
        self.ring_buffer, self.rate, self.last_arrival = microphone, source.info.rate, time.perf_counter()
        self._source, self._settings = source, replace(input_settings(source), is_live=True, sound=microphone)
        self._pictures = (item for item in source.read() if isinstance(item, Picture))
        self._has_times = isinstance(source, FrameSource) and source.first_time is not None
        self._converter, self._thread, self._said = Converter(), threading.get_ident(), 0
        self._next: Picture | None = None
        self._zero: float | None = None
        """The moment at which the frames' time 0 was due."""
        self._late = Fraction(0)

    def take(self, timeout: float) -> CapturedFrame | None:
        """The next frame, once it is due."""
        if threading.get_ident() != self._thread:  # a window is being dragged, and the program is held up in that
            time.sleep(timeout)
            return None
        if (picture := self._next or next(self._pictures, None)) is None:
            raise EndOfFeed
        for notice in self._source.notices[self._said :]:
            logging.getLogger("postfx").warning(notice)
        self._next, self._said, self.last_arrival = picture, len(self._source.notices), time.perf_counter()
        if self._zero is None:
            self._zero = self.last_arrival - picture.time
        wait = self._zero + picture.time - self.last_arrival
        time.sleep(min(max(wait, 0), timeout))
        if wait > timeout:
            return None
        if wait < -picture.duration:  # frames do not hurry after a delay, and those without times follow the clock
            self._zero -= wait
            self._late += 0 if self._has_times else Fraction(-wait)
        self._next, now = None, time.perf_counter()
        settings = replace(self._settings, sound_time=now) if self.ring_buffer else self._settings
        drawable = self._converter.drawable(picture.frame)
        return CapturedFrame(replace(picture, time=picture.time + self._late, drawable=drawable), settings, now)

    def close(self) -> None:
        self._source.close()
