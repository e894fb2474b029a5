"""GL Transitions, the web's dialects, Unity's packages, pasted text, and what is never left silent."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx import Chain, ShaderError, ShaderPass, load_shader, render
from postfx.graph.description import describe
from postfx.graph.notes import unsupplied
from postfx.passes import Invert
from support import difference, flat, near, noise, pictures, run, uv

FRAME = noise()
C = FRAME / 255
U, V = uv(36, 64)
FADE = "vec4 transition(vec2 p) { return mix(getFromColor(p), getToColor(p), progress); }"


def drawn(text, times=(0,), **parameters):
    chain = Chain(load_shader(text, **parameters))
    return [chain(FRAME, time) / 255 for time in times][-1]


@pytest.mark.parametrize(("time", "share"), [(0, 0), (2.5, 0.25), (9, 1)])
def test_a_transition_follows_the_time(time, share):
    assert near(drawn(FADE, [time], to=Invert(), at=2, length=2), C + share * (1 - 2 * C))
    assert near(drawn(FADE, [time], to=(0, 0, 0), progress=0.75), C / 4)


def test_its_video_starts_at_at_and_fills_the_frame(plain):
    film, chain = pictures(plain), Chain(load_shader(FADE, to=plain, at=3, progress=1))
    for time, index in ((0, 0), (3, 0), (3.4, 10)):
        assert np.abs(chain(0 * film[0], time) - film[index].astype(int)).mean() < 3
    photo = flat((255, 0, 0), 900, 640)
    photo[250:650] = (0, 0, 255)
    assert near(drawn(FADE, to=photo, progress=1), (0, 0, 1))


def test_its_defaults_are_in_comments():
    text = "uniform vec2 a; // = vec2(0.25)\nuniform float b /* = .5 */, c /* = 2 */;\nuniform bool d; // = true ; Why.\nuniform ivec2 e;// = ivec2(3, 4)\n"
    shader = load_shader(text + FADE)
    assert (shader.a, shader.b, shader.c, shader.d, shader.e) == ((0.25, 0.25), 0.5, 2, True, (3, 4))


@given(
    st.sampled_from(["float", "int", "bool", "vec3", "ivec2", "sampler2D"]),
    st.text("=/* vec3(),.01e-;true", max_size=14),
)
def test_any_comment_leaves_a_transition_loadable(kind, comment):
    assert "a" in describe(load_shader(f"uniform {kind} a; //{comment}\n{FADE}")).parameters


@pytest.mark.parametrize(
    ("declared", "colour", "expected"),
    [
        ("uniform sampler2D tDiffuse; varying vec2 vUv;", "texture2D(tDiffuse, vUv)", C),
        (
            "uniform float time; uniform vec2 resolution, mouse;",
            "vec4(gl_FragCoord.y / resolution.y, time, mouse)",
            np.dstack([V, 0 * V + 0.5, 0 * V]),
        ),
        (
            "uniform sampler2D tex0; uniform vec2 texelSize; varying vec2 vTexCoord;",
            "texture2D(tex0, vTexCoord + vec2(0, texelSize.y))",
            np.vstack([C[1:], C[-1:]]),
        ),
        ("uniform sampler2D tex0; varying vec2 vTexCoord;", "texture2D(tex0, vec2(vTexCoord.x, 1.0 - vTexCoord.y))", C),
        (
            "uniform sampler2D backbuffer; uniform vec2 resolution;",
            "texture2D(backbuffer, gl_FragCoord.xy / resolution) + 0.2",
            0.4,
        ),
        ("uniform float time = 0.1;", "vec4(time)", 0.1),
        (
            "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy) * iTime; } vec4 f() { vec4 c; mainImage(c, gl_FragCoord.xy); return c; }",
            "f()",
            C / 2,
        ),
    ],
    ids=["three.js", "Sandbox", "p5 filter", "p5 sketch", "backbuffer", "its own time", "Shadertoy"],
)
def test_web_dialects(declared, colour, expected):
    assert near(drawn(f"{declared}\nvoid main() {{ gl_FragColor = {colour}; }}", (0, 0.5)), expected)


def test_what_a_host_supplies_can_still_be_set():
    text = "uniform sampler2D tDiffuse; uniform float time; varying vec2 vUv; void main() { gl_FragColor = time * texture2D(tDiffuse, vUv); }"
    assert near(drawn(text, tDiffuse=FRAME[::-1], time=lambda t: 0.5), C[::-1] / 2)


def test_glslviewer_buffers():
    text = """uniform sampler2D u_tex0, u_doubleBuffer0;
        uniform sampler2D u_buffer0; // 8x4
        varying vec2 v_texcoord; uniform vec2 u_resolution;
        void main() {
        #if defined(BUFFER_0)
            gl_FragColor = vec4(u_resolution.x);
        #elif defined(DOUBLE_BUFFER_0)
            gl_FragColor = texture2D(u_doubleBuffer0, v_texcoord) + texture2D(u_tex0, v_texcoord);
        #else
            gl_FragColor = texture2D(u_doubleBuffer0, v_texcoord) / texture2D(u_buffer0, v_texcoord).r;
        #endif
        }"""
    assert near(drawn(text, (0, 1, 2)), 3 * C / 8)


@pytest.mark.parametrize(("vflip", "expected"), [("true", C), ("false", C[::-1])])
def test_vflip(vflip, expected):
    inputs = [{"channel": 0, "ctype": "video", "sampler": {"vflip": vflip}}]
    code = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }"
    assert near(drawn(json.dumps({"renderpass": [{"code": code, "inputs": inputs}]})), expected)


def test_packing_is_exact():
    numbers = np.float32([[0, -0.0, 1, -2.5, 1 / 3, 65504, 1e6, 6e-5, 3e-7, 1e-9, 2049, 2051, 0.99999]])
    text = """void mainImage(out vec4 c, vec2 p) { float x = texelFetch(iChannel0, ivec2(p), 0).r;
        c.rgb = vec3(unpackHalf2x16(packHalf2x16(vec2(7, x))).y, unpackSnorm2x16(packSnorm2x16(vec2(x))).x, packUnorm2x16(vec2(x, 0))); }"""
    half, snorm, unorm = Chain(load_shader(text), precision="float")(numbers)[0].T
    with np.errstate(over="ignore"):
        assert np.array_equal(half, np.float16(numbers[0]))
    assert difference(snorm, np.round(numbers[0].clip(-1, 1) * 32767) / 32767) < 1e-7
    assert np.array_equal(unorm, np.round(numbers[0].clip(0, 1) * 65535))


UNITY = {
    "post processing": """#include "Packages/com.unity.postprocessing/PostProcessing/Shaders/StdLib.hlsl"
        #include "Packages/com.unity.postprocessing/PostProcessing/Shaders/Colors.hlsl"
        #define PI 3.0
        #pragma vertex VertDefault
        TEXTURE2D_SAMPLER2D(_MainTex, sampler_MainTex);
        float4 Frag(VaryingsDefault i) : SV_Target { return float4(HsvToRgb(RgbToHsv(SAMPLE_TEXTURE2D(_MainTex, sampler_MainTex, i.texcoord).rgb)), 0.5); }""",
    "urp": """#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
        #include "Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl"
        #pragma vertex Vert
        SAMPLER(sampler_LinearClamp); float4 _BlitTexture_TexelSize;
        float4 Frag(Varyings i) : SV_Target { return SAMPLE_TEXTURE2D_X(_BlitTexture, sampler_LinearClamp, i.positionCS.xy * _BlitTexture_TexelSize.xy); }""",
}


@pytest.mark.parametrize("name", UNITY)
def test_unitys_packages_cover_the_frame_once(name):
    text = f'Shader "a" {{ SubShader {{ Pass {{ Blend One One HLSLPROGRAM\n#pragma fragment Frag\n{UNITY[name]}\nENDHLSL }} }} }}'
    assert near(drawn(text), 2 * C)
    assert unsupplied(describe(load_shader(text))) == []


NEEDY = {
    "effect": "uniform sampler2D paper, spare; vec4 effect(vec4 c, vec2 uv) { return texture(paper, uv); }",
    "plain": "uniform sampler2D paper; void main() { gl_FragColor = texture2D(paper, vec2(0)); }",
    "isf": '/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "paper", "TYPE": "image"}]}*/ void main() { gl_FragColor = IMG_THIS_PIXEL(paper); }',
    "unity": 'Shader "a" { Properties { paper ("", 2D) = "white" {} } SubShader { Pass { CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment f\n#include "UnityCG.cginc"\nsampler2D paper; float4 f(v2f_img i) : COLOR { return tex2D(paper, i.uv); }\nENDCG } } }',
    "shadertoy": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel2, p); }",
    "transition": FADE,
}


@pytest.mark.parametrize("kind", NEEDY)
def test_a_texture_that_nothing_supplies_is_named_with_its_flag(kind):
    Path("a.txt").write_text(NEEDY[kind])
    cv2.imwrite("in.png", FRAME)
    name = {"shadertoy": "iChannel2", "transition": "to"}.get(kind, "paper")
    (notice,) = render(load_shader("a.txt"), "in.png", "out.png").notices
    assert f"-e a.txt:{name}=FILE" in notice
    assert notice in run("check a.txt")
    assert not render(load_shader("a.txt", **{name: "in.png"}), "in.png", "again.png").notices


@pytest.mark.parametrize("kind", NEEDY)
def test_pasted_text_works_and_is_saved(kind):
    Path("a.txt").write_text(NEEDY[kind])
    given = dict.fromkeys(describe(load_shader("a.txt")).declared.needs, (0.2, 0.4, 0.6))
    Chain(ShaderPass("\ufeff" + NEEDY[kind].replace("\n", "\r\n"), **given)).save("look.toml")
    assert near(Chain.load("look.toml")(FRAME, 5) / 255, (0.2, 0.4, 0.6))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("shader_type canvas_item;\nvoid fragment() {}", "Godot"),
        ('#include "ReShade.fxh"\n', "ReShade"),
        ("shaders = 1\nshader0 = a.cg", "Cg preset"),
        ("@fragment fn main() -> @location(0) vec4f { return vec4f(1); }", "WGSL"),
    ],
)
def test_a_format_that_is_not_read_is_named(text, name):
    with pytest.raises(ShaderError, match=name):
        load_shader(text)
