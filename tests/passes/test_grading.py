"""The colourist's tools."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from portraits import FACES, picture
from postfx import Chain, ParameterError
from postfx import passes as fx
from support import difference, ffmpeg, flat, noise, psnr

RAMP = np.repeat(np.arange(256, dtype=np.uint8)[None, :, None], 3, axis=2)
LEFT, TOP, RIGHT, BOTTOM = FACES["astronaut.png"]


def tones(each):
    return Chain(each)(RAMP)[0, :, 1].astype(int)


def hues(frame):
    return cv2.cvtColor(np.float32(frame / 255), cv2.COLOR_RGB2HSV)[..., 0]


@pytest.mark.parametrize("amount", [-1, 1])
@pytest.mark.parametrize(("name", "moved", "spared"), [("shadows", 60, 220), ("highlights", 200, 30)])
def test_shadows_and_highlights_move_their_own_tones_in_order(name, moved, spared, amount):
    result = tones(fx.ColorGrade(**{name: amount}))
    assert (result[moved] - moved) * amount > 15
    assert abs(result[spared] - spared) <= 2
    assert (result[0], result[255]) == (0, 255)
    assert np.diff(result).min() >= 0


def test_vibrance_favours_dull_colours_and_spares_skin():
    def gain(colour):
        return np.ptp(Chain(fx.ColorGrade(vibrance=1))(flat(colour))[0, 0]) / np.ptp(colour)

    assert gain((110, 130, 150)) > 1.6
    assert gain((20, 60, 230)) < 1.2
    assert gain((225, 180, 155)) < 1.2 > gain((110, 75, 55))


def test_a_shoulder_keeps_the_highlights_that_exposure_would_clip():
    hard, soft = (tones(fx.ColorGrade(exposure=1.5, shoulder=shoulder)) for shoulder in (0, 0.8))
    assert (hard == 255).sum() > 90 > 8 > (soft == 255).sum() > 0
    assert difference(hard[:80], soft[:80]) <= 1
    assert np.array_equal(tones(fx.ColorGrade(shoulder=1)), np.arange(256))


def test_curves_pass_through_their_points_and_never_overshoot():
    result = tones(fx.Curves(all=[(0.2, 0.6), (0.4, 0.6), (0.8, 0.8)]))
    assert result[[0, 51, 75, 102, 204, 255]].tolist() == [0, 153, 153, 153, 204, 255]
    assert np.diff(result).min() >= 0
    assert np.array_equal(Chain(fx.Curves())(noise()), noise())


def test_a_curve_is_near_ffmpegs():
    cv2.imwrite("in.png", noise())
    theirs = ffmpeg("-i in.png -vf", Path("curves=r='0/0.1 0.5/0.6 1/1'"), "-f rawvideo -pix_fmt rgb24 -")
    ours = Chain(fx.Curves(red=(0, 0.1, 0.5, 0.6)))(noise()[..., ::-1])
    assert difference(ours.ravel(), np.frombuffer(theirs, np.uint8)) <= 3


@pytest.mark.parametrize("points", [(0.5,), (0.5, 0.2, 0.5, 0.7), (128, 140)])
def test_wrong_points_are_named(points):
    with pytest.raises(ParameterError, match="'blue' takes pairs"):
        Chain(fx.Curves(blue=points))(noise())


def test_auto_exposure_lifts_only_a_dim_picture():
    frame = picture("astronaut.png")
    assert np.array_equal(Chain(fx.AutoExposure())(frame), frame)
    assert 1.6 < Chain(fx.AutoExposure())(frame // 3).mean() / (frame // 3).mean() < 2


def test_posterize_can_keep_the_hue_of_skin():
    face = picture("astronaut.png")[TOP + 30 : BOTTOM - 15, LEFT + 20 : RIGHT - 20]
    errors = [np.median(np.abs(hues(Chain(fx.Posterize(keep_hue=keep))(face)) - hues(face))) for keep in (False, True)]
    assert errors[1] < 1 < 5 < errors[0]
    assert len(set(tones(fx.Posterize(keep_hue=True)))) == 6


@pytest.mark.parametrize("operator", ["aces", "agx", "reinhard"])
def test_tonemap_can_keep_middle_grey(operator):
    assert abs(tones(fx.Tonemap(operator, keep_grey=True))[118] - 118) <= 1


def test_film_grain_clumps_and_spares_black():
    grains = Chain(fx.Grain(film=True, size=6))(flat((128,) * 3, 540, 540))[..., 0] - 128.0
    assert grains.std() == pytest.approx(0.035 * 255, rel=0.1)
    assert np.corrcoef(grains[:, 1:].ravel(), grains[:, :-1].ravel())[0, 1] > 0.75
    assert Chain(fx.Grain(film=True))(flat((0, 0, 0))).max() == 0


def test_lens_distortion_keeps_the_whole_frame():
    frame = flat((0, 0, 0), 180, 320)
    frame[:4] = 255
    assert Chain(fx.LensDistortion(keep_edges=False))(frame)[:, 160].max() == 0
    assert Chain(fx.LensDistortion())(frame)[0].min() == 255


def test_ascii_can_follow_the_tones_of_a_face():
    face = cv2.resize(picture("astronaut.png")[TOP:BOTTOM, LEFT:RIGHT], (480, 480))
    plain, shaded = (
        cv2.resize(Chain(each)(face), (24, 24), interpolation=cv2.INTER_AREA)
        for each in (fx.Ascii(), fx.Ascii(gamma=0.8, shading=0.7))
    )
    assert shaded.std() / shaded.mean() > 1.2 * plain.std() / plain.mean()


def test_lens_blur_is_a_disc_in_linear_light():
    frame, radius = picture("rocket.jpg"), 0.03 * 427
    disc = np.clip(radius + 0.5 - np.hypot(*np.mgrid[-15:16, -15:16]), 0, 1)
    expected = np.sqrt(cv2.filter2D(frame**2.0, -1, disc / disc.sum(), borderType=cv2.BORDER_REPLICATE))
    assert psnr(Chain(fx.LensBlur(radius=0.03, highlights=0))(frame), expected) > 42


def test_a_lamp_becomes_an_even_disc_and_a_wall_stays_as_it_is():
    frame = flat((0, 0, 0), 361, 361)
    frame[178:183, 178:183] = 255
    row = Chain(fx.LensBlur(radius=0.08))(frame)[180, 180:, 0]
    assert row[:22].min() > 0.85 * row.max() > 60
    assert row[42:].max() == 0
    assert difference(Chain(fx.LensBlur())(flat((250, 128, 9))), (250, 128, 9)) <= 1
    assert np.array_equal(Chain(fx.LensBlur(radius=0))(noise()), noise())


def test_background_can_blur_as_a_lens_does():
    frame = flat((0, 0, 0), 360, 640)
    frame[178:183, 98:103], frame[:, 330:470] = 255, (0, 200, 0)
    lens, plain = (Chain(fx.Background(person="@rect:0.625,0.5,0.22,2", bokeh=on))(frame) for on in (True, False))
    assert lens[180, 108, 0] > 3 * plain[180, 108, 0]
    assert lens[:, 300:325].max() <= 8  # the person makes no halo


def test_halation_is_red_and_only_beside_what_is_bright():
    frame = flat((20, 20, 20), 360, 360)
    frame[:, :180] = 230
    result = Chain(fx.Halation())(frame).astype(int)
    assert result[180, 182, 0] > result[180, 182, 2] + 40
    assert np.array_equal(result[:, :180], frame[:, :180])
    assert difference(result[:, 210:], 20) == 0


@pytest.mark.parametrize("effect", [fx.Smooth(), fx.Paint()], ids=["smooth", "paint"])
@pytest.mark.parametrize("skin", [(225, 180, 155), (95, 62, 45)], ids=["light", "dark"])
def test_blotches_go_and_edges_stay(effect, skin):
    clean = flat(skin, 720, 200)
    clean[:, 100:] = 15
    frame = np.uint8(clean + np.random.default_rng(0).normal(0, 3, (720, 200, 1)))
    result = Chain(effect)(frame)[..., 0].astype(float)
    assert result[:, :80].std() < 0.45 * frame[:, :80, 0].std()
    assert (result[:, 99] - result[:, 100]).mean() > 0.9 * (skin[0] - 15)


def test_ink_draws_a_crease_and_not_a_soft_shadow():
    frame = flat((220, 180, 150), 720, 300)
    frame[:, 100:] = frame[:, 100:] * np.linspace(1, 0.4, 200)[:, None]
    frame[:, 50:52] = 120
    result = Chain(fx.Ink())(frame)
    assert result[:, 50].max() < 40
    assert np.array_equal(result[:, 70:290], frame[:, 70:290])


def test_tape_smears_colour_to_the_right():
    frame = flat((100, 100, 100), 540, 540)
    frame[:, :270] = (200, 70, 100)
    red, green, _ = Chain(fx.Tape(wobble=0, noise=0))(frame)[270].astype(int).T
    assert (red - green)[272] > 50
    assert (red - green)[280] == 0
