"""How the frames of one source go into a chain and come out of it, for arrays, files and live runs alike."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ..sound.audio_source import AudioSource

if TYPE_CHECKING:
    from ..media.source import ColorTags, MediaSource


class ToneMap(NamedTuple):
    """How an HDR signal is coded: the uniforms of the stages that read and write it."""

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
    """Of an HDR input that the passes get as SDR."""
    hdr_in: ToneMap | None = None
    """Of one that they get with all its light."""
    hdr_out: ToneMap | None = None
    linear_in: bool = False
    """Whether the input's file holds linear light, of any brightness."""
    linear_out: bool = False
    is_deep_limited: bool = False
    """Whether the input is YUV of over 8 bits in limited range, and not PQ or HLG, as a camera writes its log."""
    rolls_off: bool = False
    """Whether light above white has to fit a display."""
    dithers: bool = False
    """Whether the input is deeper than 8 bits, so that writing those could add steps."""
    precision: str | None = None
    """In place of the chain's own."""
    specialized: bool = False
    is_live: bool = False
    scale: float = 1.0
    """The share of the input's size at which it is drawn."""
    model_every: int = 1
    """How many frames there are for each run of a model that can be spared."""
    most_analysed: int | None = None
    """The most pixels that are read back for signals."""
    rate: float = 30.0
    source_rate: float = 30.0
    """The same before any retiming."""
    section: Literal["whole", "before retiming", "after retiming"] = "whole"
    """Of the chain. Between the two parts, pictures are in the working space."""
    is_cut: bool = False
    """Whether the run begins in the middle of a film."""
    is_size_open: bool = False
    """Whether the first frame that is shown may come out in another size than was planned."""
    counts_faces: bool = False
    read_again: Any = None
    """As a `Frame` has it."""
    input_time: float | None = None
    """The frame's time in a file that is played live."""
    sound: AudioSource | None = None
    sound_speed: float = 1.0
    """Seconds of the effects' time in one of the sound's."""
    sound_time: float | None = None
    """The frame's time by the sound's clock, if that is not the effects'."""

    def analysed_size(self, size: tuple[int, int]) -> tuple[int, int]:
        scale = min(math.sqrt(self.most_analysed / math.prod(size)), 1) if self.most_analysed else 1
        return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)

    @property
    def is_extended(self) -> bool:
        """Whether the passes' pictures reach beyond 0..1, whatever the chain's precision."""
        return bool(self.hdr_in or self.hdr_out or self.linear_in or self.linear_out)

    @property
    def converts(self) -> bool:
        """Whether a frame must be drawn even with no pass."""
        changes_light = (self.hdr_in, self.linear_in) != (self.hdr_out, self.linear_out)
        return bool(self.tone_map) or changes_light or self.section != "whole"


def input_settings(source: "MediaSource", precision: str | None = None) -> InputSettings:
    """For an SDR display."""
    info = source.info
    is_deep_yuv = info.bits > 8 and info.pixel_format.startswith("yuv")
    return InputSettings(
        info.alpha,
        tone_map=ToneMap.of(info.color) if info.color.is_hdr else None,
        linear_in=info.is_linear,
        is_deep_limited=is_deep_yuv and not (info.color.full_range or info.color.is_hdr),
        rolls_off=info.has_highlights,
        dithers=info.bits > 8,
        precision=precision,
        specialized=True,
        rate=float(info.rate),
        source_rate=float(info.rate),
    )


def keeping_light(settings: InputSettings, hdr_out: "ColorTags | None") -> InputSettings:
    """For an output that is HDR, or else linear light."""
    coded = ToneMap.of(hdr_out) if hdr_out else None
    hdr_in = settings.tone_map or settings.hdr_in
    return replace(settings, tone_map=None, hdr_in=hdr_in, hdr_out=coded, linear_out=not coded, rolls_off=False)


def light_notes(settings: InputSettings, name: str) -> list[str]:
    if settings.tone_map:
        return [f"{name} is HDR; it was tone-mapped to SDR. In a render, --hdr keep leaves it HDR."]
    if settings.linear_in and not (settings.linear_out or settings.hdr_out):
        rolled = ", with its highlights rolled off. An .exr output or --hdr keep holds them" * settings.rolls_off
        return [f"{name} is linear light; it was encoded as sRGB{rolled}."]
    return []
