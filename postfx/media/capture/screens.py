"""A monitor as a source, through MSS. FFmpeg's x11grab crashes beside the XCB libraries in OpenCV's wheel."""

import ctypes
import importlib
import logging
import os
import sys
import time
from collections.abc import Iterator
from fractions import Fraction

import av
import cv2
import mss
import numpy as np

from ...errors import MediaError, ParameterError
from ...gl.drivers import has_display
from ..reading.geometry import Conformer
from ..reading.timestamps import arrived
from ..source import ColorTags, Framing, Item, MediaSource, Picture, VideoInfo


def _is_permitted_by_macos() -> bool:
    """It asks the user, the first time. Without the permission, a capture shows only the wallpaper."""
    request = ctypes.CDLL("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics").CGRequestScreenCaptureAccess
    request.restype = ctypes.c_bool
    return bool(request())


def check_permitted() -> None:
    is_wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    if sys.platform not in ("win32", "darwin") and is_wayland:
        raise MediaError(
            "Wayland does not let postfx read the screen. Capture it in OBS, start its virtual camera, and give that "
            "as camera:N; or log in to an X11 session."
        )
    if not has_display():
        raise MediaError("There is no screen to capture: DISPLAY is not set. Run this in a desktop session.")
    if sys.platform == "darwin" and not _is_permitted_by_macos():
        raise MediaError(
            "Reading the screen is not permitted. Allow this terminal under Settings, Privacy & Security, Screen "
            "Recording, and start it again."
        )


class ScreenSource(MediaSource):
    is_live = True

    def __init__(self, name: str, number: int, framing: Framing, rate: Fraction | None) -> None:
        """The primary monitor is 0."""
        super().__init__()
        self._name, self._interval = name, float(1 / (rate or 30))
        if sys.platform == "darwin":  # or a Retina screen would come at half its width and height
            darwin = importlib.import_module("mss.darwin")
            vars(darwin)["IMAGE_OPTIONS"] &= ~darwin.kCGWindowImageNominalResolution
        try:
            self._grabber = mss.MSS(with_cursor=True) if sys.platform == "linux" else mss.MSS()
        except mss.ScreenShotError as error:
            raise MediaError(f"Cannot capture the {name}: {error}. Check DISPLAY, and that you may use it.") from None
        try:
            monitors = sorted(self._grabber.monitors[1:], key=lambda each: not each.get("is_primary"))
            if number >= len(monitors):
                known = ", ".join(f"screen:{n} ({each['width']}x{each['height']})" for n, each in enumerate(monitors))
                raise ParameterError(f"There is no {name}. There is {known or 'none'}.")
            self._monitor = monitors[number]
            first = self._next()
        except BaseException:
            self.close()
            raise
        self._conformer = Conformer((first.width, first.height), framing)
        self.info = VideoInfo(*self._conformer.size)
        logging.getLogger("postfx").info(f"{name} gives {first.width}x{first.height}")
        if sys.platform != "linux":
            self.note(f"The pointer is not part of {name} on this system.")

    def _next(self) -> av.VideoFrame:
        try:
            shot = self._grabber.grab(self._monitor)
        except mss.ScreenShotError as error:
            raise MediaError(f"Cannot capture the {self._name}: {error}.") from None
        bgrx = np.frombuffer(shot.raw, np.uint8).reshape(shot.height, shot.width, 4)
        frame = av.VideoFrame.from_numpy_buffer(np.asarray(cv2.cvtColor(bgrx, cv2.COLOR_BGRA2RGB), np.uint8), "rgb24")
        ColorTags().tag(frame, is_rgb=True)
        return frame

    def read(self, start: Fraction = Fraction(0), *, tracks: bool = False) -> Iterator[Item]:
        due = time.perf_counter()
        while True:
            yield from self._conformer.push(Picture(*arrived(self._next())))
            due = max(due + self._interval, now := time.perf_counter())
            time.sleep(due - now)

    def close(self) -> None:
        self._grabber.close()
