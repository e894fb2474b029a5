from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..gl.arrays import Array, read_only
from .frame import Frame
from .signal import Signal

_HELD_FOR = 8  # frames
_ANOTHER_PICTURE = 12  # mean difference in levels


class _Seen(NamedTuple):
    faces: list[Any]
    time: float
    size: tuple[int, int]
    glimpse: Array

    def leads_to(self, later: "_Seen") -> bool:
        """A caller who gives no time may be going through a film, or through a folder of photos."""
        is_alike = np.abs(self.glimpse.astype(int) - later.glimpse).mean() < _ANOTHER_PICTURE
        return self.size == later.size and (self.time < later.time or bool(is_alike))


@dataclass(frozen=True)
class Faces(Signal):
    """A mask that covers every face."""

    kind = "mask"
    run_up = _HELD_FOR
    second_look = "add"

    @property
    def models(self) -> tuple[str, ...]:
        return ("faces",)

    def value(self, frame: Frame) -> Array:
        from ..vision import faces, network  # these load OpenCV

        now = _Seen([], frame.time, (frame.width, frame.height), network.rgb_at(frame.packed, (16, 9)))
        earlier = [seen.faces for seen in frame.earlier(self) if seen.leads_to(now)]
        usual, others = faces.tiles(*now.size)
        known = []
        if frame.is_live and earlier:  # time is short, so the other tiles take turns, and a face once found is followed
            others = [others[frame.index % len(others)]]
            known = [face for found in earlier for face in found]
        now.faces.extend(faces.find(frame.packed, [*usual, *others], known))
        frame.remember(self, now, _HELD_FOR)
        return read_only(faces.covering(faces.held([*earlier, now.faces]), *now.size))
