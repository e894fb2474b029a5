from dataclasses import dataclass
from pathlib import Path

from ..errors import ParameterError
from ..gl.arrays import Array
from ..gl.layers import missing_layer
from ..store.frame import Frame
from ..store.signal import Signal


@dataclass(frozen=True)
class Layer(Signal):
    """A picture that came with the frame under that name, or that `grab` has kept."""

    name: str

    kind = "mask"
    is_drawn_in_place = True
    example = "depth"

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name):
            raise ParameterError(f"Layer takes a name, not {self.name!r}.")

    def value(self, frame: Frame) -> Array:
        """One that came with the frame. What `grab` keeps is on the graphics card, where only a pass can read it."""
        if self.name not in frame.layers:
            raise missing_layer(self.name, frame.layers)
        layer = frame.layers[self.name]
        if callable(layer):
            raise ParameterError(f"The layer '{self.name}' is a texture, so only a texture parameter can read it.")
        picture: Array = (
            frame.picture(layer, frame.time - frame.file_time, srgb=False) if isinstance(layer, Path) else layer
        )
        return picture
