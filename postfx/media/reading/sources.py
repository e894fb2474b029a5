"""Choosing the source for an input's name."""

from fractions import Fraction
from pathlib import Path

from ...errors import MediaError
from ...files.addresses import is_url
from ...files.pattern import Pattern, matching
from ..source import Framing, MediaSource
from ..stills.decode import open_picture
from ..stills.still import Still
from .pictures import AnimationSource, SequenceSource, StillSource, TestCardSource
from .video import VideoSource


def open_source(
    name: str, framing: Framing = Framing(), rate: Fraction | None = None, length: Fraction | None = None
) -> MediaSource:
    """`rate` and `length` are for the sources that have none of their own."""
    if name == "testcard":
        return TestCardSource(framing, rate, length)
    if name == "-" or is_url(name):
        return VideoSource(name, framing)
    path = Path(name)
    try:
        status = path.stat()
    except OSError as error:
        pattern = Pattern.of(path)
        if files := (pattern and pattern.existing()) or dict(enumerate(matching(path))):
            return SequenceSource(files, name, framing, rate)
        raise MediaError(f"Cannot read {name}: {error.strerror}.") from None
    if path.is_dir():
        raise MediaError(f"{name} is a folder. `postfx batch` takes folders; frames are named like 'frame%04d.png'.")
    if path.is_file() and not status.st_size:
        raise MediaError(f"{name} is empty.")
    picture = open_picture(path) if path.is_file() else None
    if picture is None:
        return VideoSource(name, framing)
    if isinstance(picture, Still):
        return StillSource(picture, name, framing, rate)
    return AnimationSource(picture, name, framing)
