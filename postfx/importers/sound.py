"""The sound inputs of other hosts, as the defaults of texture parameters."""

from dataclasses import dataclass

from ..gl.arrays import Array, read_only
from ..signals.audio_signal import AudioSignal, heard_by_shader
from ..sound import textures
from ..store.frame import Frame


@dataclass(frozen=True, repr=False)
class _HostSound(AudioSignal):
    name: str

    kind = "table"

    def __repr__(self) -> str:
        return "the sound"


class ShadertoySound(_HostSound):
    def value(self, frame: Frame) -> Array | tuple[float, ...]:
        audio, time = heard_by_shader(frame, self.name)
        return read_only(textures.shadertoy(audio, time)) if frame.sound else (0.0,) * 4


@dataclass(frozen=True, repr=False)
class IsfSound(_HostSound):
    is_spectrum: bool
    most: int | None

    def value(self, frame: Frame) -> Array:
        return read_only(textures.isf(*heard_by_shader(frame, self.name), self.is_spectrum, self.most))
