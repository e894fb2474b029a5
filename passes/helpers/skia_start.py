"""The two parts of Skia that read the system when they are first used."""

import functools
import importlib.metadata
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from postfx import PostFXError

_UNICODE_DATA = "icudtl.dat"


@contextmanager
def _quietly() -> Iterator[None]:
    """Skia prints past Python, of things that do no harm: newer Fontconfig settings, and each place that it tries."""
    before, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(before, 2)
        os.close(before)
        os.close(nowhere)


@functools.cache
def font_manager() -> Any:
    import skia

    with _quietly():
        return skia.FontMgr()


def _fetch_unicode_data(wanted: Path) -> None:
    """On Windows Skia looks beside itself, but `pip install --user` and `--target` put the file elsewhere."""
    listed = [Path(each.locate()) for each in importlib.metadata.files("skia-python") or () if each.name == wanted.name]
    for place in (*listed, wanted.parent / "Lib" / "site-packages" / wanted.name):
        with suppress(OSError):
            os.replace(shutil.copy(place, wanted.with_suffix(f".{os.getpid()}")), wanted)
            return


@functools.cache
def unicode_rules() -> Any:
    """Where lines may break, and which way text runs. Without them Skia would end the process."""
    import skia

    data = Path(skia.__file__).with_name(_UNICODE_DATA)
    if sys.platform == "win32" and not data.exists():
        _fetch_unicode_data(data)
    with _quietly():
        rules = skia.Unicodes.ICU.Make()
    if rules is None:
        raise PostFXError(
            f"Text needs skia-python's {data.name} in {data.parent}. Install postfx in a venv, or copy it there."
        )
    return rules
