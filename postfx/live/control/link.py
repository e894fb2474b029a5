"""A run's side of `--serve` and `--osc`.

Sockets belong to another process, of low priority, so that no client can take the interpreter's time from the frames.
"""

import functools
import os
import pickle
import secrets
import subprocess
import sys
import threading
import time
from collections import deque
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from typing import Any

import numpy as np

from ...errors import MediaError, PostFXError
from ...files.confinement import confined
from ...gl.arrays import Array
from ...media.jpeg import jpeg
from ...media.scaling import scaled
from ...remote import runs
from ...remote.endpoints import Endpoint, announce
from ...remote.protocol import COMMANDS, Message, receive, send
from ..messages import printable
from .commands import Commands
from .for_server import REQUESTS
from .remote import Remote
from .status import handles_of, passes_of, status_of

_STATE_INTERVAL, _PASSES_INTERVAL = 0.2, 1.0  # seconds
_MOST_COMPLAINTS = 20  # about OSC messages


class Listener:
    """The other process. It is started before a camera is, so that a port that is taken is found at once."""

    def __init__(self, page: Endpoint | None, osc: Endpoint | None) -> None:
        self.page, self.osc, self.key = page, osc, secrets.token_urlsafe(18).replace("-", "a").replace("_", "b")
        # It ends when its input closes. With no terminal of its own, Ctrl-C does not reach it.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "postfx.remote.listener"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1", "LP_NUM_THREADS": "1"},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
        )
        self.send(("start", page, osc, self.key))

    def send(self, message: Message) -> None:
        assert self.process.stdin
        with suppress(OSError, ValueError):  # the reader finds that it has gone
            send(self.process.stdin, message)

    def receive(self) -> Message | None:
        assert self.process.stdout
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            return receive(self.process.stdout)
        return None

    def wait_until_listening(self) -> None:
        match self.receive():
            case ("listening", page, osc):
                self.page, self.osc = page, osc
            case ("failed", reason):
                raise MediaError(reason)
            case _:
                raise MediaError("The process that serves the page did not start.")

    def close(self) -> None:
        with suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        self.process.kill()
        self.process.wait()


