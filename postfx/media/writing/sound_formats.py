"""Deciding how a sound track is stored where it cannot be copied."""

from dataclasses import dataclass, field

import av

from ..sound.layouts import can_be_mixed

PLAYABLE = {
    "mp4": ("aac", "mp3", "ac3", "eac3", "alac", "opus", "flac"),
    "mov": ("aac", "mp3", "ac3", "eac3", "alac", "pcm_"),
    "webm": ("opus", "vorbis"),
    "mpegts": ("aac", "mp2", "mp3", "ac3", "eac3", "dts", "truehd", "opus", "s302m"),
}
"""Muxers accept more than players do."""
_SURROUND = ("mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1")
"""The layouts that Opus has, by their number of channels."""
_AAC_SURROUND = ("mono", "stereo", "3.0", "4.0", "5.0", "5.1", "6.1", "7.1")


@dataclass(frozen=True)
class Sound:
    codec: str
    layout: str
    in_order: bool = False
    """Whether the channels keep their order, and are not mixed by their places. Any left over go round again."""
    options: dict[str, str] = field(default_factory=dict)
    bitrate: int | None = None


def as_it_is(codec: str, layout: av.AudioLayout) -> Sound:
    is_placed = "channels" not in layout.name or layout.nb_channels > len(_SURROUND)
    return Sound(codec, layout.name) if is_placed else Sound(codec, _SURROUND[layout.nb_channels - 1], in_order=True)


def to_fit(format: str, layout: av.AudioLayout) -> Sound:
    """The sound of every channel is kept."""
    count = layout.nb_channels
    if format in ("mov", "avi", "matroska", "nut") and count > (2 if format == "avi" else len(_SURROUND)):
        return as_it_is("pcm_s24le", layout)
    if count > len(_SURROUND) and format != "mpegts":
        return Sound("libopus", layout.name, options={"mapping_family": "255"})
    codec = {"webm": "libopus", "avi": "libmp3lame"}.get(format, "aac")
    if format == "mpegts" and count > 6:  # its AAC header has no number for these layouts
        codec = "libopus"
    usual = (_AAC_SURROUND if codec == "aac" else _SURROUND)[:count][-1]
    return Sound(codec, usual, in_order=not can_be_mixed(layout))
