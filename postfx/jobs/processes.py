"""Worker processes on this machine, as an executor."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from ..files.staging import discard_unfinished
from ..gl.drivers import WORKER_NUMBER
from ..system.cores import THREADS, thread_count
from ..system.interrupts import ENDING_SIGNALS

T = TypeVar("T")

_FROM_TERMINAL = set(ENDING_SIGNALS) - {signal.SIGTERM}
"""A terminal sends these to every process, and the parent decides what they mean."""


@contextmanager
def _masked() -> Iterator[None]:
    """Processes that start in this block inherit the mask, which covers their imports."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, _FROM_TERMINAL)
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


class _Pool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        with _masked():  # workers start here
            return super().submit(fn, *args, **kwargs)


def _end(status: int) -> None:
    discard_unfinished()
    os._exit(status)


def _start_worker(lifeline: Any, started: Any, threads: int) -> None:
    os.environ[THREADS] = str(threads)
    for number in _FROM_TERMINAL:
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: _end(1))
    with started.get_lock():
        os.environ[WORKER_NUMBER] = str(started.value)
        started.value += 1

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        _end(0)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    """Workers that end the moment their pipe closes: when we leave the block, or are killed."""
    context = multiprocessing.get_context("spawn")  # OpenGL does not survive a fork
    theirs, ours = context.Pipe(duplex=False)
    with _masked():  # Python's resource tracker starts here
        pool = _Pool(count, context, _start_worker, (theirs, context.Value("i"), max(thread_count() // count, 1)))
    with pool, theirs, ours:
        yield pool
