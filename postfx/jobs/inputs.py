"""Finding what there is to render in a folder."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

from ..errors import PostFXError
from ..media.reading.containers import holds_video
from ..media.stills.decode import SUFFIXES, is_picture
from ..media.writing.formats import CONTAINERS

_OTHER_VIDEO = (
    ".mts", ".m2ts", ".mpg", ".mpeg", ".wmv", ".flv", ".3gp", ".mxf", ".ogv", ".vob", ".h264", ".hevc", ".y4m",
)  # fmt: skip
MEDIA = {*CONTAINERS, *SUFFIXES, *_OTHER_VIDEO}
"""A file with one of these suffixes that cannot be read is a failure. Any other is judged by its content."""
_MOST_NAMED = 20


def inputs_in(root: Path, out_dir: Path) -> Iterator[Path]:
    """Links are followed, but no folder is searched twice. What is passed over is named, unless it is hidden."""
    seen, passed_over = {os.path.realpath(root), os.path.realpath(out_dir)}, []

    def cannot_list(error: OSError) -> None:
        passed_over.append(f"{error.filename} ({error.strerror})")

    for folder, folders, files in os.walk(root, onerror=cannot_list, followlinks=True):
        inner = sorted(Path(folder, name) for name in folders if not name.startswith("."))
        folders.clear()
        for path in sorted(inner, key=Path.is_symlink):
            real = os.path.realpath(path)
            is_inside = path.is_symlink() and Path(real).is_relative_to(os.path.realpath(root))
            if real not in seen and not is_inside:
                seen.add(real)
                folders.append(path.name)
            elif path.is_symlink():
                passed_over.append(f"{path} (a second way to the same folder)")
        for path in sorted(Path(folder, name) for name in files if not name.startswith(".")):
            if path.suffix.lower() in MEDIA or _is_media(path):
                yield path
            else:
                passed_over.append(str(path))
    if passed_over:
        more = f" and {len(passed_over) - _MOST_NAMED} more" if len(passed_over) > _MOST_NAMED else ""
        logging.getLogger("postfx").warning(
            f"Passed over, as no video or picture to render: {', '.join(passed_over[:_MOST_NAMED])}{more}."
        )


def _is_media(path: Path) -> bool:
    try:
        return path.is_file() and (is_picture(path) or holds_video(str(path)))
    except PostFXError:
        return False
