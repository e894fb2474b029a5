"""A whole live set-up, as a command, a show file or a program gives it."""

import numbers
import os
import sys
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, get_args

from ...chain.chain import Chain, Order
from ...errors import ParameterError, check_choice
from ...files.addresses import without_secrets
from ...graph.description import describe
from ...graph.passes import Pass
from ...media.options import parse_amount, parse_framing
from ...media.source import USUAL_SIZE, Fit, Framing, RequestedSize
from ...remote.endpoints import Endpoint, parse_endpoint
from ...signals.live_source import LiveSource
from ..messages import printable
from ..quality import Quality
from .looks import FADE_SECONDS, Looks

_LONGEST_FADE = 60  # seconds


@dataclass
class Show:
    """The fields are the flags of `postfx live`."""

    chain: Chain = field(default_factory=Chain)
    source: Any = "camera:0"
    size: RequestedSize | str | None = None
    fit: Fit | None = None
    fps: float | Fraction | str | None = None
    mirror: bool = False
    mirror_preview: bool = False
    mic: bool | str | None = False
    quality: Quality = "auto"
    looks: Any = ()
    look: str | int | None = None
    """The one that it starts on."""
    fade: float = FADE_SECONDS
    window: bool = True
    fullscreen: bool = False
    monitor: int | str | None = None
    record: str | os.PathLike[str] | None = None
    output: Any = ()
    bitrate: int | str | None = None
    virtual_camera: bool = False
    on_demand: bool = False
    serve: bool | int | str | None = False
    osc: bool | int | str | None = None
    midi: bool | str | None = False
    path: Path | None = field(default=None, compare=False)
    """The file that it came from."""
    frames: int | None = None
    overwrite: bool = False
    order: Order = "rgb"
    layers: Any = None

    @property
    def address(self) -> str | None:
        """None if the source is a program's own frames."""
        return os.fsdecode(self.source) if isinstance(self.source, (str, bytes, os.PathLike)) else None

    @property
    def streams(self) -> list[str]:
        return [url for url in ([self.output] if isinstance(self.output, str) else self.output or ()) if url]

    @property
    def has_window(self) -> bool:
        return self.window and not self.on_demand

    @property
    def framing(self) -> Framing:
        """The virtual camera has a size before the real one is opened, so on demand there is always one."""
        size = self.size or (USUAL_SIZE if self.on_demand else None)
        return replace(parse_framing(size, self.fit, self.mirror), result_size=self.chain.output_size)

    @property
    def has_microphone(self) -> bool:
        return self.mic is not None and self.mic is not False

    @property
    def endpoints(self) -> tuple[Endpoint | None, Endpoint | None]:
        """Of the page, and of OSC."""
        return parse_endpoint("serve", self.serve), parse_endpoint("osc", self.osc)

    def check(self) -> None:
        _ = self.endpoints
        check_choice("order", self.order, get_args(Order))
        check_choice("quality", self.quality, get_args(Quality))
        if self.frames is not None and self.frames < 1:
            raise ParameterError(f"'frames' takes a whole number from 1, not {self.frames!r}.")
        if not (isinstance(self.fade, numbers.Real) and 0 <= self.fade <= _LONGEST_FADE):
            raise ParameterError(f"'fade' takes seconds from 0 to {_LONGEST_FADE}, not {self.fade!r}.")
        parse_amount(self.bitrate, "bitrate")

    def check_on_demand(self) -> None:
        if sys.platform != "linux":
            raise ParameterError("--on-demand is only for Linux, where the virtual camera can tell that it is read.")
        if not self.virtual_camera:
            raise ParameterError("--on-demand waits for a program to read the virtual camera. Add --virtual-camera.")
        if self.record or self.streams or self.has_microphone or self.address is None:
            raise ParameterError(
                "--on-demand takes no recording, stream, microphone or frames from a program, which would keep running."
            )

    def summary(self, looks: Looks) -> list[str]:
        """All that it opens, and everywhere that it sends."""
        sources = [without_secrets(self.address or "the program's frames"), *map(repr, live_sources(self.chain))]
        sources += map(repr, live_sources(looks.all))
        microphone = "the microphone" if self.mic is True else f"the microphone '{self.mic}'"
        targets = {
            "full screen" if self.fullscreen or self.monitor is not None else "a window": self.has_window,
            f"the file {self.record}": self.record,
            "the virtual camera": self.virtual_camera,
        }
        lines = {
            "Opens": [*dict.fromkeys(sources), *[microphone] * self.has_microphone, *["MIDI"] * bool(self.midi)],
            "Listens on": [
                f"{each} for {use}" for each, use in zip(self.endpoints, ("the page", "OSC"), strict=True) if each
            ],
            "Draws": [each.label for each in describe(self.chain).members()] or ["no effect"],
            "Looks": looks.names,
            "Sends to": [*(name for name, is_on in targets.items() if is_on), *map(without_secrets, self.streams)],
        }
        return [f"{heading}: {', '.join(map(printable, names))}" for heading, names in lines.items() if names]


def live_sources(each: Pass) -> list[LiveSource]:
    """Of passes that are switched off too."""
    values = (value for part in describe(each).parts(off_too=True) for value in part.settings().values())
    return [value for value in values if isinstance(value, LiveSource)]
