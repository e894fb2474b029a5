"""Footage as people have it: between bars, flashed, held, interlaced, backlit and badly keyed."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from composites import best_of_ffmpeg, composite

from portraits import crowd, picture, placed
from postfx import Chain, read_frames, read_picture, render
from postfx.passes import AutoExposure, ChromaKey, ColorGrade, ColorSpace, Crop, Denoise, MatchColor, Reframe, Stabilize
from postfx.signals import ActivePicture, Cut
from support import checksums, ffmpeg, flat, pictures, psnr
from ways import WAYS, on_a_file

SCENE = picture("astronaut.png")
BARS = {"sides": ((0, 0), (108, 108), (0, 0)), "above and below": ((36, 36), (0, 0), (0, 0))}


def view(x, y, bars=None, size=(104, 180)):
    part = np.maximum(SCENE[y : y + size[1], x : x + size[0]], 40)
    return np.pad(part, BARS[bars]) if bars else part


def cuts_in(frames):
    chain = Chain()
    return [n for n, frame in enumerate(frames) if chain(frame, n / 30, also=[CUT])[1]]


CUT = Cut()


def test_a_cut_shows_between_bars_and_a_flash_is_none():
    assert cuts_in([view(*((170 + n, 20) if n < 3 else (60 + n, 300)), "sides") for n in range(6)]) == [3]
    frames = [view(90 + n, 30, size=(320, 180)) for n in range(6)]
    frames[3] = np.uint8((frames[3] * 1.9 + 25).clip(0, 255))
    assert cuts_in(frames) == []


def test_a_dark_scene_is_no_bar():
    fading = np.uint8(placed() * np.clip(1.6 - np.abs(np.linspace(-2.2, 2.2, 640)), 0, 1)[:, None] ** 2)
    for frame in (fading, placed() // 16, flat((0, 0, 0), 90, 160)):
        assert Chain()(frame, also=[ActivePicture()])[1] == (0, 0, 1, 1)


@pytest.mark.parametrize("bars", BARS)
def test_stabilize_steadies_the_picture_and_leaves_its_bars(bars):
    size, corners = (104, 180) if bars == "sides" else (320, 140), np.random.default_rng(1).integers(-4, 5, (20, 2))
    frames = np.array([view(x + 130, y + 40, bars, size) for x, y in corners])
    result, is_bar = on_a_file(Stabilize(), frames), frames[0].max(axis=2) == 0
    assert not result[:, is_bar].any()
    assert result[:, ~is_bar].max(axis=-1).min() > 15
    before, after = (np.abs(np.diff(np.int16(each[:, 60:130, 130:190]), axis=0)).mean() for each in (frames, result))
    assert after < 0.4 * before


def test_birds_are_not_the_camera():
    rng, sky = np.random.default_rng(1), np.vstack([flat((190, 200, 220), 150, 320), SCENE[300:330, 60:380]])
    places, speeds, frames = rng.uniform(0, 1, (90, 2)) * (320, 135), rng.normal((4, 0), 0.7, (90, 2)), []
    for n in range(16):
        frames.append(sky.copy())
        for place in (places + speeds * n + (0, 4 * np.sin(n / 2))) % (320, 135):
            cv2.circle(frames[-1], np.int32(16 * place).tolist(), 40, (30, 30, 30), -1, cv2.LINE_AA, 4)
    assert np.abs(np.diff(np.int16(on_a_file(Stabilize(), frames)[:, 158:]), axis=0)).mean() < 1


def test_denoise_is_not_fooled_by_blurred_sides():
    clean, rng = cv2.GaussianBlur(view(90, 30, size=(320, 180)), (0, 0), 12), np.random.default_rng(0)
    clean[:, 108:212] = view(170, 20)
    frames = np.array([clean] * 7)
    frames[:, :, 108:212] = (frames[:, :, 108:212] + rng.normal(0, 8, (7, 180, 104, 3))).clip(0, 255)
    assert psnr(on_a_file(Denoise(), frames)[3], clean) > psnr(frames[3], clean) + 5


@pytest.mark.parametrize("way", ["arrays", "file"])
def test_reframe_and_crop_leave_out_the_bars(way):
    frames = [view(190, 20, "sides")] * 3
    assert WAYS[way](Reframe("9:16"), frames).max(axis=-1).min() >= 40
    assert np.array_equal(WAYS[way](Crop(bars=True), frames)[2], view(190, 20))


def test_crop_finds_the_bars_of_a_film_that_fades_in_whole_or_split():
    frames = [np.uint8(view(100, 40, "above and below", (320, 140)) * min(n / 5, 1)) for n in range(30)]
    render(Chain(), frames, "in.mkv", codec="ffv1", fps=10)
    render(Crop(bars=True), "in.mkv", "whole.mkv", codec="ffv1")
    with ThreadPoolExecutor(2) as pool:
        render(Crop(bars=True), "in.mkv", "split.mkv", codec="ffv1", jobs=2, executor=pool)
    assert np.array_equal(pictures("whole.mkv"), np.array(frames)[:, 36:-36])
    assert checksums("split.mkv") == checksums("whole.mkv")


def test_bars_have_no_say_in_exposure():
    dim = view(170, 20) // 3
    alone, between = AutoExposure()(dim), AutoExposure()(np.pad(dim, BARS["sides"]))[:, 108:212]
    assert between.mean() == pytest.approx(alone.mean(), rel=0.08)


def test_a_held_picture_is_no_pause_in_a_cut_either():
    render(Chain(), [view(20 + 12 * (n // 2), 40, size=(240, 136)) for n in range(12)], "in.mkv", codec="ffv1", fps=24)
    whole, cut = (
        np.array([frame for _, frame in read_frames("in.mkv", fps=48, interpolate=True, start=start)])
        for start in (0, "6/48")
    )
    places = [
        cv2.matchTemplate(np.maximum(SCENE, 40)[60:156], f[20:116, 60:180], cv2.TM_SQDIFF).argmin() for f in whole
    ]
    assert np.diff(places[:20]).tolist() == pytest.approx([3] * 19, abs=1)
    assert np.array_equal(cut, whole[6:])


def test_a_black_sprite_moves():
    sprites = [cv2.circle(np.zeros((96, 160, 4), np.uint8), (40 + 6 * n, 48), 23, (0, 0, 0, 255), -1) for n in range(7)]
    made = on_a_file(Chain(), sprites[::2], speed=0.5, interpolate=True)[3, ..., 3]
    assert (np.abs(np.int16(made) - sprites[3][..., 3]) > 80).sum() < 0.15 * np.count_nonzero(sprites[3][..., 3])


@pytest.mark.parametrize("options", [{"fps": 50}, {"speed": 0.5}], ids=str)
def test_each_field_becomes_a_frame_where_there_is_room(options):
    frames = np.zeros((20, 64, 160, 3), np.uint8)
    for n, frame in enumerate(frames):
        frame[:, 6 * n : 6 * n + 16] = 255
    ffmpeg("-f rawvideo -pix_fmt rgb24 -s 160x64 -r 50 -i - -vf format=yuv420p,interlace=lowpass=off",
           "-flags +ildct+ilme -crf 5 in.mp4", input=frames.tobytes())  # fmt: skip
    edges = [np.argmax(frame[20:44].mean((0, 2)) > 150) for _, frame in read_frames("in.mp4", **options)]
    assert edges[2:18] == pytest.approx(6 * np.arange(2, 18), abs=1)


def test_a_face_against_a_window_is_lifted_and_a_lit_one_left():
    frame, face = crowd((640, 360), [("astronaut.png", 320, 150, 150)])
    is_window = (frame == crowd((640, 360), [])[0]).all(axis=2, keepdims=True)
    lit, backlit = (np.uint8(np.where(is_window, (225, 232, 240), frame * gain)) for gain in (1, 0.33))
    assert AutoExposure()(backlit)[face].mean() > 1.4 * backlit[face].mean()
    assert AutoExposure()(backlit)[0, 0].max() < 254
    assert np.array_equal(AutoExposure()(lit), lit)


@pytest.mark.parametrize("screen", [(79, 154, 90), (40, 70, 170)])
@pytest.mark.parametrize("is_given", [True, False])
def test_a_dull_uneven_screen_is_keyed_and_the_person_stays_solid(screen, is_given):
    frame, face = crowd((320, 180), [("astronaut.png", 160, 90, 110)])
    lit = np.multiply(screen, np.linspace(1.2, 0.8, 320)[:, None])
    rgba = np.dstack([np.uint8(np.where(face[..., None], frame, lit)), np.full((180, 320), 255, np.uint8)])
    alpha = ChromaKey(np.divide(screen, 255).tolist() if is_given else None)(rgba)[..., 3]
    assert alpha[~face].max() == 0
    assert (alpha[face] > 230).mean() > 0.97


def test_a_chain_that_was_saved_before_keys_pure_green():
    assert Chain.loads('version = 3\n[[pass]]\neffect = "chroma_key"').passes[0].key == (0, 1, 0)


def test_match_color_undoes_a_plain_cast_and_keeps_skin_before_another_wall():
    assert psnr(MatchColor(SCENE)(np.uint8(SCENE * (0.6, 0.75, 0.9) + 20)), SCENE) > 32
    frame, _ = crowd((320, 180), [("grace_hopper.jpg", 160, 90, 90)])
    is_wall = (frame == crowd((320, 180), [])[0]).all(axis=2, keepdims=True)
    grey, green = (np.uint8(np.where(is_wall, wall, frame)) for wall in ((150, 150, 150), (50, 130, 60)))
    skin = [
        cv2.cvtColor(np.float32(each / 255), cv2.COLOR_RGB2Lab)[95:115, 145:175, 1:]
        for each in (grey, MatchColor(green)(grey))
    ]
    assert np.hypot(*(skin[0] - skin[1]).mean((0, 1))) < 6


def levels_film(levels, bits):
    luma = np.tile(np.repeat(levels, 32), (32, 1))
    data = np.r_[luma.ravel(), np.full(luma.size, 1 << bits - 1)].astype("<u2" if bits > 8 else "u1").tobytes()
    format = "yuv422p10le" if bits > 8 else "yuv422p"
    ffmpeg(f"-f rawvideo -pix_fmt {format} -s 96x32 -color_range tv -i - -c:v ffv1 in.mkv", input=data)
    return "in.mkv"


@pytest.mark.parametrize("bits", [8, 10])
def test_a_grade_at_float_precision_brings_back_what_is_above_white(bits, either_path):
    levels = np.array([235, 245, 254])
    chain = Chain(ColorGrade(exposure=-1), precision="float")
    ((_, frame),) = read_frames(levels_film(levels << bits - 8, bits), chain)
    light = (((levels - 16) / 219 + 0.055) / 1.055) ** 2.4 / 2
    assert frame[16, 16::32, 1] / np.iinfo(frame.dtype).max == pytest.approx(
        1.055 * light ** (1 / 2.4) - 0.055, abs=0.01
    )


def test_s_log3_is_read_by_its_code_values():
    render(ColorSpace("S-Log3 S-Gamut3.Cine", "ACEScg"), levels_film([95, 420, 598], 10), "out.exr")
    assert read_picture("out.exr", srgb=False)[16, 16::32, 1] == pytest.approx([0, 0.18, 0.9], abs=0.01)


@pytest.mark.parametrize("screen", ["bright", "dull"])
def test_hair_and_motion_blur_are_keyed_with_under_half_the_error_of_ffmpeg(screen):
    frame, light, matte = composite(screen)
    keyed = ChromaKey()(np.dstack([frame, np.full(matte.shape, 255, np.uint8)]))
    alpha = keyed[..., 3] / 255
    assert np.abs(alpha - matte).mean() < 0.5 * best_of_ffmpeg(frame, matte)
    is_partial = (matte > 0.1) & (matte < 0.9)
    assert np.abs(keyed[..., :3] * alpha[..., None] - light)[is_partial].mean() < 12


def beside_a_slide(camera, place):
    slide = flat((245, 245, 240), 360, 640).copy()
    for n, line in enumerate(["Third quarter", "- more of this", "- less of that", "- and so on"]):
        cv2.putText(slide, line, (200, 60 + 60 * n), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (20, 20, 60), 2, cv2.LINE_AA)
    slide[place[1] : place[1] + len(camera), place[0] : place[0] + camera.shape[1]] = camera
    return slide


CAMERAS = {"a column": ((0, 0), (180, 360)), "a corner": ((440, 210), (200, 150))}


@pytest.mark.parametrize("layout", CAMERAS)
def test_a_cut_shows_beside_a_slide_and_a_pan_is_none(layout):
    place, size = CAMERAS[layout]
    cameras = [view(130 + 6 * n, 10, size=size) for n in range(3)]
    cameras += [picture("rocket.jpg")[50:, 200 + 6 * n :][: size[1], : size[0]] for n in range(3)]
    assert cuts_in([beside_a_slide(camera, place) for camera in cameras]) == [3]


@pytest.mark.parametrize("layout", CAMERAS)
def test_denoise_cleans_a_camera_beside_a_slide_and_leaves_the_slide(layout):
    (left, top), (width, height) = place, size = CAMERAS[layout]
    clean, rng, camera = (
        view(130, 10, size=size),
        np.random.default_rng(0),
        np.s_[top : top + height, left : left + width],
    )
    frames = [beside_a_slide(np.uint8((clean + rng.normal(0, 8, clean.shape)).clip(0, 255)), place) for _ in range(7)]
    result = on_a_file(Denoise(), frames)[3]
    assert psnr(result[camera], clean) > psnr(frames[3][camera], clean) + 5
    assert psnr(result[:200, 190:], frames[3][:200, 190:]) > 40
