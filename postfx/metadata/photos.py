"""A photo's tags, under Pillow's names: icc_profile, exif, xmp, dpi and text."""

import re
from typing import Any

from PIL import Image
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag

from . import xmp
from .rules import MAKER_NOTE, PLACE, PREVIEW, SERIAL_NUMBERS, Metadata, filtered, holds_picture

Tags = dict[str, Any]
Directory = dict[int, Any]

_DESCRIPTIVE = (
    Tag.ImageDescription, Tag.Make, Tag.Model, Tag.Software, Tag.DateTime, Tag.Artist, Tag.Copyright, Tag.ExifOffset,
    Tag.GPSInfo,
)  # fmt: skip
"""The rest of a TIFF's tags say how its pixels are stored."""
_PREVIEW_TAGS = (Tag.JpegIFOffset, Tag.JpegIFByteCount, Tag.SubIFDs, Tag.ImageResources)
_PRIVATE_TAGS: dict[int, str] = {
    Tag.GPSInfo: PLACE,
    Tag.IPTCNAA: "IPTC fields",
    Tag.XMLPacket: "second XMP packet",
    Tag.MakerNote: MAKER_NOTE,
    Tag.DNGPrivateData: MAKER_NOTE,
    Tag.BodySerialNumber: SERIAL_NUMBERS,
    Tag.LensSerialNumber: SERIAL_NUMBERS,
    Tag.CameraSerialNumber: SERIAL_NUMBERS,
    Tag.ImageUniqueID: SERIAL_NUMBERS,
    0xFDE9: SERIAL_NUMBERS,  # as Adobe Camera Raw writes one
}
# Some cameras overwrite the first byte of a preview's JPEG signature.
_EMBEDDED = re.compile(rb"\xd8\xff[\xc0\xc4\xdb\xe0-\xef\xfe](.*\xff\xd9|.{200,})|\x89PNG\r\n.*", re.DOTALL)


def tags_of(info: dict[Any, Any], exif: Image.Exif, format: str | None = None) -> tuple[Tags, bool]:
    """The tags for pixels that have been turned upright, and whether a preview was taken out of them."""
    tags = {key: info[key] for key in ("dpi", "icc_profile") if info.get(key)}
    if not all(1 < density < 2**16 for density in tags.get("dpi", ())):
        del tags["dpi"]
    dropped: set[str] = set()
    if isinstance(packet := info.get("xmp"), bytes):
        checked = xmp.without(xmp.upright(packet), xmp.other_pictures, dropped)
        tags |= {"xmp": checked} if checked else {"damaged xmp": True}
    try:
        if format != "TIFF" and Tag.JpegIFOffset in exif.get_ifd(IFD.IFD1):
            dropped.add(PREVIEW)
        entries = _entries(exif, only=_DESCRIPTIVE if format == "TIFF" else None)
        entries.pop(Tag.Orientation, None)
        tags |= _as_tag(_without_previews(entries, dropped), exif.endian)
    except Exception:  # a value that does not fit its tag, which Pillow reads and then cannot write
        tags["damaged exif"] = True
    texts = {key: text for key, text in info.items() if isinstance(text, str) and not key.startswith(("XML", "Raw"))}
    if format == "PNG":
        plain = {key: text for key, text in texts.items() if not holds_picture(text)}
        dropped |= {PREVIEW} if plain != texts else set()
        tags |= {"text": plain} if plain else {}
    return tags, PREVIEW in dropped


def allowed_tags(tags: Tags, metadata: Metadata, dropped: set[str]) -> Tags:
    """The kinds of thing that are left out are added to `dropped`."""
    if metadata == "keep":
        return tags
    allowed = {key: value for key, value in tags.items() if key not in ("exif", "xmp", "text")}
    if metadata == "none":
        dropped |= {"tags"} if allowed != tags else set()
        return allowed
    if "exif" in tags:
        exif = Image.Exif()
        exif.load(tags["exif"])
        allowed |= _as_tag(_without_private(_entries(exif), dropped), exif.endian)
    if "xmp" in tags and (packet := xmp.without(tags["xmp"], xmp.private, dropped)):
        allowed["xmp"] = packet
    if "text" in tags:
        allowed["text"] = filtered(tags["text"], dropped)
    return allowed


def _entries(exif: Image.Exif, only: tuple[int, ...] | None = None) -> Directory:
    """With each directory in place of the offset that leads to it."""
    entries: Directory = {tag: exif[tag] for tag in exif if only is None or tag in only}
    for tag in entries.keys() & {Tag.ExifOffset, Tag.GPSInfo}:
        entries[tag] = dict(exif.get_ifd(tag))
    if Tag.ExifInteroperabilityOffset in entries.get(Tag.ExifOffset, ()):
        entries[Tag.ExifOffset][Tag.ExifInteroperabilityOffset] = exif.get_ifd(Tag.ExifInteroperabilityOffset)
    return entries


def _as_tag(entries: Directory, endian: str | None) -> Tags:
    exif = Image.Exif()
    exif.endian = endian  # a maker's note is in the byte order of what surrounds it
    exif.update(entries)
    return {"exif": exif.tobytes()} if entries else {}


def _without_previews(entries: Directory, dropped: set[str]) -> Directory:
    """One inside a maker's note is overwritten, since the note's offsets count on its length."""
    kept: Directory = {}
    for tag, value in entries.items():
        text = value.decode("latin-1") if isinstance(value, bytes) else value
        if tag in _PREVIEW_TAGS or (isinstance(text, str) and holds_picture(text)):
            dropped.add(PREVIEW)
        elif isinstance(value, bytes) and _EMBEDDED.search(value):
            kept[tag] = _EMBEDDED.sub(lambda picture: bytes(len(picture[0])), value)
            dropped.add(PREVIEW)
        else:
            kept[tag] = _without_previews(value, dropped) if isinstance(value, dict) else value
    return kept


def _without_private(entries: Directory, dropped: set[str]) -> Directory:
    dropped.update(_PRIVATE_TAGS[tag] for tag in entries.keys() & _PRIVATE_TAGS.keys())
    kept = {tag: value for tag, value in entries.items() if tag not in _PRIVATE_TAGS}
    return {tag: _without_private(value, dropped) if isinstance(value, dict) else value for tag, value in kept.items()}
