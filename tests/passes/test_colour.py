from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx import Chain, MediaError
from postfx.passes import ColorGrade, Dither, Grayscale, Lut, Posterize, Tonemap, cube
from support import difference, ffmpeg, flat, noise, pictures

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
        (Posterize(levels=4), np.round(C * 3) / 3),
        (Tonemap("reinhard", exposure=1), encoded(2 * linear(C) / (1 + 2 * linear(C)))),
        (Tonemap("aces"), encoded(np.polyval([2.51, 0.03, 0], linear(C)) / np.polyval([2.43, 0.59, 0.14], linear(C)))),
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
    result = Chain(Tonemap("agx"), precision="float")(greys)[0, :, 1]
    assert result[10] == pytest.approx(0.5, abs=0.01)
    assert (np.diff(result) > 0).all()
    assert result[0] < 0.01 < 0.98 < result[-1] <= 1


def test_dither_keeps_the_average():
    result = Chain(Dither(levels=2))(flat((64, 128, 200), 32, 64))
    assert set(np.unique(result)) == {0, 255}
    assert difference(result.mean(axis=(0, 1)), (64, 128, 200)) < 2.1


def rows(count):
    return "".join(f"{r:.6f} {g:.6f} {b:.6f}\n" for r, g, b in np.random.default_rng(1).random((count, 3)))


def by_ffmpeg(arguments):
    cv2.imwrite("in.png", FRAME[..., ::-1])
    ffmpeg("-i in.png", arguments, "-pix_fmt rgb24 out.png")
    return pictures("out.png")[0]


def test_a_3d_cube_matches_ffmpeg():
    Path("a.cube").write_text(f"LUT_3D_SIZE 9\n{rows(729)}")
    assert difference(Chain(Lut("a.cube"))(FRAME), by_ffmpeg("-vf lut3d=a.cube:interp=tetrahedral")) <= 2


def test_a_long_1d_cube_matches_numpy():
    Path("a.cube").write_text(f"LUT_1D_SIZE 1024\n{rows(1024)}")
    table = np.loadtxt("a.cube", skiprows=1)
    expected = np.dstack([np.interp(C[..., n], np.linspace(0, 1, 1024), table[:, n]) for n in range(3)])
    assert difference(Chain(Lut("a.cube"))(FRAME), 255 * expected) <= 0.6


def test_a_hald_picture_matches_ffmpeg():
    cv2.imwrite("hald.png", noise(27, 27))
    assert difference(Chain(Lut("hald.png"))(FRAME), by_ffmpeg("-i hald.png -filter_complex haldclut")) <= 2


IDENTITY = "".join(f"{r} {g} {b}\n" for b in (0, 1) for g in (0, 1) for r in (0, 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            f'\ufeff# é\nTITLE "a # b"\n\nlut_3d_size\t2 # two\n{IDENTITY.replace("1", "1.0E+00").replace(" ", chr(9))}\n'.replace(
                "\n", "\r\n"
            ),
            C,
        ),
        (f"LUT_3D_SIZE 2\nDOMAIN_MIN 0 0.5 -1\nDOMAIN_MAX 2 1 1\n{IDENTITY}", (C - (0, 0.5, -1)) / (2, 0.5, 2)),
        (f"LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 0.5\n{IDENTITY}", 2 * C),
        (f"LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n1 1 1\n0 0 0\n{IDENTITY}", (1 - C) / 2),
    ],
)
def test_cubes_as_grading_tools_write_them(text, expected):
    Path("A.CUBE").write_bytes(text.encode())
    assert difference(Chain(Lut("A.CUBE"))(FRAME), 255 * expected.clip(0, 1)) <= 0.6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"LUT_3D_SIZE 3\n{IDENTITY}", "8 rows.* 27"),
        ("LUT_3D_SIZE 100000", "a.cube:1: .*2 to 256"),
        ("LUT_3D_SIZE 2\n0,5 0 0", "a.cube:2: expected 3 numbers"),
        (IDENTITY, "LUT_3D_SIZE"),
        (f"LUT_3D_SIZE 2\nDOMAIN_MAX 0 0 0\n{IDENTITY}", "minimum"),
    ],
)
def test_a_bad_cube_is_named(text, message):
    Path("a.cube").write_text(text)
    with pytest.raises(MediaError, match=message):
        Chain(Lut("a.cube"))(FRAME)


@given(
    st.lists(
        st.sampled_from(
            ["LUT_1D_SIZE ", "LUT_3D_SIZE ", "DOMAIN_MIN ", "2", "2\n", "0 1 0\n", "nan ", "#", "\n", "1e99 ", "x"]
        )
    )
)
def test_any_cube_loads_or_is_refused_clearly(pieces):
    Path("any.cube").write_text("".join(pieces))
    try:
        assert all(np.isfinite(table.values).all() for table in cube._Cube(Path("any.cube")).read() if table)
    except MediaError as error:
        assert "any.cube" in str(error)
