"""How many threads this process may keep busy."""

import os

from ..errors import ParameterError

THREADS = "POSTFX_THREADS"


def thread_count() -> int:
    """The cores that it may run on, or its share of them if it is one of several workers."""
    if chosen := os.environ.get(THREADS):
        if not (chosen.isdecimal() and int(chosen) >= 1):
            raise ParameterError(f"{THREADS} is '{chosen}'; it takes a whole number from 1.")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
