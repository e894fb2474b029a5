"""Running a chain live."""

import logging
import os
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..chain.chain import Order, as_chain
from ..errors import MediaError, ParameterError, check_choice
from ..gl.context import shared_context, window_context
from ..graph.description import describe
from ..graph.passes import Pass
from ..media.capture.microphones import Microphone
from ..media.options import parse_framing, parse_rate
from ..media.reading.given import given_source
from ..media.source import Fit, RequestedSize, VideoInfo, fit_size
from ..media.writing import live_sinks
from ..media.writing.formats import Output
from ..media.writing.outputs import check_target
from ..staging import Guard
from .feed import EndOfFeed, Feed
from .looks import Looks
from .outlets import Outlet
from .own_loop import OwnLoop
from .quality import Quality
from .session import OutletMaker, Session

_GIVE_UP_SECONDS = 10


def preview(
    chain: Pass,
    source: str | os.PathLike[str] | Iterable[Any] | Any = "camera:0",
    *,
    size: RequestedSize | str | None = None,
    fit: Fit | None = None,
    fps: float | Fraction | str | None = None,
    mirror: bool = False,
    fullscreen: bool = False,
    record: str | os.PathLike[str] | None = None,
    output: str | None = None,
    virtual_camera: bool = False,
    window: bool = True,
    frames: int | None = None,
    overwrite: bool = False,
    looks: Sequence[Pass | str | os.PathLike[str]] = (),
    mic: bool | str | None = False,
    quality: Quality = "auto",
    order: Order = "rgb",
) -> int:
    """Shows a chain on a camera, file, URL or "testcard" until the user quits. Returns the number of frames drawn.

    `source` may also be a picture in memory, or an iterable of frames or of `(seconds, frame)`, in `order`.
    The options are those of `postfx live`. Call it from the main thread, which is where windows have to be.
    """
    chain, framing, rate = as_chain(chain), parse_framing(size, fit, mirror), parse_rate(fps)
    name = os.fsdecode(source) if isinstance(source, (str, bytes, os.PathLike)) else None
    check_choice("order", order, ("rgb", "bgr"))
    check_choice("quality", quality, ("auto", "full"))
    if frames is not None and frames < 1:
        raise ParameterError(f"'frames' takes a whole number from 1, not {frames!r}.")
    on_keys = Looks(looks)
    if record is not None:
        record = os.fspath(record)
        live_sinks.recording_format(record)
        inputs = [*([Path(name)] if name else []), *describe(chain).files, *describe(on_keys.all).files]
        check_target(record, "video", Guard(overwrite), inputs)
    outlets: list[OutletMaker] = []
    if output:
        format = live_sinks.stream_format(output)
        outlets.append(
            lambda size: Outlet(
                output, live_sinks.plan_live(format, size, feed.rate), live_sinks.open_stream, feed.ring_buffer
            )
        )
    if virtual_camera:
        live_sinks.virtual_camera_module()
        outlets.append(lambda size: _virtual_camera(size, feed.rate))

    with ExitStack() as stack, suppress(EndOfFeed):
        microphone = None
        if mic is not None and mic is not False:
            microphone = stack.enter_context(closing(Microphone("" if mic is True else str(mic))))
            logging.getLogger("postfx").info(f"Listening to the microphone '{microphone.name}'")
        ring_buffer = microphone.ring_buffer if microphone else None
        if name is None:
            feed: Feed | OwnLoop = OwnLoop(given_source(source, framing, rate, order, is_live=True), ring_buffer)
        else:
            feed = Feed(name, framing, rate, ring_buffer)
        stack.callback(feed.close)
        if window:
            from .controls import Controls  # these load GLFW, which a server may not be able to
            from .window import Window

            view = stack.enter_context(closing(Window(fit_size(framing.size, 960, 540))))
        session = Session(chain, feed, window_context() if window else shared_context(), outlets, on_keys, quality)
        stack.callback(session.close, hold_last_frame=window)
        if record:
            session.start_recording(record, Guard(overwrite))
        if window:
            step = stack.enter_context(closing(Controls(view, session))).step
            if fullscreen:
                view.toggle_full_screen()
        while session.frames != frames and (step() if window else _step_unseen(session)):
            pass
    return session.frames


def _step_unseen(session: Session) -> bool:
    since = max(session.feed.last_arrival, session.feed.patient_until)
    if not session.step(0.05) and time.perf_counter() > since + _GIVE_UP_SECONDS:
        raise MediaError(f"{session.feed.name} has given no frame for {_GIVE_UP_SECONDS} seconds.")
    return True


def _virtual_camera(size: tuple[int, int], rate: Fraction) -> Outlet:
    width, height = (max(side - side % 2, 2) for side in size)
    output = Output("video", "rgb", width, height, deep=False, alpha=False, info=VideoInfo(width, height, rate))
    return Outlet("the virtual camera", output, live_sinks.VirtualCamera)
