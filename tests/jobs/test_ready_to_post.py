"""Files for a phone, a chat or a mail: their size, their shape, their depth and their tracks."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outside import FOLDER
from portraits import placed, walking
from postfx import ArrayPass, Chain, MediaError, ParameterError, VideoWriter, preview, read_frames, render
from postfx.media.options import parse_amount
from postfx.passes import Crop, Grain, HideFaces, Invert, Reframe, Sharpen, Spectrum, Subtitles, Text
from support import checksums, difference, duration, ffmpeg, folder, pictures, probe, psnr, run, streams, video


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """Twenty seconds of real footage, with sound at 160 kbit/s."""
    path = tmp_path_factory.mktemp("talk") / "talk.mp4"
    sound = "-f lavfi -i anoisesrc=r=48000:c=pink:seed=1 -ac 2 -b:a 160k"
    ffmpeg("-stream_loop 5 -i", FOLDER / "carphone_pristine.mp4", sound, "-t 20 -vf setsar=1 -r 15 -g 15 -crf 12", path)
    return path


def size_of(name):
    return Path(name).stat().st_size


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("name", ["out.mp4", "out.webm"])
def test_the_picture_has_the_bitrate(talk, name, jobs):
    with ThreadPoolExecutor(2) as pool:
        render(Grain(), talk, name, bitrate="150k", mute=True, jobs=jobs, executor=pool if jobs > 1 else None)
    assert 8 * size_of(name) / 20 == pytest.approx(150_000, rel=0.15)
    assert psnr(pictures(name), pictures(talk)) > 24


@pytest.mark.parametrize(("name", "limit"), [("out.mp4", 900_000), ("out.mp4", 250_000), ("out.webm", 300_000)])
def test_a_film_fills_its_limit_and_its_effects_are_drawn_once(talk, name, limit):
    drawn = []
    chain = Chain(Grain(0.2), ArrayPass(lambda frame, _: drawn.append(frame.copy()) or frame))
    report = render(chain, talk, name, max_size=limit)
    assert 0.85 * limit <= size_of(name) <= limit
    assert len(drawn) == len(pictures(name)) == 300
    assert duration(name) == pytest.approx(20, abs=0.1)
    written, source = (
        np.array([cv2.resize(f, (22, 18), interpolation=cv2.INTER_AREA) for f in each])
        for each in (pictures(name), drawn)
    )
    assert psnr(written, source) > 27
    assert any("To fit --max-size" in notice for notice in report.notices)
    assert any("kbit/s" in notice for notice in report.notices)
    assert list(folder()) == [name]


def test_a_film_that_fits_is_left_alone_and_sound_that_fits_is_copied(talk):
    render(Invert(), talk, "usual.mp4")
    assert not render(Invert(), talk, "roomy.mp4", max_size="100M").notices
    assert size_of("roomy.mp4") == pytest.approx(size_of("usual.mp4"), rel=0.01)
    render(Grain(0.4), talk, "tight.mp4", max_size="2M")
    assert 1_700_000 <= size_of("tight.mp4") <= 2_000_000
    assert checksums("tight.mp4", "a:0", copy=True) == checksums(talk, "a:0", copy=True)


def test_the_limit_holds_with_jobs_and_for_each_kind_of_file_in_a_batch(talk):
    run("render", talk, "split.mp4 -e grain --max-size 400k --jobs 2")
    assert 340_000 <= size_of("split.mp4") <= 400_000
    Path("in").mkdir()
    ffmpeg("-i", talk, "-t 2 in/film.mp4 -t 2 in/loop.gif")
    cv2.imwrite("in/photo.jpg", placed(size=(1280, 720), zoom=2.5))
    assert "encoded again at" in run("batch in --out-dir out -e invert --max-size 60k")
    for path in Path("out").glob("[flp]*"):
        assert 50_000 <= size_of(path) <= 60_000, path
        assert pictures(path).mean() == pytest.approx(255 - pictures(f"in/{path.name}").mean(), abs=3)


def test_a_limit_that_cannot_hold_the_film_is_refused_before_the_work(talk):
    with pytest.raises(ParameterError, match=r"cannot hold 20 s .* at least 101k"):
        render(ArrayPass(lambda *_: 1 / 0), talk, "out.mp4", max_size="80k")
    with pytest.raises(MediaError, match="a smaller --size"):
        render(Chain(), FOLDER / "astronaut.png", "out.png", size="512x", max_size="20k")
    assert "one file" in run("render", talk, "f%02d.png --max-size 1M", status=2)
    assert "but not both" in run("render", talk, "out.mp4 --bitrate 1M --crf 20", status=2)
    assert "has no --bitrate" in run("render", talk, "out.mkv --bitrate 1M --codec ffv1", status=2)
    assert not folder()


@given(st.integers(1, 999), st.sampled_from(["k", "K", "M", "mb", " MB"]), st.text(max_size=12))
def test_an_amount_counts_in_thousands_and_other_text_is_refused(count, unit, other):
    assert parse_amount(f"{count}{unit}", "max_size") == count * (1000 if unit in "kK" else 10**6)
    try:
        assert parse_amount(other, "bitrate") >= 1000
    except ParameterError as error:
        assert "such as 6M" in str(error)


def test_a_muted_film_has_no_sound_and_its_effects_still_hear_it(talk):
    render(Spectrum(), talk, "with.mkv", duration=1, codec="ffv1")
    assert not render(Spectrum(), talk, "out.mkv", duration=1, codec="ffv1", mute=True).notices
    assert not streams("out.mkv", "audio")
    assert checksums("out.mkv") == checksums("with.mkv")


@pytest.mark.parametrize("size", [(360, 640), (641, 181)], ids=str)
@pytest.mark.parametrize("name", ["in.mp4", "in.png", "in.exr", "deep.mkv"])
def test_fit_blur_has_the_picture_of_contain_and_a_blurred_copy_beside_it(name, size):
    render(Chain(), placed(), "source.png")
    if name == "in.exr":
        render(Chain(), "source.png", name)
    else:
        ffmpeg("-i source.png", {"in.mp4": "-pix_fmt yuv420p", "deep.mkv": "-pix_fmt yuv422p10le"}.get(name, ""), name)
    for fit in ("blur", "contain", "cover"):
        render(Chain(), name, f"{fit}.png", size=size, fit=fit)
    blur, contain, cover = (pictures(f"{fit}.png")[0] for fit in ("blur", "contain", "cover"))
    is_bar = np.ones(blur.shape[:2], bool)
    is_bar[np.s_[217:423] if size == (360, 640) else np.s_[:, 157:483]] = False
    is_inside = cv2.dilate(np.uint8(is_bar), np.ones((9, 9))) == 0
    assert difference(blur[is_inside], contain[is_inside]) <= 1
    expected = cv2.GaussianBlur(np.float32(cover), (0, 0), 40)
    assert psnr(blur[is_bar], expected[is_bar]) > (20 if "exr" in name else 32)  # an EXR is blurred as light


def test_the_blurred_copy_shows_no_face_that_is_hidden():
    (frame,), _ = walking([(90, 60)], size=(180, 320), height=70)
    render(HideFaces(), frame[:160], "out.png", size="640x180", fit="blur")
    sides = pictures("out.png")[0][:, :210].astype(np.float32)
    assert np.abs(sides - cv2.GaussianBlur(sides, (0, 0), 8)).mean() < 1


@pytest.mark.parametrize("cut", [Crop, Reframe])
def test_a_size_of_the_shape_that_is_cut_applies_after_the_cut_and_before_a_caption(cut):
    frames, after = [placed()] * 3, Chain(Text("Hello", size=0.1), Sharpen())
    render(Chain(), frames, "in.mkv", codec="ffv1")
    chain = Chain(cut(aspect="9:16"), after)
    expected = after(cv2.resize(cut(aspect="9:16")(frames[0]), (540, 960), interpolation=cv2.INTER_LANCZOS4))
    assert psnr(next(read_frames("in.mkv", chain, size="540x960"))[1], expected) > 36
    with ThreadPoolExecutor(2) as pool:
        render(chain, "in.mkv", "split.mkv", size="540x960", codec="ffv1", jobs=2, executor=pool)
    render(chain, frames, "given.mkv", size="540x960", codec="ffv1")
    preview(chain, "in.mkv", size="540x960", window=False, frames=2, record="live.mkv", quality="full")
    for name in ("split.mkv", "given.mkv", "live.mkv"):
        assert psnr(pictures(name)[0], expected) > 30, name


@pytest.mark.parametrize("effects", ["", "-e color_grade:exposure=0.01"])
def test_deep_footage_becomes_an_mp4_of_8_bits_with_no_steps(effects):
    ramp = "nullsrc=s=512x64:d=0.2,format=yuv420p10le,geq=400+X/32:512:512"
    ffmpeg("-f lavfi -i", ramp, "-c:v ffv1 in.mkv")
    assert "dithered to 8" in run("render in.mkv out.mp4 --crf 1", effects)
    assert (video("out.mp4")["pix_fmt"], video("out.mp4")["profile"]) == ("yuv420p", "High")
    levels = cv2.blur(pictures("out.mp4")[0].mean(axis=(0, 2)), (1, 8))
    assert np.abs(np.diff(levels.ravel()[::8])).max() < 0.7
    for flags in ("--crf 0", "--precision float", "--codec hevc"):
        run("render in.mkv deep.mp4 -y", effects, flags)
        assert video("deep.mp4")["pix_fmt"] == "yuv420p10le"


def test_a_programs_deep_frames_become_8_bits_too():
    with VideoWriter("out.mp4") as writer:
        writer.write(placed().astype(np.uint16) * 257)
    assert video("out.mp4")["pix_fmt"] == "yuv420p"
    assert psnr(pictures("out.mp4")[0], placed()) > 34


@pytest.mark.parametrize("name", ["out.mkv", "out.mp4"])
def test_only_the_subtitle_track_that_was_burnt_in_is_left_out(name):
    Path("a.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello there\n")
    tracks = "-map 0 -map 1 -map 1 -metadata:s:s:0 language=eng -metadata:s:s:1 language=fra"
    ffmpeg("-f lavfi -i color=0x406080:s=320x180:d=0.4 -i a.srt", tracks, "-c:s srt in.mkv")
    assert any("burnt in" in each for each in render(Subtitles("in.mkv", track="fra"), "in.mkv", name).notices)
    assert [each["tags"]["language"] for each in streams(name, "subtitle")] == ["eng"]
    assert pictures(name)[3].min(axis=2).max() > 190
    render(Subtitles("a.srt"), "in.mkv", name, overwrite=True)
    assert len(probe(name, "-select_streams s -show_streams")["streams"]) == 2
