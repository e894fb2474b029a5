"""What v4l2loopback needs beyond being written to."""

import struct
from contextlib import suppress
from typing import IO

_STREAM_ON, _VIDEO_OUTPUT = 0x40045612, 2


def claim_as_writer(device: str) -> IO[bytes]:
    """Keep the result open while writing, and call this after the first frame.

    Version 0.12 frees a device for the next run only when a file that started its stream is closed, and pyvirtualcam
    starts none. Later versions need no such help, and may refuse it.
    """
    import fcntl  # Windows has none

    file = open(device, "r+b", buffering=0)  # noqa: SIM115
    with suppress(OSError):
        fcntl.ioctl(file, _STREAM_ON, struct.pack("i", _VIDEO_OUTPUT))
    return file
