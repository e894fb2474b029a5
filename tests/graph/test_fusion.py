from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from postfx import Chain, Pass, ShaderError, ShaderPass, blit, load_shader, render, temporary
from postfx.passes import AutoExposure, Grain, Invert, Sharpen, Vignette
from support import ROOT, difference, flat, noise, pictures, programs_of, uv

# Every template has a helper `f`, and calls its uniform whatever it is told to.
TEMPLATES = {
    "uniform float NAME; float f(float v) { return v * NAME; } vec4 effect(vec4 c, vec2 uv) { return vec4(f(c.r), c.gba); }":
        lambda c, k: c * (k, 1, 1),
    "uniform float NAME;\n#define f(v) (v + NAME)\nvec4 effect(vec4 c, vec2 uv) { return vec4(f(c.rgb), c.a); }":
        lambda c, k: c + k,
    "struct S { float NAME; vec3 f; }; uniform float NAME; const float f = 0.5;\n"
    "vec4 effect(vec4 c, vec2 uv) { S s = S(NAME, c.bgr); return vec4(s.f * s.NAME + f, c.a); }":
        lambda c, k: c[..., ::-1] * k + 0.5,
    "uniform float NAME; vec4 f(vec2 p) { return source(vec2(1.0 - p.x, p.y)); } vec4 effect(vec4 c, vec2 uv) { return f(uv) * NAME; }":
        lambda c, k: c[:, ::-1] * k,
    "#include <postfx/color.glsl>\nuniform float NAME; float f = 0.0; vec4 effect(vec4 c, vec2 uv) { f += NAME; return c - f * luminance(vec3(1)); }":
        lambda c, k: c - k,
}  # fmt: skip
NAMES = ["r", "a", "x", "rgb", "_k", "amount", "color", "result", "mask", "opacity", "shader", "uniforms", "define"]


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(list(TEMPLATES)), st.sampled_from(NAMES), st.sampled_from([0.25, 0.5, 1.25])),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from(["8bit", "float"]),
    st.booleans(),
)
def test_fusion_is_invisible(steps, precision, fuse):
    frame = noise(6, 8)
    expected = frame / 255
    for template, _, k in steps:
        expected = TEMPLATES[template](expected, k)
        expected = expected.clip(0, 1) if precision == "8bit" else expected
    passes = [ShaderPass(template.replace("NAME", name), **{name: k}) for template, name, k in steps]
    with Chain(*passes, precision=precision, fuse=fuse) as chain:
        assert difference(chain(frame), 255 * expected.clip(0, 1)) <= (1 if precision == "float" else len(steps))
        if fuse:  # and it did not get there by giving up on fusing
            draws = [step for step in chain.profile(frame, frames=1) if step.startswith("draw")]
            assert len(draws) == len(chain.explain().splitlines())


RED = "vec4(1, 0, 0, c.a)"


@pytest.mark.parametrize(
    ("shader", "expected"),
    [
        (f"vec4 effect(vec4 c, vec2 uv) {{ return {RED}; }}", lambda f: 0 * f + (255, 0, 0)),
        ("vec4 effect(vec4 c, vec2 uv) { return c.aaaa; }", lambda f: 0 * f + 255),
        ("vec4 effect(vec4 c, vec2 uv) { return c.abgr; }", lambda f: np.dstack([0 * f[..., 0] + 255, f[..., :0:-1]])),
        ("vec4 effect(vec4 c, vec2 uv) { return source(uv); }", lambda f: f),
        (f"vec4 effect(vec4 c, vec2 uv) {{ if (uv.x < 2.0) discard; return {RED}; }}", lambda f: f),
        ("vec4 effect(vec4 unused, vec2 uv); vec4 effect(vec4 c, vec2 uv) { return c; }", lambda f: f),
        ("#define a rgba\nvec4 effect(vec4 c, vec2 uv) { return c.a; }", lambda f: f),
    ],
)
@pytest.mark.parametrize("opacity", [1, 0.5])
def test_the_frame_is_left_out_only_when_none_of_it_shows(shader, expected, opacity):
    each, frame = ShaderPass(shader), noise()
    chain = Chain(each, Invert())
    chain(255 - frame)
    programs = programs_of(chain)
    each.opacity = opacity
    assert difference(chain(frame), 255 - (opacity * expected(frame.astype(int)) + (1 - opacity) * frame)) <= 1
    assert programs_of(chain) <= programs


