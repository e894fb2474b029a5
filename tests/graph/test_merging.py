"""Passes that share a draw though one reads its neighbours. `fuse=False` is the reference."""

import io
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from portraits import picture, placed
from postfx import Chain, ShaderPass, look, render
from postfx import passes as fx
from postfx.chain.names import effects, looks
from postfx.chain.registry import parse_effect
from support import ACTIVE, difference, ffmpeg, flat, noise, pictures, programs_of, psnr

FILM = "color_grade:contrast=1.1,saturation=1.15 chromatic_aberration:amount=0.003 bloom vignette grain:amount=0.02"
PORTRAIT = placed(size=(640, 632), zoom=1.3, x=0)
FOOTAGE = [PORTRAIT, cv2.resize(picture("rocket.jpg"), (480, 320), interpolation=cv2.INTER_AREA)]

TEXT = np.uint8(255 * (noise(640, 640, 1) > 128)).repeat(3, axis=2)  # as hard as one-pixel type


def chain_of(text, **settings):
    return Chain(*map(parse_effect, text.split()), **settings)


def draws(chain):
    """Those at full size."""
    return [line for line in chain.explain(io.StringIO()).splitlines() if not line.endswith(")")]


def both(passes, frame, **settings):
    return [Chain(*passes, fuse=fuse, **settings)(frame, 1.0) for fuse in (True, False)]


def effect(kind, **ranges):
    values = {name: st.floats(low, high).map(lambda x: round(x, 3)) for name, (low, high) in ranges.items()}
    optional = {**values, "opacity": st.sampled_from([1, 1, 0.6])}
    return st.fixed_dictionaries({}, optional=optional).map(lambda given: kind(**given))


EFFECTS = st.one_of(
    effect(fx.ColorGrade, contrast=(0.7, 1.3), saturation=(0, 1.3)),
    effect(fx.ColorGrade, exposure=(-2, 2), contrast=(0.5, 2), saturation=(0, 2), hue=(-90, 90), shadows=(-1, 1)),
    effect(fx.ChromaticAberration, amount=(-0.012, 0.012)),
    effect(fx.Bloom, intensity=(0, 4), threshold=(0.2, 1), radius=(0.1, 1)),
    effect(fx.GodRays, intensity=(0, 4), length=(0, 1)),
    effect(fx.Halation, intensity=(0, 3), radius=(0.004, 0.05)),
    effect(fx.Blur, sigma=(1, 30)),
    effect(fx.LensDistortion, amount=(-1, 1)),
    effect(fx.Vignette, strength=(0, 1), softness=(0, 1)),
    effect(fx.Grain, amount=(0, 0.06)),
    st.sampled_from([fx.Invert, fx.Grayscale, fx.Smooth, fx.AutoExposure, fx.Posterize, fx.MatrixRain]).flatmap(effect),
)


@settings(max_examples=25)
@given(st.lists(EFFECTS, min_size=2, max_size=4))
def test_any_chain_stays_within_45_db(passes):
    with Chain(*passes) as fused, Chain(*passes, fuse=False) as apart:
        assert min(psnr(fused(frame, 1.0), apart(frame, 1.0)) for frame in FOOTAGE) >= 45


@pytest.mark.parametrize(
    "text", [FILM, FILM.replace("1.1,", "1.2,"), "color_grade chromatic_aberration bloom vignette grain"]
)
def test_the_film_look_is_one_full_size_draw_however_it_is_set(text):
    (line,) = draws(chain_of(text))
    assert line.endswith(": color_grade + chromatic_aberration + bloom + vignette + grain")
    assert len(draws(chain_of(text, fuse=False))) == 5
    assert min(psnr(*both(chain_of(text).passes, frame)) for frame in (PORTRAIT, TEXT)) > 55


@pytest.mark.parametrize("text", ["blur", "tilt_shift", "god_rays", "halation", "matrix_rain", "auto_exposure"])
def test_a_pass_that_needs_a_small_copy_forces_no_draw(text):
    chain = chain_of(f"invert vignette {text}")
    assert len(draws(chain)) == 1
    assert psnr(*both(chain.passes, PORTRAIT)) > 55


