"""Everywhere that a live run's picture goes, but for the window. Once they have begun, none of them ends the run."""

import functools
import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ...errors import MediaError
from ...files.staging import Guard
from ...graph.draw import RenderTexture, Size
from ...graph.renderer import Renderer
from ...media.sound.playback import Silence
from ...media.writing import live_sinks
from ...media.writing.outputs import claimed
from ...sound.ring_buffer import RingBuffer
from ..messages import Messages
from ..sources.feed import Feed
from ..sources.own_loop import OwnLoop
from .destination import Destination
from .sender import ReconnectingSender, Sender


def unused_name(stem: str, suffix: str) -> str:
    names = (f"{stem}{f'-{n}' * (n > 1)}{suffix}" for n in itertools.count(1))
    return next(name for name in names if not Path(name).exists())


def fresh_name(extension: str) -> str:
    return unused_name(time.strftime("postfx-%Y%m%d-%H%M%S"), f".{extension}")


class Outputs:
    def __init__(
        self,
        feed: Feed | OwnLoop,
        messages: Messages,
        destinations: Sequence[Destination] = (),
        is_watched: bool = False,
        bitrate: int | None = None,
    ) -> None:
        """It `is_watched` if the picture is shown as well. Each output is opened with the first frame."""
        self._feed, self._messages, self._bitrate = feed, messages, bitrate
        self._has_others = bool(destinations or is_watched)
        self._unopened = list(destinations)
        self._senders: list[Sender] = []
        self._record: Callable[[Size], Sender] | None = None
        self._recording: Sender | None = None
        self._claim = ExitStack()
        self._must_record = False

    def _sender(self, destination: Destination, size: Size) -> Sender:
        output = destination.plan(size, self._feed.rate, self._bitrate)
        sound: RingBuffer | Silence | None = self._feed.ring_buffer if destination.has_sound else None
        if sound is None and destination.needs_sound:
            sound = Silence()
        return ReconnectingSender(destination.name, output, destination.open, sound, self._messages.complain)

    @property
    def is_recording(self) -> bool:
        return self._record is not None

    @property
    def recorded_seconds(self) -> float:
        return self._recording.seconds if self._recording else 0.0

    @property
    def is_behind(self) -> bool:
        return any(sender.is_behind for sender in (*self._senders, self._recording) if sender)

    def send(self, renderer: Renderer, picture: RenderTexture, size: Size, stamp: float) -> None:
        while self._unopened:
            self._senders.append(self._sender(self._unopened.pop(0), size))
        for sender in self._senders:
            sender.send(renderer, picture, size, stamp)
        if self._record:
            self._recording = self._recording or self._record(size)
            with self._ending_on_failure(self._recording):
                self._recording.send(renderer, picture, size, stamp)

    @contextmanager
    def _ending_on_failure(self, recording: Sender) -> Iterator[None]:
        try:
            yield
        except MediaError as error:
            self._recording = self._record = None
            self._claim.close()
            said = f"{error} The recording ends there, and is whole." if recording.has_opened else str(error)
            if not self._has_others or (self._must_record and not recording.has_opened):
                raise MediaError(said) from None
            self._messages.complain(said)

    def start_recording(self, name: str, guard: Guard, is_required: bool = False) -> None:
        """If it `is_required`, a file that cannot be begun ends the run."""
        self._claim.enter_context(claimed(name, "video", guard))
        format, opener = live_sinks.recording_format(name), functools.partial(live_sinks.open_recording, guard=guard)
        feed, self._must_record = self._feed, is_required
        self._record = lambda size: Sender(
            name, live_sinks.plan_recording(format, size, feed.rate), opener, feed.ring_buffer
        )

    def stop_recording(self, hold_until: float | None) -> str | None:
        """Returns the name of the file, if there is one and all went well."""
        recording, self._recording, self._record = self._recording, None, None
        with self._claim:
            if recording:
                with self._ending_on_failure(recording):
                    recording.close(hold_until)
                    return recording.name
        return None

    def close(self, hold_until: float | None) -> None:
        with ExitStack() as stack:  # each is finished even if another fails; the recording first
            for sender in self._senders:
                stack.callback(sender.close, hold_until)
            self.stop_recording(hold_until)
