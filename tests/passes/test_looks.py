"""The effects that draw things, move things and cut things out."""

import cv2
import numpy as np
import pytest

from postfx import Chain, ParameterError
from postfx import passes as fx
from support import FONT, difference, flat, noise, psnr, uv

BLACK = flat((0, 0, 0), 200, 320)
SOLID = {"atlas": np.pad(np.ones((60, 60), np.float32), 40), "atlas_grid": (1, 1)}


def test_matrix_rain_streaks_follow_the_formula_and_fall():
    rain = fx.MatrixRain(rows=20, period=1, erase=1, speed=0.25, white=1, change_rate=0, **SOLID)
    v = uv(200, 1)[1][5::10, 0]
    phases = np.array([1 - Chain(rain)(BLACK, t)[5::10, 5, 1] / 255 - v - 0.25 * t for t in (0, 1)])
    assert difference((phases - phases[0, 0] + 0.5) % 1, 0.5) < 0.01


def test_matrix_rain_glyphs_stand_still_and_leave_the_rest_untouched():
    frame = flat((90, 40, 90), 200, 320)
    chain = Chain(fx.MatrixRain(rows=10, erase=0, change_rate=0))
    result = chain(frame, 0)
    assert np.array_equal(result, chain(frame, 0.7))
    assert np.array_equal(result[:, ::20], frame[:, ::20])
    assert 0.1 < (result != frame).any(axis=2).mean() < 0.5


def test_matrix_rain_cells_change_each_at_its_own_moment():
    chain = Chain(fx.MatrixRain(rows=20, erase=0, change_rate=3))
    changed = (chain(BLACK, 1) != chain(BLACK, 1.1)).reshape(20, 10, 32, 10, 3).any(axis=(1, 3, 4))
    assert changed.mean() == pytest.approx(0.3, abs=0.06)


def test_matrix_rain_heads_are_white_unless_white_is_one():
    assert Chain(fx.MatrixRain(rows=10, color="#00ff00"))(BLACK)[..., 0].max() > 200
    assert Chain(fx.MatrixRain(rows=10, color="#00ff00", white=1, erase=0))(BLACK)[..., 0].max() == 0


def test_matrix_rain_reveals_the_frame():
    frame = BLACK.copy()
    frame[:, 160:] = 220
    result = Chain(fx.MatrixRain(rows=20, reveal=1))(frame)
    assert result[:, 160:, 1].mean() > 8 * result[:, :160, 1].mean()
    assert result[:, 160:, 0].mean() < 40


def test_matrix_rain_takes_a_font_or_an_atlas_of_either_polarity():
    cell = Chain(fx.MatrixRain(rows=2, erase=0, glyphs="|", font=FONT))(BLACK)[:100, :100, 1]
    assert cell[50, 50] == 255
    assert cell[:, :40].max() == cell[:, 60:].max() == 0
    cv2.imwrite("dark.png", np.uint8(255 - 255 * SOLID["atlas"]))
    assert np.array_equal(
        Chain(fx.MatrixRain(atlas="dark.png", atlas_grid=(1, 1)))(BLACK), Chain(fx.MatrixRain(**SOLID))(BLACK)
    )
    with pytest.raises(ParameterError, match="has no '語'"):
        Chain(fx.MatrixRain(glyphs="a語", font=FONT))(BLACK)


def test_digit_columns_slide_down_at_their_own_speeds_with_no_seam():
    chain = Chain(fx.DigitMatrix(rows=2))
    frame = flat((10, 0, 20), 200, 1000)
    a, b = chain(frame, 0), chain(frame, 0.2)
    assert difference(a[..., [0, 2]], (10, 20)) == 0
    assert a[:, ::100, 1].max() == a[::100, :, 1].max() == 0
    shifts = [
        min(
            range(-45, 46),
            key=lambda s: np.abs(np.roll(a[:, x : x + 100], s, 0)[50:150].astype(int) - b[50:150, x : x + 100]).sum(),
        )
        for x in range(0, 1000, 100)
    ]
    assert 0 <= min(shifts) <= max(shifts) <= 40
    assert len(set(shifts)) > 5