@pytest.mark.slow
@pytest.mark.parametrize("name", [*effects(), *looks()])
def test_every_built_in_stays_within_45_db_at_every_size(name):
    each = effects()[name](**ACTIVE.get(name, {})) if name in effects() else look(name)
    passes = [fx.ColorGrade(contrast=1.1), fx.ChromaticAberration(), each, fx.Posterize(levels=8)]
    assert min(psnr(*both(passes, frame)) for frame in (noise(17, 31), PORTRAIT[:144, :176], TEXT)) >= 45


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("order", ["rgb", "bgr"])
@pytest.mark.parametrize("width", [800, 802])
def test_an_array_that_is_drawn_in_blocks_has_each_byte_in_its_place(channels, order, width):
    frame = noise(600, width, channels)
    expected = frame.copy()
    expected[..., order.index("r")] = 255 - frame[..., order.index("g")]
    shader = ShaderPass("vec4 effect(vec4 c, vec2 uv) { return vec4(1.0 - c.g, c.gba); }")
    assert np.array_equal(shader(frame, order=order), expected)


@pytest.mark.parametrize("size", ["640x632", "634x630", "176x144"])
@pytest.mark.parametrize(
    "text", [FILM, "dream", "vignette halation:radius=0.02", "invert matrix_rain", "vignette posterize"]
)
def test_a_video_stays_within_45_db_too(text, size):
    cv2.imwrite("in.png", PORTRAIT[..., ::-1])
    ffmpeg("-i in.png -s", size, "-pix_fmt yuv420p -crf 0 in.mkv")
    for fuse in (True, False):
        render(chain_of(text, fuse=fuse), "in.mkv", f"{fuse}.mkv", crf=0)
    assert psnr(pictures("True.mkv")[0], pictures("False.mkv")[0]) >= 45


STEP = "vec4 effect(vec4 c, vec2 uv) { return vec4(step(0.5, c.rgb), c.a); }"
BITS = """vec4 effect(vec4 c, vec2 uv) {
    return vec4(fract(37.0 * source_pixel(ivec2(uv * resolution) + ivec2(2, -1)).rgb + 0.013 + 5.0 * c.gbr), c.a); }"""
BETWEEN = "vec4 effect(vec4 c, vec2 uv) { return source(uv + 0.5 / resolution); }"
FRAGMENT = "vec4 effect(vec4 c, vec2 uv) { return c * fract(gl_FragCoord.x / 4.0); }"


@pytest.mark.parametrize(
    ("passes", "count"),
    [
        ([fx.Vignette(), ShaderPass(BITS)], 1),
        ([ShaderPass(STEP), ShaderPass(BITS)], 1),
        ([fx.Crop(left=0.25), ShaderPass(BITS)], None),
        ([ShaderPass(BITS), ShaderPass(BITS)], None),
        ([ShaderPass(FRAGMENT), ShaderPass(BITS)], 2),
        ([ShaderPass(STEP), fx.ChromaticAberration(amount=0.05)], 2),
        ([fx.ColorGrade(contrast=1.1), ShaderPass(BETWEEN)], 2),
        ([fx.ColorGrade(contrast=3), fx.ChromaticAberration()], 1),
        ([fx.Vignette(), fx.Vignette(), fx.Posterize(levels=5)], 1),
    ],
    ids=range(9),
)
def test_what_could_change_a_picture_is_not_done(passes, count):
    assert count in (None, len(draws(Chain(*passes))))
    assert difference(*both(passes, noise())) <= 1


def test_a_subclass_keeps_its_own_prepare():
    class Dark(fx.Bloom):
        def prepare(self, src):
            return {**super().prepare(src), "gain": (0, 0, 0)}

    assert difference(Chain(fx.Invert(), Dark())(PORTRAIT), 255 - PORTRAIT) <= 1


def test_a_light_of_one_pixel_glows_alike_wherever_it_is():
    chain, totals = Chain(fx.Vignette(strength=0.01), fx.Bloom(intensity=3), precision="float"), []
    for shift in range(5):
        frame = np.zeros((1080, 400, 3), np.float32)
        frame[540 + shift, 200 + 2 * shift] = 1
        totals.append(chain(frame).sum(dtype=float) - 3)
    assert min(totals) > 0.95 * max(totals) > 0


def test_a_value_that_moves_keeps_its_program():
    grade = fx.ColorGrade(contrast=1.01)
    chain = Chain(grade, fx.Bloom(intensity=lambda t: t))
    chain(flat((90, 90, 90)))
    programs = programs_of(chain)
    for n in range(1, 9):
        grade.contrast = 1 + n / 10
        chain(flat((90, 90, 90)), n)
    assert programs_of(chain) == programs


def test_a_long_chain_is_cut_into_programs_that_compile_quickly():
    chain = Chain(*[replace(fx.ColorGrade(), hue=10 * (-1) ** n) for n in range(64)])
    assert 2 < len(draws(chain)) < 8
    assert difference(chain(flat((120, 110, 100))), (120, 110, 100)) <= 3
