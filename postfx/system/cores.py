"""How many threads this process may keep busy."""

import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ..errors import ParameterError

T = TypeVar("T")
R = TypeVar("R")

THREADS = "POSTFX_THREADS"
_WORTH_SHARING = 3  # threads; with fewer, the codecs and the drawing have the other


def thread_count() -> int:
    """The cores that it may run on, or its share of them if it is one of several workers."""
    if chosen := os.environ.get(THREADS):
        if not (chosen.isdecimal() and int(chosen) >= 1):
            raise ParameterError(f"{THREADS} is '{chosen}'; it takes a whole number from 1.")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def _pool(name: str, process: int, threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, f"postfx-{name}")


def thread_pool(name: str, threads: int) -> ThreadPoolExecutor:
    """This process's own, since threads do not survive a fork. Work that waits for other work needs another name."""
    return _pool(name, os.getpid(), threads)


def in_parallel(work: Callable[[T], R], parts: Sequence[T]) -> list[R]:
    """For the parts of one frame, which in a live run or an array call is all that there is to share out."""
    if len(parts) < 2 or (threads := thread_count()) < _WORTH_SHARING:
        return list(map(work, parts))
    return list(thread_pool("parts", threads).map(work, parts))
