"""HDR video, EXR and deep profiles, on the way in and out."""

import io
from pathlib import Path

import cv2
import numpy as np
import pytest
from light import encoded, hdr_video, light_of_pq, linear, read_exr, signal_in, write_exr
from PIL import Image, ImageCms

from postfx import Chain, MediaError, read_frames, read_picture, render
from postfx.media.stills.encode import encode_picture
from postfx.media.stills.profiles import _profile
from postfx.passes import ColorGrade, Invert, Tonemap, Transform
from support import CARD, ffmpeg, noise, pictures, probe, run, video

LIGHT = np.float32(2.0 ** np.random.default_rng(0).uniform(-12, 9, (24, 32, 3)))
LIGHT[0, 0] = -0.2, 0, 3


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.usefixtures("either_path")
def test_exr_comes_back_unclipped_and_premultiplied(dtype, channels):
    light = np.dstack([LIGHT, np.linspace(0, 1, 24 * 32).reshape(24, 32)])[..., :channels].astype(dtype)
    write_exr("in.exr", light)
    for chain, expected in ((Chain(), light), (Transform(mirror=True), light[:, ::-1])):
        assert render(chain, "in.exr", "out.exr", overwrite=True).notices == ()
        assert read_exr("out.exr").dtype == dtype
        np.testing.assert_allclose(read_exr("out.exr"), expected, rtol=2e-3 if dtype is np.float16 else 1e-4, atol=1e-5)


def test_a_sequence_is_scaled_and_graded_as_light():
    for n in (1, 2):
        write_exr(f"in{n}.exr", np.abs(LIGHT) * n)
    run("render in%d.exr out%d.exr --size 16x12 -e color_grade:exposure=-1")
    assert [read_exr(f"out{n}.exr").mean() / LIGHT.mean() for n in (1, 2)] == pytest.approx([0.5, 1], rel=0.04)
    raw = np.frombuffer(ffmpeg("-i out2.exr -f rawvideo -pix_fmt gbrpf32le -"), "<f4").reshape(3, 12, 16)
    assert np.array_equal(raw[2], read_exr("out2.exr")[..., 0])
    assert render(Chain(), "in%d.exr", "slow%d.exr", speed=0.5, interpolate=True).frames == 4


def test_the_data_window_lies_in_the_display_window():
    windows = {"dataWindow": ((-4, 10), (27, 33)), "displayWindow": ((0, 5), (39, 44))}
    write_exr("in.exr", LIGHT, **{key: tuple(map(np.int32, each)) for key, each in windows.items()})
    assert "display window" in render(Chain(), "in.exr", "out.exr").notices[0]
    np.testing.assert_allclose(read_exr("out.exr"), np.pad(LIGHT[:, 4:], ((5, 11), (0, 12), (0, 0))), rtol=1e-4)


def test_a_renderers_layers_and_a_damaged_file():
    layers = {
        f"View.{layer}.{c}": LIGHT[..., n].copy() * k
        for layer, k in (("AO", 0), ("Combined", 1))
        for n, c in enumerate("RGB")
    }
    assert "View.AO.B" in " ".join(render(Chain(), write_exr("in.exr", layers), "out.png").notices)
    assert not render(Chain(), "in.exr", "out.exr").notices
    np.testing.assert_allclose(read_picture("out.exr", srgb=False), LIGHT, rtol=1e-4)
    assert np.array_equal(read_picture("out.exr", layer="AO"), 0 * LIGHT)
    Path("cut.exr").write_bytes(Path("in.exr").read_bytes()[:900])
    with pytest.raises(MediaError, match=r"cut\.exr"):
        read_picture("cut.exr")


def test_a_display_format_rolls_the_highlights_off_once():
    greys = np.float32([0.02, 0.18, 0.5, 1, 2, 8, 100])
    write_exr("in.exr", np.tile(greys[None, :, None], (2, 1, 3)))
    assert "rolled off" in render(Chain(), "in.exr", "out.png").notices[0]
    shown = pictures("out.png", "rgb48le")[0, 0, :, 0] / 65535
    assert shown[:3] == pytest.approx(encoded(greys[:3]), abs=1e-3)
    assert (np.diff(shown) > 0.003).all()
    render(Tonemap("reinhard", keep_grey=False), "in.exr", "own.png")
    assert pictures("own.png", "rgb48le")[0, 0, :, 0] / 65535 == pytest.approx(encoded(greys / (1 + greys)), abs=2e-3)
    assert read_picture("in.exr")[0, :, 0] == pytest.approx(encoded(greys), rel=1e-5)
    assert next(read_frames("in.exr", Transform()))[1][0, :, 0] == pytest.approx(encoded(greys), rel=1e-5)


