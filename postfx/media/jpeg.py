"""A picture as a JPEG with no tags, quickly."""

import cv2

from ..gl.arrays import Array

_QUALITY = 85


def jpeg(rgb: Array) -> bytes:
    """A fourth channel is left out."""
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGBA2BGR if rgb.shape[2] == 4 else cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
