import cv2
import numpy as np
import pytest
from footage import called, filmed, in_a_car, noisy, shaky, steps, stored, view

from portraits import picture
from postfx import Chain, render
from postfx.passes import (
    AutoExposure,
    Datamosh,
    Deflicker,
    Denoise,
    Echo,
    Invert,
    MotionBlur,
    SlitScan,
    Stabilize,
)
from postfx.signals import FromFrame
from support import checksums, difference, ffmpeg, flat, noise, pictures, psnr, times

ALL = [Denoise, Stabilize, Deflicker, MotionBlur, Echo, SlitScan, Datamosh, AutoExposure]


@pytest.mark.slow
@pytest.mark.usefixtures("either_path")
def test_denoise_beats_nlmeans_and_leaves_clean_footage_alone():
    clean = in_a_car(10)
    ours = filmed(Denoise(), noisy(clean))
    for strength in (4, 6, 8):
        ffmpeg("-i in%03d.png", f"-vf format=yuv444p,nlmeans={strength} -c:v ffv1 theirs.mkv")
        assert psnr(ours, clean) > psnr(pictures("theirs.mkv"), clean) + 1
    assert psnr(filmed(Denoise(), clean), clean) > 42


@pytest.mark.parametrize("sigma", [4, 25])
def test_denoise_measures_the_noise_in_a_file_a_call_and_a_photo(sigma):
    clean = in_a_car(7)
    frames = noisy(clean, sigma)
    results = filmed(Denoise(), frames)[3], called(Chain(Denoise()), frames)[3], Denoise()(frames[3]), frames[3]
    in_file, in_call, as_photo, untouched = (psnr(each, clean[3]) for each in results)
    assert in_file > in_call > as_photo > untouched + 1.5


