"""Large HEVC is decoded on an NVIDIA card where there is one. With none, these test the way back to software."""

import av
import numpy as np
import pytest

from postfx import render
from postfx.gl.context import shared_context
from postfx.media.convert import as_planes
from postfx.media.reading import on_gpu
from postfx.media.reading.video import VideoSource
from postfx.media.source import ColorTags
from postfx.passes import Invert
from support import TONE, checksums, ffmpeg, probe, times, video

HDR = "-color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc"
MASTERING = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50):max-cll=900,300"


@pytest.fixture
def decoded_as(monkeypatch):
    """The pixel formats that come from the decoder. Small, short clips go to the card too."""
    formats, planar = set(), on_gpu.planar
    monkeypatch.setattr(on_gpu, "planar", lambda frame: formats.add(frame.format.name) or planar(frame))
    monkeypatch.setattr(on_gpu, "_PIXELS_A_THREAD", 1)
    monkeypatch.setattr(on_gpu, "_LEAST_FRAMES", 1)
    monkeypatch.delenv("POSTFX_PATH", raising=False)
    return formats


@pytest.mark.parametrize(
    ("stored", "on_the_card", "options"),
    [
        ("-pix_fmt yuv420p -colorspace bt709", "nv12", {}),
        ("-pix_fmt yuv420p10le -color_range pc", "p010le", {"start": 0.7, "duration": 0.5}),
        (f"-pix_fmt yuv420p10le {HDR}", "p010le", {}),
        (f"-pix_fmt yuv420p10le {HDR}", "p010le", {"hdr": "keep", "codec": "hevc", "preset": "ultrafast"}),
    ],
    ids=["8 bits", "a cut in full range", "tone-mapped", "HDR"],
)
@pytest.mark.parametrize("chain", [Invert(opacity=lambda time: float(time > 1)), Invert()], ids=["at times", "always"])
def test_the_result_is_that_of_software(chain, stored, on_the_card, options, decoded_as, monkeypatch):
    settings = f"-x265-params log-level=error:keyint=12:{MASTERING if HDR in stored else 'bframes=3'}"
    ffmpeg("-f lavfi -i testsrc2=s=322x182:r=25:d=1.5", TONE, "-c:v hevc -preset ultrafast", stored, settings, "a.mp4")
    ffmpeg("-i a.mp4 -c copy -metadata:s:v rotate=90 in.mp4")
    options = {"codec": "ffv1", **options}
    first = render(chain, "in.mp4", "first.mkv", **options)
    assert decoded_as == ({on_the_card} if "NVIDIA" in shared_context().capabilities.version else set())

    monkeypatch.setattr(on_gpu, "_LEAST_FRAMES", 1000)
    assert render(chain, "in.mp4", "software.mkv", **options).notices == first.notices

    def facts(name):
        frame = probe(name, "-select_streams v -read_intervals %+#8 -show_entries frame_side_data")["frames"][0]
        tags = {key: value for key, value in video(name).items() if key.startswith(("color", "pix", "wid"))}
        return checksums(name), checksums(name, "a:0"), times(name).tolist(), tags, frame

    assert facts("first.mkv") == facts("software.mkv")


@pytest.mark.parametrize(
    ("codec", "size", "threads", "frames", "is_quicker"),
    [
        ("hevc", "3840x2160", 4, 300, True),
        ("hevc", "3840x2160", 16, 300, False),
        ("hevc", "3840x2160", 4, 1, False),
        ("hevc", "1920x1080", 2, 300, False),
        ("h264", "3840x2160", 4, 300, False),
    ],
)
def test_only_long_large_hevc_on_few_cores_goes_to_the_card(codec, size, threads, frames, is_quicker, monkeypatch):
    monkeypatch.setenv("POSTFX_THREADS", str(threads))
    monkeypatch.delenv("POSTFX_PATH", raising=False)
    ffmpeg(f"-f lavfi -i color=s={size} -frames:v 1 -c:v {codec} -preset ultrafast -x265-params log-level=error in.mp4")
    with VideoSource("in.mp4") as source:
        assert on_gpu.is_quicker(source.stream.codec_context, source.info, frames) == is_quicker


@pytest.mark.parametrize(("format", "on_the_card"), [("yuv420p", "nv12"), ("yuv420p10le", "p010le")])
def test_a_cards_layout_is_undone_exactly(format, on_the_card):
    ffmpeg("-f lavfi -i testsrc2=s=322x182:d=0.1,noise=alls=30 -c:v ffv1 -pix_fmt", format, HDR, "in.mkv")
    with av.open("in.mkv") as container:
        frame = list(container.decode(video=0))[1]
    result = on_gpu.planar(frame.reformat(format=on_the_card))
    assert all(map(np.array_equal, as_planes(result).unpadded(), as_planes(frame).unpadded()))
    assert (result.format.name, result.pts, result.duration) == (format, frame.pts, frame.duration)
    assert ColorTags.of(result) == ColorTags.of(frame)
