"""Reading processed frames from Python."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from fractions import Fraction
from typing import IO, Any

import numpy as np

from ..chain.chain import Chain, Order, as_chain, like
from ..errors import check_choice
from ..files.file_objects import Spool
from ..gl.arrays import Array, reordered
from ..gl.layers import LayerFeed, Layers
from ..graph.passes import Outputs, Pass
from ..media.convert import Converter
from ..media.options import Options
from ..media.source import Fit, Picture, RequestedSize
from ..store.signal import Signal
from .job import Job
from .pipeline import finished_frames
from .render import Seconds


def read_frames(
    input: str | os.PathLike[str] | IO[bytes],
    chain: Pass | None = None,
    *,
    size: RequestedSize | str | None = None,
    fit: Fit | None = None,
    start: Seconds | None = None,
    duration: Seconds | None = None,
    fps: float | Fraction | str | None = None,
    speed: float | Fraction | str | None = None,
    interpolate: bool = False,
    order: Order = "rgb",
    sound: str | os.PathLike[str] | None = None,
    layers: Layers | None = None,
    also: Sequence[str | Signal] | None = None,
) -> Iterator[tuple[float, Array, *tuple[Any, ...]]]:
    """Each frame as `(seconds, array)`, upright and through the chain. A deep input gives uint16, and EXR float32.

    `layers` are as for `render`. The layers and signals that `also` lists follow the array.
    """
    check_choice("order", order, ("rgb", "bgr"))
    whole, feed = as_chain(chain or Chain()), LayerFeed(layers, order)
    if also is not None:
        whole = like(whole, whole, Outputs(also, order))
    options = Options.parse(
        size=size, fit=fit, start=start, duration=duration, fps=fps, sound=sound, speed=speed, interpolate=interpolate
    )
    with ExitStack() as stack:
        spool = stack.enter_context(Spool())
        job = Job(whole, os.fspath(spool.input(input)), options, layers=feed)
        stack.pop_all()
    info, converter = job.keep_linear_light() if job.info.is_linear else job.info, Converter()
    if info.still and not (options.duration or sound):
        job.take_one_frame()
    else:
        job.fit_to_song()

    def blank() -> Array:
        dtype = np.float32 if info.is_linear else np.uint16 if info.bits > 8 else np.uint8
        return np.empty((info.height, info.width, 3 + info.alpha), dtype)

    def frames() -> Iterator[tuple[float, Array, *tuple[Any, ...]]]:
        with spool, job:
            for item in finished_frames(job, blank, job.span):
                if isinstance(item, Picture):
                    array = converter.array(item.frame, deep=info.bits > 8, alpha=info.alpha)
                    array = array.copy() if info.is_linear else array  # a still's is the same in every frame
                    yield float(item.time), np.ascontiguousarray(reordered(array, order)), *item.outputs
        job.check_damage()
        for notice in (*job.notices, *job.faces.notes()):
            logging.getLogger("postfx").warning(spool.reworded(notice))

    return frames()
