"""A main parameter needs no name, and a colour's name does for its digits."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from postfx import Chain, ParameterError
from postfx import passes as fx
from postfx.chain.registry import parse_effect
from support import ROOT, difference, flat, noise, run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("text:Hello", fx.Text("Hello")),
        ("text:Hello, world: 1+1=2,size=0.2", fx.Text("Hello, world: 1+1=2", size=0.2)),
        ("Blur:4", fx.Blur(4)),
        ("blur:@keys:0,1,2,5,opacity=0.5", fx.Blur("@keys:0,1,2,5", opacity=0.5)),
        ("reframe:9:16", fx.Reframe("9:16")),
        ("hide-faces:mosaic", fx.HideFaces("mosaic")),
        (f"lut:{ROOT}/tests/passes/negative.cube", fx.Lut(ROOT / "tests/passes/negative.cube")),
        (f"subtitles:{ROOT}/tests/passes/hello.srt", fx.Subtitles(ROOT / "tests/passes/hello.srt")),
    ],
)
def test_a_first_value_goes_to_the_main_parameter(text, expected):
    assert parse_effect(text) == expected


@given(st.text(st.characters(exclude_characters="=", exclude_categories=["Cs"]), min_size=1))
def test_any_words_are_a_caption(words):
    assert parse_effect(f"text:{words}").text == words


def test_an_effect_with_none_says_so_and_list_names_it():
    with pytest.raises(ParameterError, match="invert has no main parameter"):
        parse_effect("invert:0.5")
    assert "-e blur:SIGMA" in run("list blur")


def test_a_colours_name_works_as_a_texture_a_vector_and_in_a_file_unless_a_file_has_it():
    assert parse_effect("background:White").image == (1, 1, 1, 1)
    assert parse_effect("color_grade:gain=red").gain == (1, 0, 0)
    assert parse_effect("text:Hi,box=transparent").box == (0, 0, 0, 0)
    Path("a.toml").write_text("version = 4\n[[pass]]\neffect = 'overlay'\nimage = 'blue'")
    assert (Chain.load("a.toml")(noise()) == (0, 0, 255)).all()
    Image.fromarray(noise()).save("blue", "PNG")
    assert np.array_equal(Chain.load("a.toml")(noise(seed=1)), noise())


@pytest.mark.parametrize("size", [(36, 64), (64, 36)])
def test_a_colour_as_an_overlay_covers_the_frame(size):
    assert difference(fx.Overlay("black", opacity=0.5)(flat((200, 200, 200), *size)), 100) <= 1
