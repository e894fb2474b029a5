"""Holding the last good frame while the chain fails, and making sure that the user learns of it."""

import logging
import re
import time

from ...errors import PostFXError
from ..faults import named

_LONG, _REMIND_EVERY = 2.0, 5.0  # seconds
_log = logging.getLogger("postfx")


class Hold:
    def __init__(self) -> None:
        self.message = ""
        """Empty while the chain works."""
        self._since: float | None = None
        self._remind_at = 0.0
        self._longest = (0.0, "")
        """Its seconds and its cause."""
        self._said: set[str] = set()

    def release(self) -> None:
        self.message, self._since = "", None

    def fail(self, error: Exception) -> None:
        now, cause = time.perf_counter(), named(error)
        if self._since is None:
            self._since, self._remind_at = now, now + _LONG
        self.message = f"{cause} The last good frame is held."
        self._longest = max(self._longest, (now - self._since, cause))
        if (kind := re.sub(r"[-\d.e+]*\d", "", self.message)) not in self._said:  # a time or a value may be in it
            self._said.add(kind)
            _log.warning(self.message)
        elif now >= self._remind_at:
            self._remind_at = now + _REMIND_EVERY
            _log.warning(f"The picture has been held for {now - self._since:.0f} s. {cause}")

    def check(self) -> None:
        """At the end of a run. One whose picture froze for seconds has not gone well."""
        seconds, cause = self._longest
        if seconds >= _LONG:
            raise PostFXError(f"The picture was held for {seconds:.0f} s. {cause}")
