"""A mask that comes from a file. A video that was made for the input is a layer of its frames."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.signal import Signal

_STILLS = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".exr", ".heic", ".tga")


def may_move(path: Path) -> bool:
    """Whether it can be a video or a numbered sequence, as far as its name tells."""
    return path.suffix.lower() not in _STILLS or not path.is_file()


@dataclass(frozen=True)
class MaskFile(Signal):
    """Its numbers are data, which no colour profile may change."""

    path: Path
    when_over: int | None = None
    """The level all over it, once a video has ended. With none it loops."""

    kind = "mask"
    has_text = False

    def is_layer(self, frame: Frame) -> bool:
        """Whether it moves and has the input's shape. It then shows things, and goes where the passes put them."""
        info = frame.assets.player(self.path, frame, srgb=False).info
        return not info.still and abs(info.width * frame.height / (info.height * frame.width) - 1) < 0.02

    def value(self, frame: Frame) -> Array:
        time = frame.file_time
        picture = frame.picture(self.path, frame.time - time, srgb=False)
        player = frame.assets.player(self.path, frame, srgb=False)
        if (length := player.ends_before(time)) is None:
            return picture
        ends = f"The mask {self.path} ends at {length:.2f} s, before the film does"
        if self.when_over is not None:
            frame.assets.note(self.path, f"{ends}, so the whole picture is hidden from there on.")
            return read_only(np.full((1, 1), self.when_over, np.uint8))
        if not player.damage and time > length + 1 / player.info.rate:
            frame.assets.note(self.path, f"{ends}, so it loops.")
        return picture
