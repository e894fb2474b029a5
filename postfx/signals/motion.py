"""How the picture moves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import ParameterError
from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.pictures import Picture
from ..store.signal import Input, Signal
from .active_picture import Bars, margins, within_bars
from .measure import Measure
from .shots import same_shot, shot_inputs
from .small_copies import Halved

_PIXELS, _LIVE_PIXELS = 480 * 270, 320 * 180  # of the flow
_FARTHEST = 30  # frames
_STILL = read_only(np.zeros((1, 1, 2), np.float32))


@dataclass(frozen=True)
class _ForFlow(Picture):
    def inputs(self) -> tuple[Signal, ...]:
        return (Halved(),)

    def value(self, frame: Frame) -> Array:
        from ..vision import flow  # it loads OpenCV

        return flow.reduced(Halved()(frame), _LIVE_PIXELS if frame.is_live else _PIXELS)


@dataclass(frozen=True)
class Flow(Signal):
    """For each pixel of a small copy, the step to the same point in the frame at `offset`; None past the shot's end.

    Only that to the frame before is searched for. Every other is made of those steps.
    """

    offset: int

    kind = "table"
    has_text = False

    @property
    def _direction(self) -> int:
        return 1 if self.offset > 0 else -1

    def inputs(self) -> tuple[Input, ...]:
        if self.offset == -1:
            return Input(_ForFlow(), (-1, 0)), *shot_inputs(-1, 0)
        if self.offset == 1:
            return (Input(Flow(-1), (1, 1)),)
        nearer = self.offset - self._direction
        return Input(Flow(nearer)), Input(Flow(self._direction), (nearer, nearer))

    def value(self, frame: Frame) -> Array | None:
        from ..vision import flow

        if self.offset == -1:
            is_joined = -1 in same_shot(frame, -1, 0)
            return flow.between(_ForFlow()(frame), _ForFlow()(frame.at(-1)), finest=0) if is_joined else None
        if self.offset == 1:
            backward = Flow(-1)(later) if (later := frame.neighbour(1)) else None
            return None if backward is None else flow.reversed_flow(backward)
        nearer = self.offset - self._direction
        if (so_far := Flow(nearer)(frame)) is None:
            return None
        rest = Flow(self._direction)(frame.at(nearer))
        return None if rest is None else flow.joined(so_far, rest)


@dataclass(frozen=True)
class Motion(Measure):
    """Optical flow: red and green are how far each point has moved since the frame before, in uv."""

    since: int = 1
    """How many frames before. Below 0 it is a later frame. With no such frame in this shot, nothing has moved."""

    def __post_init__(self) -> None:
        if not isinstance(self.since, int) or abs(self.since) > _FARTHEST:
            raise ParameterError(f"motion is measured over a whole number of frames, up to {_FARTHEST}.")

    def inputs(self) -> tuple[Signal, ...]:
        return (Flow(-self.since),) if self.since else ()

    def value(self, frame: Frame) -> Array:
        from ..vision import flow

        steps = Flow(-self.since)(frame) if self.since else None
        return _STILL if steps is None else read_only(flow.as_texture(steps))


class CameraStep(NamedTuple):
    """How the scene as a whole has moved since the frame before, about the middle of the picture."""

    time: float
    right: float = 0.0
    """In frame heights, as `up` is."""
    up: float = 0.0
    turn: float = 0.0
    """Radians anticlockwise."""
    mover: int = 0
    """Where most of the picture moves: 1 if it seems to be the camera's doing, and -1 if a subject's."""
    begins_shot: bool = False


@dataclass(frozen=True)
class CameraSteps(Measure):
    """A `CameraStep` for this frame and each later one. A pass reads it with `self.signal()`."""

    ahead: int = 0
    """How many later frames."""

    has_text = False

    def inputs(self) -> tuple[Input, ...]:
        return Input(_CameraMove(), (0, self.ahead)), *shot_inputs(0, self.ahead)

    def value(self, frame: Frame) -> list[CameraStep]:
        return list(frame.values_in(map(frame.at, same_shot(frame, 0, self.ahead)), _CameraMove()))


@dataclass(frozen=True)
class _ForCamera(Picture):
    """Without its bars, whose edges stand still."""

    def inputs(self) -> tuple[Signal, ...]:
        return Halved(), Bars()

    def value(self, frame: Frame) -> Array:
        from ..vision import camera

        return camera.picture(within_bars(frame, Bars()(frame)))


@dataclass(frozen=True)
class _CameraMove(Signal):
    def inputs(self) -> tuple[Input, ...]:
        return *(Input(each, (-1, 0)) for each in (_ForCamera(), Bars(), Halved())), *shot_inputs(-1, 0)

    def value(self, frame: Frame) -> CameraStep:
        from ..vision import camera

        if -1 not in same_shot(frame, -1, 0):
            return CameraStep(frame.time, begins_shot=True)
        earlier, bars = frame.at(-1), Bars()(frame)
        before = _ForCamera()(earlier) if Bars()(earlier) == bars else camera.picture(within_bars(earlier, bars))
        right, up, *rest = camera.movement(before, _ForCamera()(frame))
        share = 1 - 2 * margins(bars)[1] / frame.height
        return CameraStep(frame.time, share * right, share * up, rest[0], int(rest[1]))