def test_explain_shows_the_draws(capsys):
    Chain(Invert(), Chain(Vignette()), Sharpen(), AutoExposure(), Grain(), Invert(enabled=False)).explain()
    assert capsys.readouterr().out.splitlines()[:4] == [
        "draw 1: invert + vignette",
        "draw 2: auto_exposure: meter  (16x16)",
        "draw 3: auto_exposure: auto_exposure_skin  (16x16)",
        "draw 4: auto_exposure: auto_exposure_record  (32x1)",
    ]


def test_explain_shows_the_draws_of_ones_own_passes_and_of_imported_shaders():
    class Blocky(Pass):
        def on_render_image(self, src, dst):
            blit(src, small := temporary(8, 4))
            blit(small, dst)

    imported = [load_shader(ROOT / "samples/shaders" / name) for name in ("Glow.fs", "Streak.shader")]
    chain = Chain(Blocky(), *imported)
    lines = chain.explain(frame=noise()).splitlines()
    assert lines[:2] == ["draw 1: blocky  (8x4)", "draw 2: blocky"]
    assert sum("Glow.fs" in line for line in lines) > 1 < sum("Streak.shader" in line for line in lines)
    assert len(lines) == sum(step.startswith("draw") for step in chain.profile(noise(), frames=1))


@pytest.mark.parametrize("fuse", [True, False])
@pytest.mark.parametrize(
    ("body", "line"), [("\n    return c * wrong;\n}", 4), ("\n    return c\n}", 5), ("\n    return c;", 4)]
)
def test_a_compile_error_points_at_the_users_line(fuse, body, line):
    Path("mine.frag").write_text("#include <postfx/hash.glsl>\n// comment\nvec4 effect(vec4 c, vec2 uv) {" + body)
    with pytest.raises(ShaderError, match=rf"^mine\.frag:{line}: ") as caught:
        Chain(Grain(), ShaderPass(Path("mine.frag")), Vignette(), fuse=fuse)(noise())
    assert "pf" not in str(caught.value)


def test_names_that_a_macro_declares_do_not_clash():
    text = "#define MAKE(n) float n##_of(float v) { return 0.5 * v; }\nMAKE(part)\nvec4 effect(vec4 c, vec2 uv) { return c * part_of(1.0); }"
    assert difference(Chain(ShaderPass(text), ShaderPass(text))(flat((200, 100, 40))), (50, 25, 10)) == 0


def test_more_samplers_than_a_driver_has_are_split_across_draws():
    frame = noise()
    assert np.array_equal(Chain(*(Invert(mask=flat((255,) * 3)) for _ in range(41)))(frame), 255 - frame)


def test_discard_drops_only_its_own_pass():
    half = ShaderPass("vec4 effect(vec4 c, vec2 uv) { if (uv.x < 0.5) discard; return vec4(0); }")
    assert np.array_equal(Chain(half, Invert())(flat((55,) * 3))[..., 0], np.where(uv(36, 64)[0] < 0.5, 200, 255))


@pytest.mark.parametrize("size", ["160x90", "150x86"])
@pytest.mark.parametrize(
    "body",
    [
        "vec4 effect(vec4 c, vec2 uv) { return vec4(uv.y * uv.x); }",
        "vec4 effect(vec4 c, vec2 uv) { return vec4(gl_FragCoord.y * gl_FragCoord.x / resolution.x / resolution.y); }",
        "vec4 effect(vec4 c, vec2 uv) { return vec4(uv.y * uv.x * dFdx(uv.x) * resolution.x); }",
        "float sum = 0.0; vec4 effect(vec4 c, vec2 uv) { sum += uv.y * uv.x; return vec4(sum); }",
    ],
)
def test_drawing_straight_into_yuv_is_invisible(plain, body, size):
    render(ShaderPass(body), plain, "out.mkv", crf=0, duration=0.1, size=size)
    result = pictures("out.mkv")[0]
    u, v = uv(*result.shape[:2])
    assert difference(result, 255 * (u * v)[..., None]) <= 1.6  # rounded as RGB, as YUV and as RGB again


@pytest.mark.parametrize(
    "text",
    [
        "#define tap source\nvec4 effect(vec4 c, vec2 uv) { return tap(uv); }",
        "#define JOIN(a, b) a##b\nvec4 effect(vec4 c, vec2 uv) { return JOIN(sou, rce)(uv); }",
        "#define CALL(f) f(uv)\nvec4 effect(vec4 c, vec2 uv) { return CALL(source); }",
    ],
)
def test_a_shader_that_reads_through_a_macro_sees_the_pass_before(text):
    assert np.array_equal(Chain(Invert(), ShaderPass(text))(noise()), 255 - noise())
