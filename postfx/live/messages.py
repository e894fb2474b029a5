"""What a live run tells the user: in the log, and for a moment on the screen. Any thread may call it."""

import logging
import time

_SECONDS = 3
_log = logging.getLogger("postfx")


def printable(text: str) -> str:
    """What a stranger wrote must not be able to rub out a line on the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


class Messages:
    def __init__(self) -> None:
        self._latest = ("", 0.0)

    @property
    def current(self) -> str:
        text, until = self._latest
        return text if time.perf_counter() < until else ""

    def say(self, message: str) -> None:
        _log.info(message)
        self._latest = (message, time.perf_counter() + _SECONDS)

    def complain(self, message: str) -> None:
        _log.warning(message)
        self._latest = (message, time.perf_counter() + _SECONDS)
