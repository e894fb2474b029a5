from pathlib import Path

import cv2
import numpy as np
import pytest
from footage import SIZE, called, filmed, in_a_car, noisy, stored, view

from postfx import Chain, ParameterError, ShaderPass
from postfx.passes import Blur, Invert, MotionBlur, Transform
from postfx.signals import Cut, Motion
from postfx.vision import flow, shots
from support import pictures, run

SHOW = "uniform sampler2D flow; vec4 effect(vec4 c, vec2 uv) { return vec4(0.5 + 8.0 * texture(flow, uv).rg, 0, 1); }"
SHOW_CUT = "uniform float cut; vec4 effect(vec4 c, vec2 uv) { return vec4(cut); }"
PAN = [view(3 * n, -2 * n) for n in range(5)]


def in_pixels(frames):
    return (np.median(frames, axis=(1, 2))[:, :2] / 255 - 0.5) / 8 * SIZE


@pytest.mark.parametrize("draw", [filmed, called])
@pytest.mark.usefixtures("either_path")
def test_motion_is_how_far_each_point_has_come(draw):
    moved = in_pixels(draw(Chain(ShaderPass(SHOW, flow=Motion())), PAN))
    assert moved == pytest.approx(np.array([(0, 0)] + [(3, 2)] * 4), abs=0.2)


def test_it_can_reach_further_and_later():
    back, ahead = (in_pixels(filmed(ShaderPass(SHOW, flow=Motion(since)), PAN)) for since in (2, -1))
    assert (back[3], ahead[3], ahead[4]) == tuple(pytest.approx(each, abs=0.3) for each in ((6, 4), (-3, -2), (0, 0)))
    with pytest.raises(ParameterError, match="up to 30"):
        Motion(500)


def test_it_is_that_of_the_picture_at_the_pass():
    chain = Chain(Transform(mirror=True, zoom=1.5), ShaderPass(SHOW, flow=Motion(-1)))
    assert in_pixels(filmed(chain, PAN))[1] == pytest.approx((4.5, -3), abs=0.3)


def test_a_shader_takes_it_on_the_command_line_and_nothing_moves_across_a_cut():
    Path("show.frag").write_text(SHOW)
    run("render", stored([*PAN[:2], view(name="rocket.jpg")]), "out%d.png -e show.frag:flow=@motion")
    assert in_pixels(pictures("out%d.png")) == pytest.approx(np.array([(0, 0), (3, 2), (0, 0)]), abs=0.2)


def test_it_is_worked_out_once_a_frame(monkeypatch):
    searches, search = [], flow.between
    monkeypatch.setattr(flow, "between", lambda *both, **how: searches.append(how) or search(*both, **how))
    filmed(Chain(MotionBlur(), Invert(), ShaderPass(SHOW, flow=Motion())), PAN)
    assert searches.count({"finest": 0}) == len(PAN) - 1


def test_a_cut_is_not_movement_noise_or_a_lamp():
    frames = [*noisy(in_a_car(6), 20), *in_a_car(9)[6:] // 2, view(size=(176, 144)), view(25, size=(176, 144))]
    shown = filmed(ShaderPass(SHOW_CUT, cut=Cut()), frames)
    assert np.flatnonzero(shown[:, 0, 0, 0]).tolist() == [9]


@pytest.mark.parametrize("draw", [filmed, called])
def test_fine_lines_that_scroll_through_a_large_frame_are_no_cut(draw):
    lines = np.random.default_rng(0).integers(0, 255, (1090, 1, 1), np.uint8).repeat(1920, axis=1).repeat(3, axis=2)
    frames = [lines[:1080], lines[2:1082], lines[4:1084], cv2.resize(view(), (1920, 1080))]
    assert shots.is_cut(*map(shots.rough_thumbnail, frames[:2]))
    shown = draw(Chain(ShaderPass(SHOW_CUT, cut=Cut())), frames)
    assert np.flatnonzero(shown[:, 0, 0, 0]).tolist() == [3]


def test_motion_has_no_blue_is_opaque_and_can_be_a_mask():
    show = "uniform sampler2D flow; vec4 effect(vec4 c, vec2 uv) { return vec4(texture(flow, uv).baa, 1); }"
    assert (filmed(Chain(ShaderPass(show, flow=Motion())), PAN)[-1] == (0, 255, 255)).all()
    hardly_masked = Chain(Blur(mask=Motion()))(PAN[0])
    assert np.array_equal(hardly_masked, PAN[0])
