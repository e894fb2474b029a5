"""Other libraries' pictures, as NumPy arrays and back. They are known by what they can do, so none is imported."""

import math
import sys
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import FrameError

_DLPACK_CPU = (1, 3)  # plain, and pinned for CUDA
_DLPACK_METAL = 8  # Apple's processor shares this memory, so a library can hand it over as an array
_PIL_AS_IT_IS = ("RGB", "RGBA", "L")
_ORIENTATION = 0x0112
_SAMPLES_ACROSS = 48


def is_pil(value: object) -> bool:
    return hasattr(value, "getbands") and hasattr(value, "convert")


def is_array_like(value: object) -> bool:
    has_protocol = any(hasattr(value, name) for name in ("__dlpack__", "__array__", "__array_interface__"))
    return is_pil(value) or (has_protocol and not isinstance(value, (type, np.generic)))


def as_numpy(value: Any, what: str) -> NDArray[Any]:
    """A view where that can be. Half floats become float32."""
    if isinstance(value, np.ndarray):
        array = value
    elif not is_array_like(value):
        raise FrameError(f"{what} must be a NumPy array, a PIL image or a tensor, not {type(value).__name__}.")
    else:
        try:
            array = _from_pil(value) if is_pil(value) else _from_tensor(value, what)
        except FrameError:
            raise
        except (BufferError, OSError, RuntimeError, TypeError, ValueError) as error:
            raise FrameError(f"{what}, a {type(value).__name__}, cannot be read as an array: {error}") from None
    return array.astype(np.float32) if array.dtype == np.float16 else array


def upright(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    """A view that undoes an EXIF orientation."""
    pixels = pixels.swapaxes(0, 1) if orientation in (5, 6, 7, 8) else pixels
    pixels = pixels[:, ::-1] if orientation in (2, 3, 6, 7) else pixels
    return pixels[::-1] if orientation in (3, 4, 7, 8) else pixels


def _from_pil(image: Any) -> NDArray[Any]:
    pixels = _pil_pixels(image)  # first, since loading a TIFF turns it and takes the tag away
    return upright(pixels, image.getexif().get(_ORIENTATION, 1))


def _pil_pixels(image: Any) -> NDArray[Any]:
    if image.mode == "F":
        return np.asarray(np.asarray(image).clip(0, 255) / 255, np.float32)
    if image.mode.startswith("I"):
        levels = np.asarray(image)
        # Mode I has white at 255, but is also what Pillow opens some 16-bit files as.
        is_deep = image.mode != "I" or image.format == "PPM" or _is_mostly_above(levels, 255)
        return levels.clip(0, 65535).astype(np.uint16) if is_deep else levels.clip(0, 255).astype(np.uint8)
    if image.has_transparency_data:
        return np.asarray(image.convert("LA" if image.mode == "La" else image.mode).convert("RGBA"))
    return np.asarray(image if image.mode in _PIL_AS_IT_IS else image.convert("RGB"))


def _is_mostly_above(picture: NDArray[Any], white: float) -> bool:
    """Black is left out of the count, since it is 0 on any scale."""
    step = max(math.isqrt(picture.shape[0] * picture.shape[1]) // _SAMPLES_ACROSS, 1)
    samples = picture[::step, ::step]
    return bool(2 * np.count_nonzero(samples > white) > np.count_nonzero(samples > 0))


def check_float_range(frame: NDArray[Any], remedy: str = "") -> None:
    """For where values above 1 are clipped."""
    if frame.dtype.kind == "f" and _is_mostly_above(frame[..., :3], 1.01):
        white = 255 if np.percentile(np.nan_to_num(frame[..., :3]), 90) < 300 else 65535
        raise FrameError(
            f"The frame's floats lie mostly above 1, which is white. Divide it by {white}, or whatever its white is."
            f"{remedy}"
        )


def _device_of(tensor: Any) -> int:
    return int(tensor.__dlpack_device__()[0]) if hasattr(tensor, "__dlpack_device__") else _DLPACK_CPU[0]


def _from_tensor(tensor: Any, what: str) -> NDArray[Any]:
    if hasattr(tensor, "detach"):  # torch exports nothing that is part of a gradient
        tensor = tensor.detach()
    if not hasattr(tensor, "__dlpack__"):
        return np.asarray(tensor)
    device = _device_of(tensor)
    if device == _DLPACK_METAL:
        with suppress(TypeError):  # MLX does, and torch does not
            return np.asarray(memoryview(tensor))
    if device not in _DLPACK_CPU:
        return _from_tensor(tensor.cpu(), what) if hasattr(tensor, "cpu") else np.from_dlpack(tensor, device="cpu")
    if "bfloat16" in str(getattr(tensor, "dtype", "")):
        raise FrameError(f"{what} has dtype bfloat16, which NumPy lacks. Convert it to float32 or float16.")
    return np.from_dlpack(tensor)


def like(given: Any, result: NDArray[Any]) -> Any:
    """The result as the kind of thing that was given, if its library has a way to make one."""
    if str(getattr(given, "dtype", "")).endswith("float16"):
        result = result.astype(np.float16)
    return in_library_of(given, result)


def in_library_of(given: Any, result: NDArray[Any]) -> Any:
    """And on its device."""
    if isinstance(given, np.ndarray):
        return result
    libraries = [given.__array_namespace__()] if hasattr(given, "__array_namespace__") else []
    libraries += [sys.modules.get(kind.__module__.partition(".")[0]) for kind in type(given).__mro__]
    if (library := next((each for each in libraries if hasattr(each, "from_dlpack")), None)) is None:
        return result
    is_on_gpu = _device_of(given) not in (*_DLPACK_CPU, _DLPACK_METAL) or getattr(given, "is_mps", False)
    return library.asarray(result, device=given.device) if is_on_gpu else library.from_dlpack(result)