def test_rain_falls_without_smearing():
    chain = Chain(fx.Rain(count=60, jitter=0, wind=0, length=0.1, color=(1, 1, 1, 1)))
    frame = flat((0, 0, 0), 720, 720)
    for t in np.arange(10) / 41:
        assert 0 < cv2.connectedComponentsWithStats(chain(frame, t)[..., 0])[2][1:, cv2.CC_STAT_HEIGHT].max() < 130
    a, b = (np.float32(chain(frame, t)[..., 0]) for t in (0, 0.001))
    assert (np.roll(a, 7, 0) * b).sum() > (np.roll(a, -7, 0) * b).sum()


def test_the_poster_loops_without_a_seam():
    chain = Chain(fx.Poster())
    assert psnr(chain(BLACK, 19.9999), chain(BLACK, 0)) > 50
    assert psnr(chain(BLACK, 10), chain(BLACK, 0)) < 15


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, lambda f: f),
        ({"mirror": True}, np.fliplr),
        ({"flip": True}, np.flipud),
        ({"rotate": 90}, np.rot90),
        ({"move": (0.25, 0.5)}, lambda f: np.pad(f[16:, :24], ((0, 16), (8, 0), (0, 0)))),
        ({"zoom": 2}, lambda f: cv2.resize(f, None, fx=2, fy=2)[16:48, 16:48]),
    ],
)
def test_transform(settings, expected):
    assert difference(Chain(fx.Transform(**settings))(noise(32, 32)), expected(noise(32, 32))) <= 2


def test_overlay_is_placed_scaled_and_has_no_fringe():
    logo = flat((0, 0, 0, 0), 400, 400)
    logo[:201] = (255, 255, 0, 128)
    result = Chain(fx.Overlay(logo, position=(0.75, 0.75), scale=0.2))(flat((255, 255, 255), 200, 320))
    assert difference(result[33:47, 222:258], (255, 255, 127)) <= 1
    assert result[..., :2].min() >= 254
    assert (result[..., 2] < 190).sum() == pytest.approx(40 * 20, rel=0.06)


def test_chroma_key_removes_the_screen_in_light_and_shadow_and_its_spill():
    colours = np.uint8([[(0, 255, 0), (0, 177, 64), (20, 70, 25), (224, 172, 138), (180, 200, 180)]])
    frame, middles = colours.repeat(40, axis=0).repeat(40, axis=1), np.s_[20, 20::40]
    for key in (None, "#00ff00"):
        keyed = Chain(fx.ChromaKey(key=key))(np.dstack([frame, np.full((40, 200), 255, np.uint8)]))[middles]
        assert keyed[:, 3].tolist() == [0, 0, 0, 255, 255]
    assert difference(keyed[3:, :3], [(224, 172, 138), (180, 180, 180)]) <= 1
    for background in ("#0000ff", flat((0, 0, 255))):
        assert difference(Chain(fx.ChromaKey(background=background))(frame)[middles][:3], (0, 0, 255)) == 0
    assert Chain(fx.ChromaKey())(frame)[middles][:3].max() == 0


def test_chroma_key_takes_neither_a_blue_shirt_nor_a_dusk_sky_for_the_screen():
    for rest, screen_width in (((20, 60, 200), 20), ((40, 32, 82), 2)):
        frame = flat((0, 177, 64), 60, 90).copy()
        frame[:, screen_width:] = rest
        alpha = fx.ChromaKey()(np.dstack([frame, np.full((60, 90), 255, np.uint8)]))[..., 3]
        assert [alpha[30, 0], alpha[30, -1]] == [0, 255]


def test_pixelate_averages_each_block():
    blocks = cv2.resize(noise(), (16, 9), interpolation=cv2.INTER_AREA)
    assert difference(Chain(fx.Pixelate(rows=9))(noise()), blocks.repeat(4, 0).repeat(4, 1)) <= 2


