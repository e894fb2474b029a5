"""Where finished frames go."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np

from ...errors import MediaError
from ...files.pattern import Pattern
from ...gl.arrays import Array
from ...gl.planes import Planes
from ..convert import Converter, as_planes
from ..extras import TrackPacket
from ..reading.containers import reason
from ..source import Picture
from ..stills import exr
from ..stills.encode import encode_picture, lost_tags
from .formats import Output


def blank_frame(output: Output) -> Planes | Array:
    """A frame for the chain to draw into, in the form that is cheapest to write."""
    info = output.info
    if output.pixel_format == "yuv420p" and (info.width, info.height) == (output.width, output.height):
        frame = av.VideoFrame(output.width, output.height, "yuv420p")
        output.color.tag(frame, is_rgb=False)
        if (planes := as_planes(frame)) and planes.in_blocks:
            return planes
    return blank_array(output)


def blank_array(output: Output) -> Array:
    info, whole = output.info, np.uint16 if output.deep else np.uint8
    return np.empty((info.height, info.width, 4), np.float32 if output.is_float else whole)


class Sink(ABC):
    """`finish` completes the output. `close` always follows, and alone it only lets go of things."""

    def __init__(self, name: str, output: Output) -> None:
        self.name = name
        self.output = output
        self.notices: list[str] = list(output.notices)
        self._converter = Converter()

    def note(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def _note_lost_tags(self, picture: Picture) -> None:
        if lost := lost_tags(self.output.format, picture.tags):
            self.note(f"{self.name} cannot hold the input's {' and '.join(lost.values())}.")

    def blank(self) -> Planes | Array:
        return blank_frame(self.output)

    @abstractmethod
    def write(self, picture: Picture) -> None: ...

    def carry(self, track_packets: list[TrackPacket]) -> None:  # noqa: B027
        pass

    def finish(self) -> None:  # noqa: B027
        pass

    def close(self) -> None:  # noqa: B027
        pass

    @contextmanager
    def _writing(self, if_refused: str = "") -> Iterator[None]:
        """`if_refused` is added when FFmpeg rejects the data itself."""
        try:
            yield
        except (OSError, av.FFmpegError) as error:
            hint = if_refused if isinstance(error, ValueError) else ""
            raise MediaError(f"Cannot write {self.name}: {reason(error)}.{hint}") from None


class PictureSink(Sink):
    """One picture at `path` or, with a pattern, numbered ones from 1 in the folder `path`."""

    def __init__(self, name: str, output: Output, path: Path, pattern: Pattern | None = None) -> None:
        super().__init__(name, output)
        self._path, self._pattern = path, pattern
        self.count = 0

    def write(self, picture: Picture) -> None:
        self.count += 1
        self._note_lost_tags(picture)
        output = self.output
        array = self._converter.array(picture.frame, deep=output.deep or output.is_float, alpha=output.alpha)
        path = self._path / self._pattern.name(self.count) if self._pattern else self._path
        with self._writing():
            if output.format == "EXR":
                exr.write(
                    path, array, is_half=not (output.info.is_linear and output.info.bits == 32), tags=picture.tags
                )
            else:
                path.write_bytes(encode_picture(array, output.format, picture.tags))
