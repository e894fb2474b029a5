"""The signals that end a run, and putting them off."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

ENDING_SIGNALS = tuple(getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name))


@contextmanager
def signals_held() -> Iterator[None]:
    """They arrive when the block is over. Python handles signals only on the main thread."""
    held: list[int] = []
    try:
        with ExitStack() as stack:
            for number in ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else ():
                if (handler := signal.getsignal(number)) is not None:
                    stack.callback(signal.signal, number, handler)
                    signal.signal(number, lambda number, _: held.append(number))
            yield
    finally:
        if held:
            signal.raise_signal(held[0])
