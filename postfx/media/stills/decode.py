"""Choosing the library that reads a picture file."""

import os
from pathlib import Path
from typing import IO

from PIL import Image

from ...errors import MediaError
from ...files.file_objects import Spool
from ...gl.arrays import Array
from . import exr, with_ffmpeg, with_heif, with_pillow
from .profiles import in_srgb
from .still import Still, as_data, reading

SUFFIXES = {
    ".png", ".apng", ".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".gif", ".webp", ".tif", ".tiff", ".bmp", ".ppm", ".pgm",
    ".pbm", ".pnm", ".pam", ".pfm", ".heic", ".heif", ".hif", ".avif", ".exr", ".hdr", ".dpx", *with_pillow.BY_SUFFIX,
}  # fmt: skip
_REFUSED = {
    "a vector drawing, which has no pixels. Export it as PNG": ".svg .svgz .pdf .ai .eps .wmf .emf",
    "a camera's raw data. Develop it into TIFF or JPEG first": ".dng .cr2 .cr3 .nef .nrw .arw .orf .raf .rw2 .pef .srw",
    "JPEG XL, for which postfx has no decoder. Convert it to PNG": ".jxl",
}
_TIFF = (b"II*\0", b"MM\0*", b"II+\0")


def open_picture(path: Path) -> Still | Image.Image | None:
    """A still, or an animation that is yet to be read, or None if the file is neither."""
    suffix = path.suffix.lower()
    if suffix in (".mjpeg", ".mjpg"):  # a video that begins like a JPEG
        return None
    with reading(path):
        with path.open("rb") as file:
            head = file.read(64)
        if refusal := next((why for why, suffixes in _REFUSED.items() if suffix in suffixes.split()), None):
            raise MediaError(f"{path} is {refusal}.")
        if with_heif.is_heif(head):
            return with_heif.decode(path)
        if head.startswith(exr.SIGNATURE):
            return exr.decode(path)
        if codec := with_ffmpeg.codec_of(head):
            return with_ffmpeg.decode(path, codec)
        if (image := with_pillow.open_image(path)) is None:
            return with_pillow.decode_other_tiff(path) if head.startswith(_TIFF) else None
        if with_pillow.is_animation(image):
            return image
        with image:
            return with_pillow.decode(image, path)


def is_picture(path: Path) -> bool:
    picture = open_picture(path)
    if isinstance(picture, Image.Image):
        picture.close()
    return picture is not None


def read_still(path: Path) -> Still:
    """Of an animation, the first frame."""
    picture = open_picture(path)
    if picture is None:
        raise MediaError(f"{path} is not a picture that postfx can read.")
    if isinstance(picture, Still):
        return picture
    with picture, reading(path):
        return with_pillow.decode(picture, path)


def read_picture(path: str | os.PathLike[str] | IO[bytes], *, srgb: bool = True, layer: str | None = None) -> Array:
    """A picture file, upright, as an RGB or RGBA array of uint8, or of uint16 if it has more bits.

    Linear light, as in EXR, comes as float32: sRGB-encoded like any frame, and reaching above 1.

    With `srgb=False` a colour profile is ignored, unless it is CMYK, and linear light is left as it is. That suits
    a picture that holds data. `layer` names one that the file holds beside its picture, such as "depth".
    """
    with Spool() as spool:
        still = read_still(Path(spool.input(path)))
    if layer is None:
        return (in_srgb(still) if srgb else as_data(still)).pixels
    if layer not in still.layers:
        raise MediaError(f"The picture has no layer '{layer}'. It has {', '.join(still.layers) or 'none'}.")
    return still.layers[layer].copy()
