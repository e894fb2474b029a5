"""A live source: frames are captured on a thread, and only the newest is kept, so that delay never builds up."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ...errors import MediaError, ParameterError
from ...files.addresses import is_url, screen_of, without_secrets
from ...graph.settings import InputSettings, input_settings, light_notes
from ...media.capture.cameras import CameraSource, ask_permission
from ...media.capture.devices import camera_of, identities, same_camera
from ...media.capture.screens import ScreenSource, check_permitted
from ...media.convert import Converter
from ...media.reading.sources import open_source
from ...media.reading.video import VideoSource
from ...media.sound.passing import overheard
from ...media.sound.samples import Decoder
from ...media.sound.song import Song
from ...media.source import USUAL_SIZE, Framing, Item, MediaSource, Picture, fit_size
from ...media.timeline import at_rate, thinned
from ...sound.audio_source import RATE
from ...sound.ring_buffer import RingBuffer

_RETRY_SECONDS = 0.5
_RESTING_POLL = 0.1  # seconds
_PERMISSION_SECONDS = 30
_SOUND_AHEAD = Fraction(1, 5)  # seconds
_BEHIND = 0.25  # seconds that a file may make up for
_log = logging.getLogger("postfx")


@dataclass(frozen=True)
class CapturedFrame:
    picture: Picture
    """Its time counts from the first frame that was taken. For a file it is its own, and goes on when it loops."""
    settings: InputSettings
    moment: float
    """When it arrived, by `time.perf_counter`: on Windows the monotonic clock ticks only every 16 ms."""
    missed: int = 0
    """How many frames before it were never taken."""
    seeks: int = 0
    """How often the file had been sent to another time."""

    @property
    def stamp(self) -> float:
        """Its time for outputs, which follow the sound's clock if there is a sound."""
        return self.moment if self.settings.sound_time is None else self.settings.sound_time


