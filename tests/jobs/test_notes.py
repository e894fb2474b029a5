"""A setting that can do nothing is named."""

from pathlib import Path

import pytest

from postfx import Chain, read_picture, render
from postfx.chain.registry import parse_effect
from support import noise


@pytest.mark.parametrize(
    ("effect", "note"),
    [
        ("fade.glsl:to=invert,at=2.5", "begins at 2.5 s, after the end"),
        ("invert:opacity=@between:3,4", "'opacity' begins after the end"),
        ("invert:mask=@rect:1.5,0.5,0.4,0.4", "'mask' lies off the frame"),
        ("invert:mask=@not-ellipse:0.5,-0.5,0.4,0.4", "'mask' lies off the frame"),
        ("overlay:image=plasma,position=2,0.5,scale=0.3", "lies off the frame"),
        ("text:text=Hi,position=0.5,3", "lies off the frame"),
        ("fade.glsl:to=invert,at=1.5", None),
        ("invert:opacity=@between:1,4,0,mask=@rect:1.1,0.5,0.4,0.4", None),
        ("overlay:image=plasma,position=1.1,0.5,scale=0.3", None),
    ],
)
def test_a_setting_that_can_do_nothing_gets_a_note(plain, caplog, effect, note):
    Path("fade.glsl").write_text("vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }")
    render(parse_effect(effect), plain, "out.mp4")
    assert note in caplog.text if note else not caplog.text


@pytest.mark.parametrize(("size", "has_bars"), [("90x160", True), ("160x91", False), ("80x", False)])
def test_another_shape_gets_bars_and_a_note(size, has_bars):
    notices = render(Chain(), noise(90, 160) | 128, "out.png", size=size).notices
    assert any("bars" in notice for notice in notices) == has_bars
    assert (read_picture("out.png")[0] == 0).all() == has_bars
