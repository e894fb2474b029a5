"""What this machine has for reading and writing video."""

from collections.abc import Sequence
from fractions import Fraction

import av

from .writing.encoders import ALIASES, HARDWARE, find_encoder, hardware_options
from .writing.formats import kind_of


def ffmpeg_version() -> str:
    return f"FFmpeg {av.ffmpeg_version_info} (PyAV {av.__version__})"


def _opens(name: str) -> bool:
    try:
        encoder = av.VideoCodecContext.create(name, "w")
        if not isinstance(encoder, av.VideoCodecContext):
            return False
        encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = 640, 480, "nv12", Fraction(1, 30)
        encoder.options = dict(hardware_options(name))
        encoder.open()
    except (ValueError, av.FFmpegError):
        return False
    return True


def software_encoders() -> list[str]:
    return [name for name in dict.fromkeys([*ALIASES.values(), "ffv1"]) if name in av.codecs_available]


def hardware_encoders() -> list[str]:
    """Those that open here, which most that are built in do not."""
    return [name for name in sorted(av.codecs_available) if name.endswith(HARDWARE) and _opens(name)]


def encoder_advice(output: str, codec: str | None, hardware: Sequence[str]) -> str:
    """For a render that waits on its encoder. `hardware` are those that work."""
    kind, format = kind_of(output, several_frames=True)
    said = "The encoder sets the pace."
    if kind != "video" or format in ("gif", "webp"):
        return said
    families = (
        [find_encoder(codec).canonical_name] if codec else ["vp9", "av1"] if format == "webm" else ["h264", "hevc"]
    )
    suitable = [name for family in families for name in hardware if name.startswith(f"{family}_")]
    suitable.sort(key=lambda name: (families.index(name.partition("_")[0]), HARDWARE.index(name.rpartition("_")[2])))
    if suitable and not (codec or "").lower().endswith(HARDWARE):
        return f"{said} This machine has one in hardware: --codec {suitable[0]}"
    return f"{said} A quicker --preset would help."
