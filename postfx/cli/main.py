"""The `postfx` command: exit statuses and error messages."""

import atexit
import gc
import importlib
import io
import logging
import os
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from ..errors import ParameterError, PostFXError
from . import threads
from .arguments import parse
from .interruption import Interrupted, interruptible

_MODULES = {"list": "listing", "check": "listing", "demo": "render", "batch": "render", "compare": "render"}


def run(arguments: list[str]) -> int:
    options = parse(arguments)
    try:
        if options.command == "render" and (options.effects or options.chains) and not options.jobs:
            importlib.import_module("postfx.gl.drivers").begin_opening()
        module = importlib.import_module(f"{__package__}.{_MODULES.get(options.command, options.command)}")
        status: int = getattr(module, f"run_{options.command}")(options)
        sys.stdout.flush()
        return status
    except PostFXError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, ParameterError) else 1
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # as in `postfx list | head`
            print(f"error: {error.filename or 'Cannot write'}: {error.strerror or error}.", file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:  # Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except MemoryError:
        print("error: There is not enough memory. A smaller --size or fewer --jobs needs less.", file=sys.stderr)
        return 1


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        clear_line = "\r\033[K" * sys.stderr.isatty()  # of a progress bar
        is_note = record.levelno > logging.INFO and not hasattr(record, "is_plain")
        print(f"{clear_line}{'note: ' * is_note}{record.getMessage()}", file=sys.stderr)


def main() -> NoReturn:
    # Both libraries would print lines of their own beside our messages.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    os.environ.setdefault("EGL_LOG_LEVEL", "fatal")
    threads.limit()
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows a pipe has a code page, which lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.getLogger("postfx").addHandler(_Notices())
    try:
        with interruptible():
            status = run(sys.argv[1:])
    except KeyboardInterrupt as interrupt:
        with suppress(OSError):  # after a hangup there is no terminal
            print("interrupted", file=sys.stderr)
        _exit_now(128 + interrupt.number if isinstance(interrupt, Interrupted) else 130)
    if any(thread.name.startswith("postfx-") for thread in threading.enumerate()):
        _exit_now(status)
    gc.freeze()  # spares the interpreter a walk over every imported object as it exits
    sys.exit(status)


def _exit_now(status: int) -> NoReturn:
    """Files are already in order. Freeing a busy encoder takes seconds, and doing so under a stuck thread can crash."""
    atexit._run_exitfuncs()
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(status)
