"""The frames as one pass gets them, for signals that measure the picture there."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import replace

import numpy as np

from ..gl.arrays import read_only
from ..store.frame import Frame, Neighbours
from ..store.signal import Signal
from .description import signal_range
from .draw import RenderTexture
from .graph import Graph


def footage_at(
    graph: Graph, picture: RenderTexture, signals: Iterable[Signal]
) -> Generator[Callable[[], bool], None, Frame]:
    """The picture as a frame, once it has the neighbours that those signals look at."""
    frame, key = graph.frame, (graph.node.scope, "footage")
    firsts, lasts = zip(*(signal_range(signal, frame.rate) for signal in signals), strict=True)
    (neighbours,) = frame.earlier(key) or [Neighbours()]
    frame.remember(key, neighbours, 1)
    pixels = read_only(graph.read_back(picture, np.empty((picture.height, picture.width, 4), np.uint8)))
    seen = replace(frame, width=picture.width, height=picture.height, read_pixels=lambda: pixels, memory={})
    seen.neighbours, neighbours[frame.index], frame.offered[key] = neighbours, seen, seen
    yield lambda: frame.can_see(max(lasts)) and key in frame.at(max(lasts)).offered
    for index in [index for index in neighbours if index < frame.index + min(firsts)]:
        del neighbours[index]
    return seen
