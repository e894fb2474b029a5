"""Changing a live run from another thread."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from ...errors import PostFXError
from ..faults import FAULTS, named
from .commands import Commands
from .status import passes_of, status_of

Request = Callable[[Commands], Any]

_SHARE = 0.1  # of the run's time, that requests may take
_MOST_CREDIT = 0.02  # seconds, either way
_START_SECONDS = 60


class Remote:
    """Give it to `preview(..., remote=)`, and call it from any thread.

    Each call waits until the run has applied it, between two frames, and raises what was wrong with it.
    """

    def __init__(self) -> None:
        self.address: str | None = None
        """The page's, once a run that serves one has begun."""
        self._queue: deque[tuple[Request, Future[Any]]] = deque()
        self._lock, self._has_begun = threading.Lock(), threading.Event()
        self._commands: Commands | None = None
        self._thread = 0
        self._credit = self._credited_at = 0.0

    def set(self, target: str, value: Any) -> None:
        """`target` is PASS.PARAMETER, where PASS is a name that `status` lists or a place from 1."""
        self._call(lambda commands: commands.set(target, value))

    def look(self, name: str | int) -> None:
        """Fades to one of the run's looks, a built-in look, a chain file or "none"."""
        self._call(lambda commands: commands.look(name))

    def add(self, name: str) -> None:
        self._call(lambda commands: commands.add(name))

    def remove(self, name: str | int) -> None:
        self._call(lambda commands: commands.remove(name))

    def move(self, name: str | int, place: int) -> None:
        self._call(lambda commands: commands.move(name, place))

    def undo(self) -> None:
        self._call(lambda commands: commands.undo())

    def redo(self) -> None:
        self._call(lambda commands: commands.redo())

    def hide(self) -> None:
        self._call(lambda commands: commands.hide(True), is_urgent=True)

    def show(self) -> None:
        self._call(lambda commands: commands.hide(False))

    def pause(self, is_paused: bool = True) -> None:
        self._call(lambda commands: commands.pause(is_paused))

    def seek(self, time: float) -> None:
        self._call(lambda commands: commands.seek(time))

    def record(self, is_on: bool = True) -> None:
        self._call(lambda commands: commands.record(is_on))

    def snapshot(self) -> None:
        self._call(lambda commands: commands.snapshot())

    def quit(self) -> None:
        self._call(lambda commands: commands.quit(), is_urgent=True)

    def status(self) -> dict[str, Any]:
        found: dict[str, Any] = self._call(lambda commands: status_of(commands) | {"passes": passes_of(commands)})
        return found

    def _call(self, request: Request, is_urgent: bool = False) -> Any:
        def own(commands: Commands) -> Any:
            """What a program changes, it has in its code."""
            was_saved = not commands.editor.is_unsaved
            result = request(commands)
            if was_saved:
                commands.editor.mark_saved()
            return result

        if not self._has_begun.wait(_START_SECONDS):
            raise PostFXError("No run has begun with this remote. Give it to preview(), and call it from a thread.")
        if self._commands and threading.get_ident() == self._thread:  # as from a generator of frames
            return own(self._commands)
        return self._submit(own, is_urgent).result()

    # The rest is for the run.

    def _submit(self, request: Request, is_urgent: bool = False) -> "Future[Any]":
        future: Future[Any] = Future()
        with self._lock:
            if self._commands is None:
                future.set_exception(PostFXError("The run has ended."))
            elif is_urgent:
                self._queue.appendleft((request, future))
                self._credit = _MOST_CREDIT
            else:
                self._queue.append((request, future))
        return future

    def _begin(self, commands: Commands) -> None:
        self._commands, self._thread = commands, threading.get_ident()
        self._has_begun.set()

    def _serve(self, before_answering: Callable[[bool], None]) -> None:
        """Applies what is waiting, but never for so long that frames are lost. The callback learns if anything was."""
        assert self._commands
        now, answers = time.perf_counter(), list[tuple[Future[Any], Any, PostFXError | None]]()
        self._credit = min(self._credit + _SHARE * (now - self._credited_at), _MOST_CREDIT)
        self._credited_at = now
        try:
            while self._queue and self._credit > time.perf_counter() - now:
                request, future = self._queue.popleft()
                answers.append((future, None, PostFXError("The run has ended.")))
                answers[-1] = future, *self._outcome(request)
            before_answering(bool(answers))
        finally:
            for future, result, error in answers:
                if error:
                    future.set_exception(error)
                else:
                    future.set_result(result)
        if answers:
            self._commands.session.redraw_soon()
            self._credit = max(self._credit - (time.perf_counter() - now), -_MOST_CREDIT)

    def _outcome(self, request: Request) -> tuple[Any, PostFXError | None]:
        assert self._commands
        try:
            return request(self._commands), None
        except PostFXError as error:
            return None, error
        except FAULTS as error:
            return None, PostFXError(named(error))

    def _end(self) -> None:
        with self._lock:
            self._commands = None
        self._has_begun.set()
        while self._queue:
            self._queue.popleft()[1].set_exception(PostFXError("The run has ended."))
