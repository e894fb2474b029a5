import numpy as np
import pytest

from postfx import Chain
from postfx.passes import ColorGrade, Dither, Grayscale, Posterize, Tonemap
from support import difference, flat, noise

FRAME = noise(64, 64)
C = FRAME / 255
LUMA = (C @ (0.2126, 0.7152, 0.0722))[..., None]


def linear(c):
    return np.where(c > 0.04045, ((c + 0.055) / 1.055) ** 2.4, c / 12.92)


def encoded(c):
    return np.where(c > 0.0031308, 1.055 * c ** (1 / 2.4) - 0.055, 12.92 * c)


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        (ColorGrade(exposure=1.5), encoded(linear(C) * 2**1.5)),
        (ColorGrade(exposure=-2), encoded(linear(C) / 4)),
        (ColorGrade(contrast=1.5), (C - 0.5) * 1.5 + 0.5),
        (ColorGrade(saturation=0.4), LUMA + 0.4 * (C - LUMA)),
        (ColorGrade(lift=0.1, gamma=(1, 2, 0.5), gain=0.9), (0.9 * (C + 0.1 * (1 - C))) ** (1, 0.5, 2)),
        (Grayscale(), LUMA),
        (Posterize(levels=4, keep_hue=False), np.round(C * 3) / 3),
        (Tonemap("reinhard", exposure=1, keep_grey=False), encoded(2 * linear(C) / (1 + 2 * linear(C)))),
        (
            Tonemap("aces", keep_grey=False),
            encoded(np.polyval([2.51, 0.03, 0], linear(C)) / np.polyval([2.43, 0.59, 0.14], linear(C))),
        ),
    ],
)
def test_colour_effects_are_their_formulas(effect, expected):
    assert difference(Chain(effect)(FRAME), 255 * expected.clip(0, 1)) <= 0.8


def test_a_grade_is_neutral_by_default():
    assert np.array_equal(Chain(ColorGrade())(FRAME), FRAME)


def test_hue_and_white_balance_go_the_way_their_names_say():
    assert Chain(ColorGrade(hue=120))(flat((200, 60, 60)))[0, 0].argmax() == 1
    red, green, blue = Chain(ColorGrade(temperature=0.5))(flat((128,) * 3))[0, 0]
    assert red > green > blue
    assert Chain(ColorGrade(tint=0.5))(flat((128,) * 3))[0, 0].argmin() == 1


def test_agx_keeps_middle_grey_and_rolls_off():
    greys = np.float32(encoded(0.18 * 2.0 ** np.arange(-10, 7)))[None]
    result = Chain(Tonemap("agx", keep_grey=False), precision="float")(greys)[0, :, 1]
    assert result[10] == pytest.approx(0.5, abs=0.01)
    assert (np.diff(result) > 0).all()
    assert result[0] < 0.01 < 0.98 < result[-1] <= 1


def test_dither_keeps_the_average():
    result = Chain(Dither(levels=2))(flat((64, 128, 200), 32, 64))
    assert set(np.unique(result)) == {0, 255}
    assert difference(result.mean(axis=(0, 1)), (64, 128, 200)) < 2.1
