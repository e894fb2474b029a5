"""HEIC, as phones and cameras write it. libheif joins the tiles, crops and turns."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ... import limits
from ...gl.arrays import Array, as_words
from ...metadata.photos import tags_of
from .companions import DEPTH_MAP, GAIN_MAP, companions, notices_of
from .profiles import with_colour_numbers
from .still import Still, as_rgb, unpremultiplied

_UNIFORM_DISTANCE = 2


def is_heif(head: bytes) -> bool:
    brand = head[4:12].removeprefix(b"ftyp")
    return brand in (b"heic", b"heix", b"heim", b"heis") or (brand == b"mif1" and b"avif" not in head)


def _distances(image: Any) -> Array:
    """Phones store inverse depth, evenly between two values that the file may give."""
    levels, about = np.atleast_3d(np.array(image))[..., 0], image.info.get("metadata") or {}
    share = levels / np.float32(np.iinfo(levels.dtype).max)
    if about.get("representation_type") == _UNIFORM_DISTANCE:
        near, far = about.get("z_near", 1), about.get("z_far", 20)
        return np.asarray(near + (far - near) * share, np.float32)
    low, high = about.get("d_min", 0), about.get("d_max", 0)
    low, high = (low, high) if 0 <= low < high else (0, 1)
    return np.asarray(1 / np.maximum(low + (high - low) * share, 0.02 * high), np.float32)


def decode(path: Path) -> Still:
    import pillow_heif

    file = pillow_heif.open_heif(path, convert_hdr_to_8bit=False)
    limits.check_frame_size(file.size[0], file.size[1], str(path))
    pixels, info, exif = as_rgb(np.array(file)), file.info, Image.Exif()
    if file.premultiplied_alpha:
        pixels = as_words(unpremultiplied(pixels / np.iinfo(pixels.dtype).max))
    exif.load(info["exif"] or b"")
    auxiliary = [kind for kind in info.get("aux", ()) if "auxid:1" not in kind and "alpha" not in kind]
    others = {
        "further pictures": len(file) > 1,
        DEPTH_MAP: info["depth_images"],
        GAIN_MAP: any("gainmap" in kind for kind in auxiliary),
        "mattes": any("gainmap" not in kind for kind in auxiliary),
    }
    tags, had_preview = tags_of(info, exif)
    notices = notices_of([*(name for name, found in others.items() if found), *companions(path)], had_preview)
    layers = {"depth": _distances(info["depth_images"][0])} if info["depth_images"] else {}
    numbers = info.get("nclx_profile", {})
    return with_colour_numbers(
        Still(pixels, tags, notices, layers=layers),
        numbers.get("color_primaries", 0),
        numbers.get("transfer_characteristics", 0),
    )
