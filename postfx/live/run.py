"""Opening all that a show names, and going round until it ends."""

import logging
import os
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from ..errors import MediaError
from ..files.staging import Guard
from ..gl.context import shared_context, window_context
from ..gl.layers import LayerFeed
from ..graph.description import describe
from ..graph.files_used import all_files
from ..graph.notes import reaching_back
from ..media.capture.microphones import Microphone
from ..media.capture.midi import MidiInputs
from ..media.options import parse_amount, parse_rate
from ..media.reading.given import given_source
from ..media.source import fit_size
from ..media.writing import live_sinks
from ..media.writing.outputs import check_target
from ..store.knobs import Knobs
from .control.commands import Commands
from .control.link import Link, Listener
from .control.remote import Remote
from .control.saving import Saver
from .engine.session import Session
from .messages import Messages
from .on_demand import OnDemand
from .outputs.destination import Destination
from .outputs.kinds import destination, virtual_camera
from .outputs.outputs import Outputs
from .setup.looks import Looks
from .setup.show import Show
from .sources.feed import EndOfFeed, Feed
from .sources.own_loop import OwnLoop

_GIVE_UP_SECONDS, _AWAY_SECONDS = 10, 2
_log = logging.getLogger("postfx")


def run_show(show: Show, remote: Remote | None = None, is_announced: bool = False) -> int:
    """Returns the number of frames drawn. If it `is_announced`, it first says what it opens and where it sends."""
    remote = remote or Remote()
    try:
        return _run(show, remote, is_announced)
    finally:
        remote._end()


def _run(show: Show, remote: Remote, is_announced: bool) -> int:
    show.check()
    if show.on_demand:
        show.check_on_demand()
    looks, layers = Looks(show.looks, show.fade), LayerFeed(show.layers, show.order)
    if show.look is not None:
        looks.choose(looks.key_of(show.look), at_once=True)
    destinations = _checked_outputs(show, looks)
    for line in show.summary(looks) if is_announced else ():
        _log.warning(line, extra={"is_plain": True})

    for note in reaching_back(describe(show.chain)):
        _log.warning(note)

    with ExitStack() as stack, suppress(EndOfFeed):
        listener = stack.enter_context(closing(Listener(*show.endpoints))) if any(show.endpoints) else None
        knobs = Knobs(has_midi=bool(show.midi), has_osc=show.endpoints[1] is not None)
        if show.midi:
            stack.enter_context(closing(MidiInputs("" if show.midi is True else str(show.midi), knobs.turn)))
        if listener:
            listener.wait_until_listening()
        feed, messages = _open_feed(show, stack), Messages()
        if show.has_window:
            from .window.controls import Controls  # these load GLFW, which a server may not be able to
            from .window.window import Window

            size = fit_size(show.framing.size, 960, 540)
            window = stack.enter_context(closing(Window(size, show.monitor, show.mirror_preview)))
        is_watched = show.has_window or bool(show.endpoints[0])
        outputs = Outputs(feed, messages, destinations, is_watched, parse_amount(show.bitrate, "bitrate"))
        context = window_context() if show.has_window else shared_context()
        session = Session(show.chain, feed, context, outputs, looks, show.quality, messages, knobs, layers)
        session.framing = show.framing
        stack.callback(session.close, hold_last_frame=show.has_window)
        commands = Commands(show, session)
        stack.callback(commands.own_files.uploads.close)
        saver = Saver(show, commands.editor, looks, commands.own_files.uploads)
        stack.callback(saver.keep_unsaved_edits)
        if show.record:
            outputs.start_recording(os.fspath(show.record), Guard(show.overwrite), is_required=True)
        if show.has_window:
            step = stack.enter_context(closing(Controls(window, commands, saver))).step
            if show.fullscreen or show.monitor is not None:
                window.toggle_full_screen()
        elif show.on_demand:
            step = stack.enter_context(closing(OnDemand(session, destinations[-1]))).step
        else:
            step = _Unseen(session, gives_up=show.frames is not None).step
        remote.address = listener.page.url(listener.key) if listener and listener.page else None
        remote._begin(commands)
        link = stack.enter_context(closing(Link(listener, commands, remote))) if listener else None
        if link:
            link.announce()
        while session.frames != show.frames and not commands.is_quitting and step():
            commands.finish_learning()
            remote._serve(link.publish if link else lambda _: None)
    session.hold.check()
    return session.frames


def _checked_outputs(show: Show, looks: Looks) -> list[Destination]:
    """Before a camera is switched on."""
    if show.record:
        live_sinks.recording_format(record := os.fspath(show.record))
        inputs = [*([Path(show.address)] if show.address else []), *all_files(describe(show.chain))]
        check_target(record, "video", Guard(show.overwrite), [*inputs, *all_files(describe(looks.all))])
    return [
        destination(target) for target in [*show.streams, *([virtual_camera.TARGET] if show.virtual_camera else [])]
    ]


def _open_feed(show: Show, stack: ExitStack) -> Feed | OwnLoop:
    framing, rate, ring_buffer = show.framing, parse_rate(show.fps), None
    if show.has_microphone:
        microphone = stack.enter_context(closing(Microphone("" if show.mic is True else str(show.mic))))
        _log.info(f"Listening to the microphone '{microphone.name}'")
        ring_buffer = microphone.ring_buffer
    feed: Feed | OwnLoop
    if show.address is None:
        feed = OwnLoop(given_source(show.source, framing, rate, show.order, is_live=True), ring_buffer)
    else:
        feed = Feed(show.address, framing, rate, ring_buffer, is_wanted=not show.on_demand)
    stack.callback(feed.close)
    return feed


class _Unseen:
    """The loop of a run with no window. It waits for a source that has worked, unless it `gives_up`."""

    def __init__(self, session: Session, gives_up: bool) -> None:
        self._session, self._gives_up, self._is_away = session, gives_up, False

    def step(self) -> bool:
        session, feed = self._session, self._session.feed
        session.step(0.01)
        away = time.perf_counter() - max(feed.last_arrival, feed.patient_until)
        if away > _GIVE_UP_SECONDS and (self._gives_up or not session.frames):
            raise MediaError(f"{feed.name} has given no frame for {_GIVE_UP_SECONDS} seconds. {feed.fault}".strip())
        is_away = away > _AWAY_SECONDS and bool(feed.fault)
        if is_away != self._is_away and session.frames:
            _log.warning(f"Waiting for {feed.name}. {feed.fault}" if is_away else f"{feed.name} is back.")
        self._is_away = is_away
        return True
