"""The conventions for frames as NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import FrameError
from .foreign import as_numpy

Array = NDArray[Any]

FORMAT_OF = {np.dtype(np.uint8): "rgba8", np.dtype(np.uint16): "rgba16", np.dtype(np.float32): "rgba32f"}


def as_frame(frame: object, what: str = "The frame") -> Array:
    """A view of `frame` with three or four channels."""
    frame = as_numpy(frame, what)
    if frame.dtype not in FORMAT_OF:
        raise FrameError(
            f"{what} has dtype {frame.dtype}; convert it with .astype() to uint8, uint16 or float32 (0 to 1)."
        )
    if frame.ndim not in (2, 3) or frame.shape[2:] not in ((), (1,), (3,), (4,)) or frame.size == 0:
        raise FrameError(
            f"{what} has shape {frame.shape}; it must be height x width, or height x width x 3 or 4, and not empty."
            + ' If its channels come first, give a chain layout="chw".' * _has_channels_first(frame)
        )
    if frame.shape[2:] in ((), (1,)):
        return np.broadcast_to(np.atleast_3d(frame), (*frame.shape[:2], 3))
    return frame


def as_texture(array: Array, what: str) -> Array:
    """The same, but one channel stays one, which is grey; and two stay two, which are red and green."""
    is_pair = array.shape[2:] == (2,)
    frame = as_frame(array[..., 0] if is_pair else array, what)
    return array if is_pair or array.ndim == 2 else frame


def _has_channels_first(array: Array) -> bool:
    return array.ndim == 3 and array.shape[0] in (1, 3, 4) and array.shape[2] > 4


def channels_last(picture: object, what: str) -> Array:
    """Where no layout can be given, channels may come first if that is the only way to read the shape."""
    array = as_numpy(picture, what)
    return array.transpose(1, 2, 0) if _has_channels_first(array) else array


def reordered(frame: Array, order: str) -> Array:
    """Between RGB and `order`, either way."""
    return frame[..., [2, 1, 0, 3][: frame.shape[2]]] if order == "bgr" else frame


def packed(frame: Array, order: str, channels: int) -> Array:
    """Contiguous, with red first, and at most that many channels."""
    if frame.shape[2] <= channels and order == "rgb":
        return np.ascontiguousarray(frame)
    # A channel at a time, NumPy is several times as quick as a pixel at a time.
    return np.stack([frame[..., order.index(channel)] for channel in "rgb"], axis=2)


def read_only(array: Array) -> Array:
    """A view. As a texture it is uploaded once, however often it is used."""
    view = array.view()
    view.flags.writeable = False
    return view


def with_alpha(frame: Array) -> Array:
    if frame.shape[2] == 4:
        return frame
    opaque = 1 if frame.dtype.kind == "f" else np.iinfo(frame.dtype).max
    return np.dstack([frame, np.full(frame.shape[:2], opaque, frame.dtype)])


def over_black(rgba: Array) -> Array:
    """RGB, from straight alpha."""
    if rgba.dtype.kind == "f":
        return np.asarray(rgba[..., :3] * rgba[..., 3:])
    rgb: Array = np.round(rgba[..., :3] * (rgba[..., 3:] / np.iinfo(rgba.dtype).max)).astype(rgba.dtype)
    return rgb


def visible(frame: Array) -> Array:
    """With black in place of the colour that lies under alpha 0."""
    if frame.shape[2] < 4 or frame[..., 3].all():
        return frame
    # A pixel of integers is multiplied as one number, which is several times as quick.
    is_one_number = frame.dtype.kind == "u" and frame.strides[2] == frame.itemsize
    shown: Array = (frame.view(f"u{4 * frame.itemsize}") if is_one_number else frame) * (frame[..., 3:] > 0)
    return shown.view(frame.dtype)


def as_bytes(frame: Array) -> Array:
    if frame.dtype == np.uint8:
        return frame
    levels = frame / np.float32(257) if frame.dtype == np.uint16 else np.nan_to_num(frame).clip(0, 1) * 255
    rounded: Array = np.round(levels).astype(np.uint8)
    return rounded


def as_words(frame: Array) -> Array:
    """Floats as 16 bits. Integers stay as they are."""
    if frame.dtype.kind != "f":
        return frame
    words: Array = np.round(np.nan_to_num(frame).clip(0, 1) * 65535).astype(np.uint16)
    return words
