"""Ctrl-C, SIGTERM and SIGHUP, as one exception in the main thread.

A signal can land in a finalizer, a callback from C or a library's bare `except`, and each discards what is raised. So
the first signal is repeated until we exit, and raises again whenever the last exception has been let go.
"""

import _thread
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

from ..system.interrupts import ENDING_SIGNALS

_REPEAT_SECONDS = 0.1
_received: list[int] = []
_unwinding: "WeakSet[Interrupted]" = WeakSet()


class Interrupted(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number
        _unwinding.add(self)


@contextmanager
def interruptible() -> Iterator[None]:
    """Whoever catches the `Interrupted` from this block exits without leaving the `except` clause."""
    sys.unraisablehook = _report_unless_interrupted
    # `nohup` asks for a hangup to be ignored.
    numbers = [n for n in ENDING_SIGNALS if n.name != "SIGHUP" or signal.getsignal(n) != signal.SIG_IGN]
    for number in numbers:
        signal.signal(number, _interrupt)
    try:
        yield
    finally:
        if _received:  # an import, for one, turns it into an error of its own
            raise Interrupted(_received[0])
    for number in numbers:  # nothing is left to clean up
        signal.signal(number, signal.SIG_DFL)


def _interrupt(number: int, frame: object) -> None:
    if not _received:
        _received.append(number)
        _thread.start_new_thread(_repeat, (number,))  # `threading` takes locks, which the interrupted code may hold
    if not _unwinding:  # a second signal must not cut the cleaning up short
        raise Interrupted(number)


def _repeat(number: int) -> None:
    while True:
        time.sleep(_REPEAT_SECONDS)
        _thread.interrupt_main(signal.Signals(number))


def _report_unless_interrupted(discarded: "sys.UnraisableHookArgs") -> None:
    if not isinstance(discarded.exc_value, Interrupted):
        sys.__unraisablehook__(discarded)
