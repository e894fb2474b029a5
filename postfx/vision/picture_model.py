"""Running a model that takes one RGB picture, whichever way round it wants the channels."""

import math

from .. import limits
from ..errors import MediaError
from ..gl.arrays import Array
from .model import Model
from .signatures import Shape

_OPEN_PIXELS = 512 * 288  # for a model that takes any size


def _input_of(model: Model) -> Shape:
    inputs = model.input_shapes
    if len(inputs) != 1 or len(shape := inputs[0]) != 4 or 3 not in (shape[1], shape[3]):
        raise MediaError(f"{model.name} must take one RGB picture, but its inputs have the shapes {inputs}.")
    return shape


def size_for(model: Model, width: int, height: int, multiple: int = 32) -> tuple[int, int]:
    """What a frame is scaled to. A side that the model leaves open is a `multiple`."""
    shape, scale = _input_of(model), math.sqrt(_OPEN_PIXELS / (width * height))
    rows, columns = shape[2:] if shape[1] == 3 else shape[1:3]
    limits.check_frame_size(columns, rows, f"The input of {model.name}")
    across, down = (
        multiple * min(max(round(side * scale / multiple), 1), 1024 // multiple) for side in (width, height)
    )
    return columns or across, rows or down


def run_on(model: Model, picture: Array) -> list[Array]:
    """Its outputs, for height x width x 3 floats."""
    return model((picture.transpose(2, 0, 1) if _input_of(model)[1] == 3 else picture)[None])
