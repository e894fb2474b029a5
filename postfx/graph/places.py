"""The frames as one pass gets them, for the signals that are worked out on the picture there."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

import numpy as np

from ..gl.arrays import read_only, visible
from ..store.frame import Frame
from ..store.scheduler import Scheduler
from ..store.signal import Signal
from ..store.store import FrameStore
from .draw import RenderTexture
from .graph import Graph
from .node import Node
from .virtual import WHOLE, region_of


def _can_wait(node: Node, signals: Sequence[Signal]) -> bool:
    """A pass that may fall asleep cannot count on later frames coming its way. One that measures never does."""
    chain = list(node.with_outer())
    may_sleep = any(callable(each.common("opacity")) for each in chain)
    measures = any(signal.measured_after for signal in signals)
    return not any(each.is_step for each in chain) and (measures or not may_sleep)


def frame_at(
    graph: Graph, node: Node, picture: RenderTexture, signals: Sequence[Signal]
) -> Generator[Callable[[], bool], None, Frame]:
    """The picture as a frame, once it has the neighbours that those signals look at."""
    frame = graph.frame
    if (store := frame.store.places.get(node.scope)) is None:
        store = frame.store.places[node.scope] = FrameStore(frame.store.is_film and _can_wait(node, signals))
        store.scheduler = Scheduler() if store.is_film else None
    store.declare(signals, frame.rate)
    if (size := graph.settings.analysed_size(picture.size)) != picture.size:
        picture = region_of(picture, WHOLE, size)
    pixels = graph.read_back(picture, np.empty((picture.height, picture.width, 4), np.uint8))
    shown = read_only(pixels if frame.opaque else visible(pixels))
    here = replace(frame, width=picture.width, height=picture.height, store=store)
    here.read_pixels, here.read_reduced, here.reads_by_drawing = lambda: shown, None, False
    here.planes = here.read_again = None
    store.add(here)
    if scheduler := store.scheduler:

        def has_later_frames() -> bool:
            last = store.plan.reach[1] + scheduler.frames_ahead(*picture.size)
            return frame.can_see(last) and frame.at(last).index in store.frames

        yield has_later_frames
    return here
