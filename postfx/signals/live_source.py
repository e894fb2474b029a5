from dataclasses import dataclass
from typing import Any

from ..errors import ParameterError
from ..files.addresses import is_live_address, without_secrets
from ..files.confinement import check_address
from ..gl.arrays import Array
from ..store.frame import Frame
from ..store.signal import Signal


@dataclass(frozen=True, eq=False, init=False, repr=False)
class LiveSource(Signal):
    """The newest frame of a camera, screen or URL, after passes of its own. It is for a texture in a live run."""

    address: str
    passes: tuple[Any, ...]

    kind = "table"
    has_text = False

    def __init__(self, address: str, *passes: Any) -> None:
        if not (isinstance(address, str) and is_live_address(address)):
            raise ParameterError(f"A live source is camera:N, screen:N or a URL, not {address!r}.")
        check_address(address)
        vars(self).update(address=address, passes=passes)

    def __repr__(self) -> str:
        return without_secrets(self.address)

    def value(self, frame: Frame) -> Array:
        if frame.assets.read_live is None:
            raise ParameterError(f"{self!r} can be a texture only in a live run. Record it first, and give the file.")
        return frame.assets.read_live(self)
