"""Going on with the frames while the system keeps the main thread, as Windows does while a window is dragged."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .window import Window

_PATIENCE = 0.03  # seconds


class StandIn:
    def __init__(self, window: Window, work: Callable[[], object]) -> None:
        self._window, self._work = window, work
        self._absence: object | None = None
        """A new object each time that the main thread is away."""
        self._error: BaseException | None = None
        self._turn, self._stop = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="postfx-stand-in", daemon=True)
        self._thread.start()

    @contextmanager
    def ready(self) -> Iterator[None]:
        """If this block takes long, `work` is repeated meanwhile, with the window's context."""
        with self._window.released():
            try:
                self._absence = object()
                yield
            finally:
                self._absence = None
                with self._turn:
                    pass
        if self._error:
            raise self._error

    def _run(self) -> None:
        seen = None
        while not (self._stop.wait(_PATIENCE) or self._error):
            with self._turn:
                if seen and seen is self._absence:
                    try:
                        with self._window.drawing():
                            while seen is self._absence:
                                self._work()
                    except BaseException as error:
                        self._error = error
            seen = self._absence

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
