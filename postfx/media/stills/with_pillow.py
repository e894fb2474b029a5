"""Everything that Pillow opens. It has no colour of more than 8 bits, so such pixels come from OpenCV or FFmpeg."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import (
    AvifImagePlugin,
    BmpImagePlugin,
    GifImagePlugin,
    Image,
    JpegImagePlugin,
    PngImagePlugin,
    PpmImagePlugin,
    TiffImagePlugin,
    UnidentifiedImageError,
    WebPImagePlugin,
)
from PIL.ExifTags import Base as Tag

from ... import limits
from ...gl.arrays import Array, as_words
from ...gl.foreign import upright
from ...metadata.photos import tags_of
from ..convert import bit_depth
from ..opencv import opencv
from ..reading.containers import open_container
from . import with_ffmpeg
from .companions import companions, notices_of
from .profiles import mode_of, transform_to_srgb, with_colour_numbers
from .still import Still, as_rgb, unpremultiplied

# Named by their readers: asked for a format that is not imported yet, Pillow imports all forty-odd of them.
_BY_CONTENT = (
    PngImagePlugin.PngImageFile.format,
    JpegImagePlugin.JpegImageFile.format,
    GifImagePlugin.GifImageFile.format,
    WebPImagePlugin.WebPImageFile.format,
    TiffImagePlugin.TiffImageFile.format,
    BmpImagePlugin.BmpImageFile.format,
    PpmImagePlugin.PpmImageFile.format,
    AvifImagePlugin.AvifImageFile.format,
)
BY_SUFFIX = {
    ".tga": "TGA", ".jp2": "JPEG2000", ".j2k": "JPEG2000", ".j2c": "JPEG2000", ".jpf": "JPEG2000", ".jpx": "JPEG2000",
    ".psd": "PSD", ".qoi": "QOI", ".dds": "DDS", ".sgi": "SGI", ".rgb": "SGI", ".rgba": "SGI", ".bw": "SGI",
    ".pcx": "PCX", ".dcx": "DCX", ".ico": "ICO", ".cur": "CUR", ".icns": "ICNS", ".ras": "SUN", ".im": "IM",
    ".dib": "DIB", ".xbm": "XBM", ".xpm": "XPM", ".fit": "FITS", ".fits": "FITS", ".blp": "BLP", ".msp": "MSP",
    ".pcd": "PCD", ".pxr": "PIXAR", ".spi": "SPIDER",
}  # fmt: skip
"""Rarer formats. Some have no signature, and would take a video for one of their own."""
_ANIMATED = ("GIF", "WEBP", "PNG", "AVIF")


def open_image(path: Path) -> Image.Image | None:
    """The file with only its header read, or None if Pillow does not know it."""
    try:
        image = Image.open(path, formats=[*_BY_CONTENT, *filter(None, [BY_SUFFIX.get(path.suffix.lower())])])
    except UnidentifiedImageError:
        return None
    limits.check_frame_size(image.width, image.height, str(path))
    return image


def is_animation(image: Image.Image) -> bool:
    return image.format in _ANIMATED and getattr(image, "is_animated", False)


def decode(image: Image.Image, path: Path) -> Still:
    """The image's current frame."""
    is_tiff = image.format == "TIFF"
    before_loading = tags_of(image.info, image.getexif(), "TIFF") if is_tiff else None  # loading one forgets them
    bits, primaries, transfer = _av1_colour(path) if image.format == "AVIF" else (8, 0, 0)
    still = (None if is_animation(image) else _deep(image, path, bits)) or _through_pillow(image)
    tags, had_preview = before_loading or tags_of(image.info, image.getexif(), image.format)
    if image.mode in ("CMYK", "LAB"):
        tags.pop("icc_profile", None)
    others = companions(path) if image.format in ("JPEG", "MPO", "AVIF") and not is_animation(image) else []
    notices = still.notices + notices_of(others, had_preview)
    if image.format in ("TIFF", "MPO", "DCX") and getattr(image, "is_animated", False) and not others:
        notices += ("has several pages or pictures; only the first was used",)
    orientation = 1 if is_tiff else image.getexif().get(Tag.Orientation, 1)  # both libraries turn a TIFF themselves
    return with_colour_numbers(Still(upright(still.pixels, orientation), tags, notices), primaries, transfer)


def _av1_colour(path: Path) -> tuple[int, int, int]:
    """Depth, primaries and transfer."""
    with open_container(str(path)) as container:
        codec = container.streams.video[0].codec_context
        return bit_depth(codec.format) if codec.format else 8, codec.color_primaries, codec.color_trc


