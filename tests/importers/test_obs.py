"""Shaders for OBS's shaderfilter plug-in, against NumPy."""

import pickle
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from postfx import Chain, PostFXError, ShaderError, load_shader, render
from postfx.graph.description import describe
from postfx.graph.timing import preroll
from postfx.live.engine.reload import reloaded
from support import difference, flat, near, noise, uv

FRAME = noise()
C = FRAME / 255
HERE = "image.Sample(textureSampler, v_in.uv)"
EFFECT = """uniform float4x4 ViewProj;
uniform texture2d image;
sampler_state tiled { Filter = Point; AddressU = Wrap; AddressV = Wrap; };
struct Corner { float4 pos : POSITION; float2 uv : TEXCOORD0; };
Corner upper_half(Corner v) { v.pos = mul(float4(v.pos.x, 0.5 * v.pos.y, 0, 1), ViewProj); v.uv.y *= 0.5; return v; }
float4 shifted(Corner v) : TARGET { return image.Sample(tiled, v.uv + float2(0.25, 0)); }
technique Draw { pass { vertex_shader = upper_half(v); pixel_shader = shifted(v); } }
"""


def shader(colour, before=""):
    Path("a.shader").write_text(f"{before}\nfloat4 mainImage(VertData v_in) : TARGET {{\n    return {colour};\n}}\n")
    return "a.shader"


def drawn(path, frames=(FRAME,), **parameters):
    chain = Chain(load_shader(path, **parameters))
    return [chain(frame, n / 4) for n, frame in enumerate(frames)][-1] / 255


def test_the_top_row_is_first():
    assert near(drawn(shader(HERE)), C)
    x, y = uv(36, 64)
    expected = np.dstack(np.broadcast_arrays(x, 1 - y, 1 - y))
    assert near(drawn(shader("float4(v_in.uv, v_in.pos.y / uv_size.y, 1)")), expected)
    assert near(drawn(shader("image.Load(int3(v_in.pos.xy, 0))")), C)


def test_a_whole_effect_has_its_own_vertex_function_and_samplers():
    Path("a.effect").write_text(EFFECT)
    picture = drawn("a.effect")
    assert near(picture[:18], np.roll(C, -16, axis=1)[:18])
    assert picture[18:].max() == 0


def test_annotations_make_the_controls():
    loaded = load_shader(shader(f"float4(on ? tint.rgb * {HERE}.rgb * gain * (mode + 1) : 0, 1)", """
        uniform float gain<string label = "Gain; in > 0"; string widget_type = "slider"; float minimum = 0.0; float maximum = 2.0;> = 0.25;
        uniform int mode<string widget_type = "select"; int option_0_value = 0; string option_0_label = "Dim";
            int option_1_value = 1; string option_1_label = "Bright";> = 1;
        uniform float4 tint = {1.0, 0.5, 0.0, 1.0};
        uniform bool on = true;
        uniform string notes<string widget_type = "info";> = "It's real ones; they lack a semicolon"
        uniform string more = 'or have other quotes';"""))  # fmt: skip
    found = describe(pickle.loads(pickle.dumps(loaded))).parameters
    assert [found[name].kind for name in ("gain", "mode", "tint", "on")] == ["float", "int", "color", "bool"]
    assert (found["gain"].help, found["gain"].slider, found["mode"].help) == (
        "Gain; in > 0",
        (0, 2),
        "0: Dim, 1: Bright",
    )
    assert "notes" not in found
    assert near(Chain(loaded)(FRAME) / 255, C * (0.5, 0.25, 0))
    assert near(drawn("a.shader", gain=1, mode=0, tint="White"), C)


def test_a_texture_is_upright_and_found_beside_the_shader():
    cv2.imwrite("Paper.png", FRAME[..., ::-1])
    path = shader("paper.Sample(textureSampler, v_in.uv)", 'uniform texture2d paper = "paper.png";')
    assert near(drawn(path, [0 * FRAME]), C)
    assert near(drawn(path, [0 * FRAME], paper=255 - FRAME), 1 - C)


def test_time_and_earlier_frames():
    frames = [flat((level,) * 3) for level in (10, 20, 30)]
    assert near(drawn(shader("float4(elapsed_time.xxx, 1)"), frames), 0.5)
    earlier = shader("previous_image.Sample(textureSampler, v_in.uv)", "uniform texture2d previous_image;")
    assert (near(drawn(earlier, frames), 20 / 255), preroll(describe(load_shader(earlier)))) == (True, 1)
    adding = f"float4(({HERE} + previous_output.Sample(textureSampler, v_in.uv)).rgb, 1)"
    assert near(drawn(shader(adding, "uniform texture2d previous_output;"), frames), 60 / 255)