class Feed:
    def __init__(
        self,
        name: str,
        framing: Framing,
        rate: Fraction | None,
        microphone: RingBuffer | None = None,
        is_wanted: bool = True,
    ) -> None:
        """A microphone takes the place of the source's own sound."""
        self.is_wanted = self._is_always_wanted = is_wanted
        """While it is not, the source is closed, and one black frame stands for it."""
        self.ring_buffer = microphone
        """Once there is a frame: its sound, if it has any."""
        self._has_microphone = microphone is not None
        self.name = without_secrets(name)
        self.rate = rate or Fraction(30)
        self.last_arrival = time.perf_counter()
        self.address, self._framing, self._asked_rate = name, framing, rate
        self._camera = camera_of(name)
        self._identities: dict[int, str] = {}
        """Of the cameras that were connected when it was first opened."""
        self._screen = screen_of(name)
        if self._screen is not None:
            check_permitted()
        self.fault = ""
        """Why it was last opened again."""
        self.patient_until = 0.0
        """Until then the user may be answering the system's question about the camera."""
        if self._camera is not None and ask_permission(self._camera):
            _log.warning(f"Waiting for {self.name}. If the system asks, allow this program to use it.")
            self.patient_until = time.perf_counter() + _PERMISSION_SECONDS
        self.duration: float | None = None
        """Of a file that can be sent to another time."""
        self._start: Fraction | None = None
        """Where it is to go."""
        self._seeks = 0
        self._newest: CapturedFrame | None = None
        self._error: Exception | None = None
        self._delivered = False
        self._said: set[str] = set()
        self._origin = Fraction(0)
        """What is added to the source's times."""
        self._zero: float | None = None
        """The moment at which a file's time 0 was due."""
        self._changed = threading.Condition()
        self._taken, self._stop = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="postfx-capture", daemon=True)
        self._thread.start()

    def take(self, timeout: float) -> CapturedFrame | None:
        """The newest frame that has not been taken. Raises what keeps the source from ever giving one."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._error, timeout)
            if self._error:
                raise self._error
            newest, self._newest = self._newest, None
            if newest and not self._taken.is_set():
                newest = self._timed(newest, time.perf_counter())
                self._taken.set()
            return newest

    @property
    def has_frame(self) -> bool:
        return self._newest is not None

    def _timed(self, frame: CapturedFrame, moment: float) -> CapturedFrame:
        heard_at = moment if self._has_microphone else frame.settings.sound_time
        return replace(frame, moment=moment, settings=replace(frame.settings, sound_time=heard_at))

    def seek(self, time: float) -> None:
        self._start = Fraction(min(max(time, 0), max((self.duration or 0) - 1.5 / self.rate, 0)))

    def close(self) -> None:
        self._stop.set()
        self._taken.set()
        self._thread.join(0.5)

    def _run(self) -> None:
        while not self._stop.is_set():
            if not self.is_wanted:
                self._rest()
                continue
            try:
                with self._open() as source:
                    self._play(source)
            except Exception as error:
                # A stream may not be up yet, and a camera that has worked may be plugged in again.
                is_device = self._camera is not None or self._screen is not None
                may_return = is_url(self.address) or (is_device and (self._delivered or not self._is_always_wanted))
                if not (
                    isinstance(error, (MediaError, ParameterError))
                    and (may_return or time.perf_counter() < self.patient_until)
                ):
                    with self._changed:
                        self._error = error
                        self._changed.notify()
                    return
                self.fault = str(error).replace(self.address, self.name)
                self._stop.wait(_RETRY_SECONDS)

    def _rest(self) -> None:
        """Each side of it counts as a seek, so that no pass carries anything across."""
        width, height = fit_size(self._framing.size, 16, 9)
        if self._framing.is_for_result(USUAL_SIZE):
            width, height = USUAL_SIZE
        blank = Picture(None, Fraction(0), 1 / self.rate, drawable=np.zeros((height, width, 3), np.uint8))
        with self._changed:
            settings = InputSettings(specialized=True, is_live=True)
            self._newest = CapturedFrame(blank, settings, time.perf_counter(), seeks=self._seeks + 1)
            self._seeks += 2
            self._changed.notify()
        while not (self.is_wanted or self._stop.wait(_RESTING_POLL)):
            pass

    def _open(self) -> MediaSource:
        if self._screen is not None:
            return ScreenSource(self.address, self._screen, self._framing, self._asked_rate)
        if self._camera is not None:
            return CameraSource(self.address, self._device(self._camera), self._framing, self._asked_rate)
        if not is_url(self.address):
            return open_source(self.address, self._framing, self._asked_rate, length=Fraction(10**9))
        source = VideoSource(self.address, self._framing, promptly=True)
        if source.is_live:
            _log.info(f"{self.name} gives {source.stream.codec_context.width}x{source.stream.codec_context.height}")
        return source

    def _device(self, first: int | str) -> int | str:
        """A camera may come back under another number, and no other may go on air in its place."""
        if isinstance(first, str):
            return first
        if not self._delivered:
            self._identities = identities()
            return first
        if (number := same_camera(first, self._identities, identities())) is None:
            raise MediaError(f"{self.name} is unplugged.")
        return number

    def _play(self, source: MediaSource) -> None:
        """One time through a file, or a camera or stream until it fails."""
        converter, settings = Converter(), replace(input_settings(source), is_live=True)
        source.notices += light_notes(settings, self.name)
        if not (source.is_live or self._asked_rate):
            self.rate = source.info.rate
        if isinstance(source, VideoSource) and source.info.duration and os.path.isfile(self.address):
            self.duration = float(source.info.duration)
        with self._changed:
            if self._start is not None:  # it waits again for its first frame to be taken, so that a pause shows that
                self._seeks, self._zero, self._newest = self._seeks + 1, None, None
                self._taken.clear()
            start, self._start = self._start or Fraction(0), None
        self._origin -= start
        items, play_until = self._with_sound(source, start)
        if self._asked_rate:
            items = (thinned if source.is_live else at_rate)(items, self._asked_rate)
        pictures = (
            replace(item, drawable=converter.drawable(item.frame))
            for item in items
            if isinstance(item, Picture) and (not start or item.time + item.duration > start)
        )
        for picture in self._as_they_come(pictures) if source.is_live else self._paced(pictures, play_until, start):
            for notice in [notice for notice in source.notices if notice not in self._said]:
                self._said.add(notice)
                _log.warning(notice.replace(self.address, self.name))
            with self._changed:
                self.last_arrival, self._delivered = time.perf_counter(), True
                heard_at = float(picture.time + (0 if source.is_live else self._origin)) if self.ring_buffer else None
                in_file = None if source.is_live else float(picture.time)
                heard = replace(settings, sound=self.ring_buffer, sound_time=heard_at, input_time=in_file)
                missed = self._newest.missed + 1 if self._newest else 0
                timed = replace(picture, time=self._origin + picture.time)
                captured = CapturedFrame(timed, heard, self.last_arrival, missed, self._seeks)
                self._newest = self._timed(captured, self.last_arrival)
                self._changed.notify()
            if self._stop.is_set() or not self.is_wanted:
                return
        if self.address == "-":
            raise EndOfFeed
        if source.is_live:
            raise MediaError(f"{self.name} has ended.")

    def _with_sound(self, source: MediaSource, start: Fraction) -> tuple[Iterator[Item], Callable[[Fraction], None]]:
        """Its items, and a call that puts a file's sound on the tape as far as a time."""
        track, shift = source.extras().sound, 0.0 if source.is_live else float(self._origin)
        if track and self._has_microphone:
            source.note(f"The microphone takes the place of the sound of {self.name}.")
        if not track or self._has_microphone:
            return source.read(start), lambda _: None
        ring_buffer = self.ring_buffer = self.ring_buffer or RingBuffer()
        if not os.path.isfile(self.address):
            return overheard(source.read(tracks=True), track, ring_buffer, shift, source.is_live), lambda _: None
        song = Song(self.address)  # read apart, since frames may be minutes from one another
        if start:
            song.go_to(start)
        decoder = Decoder(song.track, ring_buffer.write)

        def play_until(time: Fraction) -> None:
            decoder.hear(song.until(time + _SOUND_AHEAD), shift)
            ring_buffer.fall_silent(round((time + shift + _SOUND_AHEAD / 2) * RATE))

        return source.read(start), play_until

    def _as_they_come(self, pictures: Iterable[Picture]) -> Iterator[Picture]:
        for picture in pictures:
            if not self._taken.is_set():
                self._origin = -picture.time
            yield picture

    def _paced(
        self, pictures: Iterable[Picture], play_until: Callable[[Fraction], None], start: Fraction
    ) -> Iterator[Picture]:
        """At the pace of their timestamps, from when the first is taken."""

        def wait_for(due: Fraction) -> bool:
            while self._zero is not None:
                now = time.perf_counter() - self._zero - self._origin
                play_until(min(Fraction(now) + _SOUND_AHEAD, due))
                if now >= due:
                    self._zero += max(now - due - _BEHIND, 0)
                    break
                if self._stop.wait(min(due - now, float(_SOUND_AHEAD))) or self._start is not None:
                    return False
            play_until(due)
            return True

        end = start
        try:
            for picture in pictures:
                if not wait_for(picture.time):
                    return
                yield picture
                end = picture.time + picture.duration
                if self._start is not None:
                    return
                if self._zero is None:
                    self._taken.wait()
                    self._zero = time.perf_counter() - self._origin - picture.time
            if end == start:
                self._stop.wait(_RETRY_SECONDS)
            wait_for(end if self.address == "-" else end - _SOUND_AHEAD / 2)  # a file is opened again in good time
        finally:
            self._origin += end


class EndOfFeed(Exception):
    """A pipe has closed. Nothing is wrong, and nothing more will come."""
