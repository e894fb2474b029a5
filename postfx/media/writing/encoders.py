"""One meaning for --codec, --crf and --preset, in each encoder's own words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import av

from ...errors import MediaError, ParameterError, suggestion
from ..convert import has_alpha

ALIASES = {
    "h264": "libx264", "x264": "libx264", "hevc": "libx265", "h265": "libx265", "x265": "libx265",
    "vp9": "libvpx-vp9", "vp8": "libvpx", "av1": "libsvtav1", "prores": "prores_ks",
}  # fmt: skip
HARDWARE = ("nvenc", "videotoolbox", "amf", "qsv", "vaapi", "vulkan", "v4l2m2m", "mf")
"""Best first: a card's own before a built-in GPU's, and those before the system's wrappers."""
NVENC_DRIVER = "NVENC needs NVIDIA's driver 570 or later."
PRESETS = ("ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow", "slower", "veryslow", "placebo")
_EFFORT = {
    "libsvtav1": ("preset", "12 11 10 9 8 7 6 4 2 0"),
    "libvpx": ("cpu-used", "6 5 4 3 2 1 0 0 0 0"),
    "libx26": ("preset", " ".join(PRESETS)),
    "nvenc": ("preset", "p1 p1 p2 p3 p3 p4 p5 p6 p7 p7"),
    "qsv": ("preset", "veryfast veryfast veryfast faster fast medium slow slower veryslow veryslow"),
    "amf": ("quality", "speed speed speed speed balanced balanced quality quality quality quality"),
}
"""By a part of the encoder's name: its option, and that option's value for each of PRESETS."""
_ALWAYS_LOSSLESS = ("ffv1", "png", "apng", "rawvideo", "huffyuv", "ffvhuff", "utvideo", "magicyuv", "qtrle")
_OF_QUALITY = ("crf", "cq", "rc", "qp_i", "qp_p", "qp_b", "qmin", "qmax", "global_quality", "quality", "rate_control")
_LOSSLESS_AT_ZERO = ("libx264", "libx264rgb", "libx265", "libvpx-vp9", "libsvtav1")


@dataclass(frozen=True)
class Encoder:
    """What the user asked of the encoder."""

    codec: str | None = None
    crf: float | None = None
    preset: str | None = None
    bitrate: int | None = None
    """Bits a second, on average."""


class CrfScale(NamedTuple):
    usual: int
    highest: int


def find_encoder(name: str) -> av.Codec:
    try:
        codec = av.Codec(ALIASES.get(name.lower(), name.lower()), "w")
    except ValueError:
        if name.lower().endswith(HARDWARE):
            raise MediaError(
                f"The hardware encoder '{name}' is not available in this build of FFmpeg. "
                "`postfx doctor` lists those that work here."
            ) from None
        raise ParameterError(
            f"There is no encoder '{name}'. {suggestion(name, [*ALIASES, 'ffv1', 'libx264'])}"
        ) from None
    if codec.type != "video":
        raise ParameterError(f"'{name}' is not a video encoder.")
    return codec


def is_lossless_at_zero(codec: str) -> bool:
    return codec in (*_ALWAYS_LOSSLESS, *_LOSSLESS_AT_ZERO)


def encoder_options(codec: str, pixel_format: str, asked: Encoder, note: Callable[[str], None]) -> dict[str, str]:
    quality = _quality(codec, pixel_format, asked.crf)
    if asked.bitrate:
        quality = _at_bitrate(codec, quality, asked.bitrate)
    if codec == "hevc_videotoolbox" and has_alpha(av.VideoFormat(pixel_format)):
        quality["alpha_quality"] = "0.75"  # at its default, 0, the alpha is dropped
    return quality | _effort(codec, asked.preset, note) | hardware_options(codec)