def test_between_exr_hdr_and_sdr():
    light = np.abs(LIGHT).clip(0.01, 20)
    render(Chain(), hdr_video("in.mkv", [light]), "from_hdr.exr")
    assert np.abs(read_exr("from_hdr.exr") - light).max(axis=2) / light.max(axis=2) == pytest.approx(0, abs=0.03)
    render(Chain(), write_exr("in.exr", light), "pq.mkv", hdr="keep", codec="ffv1", duration=0.1)
    assert video("pq.mkv")["color_transfer"] == "smpte2084"
    render(Chain(), noise(), "from_sdr.exr")
    assert read_exr("from_sdr.exr") == pytest.approx(linear(noise() / 255), abs=1e-3)
    render(Chain(), "in.exr", "plain.mp4", duration=0.1)
    assert video("plain.mp4")["pix_fmt"] == "yuv420p"


@pytest.mark.parametrize("transfer", ["pq", "hlg"])
def test_the_light_is_that_of_zscale(transfer):
    light = np.tile(np.geomspace(0.005, 4, 32)[None, :, None], (8, 1, 3))
    render(Chain(), hdr_video("in.mkv", [light], transfer), "out.exr")
    theirs = ffmpeg("-i in.mkv -vf zscale=t=linear:npl=203:p=bt709,format=gbrpf32le -f rawvideo -")
    assert read_exr("out.exr")[..., 1] == pytest.approx(np.frombuffer(theirs, "<f4").reshape(3, 8, 32)[0], rel=0.01)
    render(ColorGrade(exposure=1), hdr_video("pq.mkv", [light]), "out.mkv", hdr="keep", codec="ffv1")
    assert light_of_pq(signal_in("out.mkv", 8, 32)) == pytest.approx(2 * light, rel=0.02)


@pytest.mark.parametrize("codec", ["hevc", "av1"])
def test_mastering_data_is_carried_while_it_is_true(codec):
    given = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50):max-cll=900,300"
    tags = "-color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc -pix_fmt yuv420p10le"
    ffmpeg(CARD, "-frames:v 2", tags, f"-c:v libx265 -x265-params log-level=none:{given} in.mp4")

    def side_data(chain):
        notices = render(chain, "in.mp4", "out.mkv", hdr="keep", codec=codec, overwrite=True).notices
        found = probe("out.mkv", "-show_frames -show_streams")
        lists = [found[part][0].get("side_data_list", []) for part in ("streams", "frames")]
        return {key: value for each in lists for entry in each for key, value in entry.items()}, " ".join(notices)

    (plain, _), (changed, said) = side_data(Chain()), side_data(Invert())
    for each in (plain, changed):
        (most, per), (red, of) = (map(int, each[key].split("/")) for key in ("max_luminance", "red_x"))
        assert (most / per, red / of) == pytest.approx((1000, 0.68), rel=1e-3)
    assert (plain["max_content"], plain["max_average"], changed.get("max_content", 0)) == (900, 300, 0)
    assert "MaxCLL" in said
    render(Chain(), "in.mp4", "h264.mkv", hdr="keep", codec="h264")  # whose data older ffprobes do not show
    assert np.array([13250, 34500, 7500, 3000], ">u2").tobytes() in Path("h264.mkv").read_bytes()


@pytest.mark.parametrize("name", ["out.mkv", "out.png"])
def test_a_deep_picture_is_dithered_into_8_bits_after_an_effect(name):
    ramp = np.tile(np.linspace(100, 104, 256)[None, :, None], (64, 1, 3))
    options = {"codec": "h264", "crf": 1, "duration": 0.04} if name == "out.mkv" else {}
    render(Transform(flip=True), np.uint16(ramp * 257), name, precision="8bit", **options)
    written = pictures(name)[0].mean(axis=(0, 2))
    if name == "out.mkv":
        luma = np.frombuffer(ffmpeg("-i out.mkv -f rawvideo -"), np.uint8)[: 64 * 256].reshape(64, 256)
        written = (luma.mean(axis=0) - 16) * 255 / 219
    assert np.abs(written - ramp[0, :, 0]).max() < 0.3


@pytest.mark.parametrize("is_linear", [False, True])
def test_a_16_bit_pictures_profile_is_converted_in_16_bits(is_linear):
    p3 = np.random.default_rng(0).uniform(0.3, 0.6, (16, 16, 3))
    Path("in.png").write_bytes(encode_picture(np.uint16(p3 * 65535), "PNG", {"icc_profile": _profile(12, is_linear)}))
    to_709 = np.array([[1.22494, -0.22494, 0], [-0.04206, 1.04206, 0], [-0.01964, -0.07864, 1.09827]])
    assert read_picture("in.png") / 65535 == pytest.approx(
        encoded((p3 if is_linear else linear(p3)) @ to_709.T), abs=4e-4
    )


def test_the_same_agrees_with_littlecms():
    profile, colours = _profile(9, False), cv2.GaussianBlur(noise(), (3, 3), 0)
    Path("in.png").write_bytes(encode_picture(colours * np.uint16(257), "PNG", {"icc_profile": profile}))
    theirs = ImageCms.profileToProfile(Image.fromarray(colours), io.BytesIO(profile), ImageCms.createProfile("sRGB"))
    assert np.abs(read_picture("in.png") / 257 - np.asarray(theirs)).mean() < 0.4
