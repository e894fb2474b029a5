"""Tuning a chain on one's own picture, in a notebook."""

import html
import os
from collections.abc import Callable
from contextlib import closing
from fractions import Fraction
from typing import Any

import numpy as np

from ..chain.chain import Chain, Order, as_chain, new_renderer
from ..errors import ParameterError, PostFXError, check_choice
from ..graph.description import describe
from ..graph.passes import Pass
from ..jobs.job import Job
from ..jobs.pipeline import finished_frames
from ..media.convert import Converter
from ..media.options import Options
from ..media.reading.given import given_source
from ..media.reading.sources import open_source
from ..media.source import Framing, MediaSource, Picture
from ..media.stills.encode import encode_picture
from ..system.extras import advice

_LONGEST_SIDE, _STILL_SECONDS = 1280, 10


class _Preview:
    """Draws the frame that `render` would write for a moment."""

    def __init__(self, chain: Chain, input: Any, order: str, sound: str | os.PathLike[str] | None) -> None:
        self._chain, self._renderer, self._sound = chain, new_renderer(chain), sound
        name = os.fsdecode(input) if isinstance(input, (str, os.PathLike)) else None
        if name is not None and not (name == "testcard" or os.path.isfile(name) or "%" in name or "*" in name):
            raise ParameterError(f"tune takes a picture or a video file, and there is no file '{name}'.")
        with given_source(input, Framing(), None, order) if name is None else open_source(name) as source:
            if source.is_users_code:
                raise ParameterError("tune takes one picture or a video file. It cannot go back in a loop's frames.")
            info = source.info
        shrink = _LONGEST_SIDE / max(info.width, info.height)
        self._size = (max(round(info.width * shrink), 1), max(round(info.height * shrink), 1)) if shrink < 1 else None
        self.note = f"Drawn at {self._size[0]}x{self._size[1]}, so sizes in pixels look larger." if self._size else ""
        self.step = float(1 / info.rate)
        length = info.duration or (info.frames and info.frames / info.rate) or _STILL_SECONDS
        self.last = max(float(length) - self.step, self.step)
        self._open: Callable[[], str | MediaSource] = lambda: (
            name or given_source(input, Framing(self._size), None, order)
        )
        if info.still:  # decoded and scaled once
            still = self._drawn(Chain(), 0)
            self._open = lambda: given_source(still, Framing(), None, "rgb")

    def _drawn(self, chain: Chain, time: float) -> Any:
        options = Options.parse(time=Fraction(time), size=self._size, sound=self._sound)
        with Job(chain, self._open(), options, self._renderer) as job:
            job.take_one_frame()
            shape = job.info.height, job.info.width, 3 + job.info.alpha
            with closing(finished_frames(job, lambda: np.empty(shape, np.uint8), job.span)) as items:
                pictures = [item for item in items if isinstance(item, Picture)]
            job.check_frames(len(pictures))
            return Converter().array(pictures[-1].frame, deep=False, alpha=job.info.alpha)

    def png(self, time: float) -> bytes:
        return encode_picture(np.ascontiguousarray(self._drawn(self._chain, time)), "PNG", {})


def tune(
    chain: Pass,
    picture_or_video: Any = "testcard",
    *,
    order: Order = "rgb",
    sound: str | os.PathLike[str] | None = None,
) -> Any:
    """A widget with a control for each parameter, a time slider, and a picture that follows them.

    The controls change `chain` itself, so it can then be saved or rendered. It needs the `notebook` extra.
    """
    try:
        import ipywidgets as widgets

        from .controls import controls
    except ImportError:
        raise PostFXError(f"tune uses ipywidgets. {advice('notebook')}") from None
    check_choice("order", order, ("rgb", "bgr"))
    info = _Preview(as_chain(chain), picture_or_video, order, sound)
    picture = widgets.Image(value=info.png(0), format="png", layout={"max_width": "100%", "object_fit": "contain"})
    time = widgets.FloatSlider(0, max=info.last, step=info.step, description="time", layout={"width": "98%"})
    message = widgets.HTML(info.note)

    def change(make: Callable[[], None]) -> None:
        try:
            make()
            picture.value, message.value = info.png(time.value), info.note
        except Exception as error:  # one that leaves a widget's callback is seen by nobody
            said = str(error) if isinstance(error, PostFXError) else repr(error)
            message.value = f'<pre style="color: #c33; white-space: pre-wrap">{html.escape(said)}</pre>'

    time.observe(lambda _: change(lambda: None), "value")
    whole = describe(chain)
    parts = {
        id(p.each): p for p in whole.parts(off_too=True) if p is not whole or not p.is_group or p.changed()
    }.values()
    rows = [widgets.VBox([w for each in p.parameters.values() for w in controls(p, each, change)]) for p in parts]
    panel = widgets.Accordion(rows, titles=[p.label for p in parts], selected_index=0 if rows else None)
    panel.layout.flex = "0 0 370px"
    view = widgets.VBox([picture, time, message], layout={"flex": "1 1 320px", "min_width": "0"})
    return widgets.HBox([view, panel], layout={"flex_flow": "row wrap", "align_items": "flex-start"})
