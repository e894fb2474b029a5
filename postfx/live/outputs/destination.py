"""What a kind of live output has to say of itself."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import ClassVar

from ...graph.draw import Size
from ...media.extras import Extras
from ...media.writing.formats import Output
from ...media.writing.sinks import Sink


class Destination(ABC):
    name: str
    """For messages. It holds no key."""
    has_sound: ClassVar[bool] = True
    needs_sound = False
    """Whether it gets silence from a run that has no sound."""
    is_fallback: ClassVar[bool] = False
    """Whether it takes a target only if no other kind does."""

    @abstractmethod
    def __init__(self, target: str) -> None: ...

    @classmethod
    @abstractmethod
    def takes(cls, target: str) -> bool:
        """Whether a value of `--output` is of this kind."""

    @abstractmethod
    def plan(self, size: Size, rate: Fraction, bitrate: int | None) -> Output: ...

    @abstractmethod
    def open(self, name: str, output: Output, extras: Extras) -> Sink:
        """It is called again whenever the sink has failed."""