def test_denoise_measures_it_after_the_passes_before():
    dim = noisy(in_a_car(7) // 4, 3)
    clean = filmed(AutoExposure(), in_a_car(7) // 4)
    assert psnr(filmed(Chain(AutoExposure(), Denoise()), dim), clean) > psnr(filmed(AutoExposure(), dim), clean) + 5


def test_denoise_leaves_no_ghost_of_a_quick_thing_or_of_another_shot():
    clean = np.array([view()] * 5 + [view(name="grace_hopper.jpg")] * 4)
    clean[2, 60:70, 60:70] = 0, 255, 0
    errors = [cv2.blur(each, (5, 5)) for each in filmed(Denoise(), noisy(clean)) - np.float32(clean)]
    assert np.abs(errors).max() < 14


def test_stabilize_takes_out_shake_keeps_a_pan_and_shows_no_border():
    frames = shaky(40, pan=3)
    result = filmed(Stabilize(), frames)
    assert np.abs(np.diff(steps(result), axis=0)).mean() < 0.06 * np.abs(np.diff(steps(frames), axis=0)).mean()
    assert steps(result).mean(axis=0) == pytest.approx((3.3, 0), abs=0.35)
    bordered = [cv2.copyMakeBorder(each[1:-1, 1:-1] // 2, 1, 1, 1, 1, 0, value=(255,) * 3) for each in frames]
    assert (filmed(Stabilize(), bordered)[:, 3:-3, 3:-3] < 160).all()


def test_stabilize_in_a_call_does_without_the_future():
    frames = shaky(40)
    assert np.abs(steps(called(Chain(Stabilize()), frames)[15:])).mean() < 0.4 * np.abs(steps(frames)).mean()


def test_stabilize_leaves_a_tripod_alone_while_someone_walks_through():
    frames = np.array([view()] * 24)
    for n, frame in enumerate(frames):
        frame[10:, 6 * n : 6 * n + 90] = picture("grace_hopper.jpg")[150:300, 200:290]
    frames = noisy(frames, 2)
    assert np.array_equal(filmed(Stabilize(), frames), frames)


def test_a_mask_follows_stabilize():
    frames, dark = shaky(12), FromFrame(lambda pixels, time: pixels[..., 0] < 60)
    steady, marked = filmed(Stabilize(), frames), filmed(Chain(Stabilize(), Invert(mask=dark)), frames)
    assert ((marked[..., 0] > steady[..., 0] + 60.0) != (steady[..., 0] < 60)).mean() < 0.03


def levels(frames):
    return np.mean(frames, axis=(1, 2, 3))


def test_deflicker_leaves_less_flicker_than_ffmpeg():
    clean = in_a_car(40) * 0.85
    frames = np.uint8(clean * np.random.default_rng(0).uniform(0.85, 1.15, (40, 1, 1, 1)))
    ours = filmed(Deflicker(), frames)
    ffmpeg("-i in%03d.png -vf format=yuv444p,deflicker -c:v ffv1 theirs.mkv")
    assert np.abs(np.diff(levels(ours))).mean() < 0.3 * np.abs(np.diff(levels(pictures("theirs.mkv")))).mean()
    assert psnr(ours, clean) > psnr(frames, clean) + 8
    assert (
        np.abs(np.diff(levels(called(Chain(Deflicker()), frames)[12:]))).mean()
        < 0.6 * np.abs(np.diff(levels(frames))).mean()
    )


def test_deflicker_keeps_a_fade_a_cut_and_steady_light():
    gains = np.interp(np.arange(30), (8, 22), (1, 0))[:, None, None, None]
    frames = [*in_a_car(6), *np.uint8(view(size=(176, 144)) * gains)]
    assert np.abs(levels(filmed(Deflicker(), frames)) - levels(frames)).max() < 1


def test_motion_blur_is_the_mean_along_the_path():
    frames = [view(8 * n) for n in range(3)]
    expected = np.sqrt(np.mean([np.square(np.float32(view(8 + x))) for x in np.linspace(-3.75, 3.75, 16)], axis=0))
    inner = np.s_[10:-10, 20:-20]
    assert psnr(filmed(MotionBlur(), frames)[1][inner], expected[inner]) > psnr(frames[1][inner], expected[inner]) + 10
    assert np.array_equal(filmed(MotionBlur(), [frames[0]] * 3), [frames[0]] * 3)


@pytest.mark.parametrize("thing", [0, 255])
def test_echo_trails_dark_and_bright_things(thing):
    frames = np.array([view() // 4 + 96] * 9)
    for n, frame in enumerate(frames):
        frame[70:90, 10 + 25 * n : 22 + 25 * n] = thing
    trail = (filmed(Echo(copies=3, delay=2), frames)[8] - np.float32(frames[8]))[80, 16::25, 1] * np.sign(thing - 128)
    assert trail[6] > trail[2] > 2 < trail[4]
    assert trail[[0, 1, 3, 5]].tolist() == [0] * 4


def test_slit_scan_shows_each_row_from_its_own_moment():
    result = called(Chain(SlitScan(frames=10)), [flat((20 * n,) * 3, 50, 8) for n in range(12)])[-1]
    assert difference(result[:, 0, 0], 220 - 200 * (np.arange(50) + 0.5) / 50) <= 1


def test_datamosh_drags_the_old_shot_along_the_new_ones_motion():
    old = view(name="grace_hopper.jpg")
    result = filmed(Datamosh(drag=1, heal=600), [old, *(view(3 * n) for n in range(4))])
    assert psnr(result[1], old) > 35
    assert psnr(result[4][:, 30:], old[:, 21:-9]) > 25


def test_auto_exposure_eases_and_starts_afresh_at_a_cut():
    room = view()[..., [1, 1, 1]] // 4  # in grey, since skin against a bright window would keep the gain up
    lit = np.where(np.arange(240)[:, None] < 70, 255, room).astype(np.uint8)
    other = view(name="grace_hopper.jpg") // 3
    result = filmed(AutoExposure(), [room] * 3 + [lit] * 36 + [other] * 2)
    face = levels(result[:39, :, 100:])
    assert np.abs(np.diff(face)).max() < 0.07 * np.ptp(face)
    assert [difference(result[n], AutoExposure()(frame)) for n, frame in ((0, room), (38, lit), (39, other))] == [0] * 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "kinds",
    [*([kind] for kind in ALL), pytest.param([Stabilize, Denoise, Deflicker], marks=pytest.mark.slow)],
    ids=lambda kinds: "+".join(k.__name__ for k in kinds),
)
def test_cuts_and_segments_have_the_whole_renders_pixels(kinds):
    count = 150 if Stabilize in kinds else 60
    gains = np.random.default_rng(0).uniform(0.4, 0.5, (count, 1, 1, 1))
    frames = noisy(np.array(shaky(count, pan=0.5))[:, 30:-34, 40:-40] * gains, 4)
    uneven = "-vf setpts=(N+0.3*mod(N\\,2))/30/TB -fps_mode passthrough -enc_time_base 1/1000"
    ffmpeg("-i", stored(frames), uneven, "-c:v ffv1 -g 10 -pix_fmt yuv420p in.mkv")
    chain = Chain(*(kind() for kind in kinds))
    render(chain, "in.mkv", "whole.mkv", codec="ffv1")
    render(chain, "in.mkv", "parts.mkv", codec="ffv1", jobs=2)
    render(chain, "in.mkv", "cut.mkv", codec="ffv1", start=times("in.mkv")[-20])
    whole = checksums("whole.mkv")
    assert checksums("parts.mkv") == whole
    assert checksums("cut.mkv") == whole[-20:]


@pytest.mark.parametrize("kind", ALL)
def test_one_frame_a_flat_colour_noise_and_any_size_are_no_error(kind):
    grey = flat((200, 200, 200), 33, 47)
    assert difference(filmed(kind(), [grey] * 4), grey) <= 1
    for size in ((1, 1), (2, 301), (301, 3), (25, 27), (64, 49)):
        assert filmed(kind(), [noise(*size, seed=n) for n in range(4)]).shape == (4, *size, 3)
    assert render(kind(), [noise()], "one.mp4").frames == 1


@pytest.mark.parametrize("kind", ALL)
def test_depth_and_alpha_survive(kind):
    frames = [
        np.dstack([frame * np.uint16(256) + noise(160, 240), np.full((160, 240), 40000, np.uint16)])
        for frame in shaky(5)
    ]
    result = filmed(kind(), frames)
    assert len(np.unique(result[3, ..., 0])) > 5000
    assert difference(result[..., 3], 40000) <= 2