@pytest.mark.parametrize(
    "effect", [fx.Ascii(rows=10), fx.Ascii(rows=10, glyphs="#. :", font=FONT), fx.Halftone(rows=12)]
)
def test_tone_is_rendered_by_coverage(effect):
    results = [Chain(effect)(flat((level,) * 3, 200, 300)) for level in (10, 100, 230)]
    assert results[0].mean() < results[1].mean() < results[2].mean()
    assert results[1].std() > 25


def test_edges_are_a_sobel_filter():
    grey = cv2.GaussianBlur(noise()[..., 0], (0, 0), 1)
    slope = np.hypot(
        *(cv2.Sobel(grey, cv2.CV_32F, *order, borderType=cv2.BORDER_REPLICATE) for order in ((1, 0), (0, 1)))
    )
    edges = fx.Edges(strength=1, threshold=0, color="#ffffff", background="#000000")
    assert difference(Chain(edges)(grey)[..., 0], slope / 8) <= 2


def test_sharpen_overshoots_an_edge_and_leaves_flat_areas():
    row = Chain(fx.Sharpen())(np.uint8([[100] * 8 + [150] * 8] * 4))[1, :, 0]
    assert (row[0], row[-1]) == (100, 150)
    assert row[7] < 95 < 155 < row[8]


def test_fxaa_brings_a_jagged_edge_nearer_the_true_one():
    u, v = uv(512, 512)
    true = cv2.resize(np.float32(v > 0.3 + 0.27 * u) * 255, (64, 64), interpolation=cv2.INTER_AREA)
    jagged = np.uint8(true > 127) * 255
    assert psnr(Chain(fx.Fxaa())(jagged)[..., 0], true) > psnr(jagged, true) + 3


def test_vignette_darkens_only_outward():
    result = Chain(fx.Vignette(strength=1))(flat((200,) * 3, 91, 161))[..., 0]
    assert result[45, 80] == 200 > result[45, 0] > 60 > result[0, 0]


def test_chromatic_aberration_scales_red_up_and_blue_down():
    frame = cv2.GaussianBlur(noise(90, 160), (0, 0), 2)
    result = Chain(fx.ChromaticAberration(amount=0.1))(frame)
    for channel, scale in enumerate((1 / 0.9, 1, 1 / 1.1)):
        matrix = cv2.getRotationMatrix2D((79.5, 44.5), 0, scale)
        assert (
            difference(
                result[..., channel],
                cv2.warpAffine(frame[..., channel], matrix, (160, 90), borderMode=cv2.BORDER_REPLICATE),
            )
            <= 2
        )


def test_a_barrel_enlarges_the_middle_and_keeps_the_corners():
    ramp = np.uint8(255 * uv(90, 160)[0])
    result = Chain(fx.LensDistortion(amount=0.5))(ramp)[..., 0].astype(int)
    assert result[45, 90] - result[45, 70] == pytest.approx(32 / 1.5, abs=2)
    assert result[0, 0] < 4


def test_grain_has_its_stated_strength_and_is_new_each_frame():
    chain = Chain(fx.Grain(amount=0.04))
    a, b = (chain(flat((128,) * 3, 200, 200), t)[..., 0] - 128.0 for t in (0, 1 / 30))
    assert (a.mean(), a.std()) == pytest.approx((0, 0.04 * 255), abs=0.4)
    assert abs(np.corrcoef(a.ravel(), b.ravel())[0, 1]) < 0.03


def test_crt_has_its_scan_lines_and_dark_corners():
    result = Chain(fx.Crt(lines=60, curvature=0))(flat((128,) * 3, 360, 640)).mean(axis=(1, 2))
    assert np.abs(np.fft.rfft(result - result.mean())).argmax() == 60
    assert Chain(fx.Crt())(flat((128,) * 3, 360, 640))[0, 0].max() == 0


def test_glitch_holds_each_pattern_and_can_be_turned_down_to_nothing():
    chain = Chain(fx.Glitch(rate=10))
    assert np.array_equal(chain(noise(), 1.01), chain(noise(), 1.09))
    assert not np.array_equal(chain(noise(), 1.01), chain(noise(), 1.11))
    assert np.array_equal(Chain(fx.Glitch(amount=0))(noise()), noise())
