"""How the picture moves."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from ..errors import ParameterError
from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.signal import Signal
from .shots import same_shot

_PIXELS, _LIVE_PIXELS = 640 * 360, 320 * 180  # of the flow
_FARTHEST = 30  # frames
_STILL = read_only(np.array([[[0, 0, 0, 1]]], np.float32))


def reduced(frame: Frame) -> Array:
    from ..vision import flow  # it loads OpenCV

    return frame.once("reduced", lambda: flow.reduced(frame.packed, _LIVE_PIXELS if frame.is_live else _PIXELS))


class Measure(Signal):
    """What is found by comparing frames."""

    kind = "table"
    reads_pixels = True
    measured_after: ClassVar[Literal["warps", "passes"]] = "warps"


@dataclass(frozen=True)
class Motion(Measure):
    """Optical flow: red and green are how far each point has moved since the frame before, in uv."""

    since: int = 1
    """How many frames before. Below 0 it is a later frame. With no such frame in this shot, nothing has moved."""

    def __post_init__(self) -> None:
        if not isinstance(self.since, int) or abs(self.since) > _FARTHEST:
            raise ParameterError(f"motion is measured over a whole number of frames, up to {_FARTHEST}.")
        vars(self).update(frame_range=(min(-self.since, 0), max(-self.since, 0)))

    def value(self, frame: Frame) -> Array:
        from ..vision import flow

        if not self.since or -self.since not in same_shot(frame, *self.frame_range):
            return _STILL
        return read_only(flow.as_texture(_flow_to(frame, -self.since)))


def _flow_to(frame: Frame, offset: int) -> Array:
    """Only that to the frame before is searched for. Every other way is made of those steps."""
    from ..vision import flow

    def found() -> Array:
        if offset == -1:
            return flow.between(reduced(frame), reduced(frame.at(-1)), finest=0)
        if offset == 1:
            return flow.reversed_flow(_flow_to(frame.at(1), -1))
        nearer = offset - (direction := 1 if offset > 0 else -1)
        so_far = _flow_to(frame, nearer)
        return np.add(so_far, flow.warped(_flow_to(frame.at(nearer), direction), so_far))

    return frame.once(("flow", offset), found)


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

    def __post_init__(self) -> None:
        vars(self).update(frame_range=(-1, self.ahead))

    def value(self, frame: Frame) -> list[CameraStep]:
        return [_camera_step(frame.at(offset)) for offset in same_shot(frame, 0, self.ahead)]


def _camera_step(frame: Frame) -> CameraStep:
    from ..vision import camera

    def picture(each: Frame) -> Array:
        return each.once("for the camera", lambda: camera.picture(each.packed))

    def measured() -> CameraStep:
        if -1 not in same_shot(frame, -1, 0):
            return CameraStep(frame.time, begins_shot=True)
        return CameraStep(frame.time, *camera.movement(picture(frame.at(-1)), picture(frame)))

    return frame.once("camera step", measured)
