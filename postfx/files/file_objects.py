"""Open files and buffers, as files with names. Decoders seek, and workers open an input again."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import ParameterError, PostFXError


class Spool:
    """A folder that stands in for file objects. Its own name is kept out of what the user reads."""

    def __init__(self) -> None:
        self._folders: list[tempfile.TemporaryDirectory[str]] = []

    def _path_for(self, file: Any, default_name: str) -> str:
        if isinstance(file, io.TextIOBase):
            raise ParameterError("The file is open as text. Open it in binary mode, as with 'rb' or 'wb'.")
        name = getattr(file, "name", None)
        self._folders.append(tempfile.TemporaryDirectory(prefix="postfx-"))
        return os.path.join(self._folders[-1].name, (isinstance(name, str) and Path(name).name) or default_name)

    def input(self, given: Any) -> Any:
        """A file object becomes the path of a copy of all of it. Anything else stays as it is."""
        if not hasattr(given, "read"):
            return given
        path = self._path_for(given, "the file object")
        try:
            if hasattr(given, "seekable") and given.seekable():
                given.seek(0)
            with open(path, "wb") as copy:
                shutil.copyfileobj(given, copy)
        except (OSError, TypeError, ValueError) as error:
            raise ParameterError(f"The file object cannot be read: {error}.") from None
        return path

    @contextmanager
    def output(self, given: Any) -> Iterator[str]:
        """The path to write to. A file object gets what is there when the block ends well."""
        if isinstance(given, (str, bytes, os.PathLike)):
            yield os.fsdecode(given)
            return
        if not hasattr(given, "write"):
            raise ParameterError(
                f"The output is a file's name or a file object, not {type(given).__name__}. "
                "The order is render(chain, input, output)."
            )
        path = self._path_for(given, "")
        if not Path(path).suffix or path.endswith(os.sep):
            raise ParameterError(
                "An output's name chooses its format. Give the file object one: file.name = 'out.mp4'."
            )
        yield path
        with open(path, "rb") as written:
            shutil.copyfileobj(written, given)

    def reworded(self, message: str) -> str:
        for folder in self._folders:
            message = message.replace(folder.name + os.sep, "")
        return message

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, PostFXError) and self._folders:
            error.args = (self.reworded(str(error)),)
        for folder in self._folders:
            folder.cleanup()
