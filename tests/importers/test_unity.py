import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx import Chain, ParameterError, Pass, ShaderError, blit, load_material, load_shader, temporary
from postfx.importers.unity.shaderlab import read_shader
from support import ROOT, difference, flat, near, noise, run, uv

FRAME = noise(channels=4)
C = FRAME / 255
U, V = uv(36, 64)
ONE = np.ones_like(U)


def lab_pass(body, declarations="", states="", vertex="vert_img", input="v2f_img i", language="CG"):
    return f"""Pass {{ {states}
        {language}PROGRAM
        #pragma vertex {vertex}
        #pragma fragment frag
        #include "UnityCG.cginc"
        sampler2D _MainTex;
        {declarations}
        fixed4 frag({input}) : SV_Target {{ {body} }}
        END{language} }}"""


def write(*passes, properties="", name="a.shader", before=""):
    text = f'// 注释 {{\nShader "Test/{name}" {{ Properties {{ _MainTex ("画", 2D) = "white" {{}} {properties} }}\n{before}'
    Path(name).write_text(
        f'{text} SubShader {{ Tags {{ "Queue" = "Overlay" }} Cull Off {" ".join(passes)} }} Fallback Off }}',
        encoding="utf-8",
    )
    return name


def drawn(*passes, properties="", time=0.0, **parameters):
    return Chain(load_shader(write(*passes, properties=properties), **parameters))(FRAME, time) / 255


@pytest.mark.parametrize(
    ("body", "declarations", "expected"),
    [
        ("return 1 - tex2D(_MainTex, i.uv);", "", 1 - C),
        (
            "return tex2Dlod(_MainTex, float4(i.uv + _MainTex_TexelSize.xy, 0, 0));",
            "float4 _MainTex_TexelSize;",
            np.pad(C, ((1, 0), (0, 1), (0, 0)), "edge")[:-1, 1:],
        ),
        (
            "return half4(TRANSFORM_TEX(i.uv, _MainTex), i.pos.xy / _ScreenParams.xy);",
            "float4 _MainTex_ST;",
            np.dstack([U, V, U, V]),
        ),
        ("return _Time / 10;", "", (0.01, 0.2, 0.4, 0.6)),
        ("return float4(_SinTime.xw, _CosTime.yz);", "", (np.sin(0.25), np.sin(2), np.cos(0.5), np.cos(1))),
        ("return Luminance(tex2D(_MainTex, i.uv).rgb);", "", (C[..., :3] @ (0.22, 0.707, 0.071))[..., None]),
        (
            "return 0.5 + float4(fmod(i.uv - 1, 0.37), (i.uv - 1) % 0.37);",
            "",
            0.5 + np.fmod(np.dstack([U, V, U, V]) - 1, 0.37),
        ),
        (
            "float2x2 m = float2x2(0, 1, 0.5, 0); return float4(mul(m, i.uv), mul(i.uv, m));",
            "",
            np.dstack([V, U / 2, V / 2, U]),
        ),
        ("if (i.uv.x < 0.5) discard; clip(i.uv.y - 0.5); return 0;", "", C * ((U < 0.5) | (V < 0.5))[..., None]),
        ("_K += 0.25; [unroll] for (int n = 0; n < 2; n++) _K *= 1.5; return _K;", "float _K;", 0.5625),
        (
            "return _Other.Sample(my_point_clamp_sampler, i.uv) + 0.25;",
            "Texture2D _Other; SamplerState my_point_clamp_sampler;",
            0.25,
        ),
        (
            "fixed4 c = 0.5; UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i); UNITY_APPLY_FOG(i.fogCoord, c); return c;",
            "",
            0.5,
        ),
    ],
)
def test_hlsl_and_unitys_built_ins(body, declarations, expected):
    assert near(drawn(lab_pass(body, declarations), time=2), expected)


