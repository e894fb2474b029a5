"""GIF, with one palette made for the whole clip."""

import contextlib
import pickle
import tempfile
import typing
import zlib
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import av.filter
import numpy as np

from ..convert import from_array
from ..extras import Extras
from ..source import Picture
from .formats import Output
from .video_sink import VideoSink

_SHORTEST = 2  # hundredths of a second; browsers play a shorter delay as ten


class GifSink(VideoSink):
    """The palette is known only after the last frame, so frames wait on disk and are then dithered to it."""

    def __init__(self, name: str, output: Output, path: Path, extras: Extras, start: Fraction) -> None:
        super().__init__(name, output, f"file:{path}", extras, start)
        self._spool = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115
        self._times: list[Fraction] = []
        self._end = Fraction(0)
        self._counting = av.filter.Graph()
        palette = self._counting.add("palettegen")
        self._counting.link_nodes(self._input(self._counting), palette, self._counting.add("buffersink")).configure()

    def _input(self, graph: av.filter.Graph, size: tuple[int, int] | None = None, format: str = "rgba") -> Any:
        width, height = size or (self.output.width, self.output.height)
        return graph.add("buffer", f"video_size={width}x{height}:pix_fmt={format}:time_base=1/1:pixel_aspect=1/1")

    def _write(self, picture: Picture) -> None:
        self._end = picture.time + picture.duration
        if self._times and round(100 * picture.time) - round(100 * self._times[-1]) < _SHORTEST:
            self.note("A GIF shows at most 50 frames a second; some were dropped.")
            return
        array = np.ascontiguousarray(self._converter.array(picture.frame, deep=False, alpha=True))
        if not self.output.alpha:
            array[..., 3] = 255
        self._counting.push(from_array(array))
        with contextlib.suppress(BlockingIOError):
            self._counting.pull()  # nothing comes yet, but the filter counts the frame and lets it go
        with self._writing():
            pickle.dump(zlib.compress(array.data, 1), self._spool)
        self._times.append(picture.time)

    def _dithered(self) -> Iterator[av.VideoFrame]:
        self._counting.push(None)
        palette: Any = self._counting.pull()
        graph = av.filter.Graph()
        frames, colours = self._input(graph), self._input(graph, (16, 16), palette.format.name)
        use = graph.add("paletteuse", "dither=sierra2_4a:diff_mode=rectangle")
        frames.link_to(use, 0, 0)
        colours.link_to(use, 0, 1)
        use.link_to(graph.add("buffersink"))
        graph.configure()
        palette.pts = 0
        colours.push(palette)
        colours.push(None)
        self._spool.seek(0)
        for index in range(len(self._times) + 1):
            frame = None
            if index < len(self._times):
                data = np.frombuffer(zlib.decompress(pickle.load(self._spool)), np.uint8)
                frame = from_array(data.reshape(self.output.height, self.output.width, 4))
                frame.pts = index
            frames.push(frame)
            with contextlib.suppress(BlockingIOError, EOFError):
                while True:
                    yield typing.cast(av.VideoFrame, graph.pull())

    def finish(self, *, drain: bool = True) -> None:
        for frame, time, end in zip(self._dithered(), self._times, [*self._times[1:], self._end], strict=True):
            self.mux(self._encode(frame, Picture(frame, time, end - time)))
        super().finish()

    def close(self) -> None:
        super().close()
        if hasattr(self, "_spool"):
            self._spool.close()
