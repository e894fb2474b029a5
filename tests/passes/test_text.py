import pickle
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, features

from postfx import Chain, ParameterError
from postfx.chain.registry import parse_effect
from postfx.passes import Text
from support import FONT, flat, python, run

BLACK = flat((0, 0, 0), 360, 640)


def written(text, frame=BLACK, **settings):
    return Chain(Text(text, **settings))(frame)


def bounds(picture):
    return Image.fromarray(picture).getbbox()


def cropped(picture):
    return np.asarray(Image.fromarray(picture).crop(bounds(picture)))


@pytest.mark.parametrize("size", [0.04, 0.5])
@pytest.mark.parametrize("text", ["%{n}\\n", "@a:'é'"])
def test_it_is_the_fonts_own_drawing_at_any_size(text, size):
    expected = Image.new("L", (900, 400))
    ImageDraw.Draw(expected).text((20, 250), text, 255, ImageFont.truetype(FONT, size * 360), "ls")
    result = written(text, flat((0, 0, 0), 360, 900), size=size, font=FONT, outline=0)[..., 0]
    ours, theirs = cropped(result), cropped(np.asarray(expected))
    # The two libraries place letters to different fractions of a pixel, and Skia makes light edges heavier.
    assert ours.shape == pytest.approx(theirs.shape, abs=3)
    assert 1 <= ours.sum() / theirs.sum() < (1.45 if size < 0.1 else 1.04)
    ours, theirs = (cv2.GaussianBlur(cv2.resize(each, theirs.shape[::-1]), (0, 0), 1.5) for each in (ours, theirs))
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.95


@pytest.mark.parametrize(("position", "middle"), [((0.5, 0.5), (320, 180)), ((0, 1), (30, 20)), ((1, 0), (610, 340))])
def test_place(position, middle):
    left, top, right, bottom = bounds(written("Hgh", position=position))
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx(middle, abs=5)


@pytest.mark.parametrize(("align", "side"), [("left", 0), ("right", 2)])
def test_lines_line_up_whatever_ends_them(align, side):
    result = written("HHHHHH\nH", align=align, position=(0.5, 0.5))
    assert abs(bounds(result[:180])[side] - bounds(result[182:])[side]) <= 1
    assert np.array_equal(result, written("HHHHHH\r\nH", align=align, position=(0.5, 0.5)))


@pytest.mark.parametrize("text", ["many words " * 12, "w" * 90])
def test_long_lines_wrap_inside_the_frame(text):
    left, top, right, bottom = bounds(written(text))
    assert 15 < left < right < 625
    assert bottom - top > 45


def test_colour_outline_and_box():
    result = written(
        "I",
        flat((90, 90, 90), 360, 640),
        size=0.5,
        position=(0.5, 0.5),
        color="#ff0000",
        outline_color="#00ff00",
        box="#0000ff80",
    )
    met = [tuple(result[180, x]) for x in range(320, 0, -1)]
    order = [met.index(colour) for colour in ((255, 0, 0), (0, 255, 0), (45, 45, 173), (90, 90, 90))]
    assert order == sorted(order)


def test_a_character_that_no_font_has_is_named_with_a_font_to_install(few_fonts):
    assert written("Ωmega Жук e\u0301\tx").any()
    said = run("render testcard out.png -e text:a日😀𓀀", status=2, env=few_fonts)
    assert "has '𓀀' (U+13000). Install Noto Sans Egyptian" in said


def by_fribidi(text, font):
    """Pillow's drawing, whose shaping needs a library of the system's."""
    assert features.check("raqm")
    expected = Image.new("L", (900, 200))
    ImageDraw.Draw(expected).text((20, 130), text, 255, ImageFont.truetype(font, 72), "ls")
    return cropped(np.asarray(expected))


@pytest.mark.parametrize(
    ("text", "font"),
    [
        ("مرحبا abc 12 بالعالم!", FONT.replace("Mono", "")),
        ("abc שלום (עולם) 12.", FONT.replace("Mono", "")),
        ("क्षत्रिय हिन्दी", "/usr/share/fonts/truetype/lohit-devanagari/Lohit-Devanagari.ttf"),
    ],
)
def test_scripts_are_shaped_and_ordered_as_by_another_library(text, font):
    theirs = by_fribidi(text, font)
    ours = cropped(written(text, flat((0, 0, 0), 360, 1200), size=0.2, font=font, outline=0)[..., 0])
    ours, theirs = (cv2.GaussianBlur(cv2.resize(each, theirs.shape[::-1]), (0, 0), 3) for each in (ours, theirs))
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.95


def test_a_wrapped_line_keeps_its_direction_and_begins_with_no_comma():
    def last_line(text, **settings):
        return cropped(written(text, outline=0, size=0.1, position=(0.5, 0), **settings)[-48:])

    assert np.array_equal(last_line("שלום עולם שלום xx עולם", width=0.45) > 127, last_line("\u200fxx עולם") > 127)
    assert last_line("今天天气很好\uff0c", width=0.38).shape[1] > 40


def test_emoji_have_their_colours_whatever_the_font():
    for font in (None, "DejaVu Serif"):
        assert np.ptp(written("a😀", font=font, size=0.3), axis=2).max() > 150


def test_a_family_by_name_bold_and_the_size_in_an_upright_frame():
    assert np.array_equal(written("Hg", font="dejavu sans mono"), written("Hg", font=FONT))
    for font in (None, FONT, "DejaVu Sans"):
        assert written("Hg", font=font, bold=True).sum() > 1.05 * written("Hg", font=font).sum()
    with pytest.raises(ParameterError, match="nearest are: DejaVu Sans"):
        written("a", font="DejaVu Sanz")
    assert cropped(written("Hg", flat((0, 0, 0), 640, 360))).shape == cropped(written("Hg")).shape
    Chain(Text("a", font="DejaVu Sans")).save("a.toml")
    assert Chain.load("a.toml").passes[0].font == "DejaVu Sans"


def test_a_worker_with_no_fonts_draws_with_its_parents():
    text = Text("a 日本 😀", font="DejaVu Serif")
    Path("text").write_bytes(pickle.dumps(text))
    Path("none.conf").write_text("<fontconfig/>")
    code = "import numpy, pickle; numpy.save('out', pickle.load(open('text', 'rb'))(numpy.zeros((360, 640, 3), 'u1')))"
    python(code, {"FONTCONFIG_FILE": str(Path("none.conf").absolute())})
    assert np.array_equal(np.load("out.npy"), text(BLACK))


def test_too_much_is_refused_or_said(caplog):
    with pytest.raises(ParameterError, match="at most 10000"):
        written("a" * 10_001)
    written("a\n" * 30)
    assert "cut off" in caplog.text


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("xyz,=:@%\\'\" \n", max_size=16))
def test_the_command_line_leaves_text_as_it_is(text):
    made = parse_effect(f"text:text={text},size=0.2")
    assert (made.text, made.size) == (text, 0.2)


def test_a_misspelt_parameter_is_not_taken_for_text():
    with pytest.raises(ParameterError, match="Did you mean 'color'"):
        parse_effect("text:text=Hi,colour=#ff0000")
