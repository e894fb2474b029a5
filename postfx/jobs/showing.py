"""How a finished render appears in a notebook."""

import base64
import html
import tempfile
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path

from ..errors import PostFXError
from ..media.options import Options
from ..media.reading.sources import open_source
from ..media.source import VideoInfo

PlainRender = Callable[[str, str, Options], object]
"""From an input to an output, with no effect."""

_MOST_BYTES, _PREVIEW_SECONDS, _PREVIEW_SIDE = 8 << 20, 10, 640
_TYPES = {
    ".mp4": "video/mp4", ".m4v": "video/mp4", ".webm": "video/webm", ".gif": "image/gif", ".webp": "image/webp",
    ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg",
}  # fmt: skip


def player(output: str, frames: int, seconds: float, notices: Sequence[str], render: PlainRender) -> str | None:
    """The file is held in the page, since a notebook's server may not be able to reach it."""
    path = Path(output)
    caption = f"{path.name}: {frames} frame{'' if frames == 1 else 's'} in {seconds:.1f} s."
    try:
        with open_source(output) as source:
            info = source.info
        if _browsers_show(path, info):
            element = _element(path)
        else:
            element = _smaller_copy(output, info, render)
            is_cut = frames > _PREVIEW_SECONDS * info.rate
            caption += f" This is a preview{f' of the first {_PREVIEW_SECONDS} seconds' * is_cut}."
    except (PostFXError, OSError):  # it has been moved since
        return None
    return element + "".join(f"<div>{html.escape(line)}</div>" for line in (caption, *notices))


def _browsers_show(path: Path, info: VideoInfo) -> bool:
    kind = _TYPES.get(path.suffix.lower(), "")
    plays = info.codec in ("h264", "vp8", "vp9", "av1") and info.pixel_format in ("yuv420p", "yuva420p")
    return (
        path.is_file() and path.stat().st_size <= _MOST_BYTES and (kind.startswith("image") or (bool(kind) and plays))
    )


def _smaller_copy(name: str, info: VideoInfo, render: PlainRender) -> str:
    side = min(max(info.width, info.height), _PREVIEW_SIDE)
    size = (side, None) if info.width >= info.height else (None, side)
    options = Options.parse(size=size)
    if not info.still:
        options = Options.parse(size=size, duration=Fraction(_PREVIEW_SECONDS), crf=24, precision="8bit")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "preview.png" if info.still else "preview.mp4")
        render(name, str(copy), options)
        return _element(copy)


def _element(path: Path) -> str:
    kind = _TYPES[path.suffix.lower()]
    shared = f'src="data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}" style="max-width: 100%"'
    return f"<img {shared}>" if kind.startswith("image") else f"<video {shared} controls autoplay muted loop></video>"
