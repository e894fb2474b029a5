"""The two ends of a render, each on a thread behind a short queue. A failure in either reaches the thread between."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, Self, TypeVar

T = TypeVar("T")

_DEPTH = 3
_POLL = 0.05
_PATIENCE = 0.5  # seconds for a thread to stop; one that is stuck in a codec or on a pipe is left behind
_END: Any = object()


class _Stopped(Exception):
    pass


class _Worker:
    def __init__(self, name: str, work: Callable[[], None], close: Callable[[], None], depth: int = _DEPTH) -> None:
        self._queue: queue.Queue[Any] = queue.Queue(depth)
        self._stop = threading.Event()
        self._error: BaseException | None = None

        def run() -> None:
            try:
                # Only this thread knows when it is safe to close what it uses.
                try:
                    work()
                finally:
                    close()
            except BaseException as error:
                self._error = error
                self._stop.set()

        self._thread = threading.Thread(target=run, name=f"postfx-{name}", daemon=True)

    def _wait(self, attempt: Callable[[], T]) -> T:
        while not self._stop.is_set():
            try:
                return attempt()
            except (queue.Empty, queue.Full):
                continue
        raise self._error or _Stopped

    def _put(self, item: Any) -> None:
        self._wait(lambda: self._queue.put(item, timeout=_POLL))

    def _items(self) -> Iterator[Any]:
        while (item := self._wait(lambda: self._queue.get(timeout=_POLL))) is not _END:
            yield item

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._stop.set()
        self._thread.join(_PATIENCE)


class Producer(_Worker, Generic[T]):
    """Runs an iterable a few items ahead of whoever iterates over this."""

    def __init__(self, items: Iterable[T], close: Callable[[], None]) -> None:
        def work() -> None:
            for item in items:
                self._put(item)
            self._put(_END)

        super().__init__("decode", work, close)

    def __iter__(self) -> Iterator[T]:
        return self._items()


class Consumer(_Worker, Generic[T]):
    def __init__(
        self, take: Callable[[T], None], finish: Callable[[], None], close: Callable[[], None], depth: int = _DEPTH
    ) -> None:
        def work() -> None:
            for item in self._items():
                take(item)
            finish()

        super().__init__("encode", work, close, depth)

    @property
    def busy(self) -> bool:
        """Whether `put` would wait."""
        return self._queue.full() and not self._error

    @property
    def waiting(self) -> int:
        return self._queue.qsize()

    def put(self, item: T) -> None:
        self._put(item)

    def finish(self) -> None:
        """Waits until everything is written."""
        self._put(_END)
        while self._thread.is_alive():
            self._thread.join(_POLL)
        if self._error:
            raise self._error