def test_the_shaders_own_vertex_function_runs_and_stages_meet_by_semantic():
    declarations = """
        struct Out { float4 screen : TEXCOORD3; float2 taps[2] : TEXCOORD0; UNITY_FOG_COORDS(4) float4 pos : SV_POSITION; };
        Out vert(appdata_base v) {
            Out o; o.pos = mul(UNITY_MATRIX_MVP, v.vertex); o.screen = ComputeScreenPos(o.pos);
            o.taps[0] = 0; o.taps[1] = 1 - v.texcoord.xy; return o;
        }"""
    shader = lab_pass(
        "return float4(b, a);",
        declarations,
        vertex="vert",
        input="float2 b : TEXCOORD1, float2 a : texcoord3",
        language="HLSL",
    )
    assert near(drawn(shader), np.dstack([1 - U, 1 - V, U, V]))


def test_properties_and_script_uniforms_are_parameters():
    properties = """[Header(Look)] _F ("f", Float) = .1  _R ("r", Range(0, 1)) = 0.2 [IntRange] _I ("i", Int) = 3
        [HDR] _C ("c", Color) = (1, 0.5, 0) _V ("v", Vector) = (0, -0.25, 0, 0) _T ("t", 2D) = "gray" {}"""
    declarations = (
        "float _F, _R; int _I; fixed3 _C; float2 _V; sampler2D _T; uniform half _Loose; float4x4 _M; float _A[2];"
    )
    shader = lab_pass(
        "return float4(_F + _R + _Loose + _A[1], _I / 10.0 + _M._m01, _C.g + _V.y, tex2D(_T, i.uv).r);", declarations
    )
    assert near(drawn(shader, properties=properties), (0.3, 0.3, 0.25, 0.5))
    matrix = np.zeros((4, 4))
    matrix[0, 1] = 0.5
    changed = drawn(
        shader,
        properties=properties,
        time=1,
        _R=lambda t: t / 2,
        _Loose=0.1,
        _A=[0, 0.1],
        _M=matrix,
        _C="#00ff00",
        _T=FRAME,
    )
    assert near(changed, np.dstack([0.8 * ONE, 0.8 * ONE, 0.75 * ONE, C[..., 0]]))
    with pytest.raises(ParameterError, match="from 0 to 1"):
        load_shader("a.shader", _R=2)


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [({}, (1, 0, 0, 0)), ({"B": True}, (0, 1, 0, 0)), ({"_Fancy": True}, (1, 0, 1, 0)), ({"_Mode": 1}, (1, 0, 0, 1))],
)
def test_keywords(parameters, expected):
    pragmas = "\n#pragma multi_compile A B\n#pragma shader_feature FANCY\n#pragma multi_compile_local _MODE_X _MODE_Y\n#pragma multi_compile_fog\n"
    body = (
        "float4 c = 0;"
        + "".join(f"\n#ifdef {word}\nc[{n}] = 1;\n#endif\n" for n, word in enumerate(["A", "B", "FANCY", "_MODE_Y"]))
        + "return c;"
    )
    properties = '[Toggle(FANCY)] _Fancy ("", Float) = 0 [KeywordEnum(X, Y)] _Mode ("", Float) = 0'
    assert near(drawn(lab_pass(body, pragmas), properties=properties, **parameters), expected)


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        ("Blend SrcAlpha OneMinusSrcAlpha", 0.75 * C + 0.0625),
        ("Blend One One, Zero One", np.add(C, (0.25, 0.25, 0.25, 0))),
        ("BlendOp RevSub Blend [_One] One", C - 0.25),
        ("ColorMask RB", C * (0, 1, 0, 1) + (0.25, 0, 0.25, 0)),
    ],
)
def test_states_draw_over_the_frame(states, expected):
    assert near(drawn(lab_pass("return 0.25;", states=states), properties='_One ("", Float) = 1'), expected)


def test_passes_are_drawn_in_turn_or_one_by_one():
    passes = (
        lab_pass("return tex2D(_MainTex, i.uv) * _K;", "float _K;"),
        lab_pass("return 0.25;", states="Blend One One"),
    )
    assert near(drawn(*passes, _K=0.5), C / 2 + 0.25)
    assert near(drawn(*passes, pass_index=1), C + 0.25)
    material = load_material("a.shader", _K=0.5)

    class Port(Pass):
        def on_render_image(self, src, dst):
            between = temporary(*src.size, "float")
            blit(src, between, material, 0)
            blit(between, dst, material, 0)

    assert near(Chain(Port())(FRAME) / 255, C / 4)


