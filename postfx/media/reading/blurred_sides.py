"""`--fit blur`: filling the bars beside a picture with an enlarged, blurred copy of it."""

from typing import Any

import av
import numpy as np

from ...gl.arrays import Array
from ...gl.planes import Planes
from ..convert import Converter, from_array
from ..opencv import opencv

# The blur is so wide that no face in the copy can be made out, since `hide_faces` would not find it there.
_CELLS, _SIGMA = 64, 4.0  # along the frame's longer side; and in those cells


def fill(frame: Array, left: int, top: int, width: int, height: int) -> None:
    """In place: everything but that part."""
    from ..scaling import scaled  # it loads OpenCV

    cv2, (rows, columns) = opencv(), frame.shape[:2]
    picture = frame[top : top + height, left : left + width].copy()
    zoom = max(columns / width, rows / height)
    across, down = max(round(columns / zoom), 1), max(round(rows / zoom), 1)
    middle = picture[(height - down) // 2 :, (width - across) // 2 :][:down, :across]
    cells = tuple(max(round(side * _CELLS / max(columns, rows)), 1) for side in (columns, rows))
    small = cv2.GaussianBlur(scaled(middle, (cells[0], cells[1])).astype(np.float32), (0, 0), _SIGMA)
    large = cv2.resize(small, (columns, rows))
    frame[:] = large if frame.dtype.kind == "f" else large + np.float32(0.5)
    frame[top : top + height, left : left + width] = picture


def filled(frame: Any, inner: tuple[int, int]) -> av.VideoFrame:
    """A frame that FFmpeg has padded. That puts the picture on a whole sample of chroma."""
    shifts = (int(frame.format.chroma_width(2) == 1), int(frame.format.chroma_height(2) == 1))
    sides = zip((frame.width, frame.height), inner, shifts, strict=True)
    place = [*((outer - side) // 2 >> shift << shift for outer, side, shift in sides), *inner]
    pixels = Converter().drawable(frame)
    if not isinstance(pixels, Planes):
        fill(pixels := pixels.copy(), *place)
        return from_array(pixels)
    for number, plane in enumerate(pixels.unpadded()):
        shift = pixels.chroma_shift * 2 if number else (0,) * 4
        fill(plane, *(max(each >> by, n > 1) for n, (each, by) in enumerate(zip(place, shift, strict=True))))
    padded: av.VideoFrame = frame
    return padded
