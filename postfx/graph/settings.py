"""How the frames of one source go into a chain and come out of it, for arrays, files and live runs alike."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ..sound.audio_source import AudioSource

if TYPE_CHECKING:
    from ..media.source import ColorTags, MediaSource


class ToneMap(NamedTuple):
    """The uniforms of hdr.frag."""

    pq: bool
    wide_gamut: bool

    @classmethod
    def of(cls, color: "ColorTags") -> "ToneMap":
        return cls(color.is_pq, color.is_wide)


@dataclass(frozen=True)
class InputSettings:
    has_alpha: bool = False
    """Whether the input has it."""
    holds_alpha: bool = False
    """Whether the output can."""
    tone_map: ToneMap | None = None
    precision: str | None = None
    """In place of the chain's own."""
    specialized: bool = False
    is_live: bool = False
    rate: float = 30.0
    sound: AudioSource | None = None
    sound_speed: float = 1.0
    """Seconds of the effects' time in one of the sound's."""
    sound_time: float | None = None
    """The frame's time by the sound's clock, if that is not the effects'."""


def input_settings(
    source: "MediaSource", name: str, hdr: str = "tonemap", precision: str | None = None
) -> InputSettings:
    color, tone_map = source.info.color, None
    if color.is_hdr and hdr == "tonemap":
        tone_map = ToneMap.of(color)
        source.note(f"{name} is HDR; it was tone-mapped to SDR. In a render, --hdr keep leaves it HDR.")
    elif color.is_hdr:
        source.note("HDR is kept with its colour tags; any mastering or Dolby Vision metadata is dropped.")
    rate = float(source.info.rate)
    return InputSettings(source.info.alpha, tone_map=tone_map, precision=precision, specialized=True, rate=rate)
