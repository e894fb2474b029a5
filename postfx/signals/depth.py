"""How far each point of the picture is from the camera."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import ParameterError
from ..files.paths import existing
from ..files.stamps import stamp
from ..gl.arrays import Array, read_only
from ..store.frame import Frame
from ..store.pictures import Decoded
from ..store.signal import Input, Signal
from ..vision.model import Model
from .layer import Layer
from .person import model_at
from .shots import may_be_unrelated, shot_inputs

NAME = "depth"
_AROUND = -12, 6  # frames
_SKY = 1e10


def no_depth(label: str) -> ParameterError:
    return ParameterError(
        f"{label} needs depth, and the input has none. Give it with --layer depth=FILE or layers={{'depth': array}}, "
        "or have a model estimate it with depth=@depth:MODEL.onnx."
    )


def distances(layer: Array) -> Array:
    """Floats in the layer's own unit, with no holes."""
    depth = np.atleast_3d(layer)[..., 0].astype(np.float32)
    if not (depth.min() > 0 and depth.max() < _SKY):  # NaN fails both
        depth = np.nan_to_num(depth, nan=0, posinf=_SKY, neginf=_SKY).clip(None, _SKY)
        if layer.dtype.kind == "f":  # a renderer leaves 0 where it hit nothing
            depth = np.where(depth == 0, np.float32(_SKY), np.abs(depth))
        else:
            from ..vision.depth import filled  # it loads OpenCV

            depth = filled(depth)
    return read_only(depth)


@dataclass(frozen=True)
class _Nearness(Signal):
    model: Path

    @property
    def models(self) -> tuple[Model, ...]:
        return (model_at(self.model, stamp(self.model)),)

    def inputs(self) -> tuple[Signal, ...]:
        return (Decoded(),)

    def value(self, frame: Frame) -> Array:
        from ..vision import depth

        return depth.nearness(Decoded()(frame), self.models[0])


@dataclass(frozen=True)
class Depth(Signal):
    """Distance from the camera: the layer `depth`, or a model's estimate."""

    model: str | os.PathLike[str] | None = None
    """An ONNX or TFLite file such as Depth Anything, which gives inverse depth."""

    kind = "mask"

    def __post_init__(self) -> None:
        vars(self).update(model=self.model and existing(self.model), is_drawn_in_place=self.model is None)

    def inputs(self) -> tuple[Input, ...] | None:
        if self.model is None:
            return None
        return Input(_Nearness(Path(self.model)), _AROUND), Input(Decoded()), *shot_inputs(*_AROUND)

    def value(self, frame: Frame) -> Array:
        if self.model is None:
            if NAME not in frame.layers:
                raise no_depth("@depth")
            return distances(Layer(NAME)(frame))
        from ..vision import depth

        nearness, others = _Nearness(Path(self.model)), []
        for direction, count in (-1, -_AROUND[0]), (1, _AROUND[1]):
            near = frame
            while count and (far := near.neighbour(direction)):
                if may_be_unrelated(*sorted((near, far), key=lambda each: each.index)):
                    break
                others.append(far.known(nearness) if frame.is_live else nearness(far))
                near, count = far, count - 1
        steady = depth.on_the_scale_of(nearness(frame), [each for each in others if each is not None])
        return read_only(depth.fitted(steady, Decoded()(frame)))
