"""Sinks for frames as they happen: a recording, a stream, a virtual camera."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import IO, Any

import av
import numpy as np

from ...errors import MediaError, ParameterError
from ...files.addresses import is_url, without_secrets
from ...files.staging import Guard
from ...system.cores import thread_count
from ...system.extras import advice
from ..extras import Extras
from ..network import certificate_advice, network_options
from ..source import Picture, VideoInfo
from .encoders import Encoder
from .formats import CONTAINERS, Output, plan_output
from .loopback import claim_as_writer
from .sinks import Sink
from .video_sink import VideoSink

_FRAGMENTS = {"movflags": "+frag_keyframe+empty_moov+default_base_moof", "frag_duration": "500000"}
_CLUSTERS = {"cluster_time_limit": "500"}
_RECORDING = {"mp4": _FRAGMENTS, "mov": _FRAGMENTS, "matroska": _CLUSTERS, "webm": _CLUSTERS, "mpegts": {}}
"""Muxer options with which all but the last moment of a file plays, however the writer ended."""
_PROMPT = {"flush_packets": "1"}
# Bits a second. With its sound, the most is within the 6 million that Twitch takes.
_LEAST_RATE, _RATE_OF_720P, _MOST_RATE = 500_000, 3_000_000, 5_800_000
_STREAM_FORMATS = {"rtmp": "flv", "rtmps": "flv", "rtsp": "rtsp", "rtsps": "rtsp", "rtp": "rtp_mpegts"}


def recording_format(name: str) -> str:
    format = CONTAINERS.get(Path(name).suffix.lower(), "")
    if format not in _RECORDING:
        raise ParameterError(f"A recording is a .mp4, .mov, .mkv, .webm or .ts file, and '{name}' is not.")
    return format


def stream_format(url: str) -> str:
    if not is_url(url) or url.lower().startswith("file:"):
        raise ParameterError(
            f"--output takes a URL, such as udp://127.0.0.1:5000, not '{without_secrets(url)}'. "
            "For a file, use --record."
        )
    return _STREAM_FORMATS.get(url.partition(":")[0].lower(), "mpegts")


def plan_recording(format: str, size: tuple[int, int], rate: Fraction) -> Output:
    prompt = (
        {"deadline": "realtime", "lag-in-frames": "0"} if format == "webm" else {"tune": "zerolatency", "crf": "20"}
    )
    return _plan(format, size, rate, Encoder(preset="ultrafast"), prompt)


def plan_stream(format: str, size: tuple[int, int], rate: Fraction, bitrate: int | None) -> Output:
    """At a constant rate, as streaming services ask."""
    suited = _RATE_OF_720P * math.sqrt(size[0] * size[1] * rate / (1280 * 720 * 30))
    bitrate = bitrate or min(max(round(suited / 100_000) * 100_000, _LEAST_RATE), _MOST_RATE)
    # Counting by the stamps keeps the rate when frames are dropped. It delays each by one, which only RTMP can spare.
    parameters = "nal-hrd=cbr:scenecut=0" + (":force-cfr=0" if format == "flv" else "")
    constant = {"tune": "zerolatency", "maxrate": str(bitrate), "bufsize": str(bitrate), "x264-params": parameters}
    preset = "superfast" if thread_count() >= 4 else "ultrafast"  # which shows blocks at such rates
    return _plan(format, size, rate, Encoder(preset=preset, bitrate=bitrate), constant)


def _plan(format: str, size: tuple[int, int], rate: Fraction, encoder: Encoder, options: dict[str, str]) -> Output:
    """An encoder that holds no frame back and leaves the processor to the effects."""
    output = plan_output("video", format, VideoInfo(*size, rate, Fraction(1, 90_000)), encoder)
    keyframes = {"g": "1000"} if format == "webm" else {"g": "1000", "forced-idr": "1"}
    return replace(output, options=output.options | options | keyframes, keyframe_seconds=2)


class _Recording(VideoSink):
    """If a write fails, as on a full disk, the file is cut back to its last whole piece."""

    def __init__(self, name: str, output: Output, extras: Extras) -> None:
        self._path, self._whole_bytes, self._has_failed = Path(name).absolute(), 0, False
        super().__init__(name, output, f"file:{self._path}", extras, muxer=_RECORDING[output.format] | _PROMPT)

    @contextmanager
    def _writing(self, if_refused: str = "") -> Iterator[None]:
        try:
            with super()._writing(if_refused):
                yield
        except MediaError:
            self._has_failed = True
            raise
        with suppress(OSError):
            self._whole_bytes = self._path.stat().st_size

    def finish(self, *, drain: bool = True) -> None:
        whole_bytes = self._whole_bytes
        super().finish(drain=drain)
        # FFmpeg's MP4 writer does not tell of a failure in the last piece.
        if _RECORDING[self.output.format] is _FRAGMENTS and not _ends_in_an_index(self._path):
            self._whole_bytes, self._has_failed = whole_bytes, True
            raise MediaError(f"Cannot write the last moment of {self.name}. The disk may be full.")

    def close(self) -> None:
        super().close()
        if self._has_failed:
            with suppress(OSError):
                os.truncate(self._path, self._whole_bytes)


def _ends_in_an_index(path: Path) -> bool:
    with suppress(FileNotFoundError), path.open("rb") as file:  # the user may have moved it
        file.seek(max(path.stat().st_size - 12, 0))
        return file.read(4) == b"mfro"
    return True


def open_recording(name: str, output: Output, extras: Extras, guard: Guard) -> Sink:
    if Path(name).exists():  # it may have appeared while we waited for the first frame
        guard.check(Path(name))
    return _Recording(name, output, extras)


def open_stream(url: str, name: str, output: Output, extras: Extras) -> Sink:
    """Messages use `name`, since the URL may hold a key."""
    try:
        return VideoSink(name, output, url, extras, muxer=_PROMPT | network_options(url, 5))
    except MediaError as error:  # FFmpeg reports a silent RTSP server as invalid data
        if isinstance(error.__context__, av.error.ProtocolNotFoundError):
            scheme = url.partition(":")[0].lower()
            raise MediaError(
                f"The FFmpeg inside PyAV has no {scheme}://. Send to udp://127.0.0.1:PORT, and relay that with ffmpeg."
            ) from None
        raise MediaError(
            f"{error} Check the URL, and that its server is running and answers.{certificate_advice(url)}"
        ) from None


def virtual_camera_module() -> Any:
    try:
        import pyvirtualcam
    except ImportError:
        raise MediaError(f"A virtual camera uses pyvirtualcam. {advice('virtualcam')}") from None
    return pyvirtualcam


class VirtualCamera(Sink):
    def __init__(self, name: str, output: Output, extras: Extras) -> None:
        super().__init__(name, output)
        self._claim: IO[bytes] | None = None
        try:
            self._camera = virtual_camera_module().Camera(output.width, output.height, float(output.info.rate))
        except RuntimeError as error:  # its text names a missing permission, or an OBS that is too old
            remedy = "It needs OBS Studio, whose own virtual camera has been started and stopped once"
            if sys.platform == "linux":
                remedy = (
                    "It needs a free device: `sudo apt install v4l2loopback-dkms`, "
                    "then `sudo modprobe v4l2loopback exclusive_caps=1`"
                )
            cause = " ".join(str(error).split()).rstrip(".")
            raise MediaError(f"The virtual camera did not start: {cause}. {remedy}.") from None

    @property
    def device(self) -> str:
        return str(self._camera.device)

    def write(self, picture: Picture) -> None:
        with self._writing():
            self._camera.send(np.ascontiguousarray(picture.frame[..., :3]))
            if sys.platform == "linux" and self._claim is None:
                self._claim = claim_as_writer(self.device)

    def close(self) -> None:
        self._camera.close()
        if self._claim:
            self._claim.close()
