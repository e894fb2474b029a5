"""Deciding what to write: container, encoder, pixel format and tags. Nothing here touches a file."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

import av

from ... import limits
from ...errors import MediaError, ParameterError, suggestion
from ...files.pattern import Pattern
from ..convert import bit_depth, has_alpha
from ..source import ColorTags, Mastering, VideoInfo
from ..stills.encode import WRITTEN
from . import mastering
from .encoders import HARDWARE, Encoder, encoder_options, find_encoder, is_lossless_at_zero

CONTAINERS = {
    ".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska", ".webm": "webm", ".avi": "avi", ".ts": "mpegts",
    ".nut": "nut", ".gif": "gif",
}  # fmt: skip
_FOR_PLAYERS = ("h264", "hevc", "vp8", "vp9", "av1", "mpeg4", "mpeg2video")
"""Formats that players expect as limited-range 4:2:0."""
_MOST_TICKS = {"gif": 65_535, "webp": 2**24 - 1, "avi": 59_000, "mp4": 2**31 - 2**20, "mov": 2**31 - 2**20}
_SIDES = {
    "webp": (1, 16_383), "libsvtav1": (4, 16_384), "libx265": (16, 16_384), "libvpx": (1, 16_383),
    "mpeg4": (1, 8190), "mpeg2video": (1, 16_382),
}  # fmt: skip
_AV1_PIXELS, _AV1_HEIGHT = 256, 8704  # with fewer pixels, SVT-AV1 writes past its buffer
_IN_TRANSPORT_STREAMS = ("h264", "hevc", "vvc", "mpeg4", "mpeg1video", "mpeg2video", "dirac", "jpeg2000")
_TO_KEEP_DEPTH = "--codec hevc or --precision float keeps 10."
_NO_ALPHA_IN = ("mp4", "avi", "mpegts")


@dataclass(frozen=True)
class Output:
    kind: str
    """video, still or sequence."""
    format: str
    """FFmpeg's name for a container, or Pillow's for a picture."""
    width: int
    height: int
    deep: bool
    alpha: bool
    info: VideoInfo
    codec: str = ""
    pixel_format: str = ""
    color: ColorTags = ColorTags()
    time_base: Fraction = Fraction(1, 90_000)
    options: dict[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    keyframe_seconds: int | None = None
    """By the clock, whatever the rate."""

    @property
    def is_float(self) -> bool:
        """Whether frames are drawn as floats: linear light, and HDR codes, which may lie outside 0..1."""
        return self.format == "EXR" or (self.color.is_hdr and self.deep and "yuv" in self.pixel_format)

    @property
    def longest_frame(self) -> Fraction | None:
        """Seconds."""
        if self.format == "mpegts":  # its clock wraps after 26 hours, and readers take a leap for a wrap
            return Fraction(12 * 3600)
        return _MOST_TICKS[self.format] * self.time_base if self.format in _MOST_TICKS else None


def _refusal(name: str, suffix: str) -> str:
    """A real format is no slip of the finger, and its nearest suffix is no help: that of .mpg is .png."""
    from ..stills.decode import SUFFIXES  # it loads every picture decoder, which a writer has no use for

    if suffix in SUFFIXES or any(suffix[1:] in av.ContainerFormat(each).extensions for each in av.formats_available):
        return f"postfx does not write {suffix}. A video is {', '.join(CONTAINERS)}; a picture is {', '.join(WRITTEN)}."
    return f"Cannot tell what to write from the name '{name}'. {suggestion(suffix, CONTAINERS | WRITTEN)}"


def kind_of(name: str, several_frames: bool) -> tuple[str, str]:
    """The kind of output that a name asks for, and its format."""
    if name == "-":
        return "video", "nut"
    path = Path(name)
    suffix = path.suffix.lower()
    if suffix in CONTAINERS:
        return "video", CONTAINERS[suffix]
    if suffix not in WRITTEN:
        raise ParameterError(_refusal(name, suffix))
    if (pattern := Pattern.of(path)) and (pattern.digits or several_frames):
        return "sequence", WRITTEN[suffix]
    return ("video", "webp") if suffix == ".webp" and several_frames else ("still", WRITTEN[suffix])


def plan_output(
    kind: str, format: str, info: VideoInfo, encoder: Encoder, *, to_pipe: bool = False, is_float: bool = False
) -> Output:
    """It `is_float` if the user asked for float precision."""
    if kind != "video" or format in ("gif", "webp"):
        if encoder != Encoder():
            raise ParameterError(
                f"--codec, --crf, --bitrate and --preset are for video; {format.upper()} has no such choice."
            )
        _check_size(format.lower(), info.width, info.height)
        deep, alpha = info.bits > 8 and format in ("PNG", "TIFF"), info.alpha and format != "JPEG"
        output = Output(kind, format, info.width, info.height, deep, alpha, info, time_base=Fraction(1, 1000))
        if format == "webp":
            return replace(output, codec="libwebp_anim", pixel_format="bgra", options={"quality": "90"})
        return (
            replace(output, codec="gif", pixel_format="pal8", time_base=Fraction(1, 100)) if kind == "video" else output
        )

    wants_lossless = encoder.crf == 0
    if to_pipe and encoder == Encoder() and not info.alpha:  # lossless, and still with its colour tags
        encoder = Encoder("libx264", 0, "ultrafast")
    codec = find_encoder(encoder.codec or _default_codec(format, info))
    # FFmpeg says that these can be held, and then refuses them, or writes a track that nothing plays.
    if (format == "mpegts" and codec.canonical_name not in _IN_TRANSPORT_STREAMS) or (
        format == "mov" and codec.canonical_name in ("av1", "vp8", "vp9")
    ):
        raise cannot_hold(format, codec.name)
    for_players = codec.canonical_name in _FOR_PLAYERS and encoder.crf != 0
    notices = []
    is_for_phones = for_players and (format, codec.name) == ("mp4", "libx264") and not (is_float or info.color.is_hdr)
    if is_for_phones and info.bits > 8:
        notices.append(f"The {info.bits} bits were dithered to 8, which phones and browsers play. {_TO_KEEP_DEPTH}")
        info = replace(info, bits=8)
    # Most hardware encoders take BGRA, and then drop its alpha.
    drops_alpha = format in _NO_ALPHA_IN or (codec.name.endswith(HARDWARE) and "videotoolbox" not in codec.name)
    pixels = _pixel_format(codec, info, for_players, info.alpha and not drops_alpha)
    full_range = pixels.name.startswith("yuvj") or (info.color.full_range and not for_players)
    # Subsampled chroma needs even sides, in these formats at least.
    across, down = (
        2 if side(64) < 64 and codec.name != "ffv1" else 1 for side in (pixels.chroma_width, pixels.chroma_height)
    )
    width, height = info.width + info.width % across, info.height + info.height % down
    if (width, height) != (info.width, info.height):
        notices.append(f"{pixels.name} needs even sides: a pixel was added to make the odd size {width}x{height}.")
    if bit_depth(pixels) > 8 and codec.canonical_name == "h264":
        notices.append("The depth was kept, but few browsers play 10-bit H.264. --precision 8bit writes 8 bits.")
    if info.bits > 8 and _has_only_8_bits(codec):
        notices.append(f"{codec.name} writes 8 of the {info.bits} bits. The same card's HEVC encoder keeps 10.")
    if wants_lossless and (loss := _loss(codec.name, pixels, info)):
        notices.append(f"--crf 0 is not lossless here: {loss}. `--codec ffv1` in an .mkv is.")
    _check_size(codec.name, width, height)
    # Room between ticks, for repaired stamps. The older MPEG formats count in frames.
    tick = info.time_base / max(1, round(info.time_base * 12_800))
    tick = tick if tick.denominator < 2**31 else Fraction(1, 90_000)
    if codec.name in ("mpeg4", "mpeg2video", "mpeg1video") or format == "avi":
        tick = 1 / info.rate.limit_denominator(1001) if info.steady else Fraction(1, 1000)
    options = encoder_options(codec.name, pixels.name, encoder, notices.append)
    if info.color.is_hdr and mastering.can_hold(codec.name):
        options = mastering.with_mastering(options, codec.name, info.mastering)
    elif info.color.is_hdr and info.mastering != Mastering():
        notices.append(
            f"The HDR mastering data was dropped: postfx writes it for HEVC, H.264 and AV1, not {codec.name}."
        )
    if format == "avi":  # it has no way to say when a reordered frame is shown
        options["bf"] = "0"
    return Output(
        kind,
        format,
        width,
        height,
        deep=bit_depth(pixels) > 8,
        alpha=has_alpha(pixels),
        info=info,
        codec=codec.name,
        pixel_format=pixels.name,
        color=replace(info.color, full_range=full_range),
        time_base=tick,
        options=options,
        notices=tuple(notices),
    )


def _check_size(format: str, width: int, height: int) -> None:
    least, most = _SIDES.get(format, (1, limits.FRAME_SIDE))
    if min(width, height) < least or max(width, height) > most:
        raise MediaError(f"{format} takes {least} to {most} pixels a side, not {width}x{height}. Change --size.")
    if format == "libsvtav1" and (width * height < _AV1_PIXELS or height > _AV1_HEIGHT):
        raise MediaError(
            f"AV1 takes at least {_AV1_PIXELS} pixels, in at most {_AV1_HEIGHT} rows, not {width}x{height}. "
            "Change --size."
        )


def cannot_hold(format: str, codec: str) -> ParameterError:
    return ParameterError(f"{format} cannot hold {codec}. Choose another --codec or extension.")


def _loss(codec: str, pixels: av.VideoFormat, info: VideoInfo) -> str | None:
    source = av.VideoFormat(info.pixel_format)
    if not is_lossless_at_zero(codec):
        return f"{codec} always loses a little"
    if bit_depth(pixels) < info.bits:
        return f"{codec} keeps {bit_depth(pixels)} of the {info.bits} bits"
    if (source.is_rgb or source.has_palette) and not pixels.is_rgb:
        return "RGB is rounded to YUV"
    if len(source.components) >= 3 and _chroma(pixels) < _chroma(source):
        return f"{codec} keeps less chroma than the input has"
    return None


def _chroma(format: av.VideoFormat) -> int:
    """Samples of each chroma plane in 64x64 pixels."""
    return format.chroma_width(64) * format.chroma_height(64)


def _has_only_8_bits(codec: av.Codec) -> bool:
    """FFmpeg offers 10 bits for H.264 in hardware, and most cards refuse them."""
    return codec.canonical_name == "h264" and codec.name.endswith(HARDWARE)


def _default_codec(format: str, info: VideoInfo) -> str:
    if format == "webm":
        return "libvpx-vp9"
    if format == "mov" and (info.alpha or info.codec == "prores"):
        return "prores_ks"
    if info.alpha and format in ("matroska", "nut"):
        return "ffv1"
    return "libx265" if info.color.is_hdr else "libx264"


def _pixel_format(codec: av.Codec, info: VideoInfo, for_players: bool, alpha: bool) -> av.VideoFormat:
    """The encoder's format that loses least of the source, and then wastes least."""
    source = av.VideoFormat(info.pixel_format)
    wanted_chroma = 32 * 32 if for_players else _chroma(source)
    wanted_bits = min(info.bits, 10) if for_players else info.bits
    if _has_only_8_bits(codec):
        wanted_bits = 8

    def cost(format: av.VideoFormat) -> tuple[object, ...]:
        bits, chroma = min(c.bits for c in format.components), _chroma(format)
        return (
            has_alpha(format) != alpha,
            for_players and chroma != wanted_chroma,
            max(wanted_bits - bits, 0),
            chroma < wanted_chroma,
            format.is_rgb != (source.is_rgb and not for_players),
            bits,
            chroma,
            not format.name.startswith("yuvj") if codec.name == "mjpeg" else "j" in format.name,
            not format.name.startswith("yuv"),
        )

    offered = codec.video_formats or [av.VideoFormat("rgba" if alpha else "yuv420p")]
    usable = [format for format in offered if len(format.components) >= 3 and "f" not in format.name]
    if codec.name == "ffv1":  # FFmpeg 5 and older cannot read these; 16 bits hold the same
        usable = [format for format in usable if not (has_alpha(format) and bit_depth(format) in (12, 14))]
    return min(usable or [av.VideoFormat("yuv420p")], key=cost)