def _through_pillow(image: Image.Image) -> Still:
    if image.mode.startswith(("I", "F")):
        return _from_samples(np.asarray(image))
    if image.mode not in ("CMYK", "LAB"):
        return Still(np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB")))
    profile = image.info.get("icc_profile") or b""
    transform = transform_to_srgb(profile) if mode_of(profile) == image.mode else None
    rgb = transform.apply(image) if transform else image.convert("RGB")
    return Still(np.asarray(rgb), notices=(f"is {image.mode}, and was converted to sRGB",))


def _deep(image: Any, path: Path, av1_bits: int) -> Still | None:
    layout = str(image.tile[0]) if image.tile else ""
    if image.format == "AVIF" and av1_bits > 8:
        return Still(as_words(as_rgb(_with_opencv(path)) / np.float32(2**av1_bits - 1)))
    if image.format == "PNG" and ";16" in layout:
        return _from_samples(_with_opencv(path))
    if image.format == "TIFF" and image.mode.startswith("RGB") and np.max(image.tag_v2.get(Tag.BitsPerSample, 8)) == 16:
        return _deep_tiff(image, path)
    if image.format == "TIFF" and np.max(image.tag_v2.get(Tag.BitsPerSample, 8)) == 12:
        return Still(as_words(as_rgb(np.asarray(image)) / 4095))
    if image.format == "PPM" and image.mode == "RGB" and "codec_name='ppm'" in layout:
        return with_ffmpeg.decode(path, "ppm")
    if image.format == "SGI" and ("SGI16" in layout or image.tile[0].args[-1] == 2):
        return with_ffmpeg.decode(path, "sgi")
    if image.format == "JPEG2000" and image.mode.startswith("RGB"):
        return with_ffmpeg.decode(path, "jpeg2000")
    return None


def _deep_tiff(image: Any, path: Path) -> Still:
    fields = image.tag_v2
    if fields.get(Tag.PlanarConfiguration) != 2:
        samples = _with_opencv(path)
    elif Tag.TileWidth not in fields:  # OpenCV scrambles separate planes
        samples = upright(with_ffmpeg.decode(path, "tiff").pixels, fields.get(Tag.Orientation, 1))
    else:
        return Still(_through_pillow(image).pixels, notices=("has its 16 bits in tiled planes; only 8 were read",))
    if fields.get(Tag.ExtraSamples) == (1,):
        return Still(as_words(unpremultiplied(samples / 65535)))
    return Still(samples[..., : len(image.mode)])


def decode_other_tiff(path: Path) -> Still:
    """One that Pillow does not open, such as colour in floats. It can still read the tags."""
    fields = Image.Exif()
    with path.open("rb") as file:
        fields.load_from_fp(file)
        limits.check_frame_size(fields.get(Tag.ImageWidth, 0), fields.get(Tag.ImageLength, 0), str(path))
        info = {"icc_profile": fields.get(Tag.InterColorProfile), "xmp": fields.get(Tag.XMLPacket)}
        tags, _ = tags_of(info, fields, "TIFF")
    return replace(_from_samples(_with_opencv(path)), tags=tags)


def _with_opencv(path: Path) -> Array:
    samples: Array | None = opencv().imdecode(np.fromfile(path, np.uint8), opencv().IMREAD_UNCHANGED)
    if samples is None:
        raise ValueError("its pixels do not decode")
    return samples[..., [2, 1, 0, 3][: samples.shape[2]]] if samples.ndim == 3 and samples.shape[2] > 2 else samples


def _from_samples(samples: Array) -> Still:
    """Floats and wide integers do not say which value is white, so it is the usual one that their values suggest."""
    if samples.dtype.kind == "u" and samples.itemsize <= 2:
        return Still(as_rgb(samples.astype(f"=u{samples.itemsize}")))
    values = np.nan_to_num(as_rgb(samples).astype(np.float32), posinf=0, neginf=0)
    black, top = float(values.min()), float(values.max())
    if samples.dtype.kind == "f" and np.percentile(np.abs(values), 90) <= 2:
        clipped = ("has values outside 0 to 1, which were clipped",) if black < -0.001 or top > 1.001 else ()
        return Still(as_words(values), notices=clipped)
    black = min(black, 0)
    white = next((usual for usual in (255, 65535) if top <= usual and not black), max(top, black + 1))
    notice = f"does not say what its values mean; {black:g} was taken as black and {white:g} as white"
    return Still(as_words((values - black) / (white - black)), notices=(notice,))
