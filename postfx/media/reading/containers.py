"""Opening a file, URL or pipe with FFmpeg, and finding its picture."""

import os
from fractions import Fraction

import av
from av.codec.hwaccel import HWAccel
from av.container import InputContainer
from av.stream import Disposition

from ... import limits
from ...errors import MediaError
from ...files.addresses import is_url
from ..network import certificate_advice, network_options
from ..pyav import fraction

_SEEKABLE = ("mov,", "matroska,", "mpegts", "nut", "flv", "mxf")
"""Containers whose stamps are the same wherever reading starts. The rest are read from the beginning."""
_NOT_FOOTAGE = ("tty", "bin", "xbin", "adf", "idf", "hls", "dash", "concat")
_LIVE = {"fpsprobesize": "0", "rtsp_transport": "tcp"}
_QUICK_PROBE = {"probesize": "32768", "analyzeduration": "100000"}


def reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).rstrip(".")


def open_container(
    name: str, promptly: bool = False, holding: str = "a video or picture", hwaccel: HWAccel | None = None
) -> InputContainer:
    """`promptly` is for a live URL: it looks at little of the stream before it starts, and soon sees a stall."""
    if not promptly:
        return _open(name, {}, timeout=10, holding=holding, hwaccel=hwaccel)
    container = _open(name, _QUICK_PROBE | _LIVE, timeout=3)
    if container.streams.video:
        return container
    container.close()  # the picture may only begin later than the sound
    return _open(name, _LIVE, timeout=3)


def _open(
    name: str, settings: dict[str, str], timeout: int, holding: str = "a video", hwaccel: HWAccel | None = None
) -> InputContainer:
    options = {"max_pixels": str(limits.FRAME_PIXELS), **settings}
    if name == "-":
        address, options["protocol_whitelist"] = "pipe:0", "pipe"
    elif is_url(name):
        address, options = name, options | network_options(name, timeout)
    else:
        # The prefix keeps a colon in the name from choosing a protocol, and the list keeps a playlist off the network.
        address, options["protocol_whitelist"] = f"file:{os.path.abspath(name)}", "file"
    try:
        return av.open(address, "r", options=options, hwaccel=hwaccel)
    except av.FFmpegError as error:
        if is_url(name) or isinstance(error, (FileNotFoundError, PermissionError)):
            raise MediaError(f"Cannot read {name}: {reason(error)}.{certificate_advice(name)}") from None
        # A demuxer's error codes say little, so name the possibilities.
        raise MediaError(
            f"{name} is not {holding} that can be read, or its header is damaged or past the size limit."
        ) from None


def is_seekable(container: InputContainer, name: str) -> bool:
    return os.path.isfile(name) and container.format.name.startswith(_SEEKABLE)


def _picture_stream(container: InputContainer) -> av.VideoStream | None:
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    return max(streams, key=lambda stream: bool(stream.disposition & Disposition.default), default=None)


def origin_of(container: InputContainer) -> Fraction:
    """The stamp, in seconds, at which a file starts."""
    streams = filter(None, (_picture_stream(container), *container.streams.audio))
    starts = (each.start_time * fraction(each.time_base) for each in streams if each.start_time is not None)
    return min(starts, default=Fraction(0))


def main_video(container: InputContainer, name: str) -> av.VideoStream:
    if (stream := _picture_stream(container)) is None:
        hint = ", only sound. To make a video of it, render a picture with --sound" * bool(container.streams.audio)
        raise MediaError(f"{name} has no video stream{hint}.")
    if stream.codec_context is None:
        raise MediaError(f"{name} uses a video codec that this FFmpeg cannot decode.")
    limits.check_frame_size(stream.codec_context.width, stream.codec_context.height, name)
    return stream


def holds_video(name: str) -> bool:
    """FFmpeg would also play a text file as a terminal shows it, and a playlist as the files that it names."""
    with open_container(name) as container:
        stream = _picture_stream(container)
        if stream is None or stream.codec_context is None or container.format.name in _NOT_FOOTAGE:
            return False
        return stream.codec_context.width > 0
