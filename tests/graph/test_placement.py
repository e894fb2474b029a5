"""A mask or a point lies on what it names, wherever in a chain it is used."""

from dataclasses import dataclass

import numpy as np
import pytest

from portraits import SHOW, overlap, placed
from postfx import Chain, ShaderPass, load_shader
from postfx import passes as fx
from postfx.chain.registry import parse_effect
from postfx.signals import Faces, FromFrame, Person, Signal
from support import difference

FRAME = np.zeros((180, 320, 3), np.uint8)
FRAME[50:90, 80:140] = 255
BRIGHT = FromFrame(lambda frame, time: frame[..., 1])
MIRROR = "vec4 effect(vec4 c, vec2 uv) { return source(vec2(1.0 - uv.x, uv.y)); }"
MOVERS = [
    "transform:mirror=true,rotate=20,zoom=1.3,move=0.1,0",
    "lens_distortion:amount=0.8",
    "crt:curvature=1,scanlines=0,grille=0",
    "glitch:amount=1",
    "tape:wobble=1,noise=0,bleed=0",
    "crop:left=0.1,top=0.2 transform:flip=true resize:scale=0.5 crop:right=0.1",
]


@dataclass(frozen=True)
class Middle(Signal):
    kind = "point"

    def value(self, frame):
        return 110 / 320, 1 - 70 / 180


def passes(text):
    return list(map(parse_effect, text.split()))


def mask_after(before, signal, frame):
    return Chain(*before, ShaderPass(SHOW, shown=signal))(frame, 0.33)[..., 0]


@pytest.mark.parametrize("text", MOVERS)
def test_a_mask_follows_the_built_ins_that_move_pixels(text):
    moved = Chain(*passes(text))(FRAME, 0.33).max(axis=2)
    assert overlap(mask_after(passes(text), BRIGHT, FRAME), moved) > 0.9


@pytest.mark.parametrize("text", [MOVERS[0], MOVERS[1], MOVERS[-1]])
def test_a_point_follows_them_too(text):
    dot = np.zeros_like(FRAME)
    dot[66:74, 106:114] = 255
    moved = Chain(*passes(text))(dot)[..., 1]
    rows, columns = np.nonzero(moved > 127)
    as_color = ShaderPass("uniform vec2 at; vec4 effect(vec4 c, vec2 uv) { return vec4(at, 0, 1); }", at=Middle())
    point = Chain(*passes(text), as_color)(np.float32(FRAME / 255))[0, 0, :2]
    assert difference(point, ((columns.mean() + 0.5) / moved.shape[1], 1 - (rows.mean() + 0.5) / len(moved))) < 0.005


def test_a_move_at_half_opacity_leaves_the_mask_in_both_places():
    both = FRAME[..., 0] | FRAME[:, ::-1, 0]
    for mover in (fx.Transform(mirror=True, opacity=0.5), Chain(fx.Transform(mirror=True), opacity=0.5)):
        assert overlap(mask_after([mover], BRIGHT, FRAME), both) > 0.98


def test_what_comes_in_from_beyond_the_edge_is_background():
    mask = mask_after([fx.Transform(zoom=0.5)], ~Person(), placed())
    assert mask[:80].min() == 255 and mask[200, 270] == 0


def test_a_strangers_shader_that_says_how_it_moves_pixels_carries_masks():
    code = "vec2 source_uv(vec2 uv) { return vec2(1.0 - uv.x, uv.y); } vec4 effect(vec4 c, vec2 uv) { return source(source_uv(uv)); }"
    assert np.array_equal(mask_after([ShaderPass(code)], BRIGHT, FRAME), FRAME[:, ::-1, 0])


@pytest.mark.parametrize(
    "shader",
    [
        MIRROR,
        "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec2(1, 0) + vec2(-1, 1) * p / iResolution.xy); }",
    ],
)
def test_faces_and_people_are_looked_for_again_after_one_that_does_not(shader):
    frame = placed(x=-100)
    faces, again = mask_after([], Faces(), frame), mask_after([load_shader(shader)], Faces(), frame)
    assert overlap(again, faces | faces[:, ::-1]) > 0.85
    assert overlap(mask_after([load_shader(shader)], Person(), frame), mask_after([], Person(), frame[:, ::-1])) > 0.99


def test_a_pass_as_a_texture_cannot_bring_back_what_was_hidden():
    hidden = fx.Pixelate(rows=8, mask=Faces())
    result = Chain(hidden, fx.Overlay(fx.Grayscale()))(placed())
    assert difference(result, Chain(hidden, fx.Grayscale())(placed())) <= 1