def _at_bitrate(codec: str, usual: dict[str, str], bitrate: int) -> dict[str, str]:
    if codec in (*_ALWAYS_LOSSLESS, "prores_ks"):
        raise ParameterError(f"{codec} has no --bitrate.")
    options = {key: value for key, value in usual.items() if key not in _OF_QUALITY} | {"b": str(bitrate)}
    if codec == "libsvtav1":  # it takes a ceiling only with a quality
        return options
    return options | {"maxrate": str(3 * bitrate // 2), "bufsize": str(min(2 * bitrate, 2**31 - 1))}


def crf_scale(codec: str) -> CrfScale | None:
    if codec.startswith(("libvpx", "libsvt")):
        return CrfScale(28 if codec == "libsvtav1" else 24, 63)
    if codec.startswith("libx26") or (codec.endswith(HARDWARE) and not codec.startswith("prores")):
        return CrfScale(18 if codec.startswith("libx264") else 20, 51)
    return None


def hardware_options(codec: str) -> dict[str, str]:
    """Media Foundation encodes in software unless it is told not to."""
    return {"hw_encoding": "1"} if codec.endswith("_mf") else {}


def _effort(codec: str, preset: str | None, note: Callable[[str], None]) -> dict[str, str]:
    is_ours = codec.startswith(("libx26", "libvpx"))
    if not (preset := (preset or ("veryfast" if is_ours else "")).lower()):
        return {}
    scale = next((scale for part, scale in _EFFORT.items() if part in codec), None)
    if preset not in PRESETS:
        if codec.endswith(HARDWARE) or (codec == "libsvtav1" and preset.lstrip("-").isdecimal()):
            return {"preset": preset}  # in the encoder's own words
        raise ParameterError(f"There is no preset '{preset}'. {suggestion(preset, PRESETS)}")
    if scale is None:
        note(f"{codec} has one speed, so --preset changes nothing.")
        return {}
    return {scale[0]: scale[1].split()[PRESETS.index(preset)]}


def _quality(codec: str, pixel_format: str, crf: float | None) -> dict[str, str]:
    usual, highest = crf_scale(codec) or (0, 51)
    if crf is not None and not 0 <= crf <= highest:
        raise ParameterError(f"--crf takes a number from 0 to {highest} for {codec}, not {crf:g}.")

    def level(least: int = 0) -> str:
        return f"{max(usual if crf is None else crf, least):g}"

    if codec.startswith("libx264"):  # with "stitchable", segments that were encoded apart share one header
        return {"qp" if crf == 0 else "crf": level(), "x264-params": "stitchable=1"}
    if codec == "libx265":
        parameters = "log-level=none:info=0" + (":lossless=1" if crf == 0 else "")
        return {"crf": level(), "x265-params": parameters, "forced-idr": "1"}
    if codec == "libvpx-vp9":
        return {"crf": level(), "b": "0", "lossless": str(int(crf == 0))}
    if codec == "libvpx":
        return {"crf": level(least=4), "b": "20M"}
    # To the rest, 0 means that nothing was asked for.
    if codec == "libsvtav1":
        return {"svtav1-params": "lossless=1"} if crf == 0 else {"crf": level(least=1)}
    if codec.endswith("nvenc"):
        return {"rc": "vbr", "cq": level(least=1)}
    if codec.endswith("amf"):  # it ignores global_quality, and its AV1 counts to 255
        step = str(round(float(level(least=1)) * (5 if codec.startswith("av1") else 1)))
        return {"rc": "cqp", "qp_i": step, "qp_p": step} | ({"qp_b": step} if codec.startswith("h264") else {})
    if codec.endswith(("videotoolbox", "_mf")) and not codec.startswith(
        "prores"
    ):  # from 1 to 100, and higher is better
        quality = str(min(round(110 - 2 * float(level())), 100))
        return {"rate_control": "quality", "quality": quality} if codec.endswith("_mf") else {"global_quality": quality}
    if codec.endswith(HARDWARE) and not codec.startswith("prores"):
        return {"global_quality": level(least=1)}
    if crf:
        raise ParameterError(f"{codec} has no --crf.")
    if codec == "prores_ks":
        return {"profile": "4444" if "444" in pixel_format else "hq"}
    if codec in ("mjpeg", "mpeg4", "mpeg2video"):
        return {"qmin": "2", "qmax": "2"}
    return {"level": "3"} if codec == "ffv1" else {}
