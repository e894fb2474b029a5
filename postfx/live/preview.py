"""Running a chain live, from Python."""

import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from ..chain.chain import Order, as_chain
from ..gl.layers import Layers
from ..graph.passes import Pass
from ..media.source import Fit, RequestedSize
from .control.remote import Remote
from .quality import Quality
from .run import run_show
from .setup.looks import FADE_SECONDS
from .setup.show import Show


def preview(
    chain: Pass,
    source: str | os.PathLike[str] | Iterable[Any] | Any = "camera:0",
    *,
    size: RequestedSize | str | None = None,
    fit: Fit | None = None,
    fps: float | Fraction | str | None = None,
    mirror: bool = False,
    mirror_preview: bool = False,
    fullscreen: bool = False,
    monitor: int | str | None = None,
    record: str | os.PathLike[str] | None = None,
    output: str | Sequence[str] | None = None,
    bitrate: int | str | None = None,
    virtual_camera: bool = False,
    on_demand: bool = False,
    window: bool = True,
    frames: int | None = None,
    overwrite: bool = False,
    looks: Sequence[Pass | str | os.PathLike[str]] = (),
    look: str | int | None = None,
    fade: float = FADE_SECONDS,
    mic: bool | str | None = False,
    quality: Quality = "auto",
    serve: bool | int | str | None = False,
    osc: int | str | None = None,
    midi: bool | str | None = False,
    remote: Remote | None = None,
    order: Order = "rgb",
    layers: Layers | None = None,
) -> int:
    """Shows a chain on a camera, screen, file, URL or "testcard" until the user quits. Returns the frames drawn.

    `source` may also be a picture in memory, or an iterable of frames or of `(seconds, frame)`, in `order`.
    The options are those of `postfx live`. Call it from the main thread, which is where windows have to be.
    Other threads change the run through a `remote`.
    """
    options = {name: value for name, value in locals().items() if name not in ("chain", "remote")}
    return run_show(Show(as_chain(chain), **options), remote)
