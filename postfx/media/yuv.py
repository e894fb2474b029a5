"""Between YUV planes and RGB arrays, on the processor, by the same matrices as the shaders use."""

from typing import Any

import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Planes
from .opencv import IS_UNWELCOME, opencv

_STRIP_ROWS = 96  # each step then finds the last one's result in the cache


def to_rgb(frame: Planes, channels: int, bottom_up: bool = False) -> Array:
    """What `read_planes.glsl` computes, for 8-bit planes. It takes a tenth of the time of swscale's exact path.

    `bottom_up` stores the rows in OpenGL's order, which spares the upload a copy.
    """
    (across, down), matrix = frame.chroma_shift, frame.encoding.to_rgb() * [1, 1, 1, 255]
    result, order = np.empty((frame.height, frame.width, channels), np.uint8), -1 if bottom_up else 1
    for top in range(0, frame.height, _STRIP_ROWS):
        bottom = min(top + _STRIP_ROWS, frame.height)
        full = [frame.planes[0][top:bottom]]
        for plane in frame.planes[1:3]:
            plane = plane[top >> down : -(-bottom >> down)]
            if across:  # a wider integer with the same byte all through is that byte repeated
                wide = np.dtype(f"u{1 << across}").type
                plane = (plane.astype(wide) * wide(np.iinfo(wide).max // 255)).view(np.uint8)
            full.append(plane.repeat(2, axis=0) if down else plane)
        yuv = [np.ascontiguousarray(plane[: bottom - top, : frame.width][::order]) for plane in full]
        _through_matrix(yuv, matrix, result[::order][top:bottom][::order])
    return result[::order]


def to_deep_rgb(frame: Planes, channels: int) -> Array:
    """The same in 16 bits. swscale's takes 65280 for white, and loses the green of 4:2:0."""
    (across, down), (width, height) = frame.chroma_shift, (frame.width, frame.height)
    largest = np.iinfo(frame.planes[0].dtype).max
    matrix = (frame.encoding.to_rgb() * [1 / largest, 1 / largest, 1 / largest, 1] * 65535).astype(np.float32)
    luma = frame.planes[0][:height, :width] * matrix[0, 0]
    blue, red = (plane[:, : -(-width >> across)] for plane in frame.planes[1:3])
    result = np.full((height, width, channels), 65535, np.uint16)
    for channel, (_, from_blue, from_red, offset) in enumerate(matrix):
        chroma = blue * from_blue + red * from_red + (offset + 0.5)
        chroma = chroma.repeat(1 << across, axis=1).repeat(1 << down, axis=0)
        result[..., channel] = np.clip(luma + chroma[:height, :width], 0, 65535)
    return result


def alpha_of(frame: Planes, dtype: Any) -> Array:
    scale = np.float32(np.iinfo(dtype).max / (2**frame.encoding.bits - 1))
    alpha: Array = np.rint(frame.planes[3][: frame.height, : frame.width] * scale).astype(dtype)
    return alpha


def from_deep_rgb(array: Array, frame: Planes) -> None:
    """Fills planes of more than 8 bits. swscale would brighten them, by three levels of 1023 at white."""
    (across, down), (width, height) = frame.chroma_shift, (frame.width, frame.height)
    largest, top = 1 if array.dtype.kind == "f" else np.iinfo(array.dtype).max, 2**frame.encoding.bits - 1
    matrix = (frame.encoding.from_rgb() * [1 / largest, 1 / largest, 1 / largest, 1] * 65535).astype(np.float32)
    rgb = array[..., :3].astype(np.float32)
    frame.planes[0][:, :width] = np.clip(rgb @ matrix[0, :3] + (matrix[0, 3] + 0.5), 0, top)
    if across or down:
        rgb = np.pad(rgb, ((0, -height % (1 << down)), (0, -width % (1 << across)), (0, 0)), "edge")
        parts = [rgb[y :: 1 << down, x :: 1 << across] for y in range(1 << down) for x in range(1 << across)]
        rgb = np.asarray(sum(parts[1:], parts[0]) / len(parts), np.float32)
    for plane, row in zip(frame.planes[1:3], matrix[1:], strict=True):
        plane[:, : rgb.shape[1]] = np.clip(rgb @ row[:3] + (row[3] + 0.5), 0, top)
    if len(frame.planes) == 4:
        alpha = array[..., 3] if array.shape[2] == 4 else largest
        frame.planes[3][:, :width] = np.rint(alpha * (top / largest)).clip(0, top)


def _through_matrix(planes: list[Array], matrix: Array, out: Array) -> None:
    if IS_UNWELCOME:
        from PIL import Image

        image = Image.merge("RGB", list(map(Image.fromarray, planes))).convert("RGB", tuple(matrix.ravel()))
        out[:] = image.convert("RGBA") if out.shape[2] == 4 else image
        return
    cv2 = opencv()
    if out.shape[2] == 4:
        cv2.cvtColor(cv2.transform(cv2.merge(planes), matrix), cv2.COLOR_RGB2RGBA, out)
    else:
        cv2.transform(cv2.merge(planes), matrix, out)
