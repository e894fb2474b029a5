"""Cameras, through OpenCV."""

import logging
import sys
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import av
import cv2
import numpy as np

from ... import limits
from ...errors import MediaError
from ..reading.geometry import Conformer
from ..reading.timestamps import arrived
from ..source import USUAL_SIZE, ColorTags, Framing, Item, MediaSource, Picture, VideoInfo, fit_size
from .devices import explain_refusal, fault_of

_RAW_PIXELS = 640 * 480  # above this, USB 2 cannot carry uncompressed frames at 30 a second


def ask_permission(device: int | str) -> bool:
    """Whether a question to the user may be pending. Call it on the main thread, where alone macOS can ask.

    OpenCV asks and fails at once, without waiting for the answer.
    """
    if sys.platform != "darwin":
        return False
    capture = cv2.VideoCapture(device)
    is_refused = not capture.isOpened()
    capture.release()
    return is_refused


def _open_camera(name: str, device: int | str, size: tuple[int, int] | None, rate: Fraction | None) -> cv2.VideoCapture:
    if fault := fault_of(device):
        raise MediaError(explain_refusal(name, fault))
    # On Windows the default, Media Foundation, can take twenty seconds to open.
    capture = cv2.VideoCapture(device, {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY))
    width, height = size or USUAL_SIZE
    settings = [
        (cv2.CAP_PROP_FRAME_WIDTH, width),
        (cv2.CAP_PROP_FRAME_HEIGHT, height),
        (cv2.CAP_PROP_FPS, float(rate or 30)),
    ]
    if width * height > _RAW_PIXELS or (rate or 0) > 30:
        # V4L2 offers sizes and rates by format, while DirectShow forgets the format when either is set.
        settings.insert(
            len(settings) if sys.platform == "win32" else 0, (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        )
    for setting, value in settings:
        capture.set(setting, value)
    return capture


class CameraSource(MediaSource):
    is_live = True

    def __init__(self, name: str, device: int | str, framing: Framing, rate: Fraction | None) -> None:
        super().__init__()
        self._name, self._device = name, device
        asked = fit_size(framing.size, 16, 9) if framing.size else None
        # A camera has no upright sizes, so ask for one to cut this from.
        if asked and (framing.fit == "cover" or framing.is_for_result(USUAL_SIZE)):
            asked = max(asked[0], asked[1] * 16 // 9), max(asked[1], asked[0] * 9 // 16)
        self._capture = _open_camera(name, device, asked, rate)
        try:
            self._first = self._next()
        except BaseException:
            self.close()
            raise
        size = self._first.width, self._first.height
        # A camera that lacks the size gives its nearest, which is left as it is and not stretched.
        self._conformer = Conformer(size, replace(framing, size=None) if framing.fit in (None, "stretch") else framing)
        self.info = VideoInfo(*self._conformer.size)
        code = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) % 2**32).to_bytes(4, "little").decode("ascii", "ignore")
        format = f"{self._capture.get(cv2.CAP_PROP_FPS):g} fps, {code.strip(chr(0)) or 'format unknown'}"
        logging.getLogger("postfx").info(f"{name} gives {size[0]}x{size[1]} at {format}")

    def _next(self) -> av.VideoFrame:
        is_read, bgr = self._capture.read()
        if not is_read:
            raise MediaError(explain_refusal(self._name, fault_of(self._device)))
        limits.check_frame_size(bgr.shape[1], bgr.shape[0], self._name)
        frame = av.VideoFrame.from_numpy_buffer(np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGBA), np.uint8), "rgba")
        ColorTags().tag(frame, is_rgb=True)
        return frame

    def read(self, start: Fraction = Fraction(0), *, tracks: bool = False) -> Iterator[Item]:
        yield from self._conformer.push(Picture(*arrived(self._first)))
        while True:
            yield from self._conformer.push(Picture(*arrived(self._next())))

    def close(self) -> None:
        self._capture.release()
