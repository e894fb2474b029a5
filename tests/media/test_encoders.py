import re
from pathlib import Path

import pytest

from postfx import Chain, MediaError, ParameterError, render
from postfx.graph.profile import Profile
from postfx.media.source import VideoInfo
from postfx.media.survey import encoder_advice
from postfx.media.writing.encoders import PRESETS, Encoder, encoder_options
from postfx.media.writing.formats import plan_output
from support import checksums, ffmpeg, folder, run, times


@pytest.mark.parametrize("codec", ["h264", "hevc", "vp9", "av1", "prores", "ffv1"])
@pytest.mark.parametrize("preset", ["ultrafast", "Slow"])
def test_every_codec_takes_the_documented_presets(plain, codec, preset):
    notices = render(Chain(), plain, "out.mkv", codec=codec, preset=preset, duration=0.2).notices
    assert len(times("out.mkv")) == 5
    assert ["one speed" in notice for notice in notices] == ([True] if codec in ("prores", "ffv1") else [])


@pytest.mark.parametrize("codec", ["h264_nvenc", "hevc_nvenc", "h264_qsv", "h264_amf"])
def test_hardware_encoders_get_presets_that_they_list(codec):
    """PyAV's build knows their options, though no such device is here."""
    import av

    listed = {o.name: {c.name for c in o.choices} for o in av.CodecContext.create(codec, "w").supported_options.private}
    for preset in PRESETS:
        options = encoder_options(codec, "nv12", Encoder(preset=preset), pytest.fail)
        (name,) = options.keys() & {"preset", "quality"}
        assert options[name] in listed[name]


@pytest.mark.parametrize("codec", ["h264", "hevc", "vp9", "av1", "ffv1"])
def test_crf_0_is_lossless(plain, codec):
    assert render(Chain(), plain, "out.mkv", codec=codec, crf=0, duration=0.2).notices == ()
    assert checksums("out.mkv") == checksums(plain)[:5]


@pytest.mark.parametrize(
    ("format", "codec", "why"),
    [("yuv420p", "prores", "always"), ("yuv444p", "av1", "chroma"), ("yuv420p12le", "h264", "10 of"), ("gbrp10le", "h264", "RGB")],
)  # fmt: skip
def test_crf_0_says_when_it_is_not(plain, format, codec, why):
    ffmpeg("-i", plain, f"-frames:v 2 -an -c:v ffv1 -pix_fmt {format} in.mkv")
    (notice,) = (n for n in render(Chain(), "in.mkv", "out.mkv", codec=codec, crf=0).notices if "not lossless" in n)
    assert why in notice


@pytest.mark.parametrize("size", ["2x2", "8x8"])
def test_a_frame_that_would_crash_av1_is_refused(size):
    assert f"not {size}" in run(f"render testcard out.mp4 --codec av1 --size {size}", status=1)


@pytest.mark.parametrize("name", ["out.webp", "f%02d.webp"])
def test_a_size_past_a_formats_limit_is_refused_before_any_frame(name):
    with pytest.raises(MediaError, match="16383 pixels a side"):
        render(Chain(), "testcard", name, size="16384x4", progress=pytest.fail)
    assert not folder()


@pytest.mark.parametrize(("name", "codec"), [("out.ts", "vp9"), ("out.ts", "prores"), ("out.mov", "av1")])
def test_a_codec_that_would_not_play_from_the_container_is_refused(plain, name, codec):
    with pytest.raises(ParameterError, match="cannot hold"):
        render(Chain(), plain, Path(name), codec=codec)


@pytest.mark.parametrize(
    ("output", "codec", "advice"),
    [
        ("a.mp4", None, "--codec h264_nvenc"),
        ("a.mkv", "hevc", "--codec hevc_nvenc"),
        ("a.webm", None, "--codec av1_nvenc"),
        ("a.mov", "prores", "--preset"),
        ("a.gif", None, "sets the pace.$"),
    ],
)
def test_a_hardware_encoder_is_named_only_if_it_suits_the_file(output, codec, advice):
    assert re.search(advice, encoder_advice(output, codec, ["av1_nvenc", "h264_nvenc", "hevc_nvenc"]))


@pytest.mark.parametrize(("decode", "draw", "is_held"), [(1, 2, True), (9, 2, False), (1, 4, False)])
def test_the_encoder_is_the_limit_if_it_is_the_slowest_of_three(decode, draw, is_held):
    profile = Profile()
    for step, seconds in {"decode": decode, "upload": 2, "draw 1: invert": draw, "encode": 5}.items():
        profile.add(step, seconds)
    assert profile.is_held_by_encoder == is_held


def test_a_cards_own_encoder_is_advised_before_the_systems():
    assert encoder_advice("a.mp4", None, ["h264_mf", "h264_nvenc", "h264_qsv"]).endswith("h264_nvenc")
    assert encoder_options("h264_mf", "nv12", Encoder(), pytest.fail)["hw_encoding"] == "1"


def test_nvenc_gets_slower_with_each_preset():
    given = [encoder_options("h264_nvenc", "nv12", Encoder(preset=each), pytest.fail)["preset"] for each in PRESETS]
    assert given == sorted(given) and set(given) == {f"p{n}" for n in range(1, 8)}


@pytest.mark.parametrize("codec", ["h264_nvenc", "hevc_nvenc", "h264_amf"])
def test_a_hardware_encoder_is_not_trusted_with_alpha(codec):
    assert not plan_output("video", "matroska", VideoInfo(64, 64, alpha=True), Encoder(codec), to_pipe=False).alpha