def test_glsl_functions_work_as_on_linux_unless_the_shader_has_its_own():
    assert near(drawn(shader("float4(mod(-0.25, 1.0), fract(1.5), mix(0.0, 1.0, 0.2), 1)")), (0.75, 0.5, 0.2))
    assert near(drawn(shader("float4(mod(0, 1).xxx, 1)", "float mod(float a, float b) { return 0.4; }")), 0.4)


def test_it_may_cut_holes_and_reloads_when_saved():
    loaded = load_shader(shader(f"float4({HERE}.rgb, level)", "uniform float level = 1;"), level=0.4)
    assert Chain(loaded)(flat((9, 9, 9, 255)))[0, 0].tolist() == [9, 9, 9, 102]
    shader("float4(level.xxx, 1)", "uniform float level = 1;")
    assert near(Chain(reloaded(loaded, {Path("a.shader").absolute()}))(FRAME) / 255, 0.4)


@pytest.mark.parametrize(
    ("alpha", "codec"),
    [
        (f"{HERE}.a", "h264"),
        ("0.5", "ffv1"),
        ("elapsed_time < 0.7", "ffv1"),
        (f"distance({HERE}.rgb, float3(0.1, 0.8, 0.2)) > 0.1", "ffv1"),
    ],
)
def test_only_a_shader_that_cuts_holes_changes_the_kind_of_file(alpha, codec):
    render(Chain(load_shader(shader(f"float4({HERE}.gbr, {alpha})"))), "testcard", "a.mkv", size=(64, 36), duration=1)
    with av.open("a.mkv") as written:
        assert written.streams.video[0].codec_context.name == codec


def test_a_hole_that_the_chart_did_not_show_is_black():
    cv2.imwrite("in.png", flat((200, 200, 200), 36, 100))
    render(Chain(load_shader(shader(f"float4({HERE}.rgb, uv_size.x != 100)"))), "in.png", "out.png")
    assert cv2.imread("out.png").max() == 0


def test_content_tells_it_from_unitys_however_it_was_saved():
    text = Path(shader(HERE, '// Shader "Not/Unity" {\n#define TWO \\\n 2')).read_bytes()
    Path("B.SHADER").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    assert near(drawn("B.SHADER"), C)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\nfloat4 mainImage(VertData v_in) : TARGET {\n return wrong; }", r"a.effect:4: .*wrong"),
        (EFFECT.replace("pixel_shader = shifted(v);", ""), "a vertex_shader and a pixel_shader"),
        (EFFECT.replace("= shifted(", "= gone("), "no function named 'gone'"),
        (EFFECT + " " * 2**21, "limit"),
    ],
    ids=range(4),
)
def test_what_is_wrong_is_named(text, message):
    Path("a.effect").write_text(text)
    with pytest.raises(PostFXError, match=message):
        drawn("a.effect")


UNIFORMS = st.builds(
    "uniform {} {}{}{};".format,
    st.sampled_from(["float", "int", "bool", "float2", "float4", "int3", "texture2d", "string", "float4x4"]),
    st.sampled_from(["a", "mix", "enabled", "input", "uv_size"]),
    st.sampled_from(["", "<>", "<float minimum = 2; float maximum = 1e999;>", '<string label = "é;>";>', "<", "[2]"]),
    st.sampled_from(["", " = 1", " = -1e999", " = {1, 2}", ' = "x"', " = true", " =", ' = "']),
)


@settings(max_examples=40)
@given(st.lists(UNIFORMS, max_size=2))
def test_any_uniforms_load_or_are_named(lines):
    try:
        assert near(drawn(shader(HERE, "\n".join(lines))), C)
    except ShaderError as error:
        assert "a.shader" in str(error)


def test_a_shader_that_asks_for_premultiplied_colours_gets_them():
    body = "float4 c = image.Sample(textureSampler, v.uv); return float4(c.rgb / c.a, c.a);"
    Path("undo.shader").write_text(f"#define USE_PM_ALPHA 1\nfloat4 mainImage(VertData v) : TARGET {{ {body} }}")
    frame = np.full((8, 8, 4), (120, 80, 40, 128), np.uint8)
    assert difference(load_shader("undo.shader")(frame), frame) <= 1
