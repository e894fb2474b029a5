"""Writing picture files, with their tags."""

import io
import zlib
from typing import Any

import numpy as np
from PIL import Image, PngImagePlugin
from PIL.ExifTags import Base as Tag

from ...gl.arrays import Array, reordered
from ..opencv import opencv

FOR_DISPLAY = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".tif": "TIFF", ".tiff": "TIFF"}
WRITTEN = FOR_DISPLAY | {".exr": "EXR"}
_SETTINGS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 3},
    "JPEG": {"quality": 95, "subsampling": 0},
    "WEBP": {"quality": 95},
}
_TAG_NAMES = {
    "exif": "EXIF data",
    "damaged exif": "damaged EXIF data",
    "xmp": "XMP data",
    "damaged xmp": "damaged XMP data",
    "text": "text fields",
}
_JPEG_SEGMENT = 65_500  # bytes
_PNG_HEADER = 33  # bytes, up to the end of IHDR


def lost_tags(format: str, tags: dict[str, Any]) -> dict[str, str]:
    """The keys of those that a format cannot hold, with their names."""

    def is_held(key: str) -> bool:
        if key in ("exif", "xmp"):
            return format in FOR_DISPLAY.values() and (format != "JPEG" or len(tags[key]) < _JPEG_SEGMENT)
        return key == "text" and format == "PNG"

    return {key: name for key, name in _TAG_NAMES.items() if key in tags and not is_held(key)}


def encode_picture(array: Array, format: str, tags: dict[str, Any]) -> bytes:
    tags = {key: value for key, value in tags.items() if key not in lost_tags(format, tags)}
    if format == "TIFF":
        return _tiff(array, tags)
    if array.dtype == np.uint16:  # OpenCV's pixels, with the chunks that Pillow makes of the tags
        deep: bytes = opencv().imencode(".png", np.ascontiguousarray(reordered(array, "bgr")))[1].tobytes()
        tagged = encode_picture(np.zeros((1, 1, 3), np.uint8), "PNG", tags)
        return deep[:_PNG_HEADER] + tagged[_PNG_HEADER : tagged.rindex(b"IDAT") - 4] + deep[_PNG_HEADER:]
    if format == "PNG":
        texts = tags["pnginfo"] = PngImagePlugin.PngInfo()
        for key, text in tags.get("text", {}).items():
            texts.add_text(key, text)
        if "xmp" in tags:
            texts.add_itxt("XML:com.adobe.xmp", tags["xmp"])
    data = io.BytesIO()
    Image.fromarray(array).save(data, format, **_SETTINGS[format], **tags)
    return data.getvalue()


def _tiff(array: Array, tags: dict[str, Any]) -> bytes:
    """EXIF data is a TIFF with no pixels. Neither library writes one that has both tags and compressed deep pixels."""
    (height, width, channels), fields = array.shape, Image.Exif()
    fields.load(tags.get("exif", b""))
    fields.endian = fields.endian or "<"
    differences = np.diff(array, axis=1, prepend=array.dtype.type(0)).astype(f"{fields.endian}u{array.itemsize}")
    strip = zlib.compress(differences.tobytes(), 3)
    for tag in (Tag.YCbCrPositioning, Tag.YCbCrSubSampling, *range(Tag.TileWidth, Tag.SampleFormat + 1)):
        fields.pop(tag, None)
    fields.update({
        Tag.ImageWidth: width, Tag.ImageLength: height, Tag.BitsPerSample: (8 * array.itemsize,) * channels,
        Tag.Compression: 8, Tag.Predictor: 2,  # Deflate, of the differences along each row
        Tag.PhotometricInterpretation: 2, Tag.SamplesPerPixel: channels, Tag.PlanarConfiguration: 1,
        Tag.RowsPerStrip: height, Tag.StripByteCounts: len(strip),
        Tag.StripOffsets: 0,  # Pillow counts it from the end of the fields
    })  # fmt: skip
    if channels == 4:
        fields[Tag.ExtraSamples] = 2  # straight alpha
    if "dpi" in tags:
        fields.update({Tag.XResolution: tags["dpi"][0], Tag.YResolution: tags["dpi"][1], Tag.ResolutionUnit: 2})
    for key, tag in (("icc_profile", Tag.InterColorProfile), ("xmp", Tag.XMLPacket)):
        if key in tags:
            fields[tag] = tags[key]
    return fields.tobytes().removeprefix(b"Exif\0\0") + strip