def test_includes_and_usepass_are_found_and_travel_in_a_pickle():
    Path("Mine.cginc").write_text("float quarter() { return 0.25; }")
    write(
        lab_pass("return 0;"),
        lab_pass("return quarter();", states='Name "Second"'),
        name="other.shader",
        before='CGINCLUDE\n#include "mine.cginc"\nENDCG',
    )
    packed = pickle.dumps(load_shader(write('UsePass "Test/other.shader/SECOND"')))
    for path in Path().iterdir():
        path.unlink()
    assert near(Chain(pickle.loads(packed))(FRAME) / 255, 0.25)


def test_alpha_that_a_screen_would_ignore_does_not_darken_later_passes():
    from postfx.passes import Blur

    inverted = load_shader(write(lab_pass("return 1 - tex2D(_MainTex, i.uv);")))
    assert difference(Chain(inverted, Blur())(flat((55, 155, 255))), (200, 100, 0)) == 0


@pytest.mark.parametrize(
    ("shader", "message"),
    [
        (lab_pass("return wrong;"), "a.shader:10: .*wrong"),
        (
            lab_pass("return tex2D(_CameraGBufferTexture0, i.uv);", "sampler2D _CameraGBufferTexture0;"),
            "a.shader:10: .*needs a renderer's buffers",
        ),
        (lab_pass("return _LightColor0;", '#include "Lighting.cginc"'), "a.shader:10: .*needs lights"),
        ("CGPROGRAM\n#pragma surface surf Lambert\nENDCG", "a.shader:4: .*surface shader"),
        (lab_pass("return 0;", vertex="absent"), "no function named 'absent'"),
        ('UsePass "Test/a.shader/X"', "leads back"),
        ('UsePass "Absent/X"', 'UsePass needs "Absent"'),
    ],
)
def test_what_cannot_run_is_named_with_its_line(shader, message):
    with pytest.raises(ShaderError, match=message):
        load_shader(write(shader))


def test_without_the_compilers_the_message_says_how_to_get_them():
    assert "apt install glslang-tools" in run("check", write(lab_pass("return 0.123;")), status=1, env={"PATH": ""})


SAMPLE = (ROOT / "samples/shaders/OldFilm.shader").read_text()


@given(st.integers(0, len(SAMPLE)), st.integers(0, 60), st.sampled_from(["", "}", "{", '"', "(", "[", "Pass", "ENDCG"]))
def test_any_damage_to_shaderlab_parses_or_is_named(at, length, insertion):
    try:
        assert read_shader(SAMPLE[:at] + insertion + SAMPLE[at + length :], Path("a.shader")).passes
    except ShaderError as error:
        assert str(error).startswith("a.shader:")


def test_a_mistake_is_not_blamed_on_depth():
    with pytest.raises(ShaderError, match="misspelt"):
        drawn(lab_pass("return misspelt;", "sampler2D _CameraDepthTexture;"))


def test_what_a_script_would_set_is_named():
    assert "-e a.shader:_Params=VALUE" in run("check", write(lab_pass("return _Params;", "float4 _Params;")))


def test_a_shader_reads_depth_and_normals_as_a_unity_camera_gives_them():
    def seen(body, name, **layers):
        shader = load_shader(write(lab_pass(body, f"sampler2D {name};")))
        return Chain(shader, precision="float")(np.float32(C[..., :3]), **layers)

    up = (V - 0.5) * 1.1547
    slope = {"layers": {"depth": np.float32(5 / (1 - up))}}  # a plane that leans back by 45 degrees
    eye = "return LinearEyeDepth(SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, i.uv));"
    assert np.allclose(seen(eye, "_CameraDepthTexture", **slope)[..., 0], 5 / (1 - up), rtol=2e-3)
    both = "float d; float3 n; DecodeDepthNormal(tex2D(_CameraDepthNormalsTexture, i.uv), d, n);"
    result = seen(f"{both} return float4(n.yz, 1000 * d, 1);", "_CameraDepthNormalsTexture", **slope)
    assert np.allclose(result, np.dstack([ONE * 0.7071, ONE * 0.7071, 5 / (1 - up)]), atol=0.01)
    with pytest.raises(ParameterError, match=r"a\.shader needs depth"):
        seen(eye, "_CameraDepthTexture")
