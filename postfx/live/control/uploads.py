"""Files that clients send. They lie in a private folder, under names of ours, until the run ends."""

import re
import shutil
import tempfile
from pathlib import Path

from ...chain.documents import relative
from ...errors import MediaError, ParameterError
from ...files.staging import cannot_write
from ...graph.description import describe
from ...graph.files_used import asset_files
from ...graph.passes import Pass
from ...media.reading.containers import holds_video
from ...media.stills.decode import SUFFIXES
from ...media.writing.formats import CONTAINERS
from ...remote.protocol import MOST_UPLOADS, UPLOAD_BYTES, UPLOADS_BYTES

_VIDEOS = set(CONTAINERS) - SUFFIXES
_OTHERS = {".cube", ".3dl", ".ttf", ".otf", ".ttc", ".srt", ".vtt", ".ass", ".ssa"}


class Uploads:
    def __init__(self) -> None:
        self.folder: Path | None = None
        """It is made for the first."""
        self.names: list[str] = []
        """Of those that have arrived whole."""
        self._sizes: dict[str, int] = {}
        self._count = 0

    def reserve(self, given_name: str, size: int) -> Path:
        """Where to write one of that many bytes. `accept` or `discard` follows."""
        stem, _, extension = re.split(r"[/\\]", given_name)[-1].lower().rpartition(".")
        if f".{extension}" not in {*SUFFIXES, *_VIDEOS, *_OTHERS}:
            raise ParameterError(f"{given_name[:80]} is not a picture, a video, a LUT, a font or subtitles.")
        if size > UPLOAD_BYTES:
            raise ParameterError(f"{given_name[:80]} is larger than the limit for a file, {UPLOAD_BYTES >> 20} MiB.")
        if len(self._sizes) >= MOST_UPLOADS or size + sum(self._sizes.values()) > UPLOADS_BYTES:
            raise ParameterError(f"A run takes at most {MOST_UPLOADS} files, and {UPLOADS_BYTES >> 30} GiB in all.")
        self.folder = self.folder or Path(tempfile.mkdtemp(prefix="postfx-uploads-")).resolve()
        self._count += 1
        words = re.findall("[a-z0-9]+", re.sub(r"^\d+-", "", stem)[:30])
        name = f"{'-'.join([str(self._count), *words])}.{extension}"
        self._sizes[name] = size
        return self.folder / name

    def accept(self, path: Path) -> str:
        """Gives its name. FFmpeg goes by what a file holds, and a playlist could name others."""
        if path.suffix in _VIDEOS and not _is_video(path):
            self.discard(path)
            raise MediaError("That file is not a video that can be read.")
        self.names.append(path.name)
        return path.name

    def discard(self, path: Path) -> None:
        self._sizes.pop(path.name, None)
        path.unlink(missing_ok=True)

    def add(self, name: str, data: bytes) -> Path:
        (path := self.reserve(name, len(data))).write_bytes(data)
        return path.with_name(self.accept(path))

    def holds(self, path: Path) -> bool:
        return path.resolve().parent == self.folder

    def used_by(self, each: Pass) -> list[Path]:
        return list(filter(self.holds, asset_files(describe(each))))

    def renamed_in(self, text: str, folder: Path, prefix: str) -> str:
        """The text of a chain file in `folder`, with that before each one's name in place of the way to it."""
        if self.folder is None:
            return text
        return text.replace(relative(self.folder / "any.png", folder).removesuffix("any.png"), prefix)

    def copy(self, files: list[Path], folder: Path) -> None:
        try:
            for file in files:
                folder.mkdir(exist_ok=True)
                shutil.copyfile(file, folder / file.name)
        except OSError as error:
            raise cannot_write(folder, error) from None

    def close(self) -> None:
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)


def _is_video(path: Path) -> bool:
    try:
        return holds_video(str(path))
    except MediaError:
        return False