class Link:
    def __init__(self, listener: Listener, commands: Commands, remote: Remote) -> None:
        self._listener, self._commands, self._remote = listener, commands, remote
        self._outgoing: deque[Message] = deque()
        self._states: deque[dict[str, Any]] = deque(maxlen=1)
        self._frame: tuple[Array, tuple[int, int], bool] | None = None
        self._has_work = threading.Event()
        self._is_frame_wanted = self._is_closing = False
        self._passes: list[dict[str, Any]] = []
        self._shown: Any = None
        self._version = 0
        self._changes = -1
        self._state_due = self._passes_due = 0.0
        self._complaints: set[str] = set()
        self._stack = ExitStack()
        commands.session.viewers.append(self._offer_frame)
        self.publish(True)
        threading.Thread(target=self._read, name="link-reader", daemon=True).start()
        self._writer = threading.Thread(target=self._write, name="link-writer", daemon=True)
        self._writer.start()

    def announce(self) -> None:
        listener = self._listener
        if listener.page:
            self._stack.enter_context(runs.registered(listener.page, listener.key, self._commands.session.feed.name))
        announce(listener.page, listener.osc, listener.key)

    # On the thread that draws

    def publish(self, has_changed: bool) -> None:
        """Tells the clients how things stand, if that has changed, and now and then so that they know we are here."""
        commands, now = self._commands, time.perf_counter()
        session, changes = commands.session, commands.editor.changes
        has_changed |= changes != self._changes
        is_hidden_anew = self._shown is not None and self._shown[0] != session.is_hidden
        if not (self._listener.page and (has_changed or is_hidden_anew or now > self._state_due)):
            return
        if has_changed or now > self._passes_due:  # a file or a program may have changed them
            self._passes, self._passes_due = passes_of(commands, with_controls=True), now + _PASSES_INTERVAL
        may_hide = session.looks.may_hide
        shown = session.is_hidden, may_hide, [each for each in self._passes if may_hide or not each["in_look"]]
        self._version, self._shown = self._version + (shown != self._shown), shown
        self._changes, self._state_due = changes, now + _STATE_INTERVAL
        for_page = {
            "picture_version": self._version,
            "can_undo": commands.editor.can_undo,
            "can_redo": commands.editor.can_redo,
            "has_knobs": session.knobs.has_midi or session.knobs.has_osc,
            "is_mirrored": commands.show.mirror_preview,
            "handles": handles_of(commands),
            "uploads": list(commands.own_files.uploads.names),
            "saved": [path.name for path in session.saved],
            "frame_seconds": float(1 / session.feed.rate),
            "learning": commands.learning,
            "message": session.messages.current,
        }
        self._states.append(status_of(commands) | {"passes": self._passes, "page": for_page})
        self._has_work.set()

    def _offer_frame(self) -> None:
        session = self._commands.session
        if self._is_frame_wanted and (picture := session.shown):
            self._is_frame_wanted = False
            session.renderer.read(picture, array := np.empty((picture.height, picture.width, 4), np.uint8))
            self._frame = array, session.size, session.is_hidden
            self._has_work.set()

    def _command(self, name: str, arguments: list[Any], commands: Commands) -> Any:
        if name in REQUESTS:
            return REQUESTS[name](commands, *arguments)
        assert name in COMMANDS
        with confined(None if name in ("download", "render_command") else commands.own_files.allowed):
            return getattr(commands, name)(*arguments)

    def _osc(self, address: str, values: list[Any], commands: Commands) -> None:
        value: Any = values[0] if len(values) == 1 else values
        path = address.split("/")[2:]
        try:
            with confined(commands.own_files.allowed):
                if path == ["look"]:
                    commands.look(round(value) if isinstance(value, float) else value)
                else:
                    commands.perform(".".join(path), value)
        except PostFXError as error:
            if address not in self._complaints and len(self._complaints) < _MOST_COMPLAINTS:
                self._complaints.add(address)
                commands.session.messages.complain(printable(f"OSC {address[:80]}: {str(error)[:300]}"))

    # On threads of its own

    def _read(self) -> None:
        while message := self._listener.receive():
            match message:
                case ("frame wanted",):
                    self._is_frame_wanted = True
                case ("command", number, name, arguments):
                    is_urgent = name == "quit" or (name == "hide" and arguments in ([], [True]))
                    done = self._remote._submit(functools.partial(self._command, name, arguments), is_urgent)
                    done.add_done_callback(functools.partial(self._answer, number))
                case ("osc", number, messages):
                    self._take_osc(number, messages)
        if not self._is_closing:
            self._commands.session.messages.complain("The process that listens has ended. The run goes on without it.")

    def _take_osc(self, number: int, messages: list[tuple[str, list[Any]]]) -> None:
        """The next messages come only when these are answered, so that a flood piles up nowhere."""
        done: Future[Any] = Future()
        done.set_result(None)
        for address, values in messages:
            if address.startswith("/postfx/"):
                done = self._remote._submit(functools.partial(self._osc, address, values))
            elif all(isinstance(value, (int, float)) for value in values):
                self._commands.session.knobs.turn(address, values)
        done.add_done_callback(functools.partial(self._answer, number))

    def _answer(self, number: int, done: "Future[Any]") -> None:
        error = done.exception()
        self._outgoing.append(("answer", number, None if error else done.result(), str(error) if error else None))
        self._has_work.set()

    def _write(self) -> None:
        is_last = False
        while not is_last:
            self._has_work.wait()
            self._has_work.clear()
            is_last, answers = self._is_closing, [self._outgoing.popleft() for _ in range(len(self._outgoing))]
            states = [("state", self._states.pop())] if self._states else []
            for message in (*states, *answers):  # so that an answer finds its change in the state
                self._listener.send(message)
            if frame := self._frame:
                self._frame, (array, size, is_card) = None, frame
                self._listener.send(
                    ("frame", jpeg(array if array.shape[1::-1] == size else scaled(array, size)), is_card)
                )

    def close(self) -> None:
        self._is_closing = True
        self._stack.close()
        self._has_work.set()
        self._writer.join(1)
