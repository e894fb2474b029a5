"""Shadertoy, ISF and glslViewer."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx import Chain, Keyframes, PostFXError, ShaderError, load_shader
from postfx.graph.description import describe
from postfx.graph.timing import preroll
from postfx.importers.arithmetic import evaluate
from support import ROOT, near, noise, uv

FRAME = noise()
C = FRAME / 255
U, V = uv(36, 64)


def drawn(text, times=(0,), frame=FRAME, **parameters):
    Path("shader.txt").write_text(text)
    chain = Chain(load_shader("shader.txt", **parameters))
    return [chain(frame, time) / 255 for time in times][-1]


def toy(body):
    return f"void mainImage(out vec4 o, in vec2 p) {{ vec2 uv = p / iResolution.xy; {body} }}"


@pytest.mark.parametrize(
    ("body", "parameters", "expected"),
    [
        ("o = 1. - texture(iChannel0, uv);", {}, 1 - C),
        ("o = vec4(uv, iChannelResolution[0].x / 255., 0);", {}, np.dstack([U, V, 0 * U + 64 / 255])),
        ("o = vec4(iTime, iTimeDelta, float(iFrame) / 10., 1);", {}, (0.7, 0.2, 0.2)),
        ("o = vec4(iMouse.xy / 100., iDate.w, 1);", {"iMouse": (10, 20, 0, 0)}, (0.1, 0.2, 0.7)),
        ("o = texture(iChannel3, uv + 1.) + texture(iChannel1, uv);", {"iChannel3": FRAME[::-1]}, C[::-1]),
        ("float k, sample = .1; for (float i; i++ < 3.;) k += sample; o += k;", {}, 0.3),
    ],
)
def test_shadertoy_inputs(body, parameters, expected):
    assert near(drawn(toy(body), (0, 0.5, 0.7), **parameters), expected)


def test_shadertoy_ignores_its_own_alpha():
    assert near(drawn(toy("o = vec4(0);"), frame=noise(channels=4))[..., 3], noise(channels=4)[..., 3] / 255)


def export(image_code):
    def tab(name, code, *inputs):
        channels = [
            {"channel": n, "ctype": "buffer" if id else "webcam", "id": id, "sampler": {"filter": "nearest"}}
            for n, id in enumerate(inputs)
        ]
        return {
            "name": name,
            "type": name.split()[0].lower(),
            "code": code,
            "inputs": channels,
            "outputs": [{"id": name}],
        }

    return json.dumps({"Shader": {"renderpass": [
        tab("Image", image_code, "Buffer B"),
        tab("Buffer B", toy("o = texture(iChannel0, uv) / SCALE;"), "Buffer A"),
        tab("Buffer A", toy("o = texture(iChannel0, uv) + SCALE * texture(iChannel1, uv);"), "Buffer A", None),
        tab("Common", "#define SCALE 1000."),
    ]}})  # fmt: skip


def test_a_shadertoy_export_feeds_back_in_float():
    assert near(drawn(export(toy("o = texture(iChannel0, uv) / 4.;")), (0, 1, 2)), 0.75 * C)
    assert preroll(describe(load_shader("shader.txt"))) is None
    with pytest.raises(ShaderError, match=r"shader.txt \(Image\):2: "):
        drawn(export("\n" + toy("o = wrong;")))


def test_glslviewer_shaders():
    text = """#ifdef GL_ES
        precision mediump float;
        #endif
        uniform sampler2D u_tex0; uniform vec2 u_resolution; uniform float u_time, u_gain; varying vec2 v_texcoord;
        void main() { gl_FragColor = vec4(u_gain * texture2D(u_tex0, v_texcoord).r, gl_FragCoord.y / u_resolution.y, u_time, 1.0); }"""
    assert near(drawn(text, [0.4], u_gain=0.5), np.dstack([C[..., 0] / 2, V, 0 * V + 0.4]))


def isf(body, *inputs, **header):
    declared = [{"NAME": "inputImage", "TYPE": "image"}, *inputs]
    return f"/*{json.dumps({'INPUTS': declared, **header})}*/\nvoid main() {{ {body} }}"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("IMG_THIS_PIXEL(inputImage)", C),
        ("vec4(DATE.yz / 10.0, DATE.w, 1)", (0.1, 0.1, 0.7)),
        ("IMG_NORM_PIXEL(inputImage, vec2(1.0 - vv_FragNormCoord.x, isf_FragNormCoord.y))", C[:, ::-1]),
        ("IMG_PIXEL(inputImage, vec2(gl_FragCoord.x, IMG_SIZE(inputImage).y - gl_FragCoord.y))", C[::-1]),
        ("vec4(TIME, TIMEDELTA, float(FRAMEINDEX) / RENDERSIZE.y, 1)", (0.7, 0.2, 2 / 36)),
    ],
)
def test_isf_built_ins(expression, expected):
    assert near(drawn(isf(f"gl_FragColor = {expression};"), (0, 0.5, 0.7)), expected)


def test_isf_inputs_of_every_type():
    inputs = [
        {"NAME": "filter", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0, "MAX": 1},
        {"NAME": "mode", "TYPE": "long", "DEFAULT": 2, "VALUES": [1, 2, 3], "LABELS": list("abc")},
        {"NAME": "enabled", "TYPE": "bool", "DEFAULT": 1},
        {"NAME": "go", "TYPE": "event"},
        {"NAME": "at", "TYPE": "point2D", "DEFAULT": [0, 0.3]},
        {"NAME": "paint", "TYPE": "color", "DEFAULT": [0, 0, 0.4, 1]},
        {"NAME": "mask", "TYPE": "image"},
    ]
    text = isf(
        "gl_FragColor = vec4(filter + float(mode) / 10.0, enabled && !go ? at.y : 1.0, paint.b + IMG_THIS_PIXEL(mask).b, 1);",
        *inputs,
    )
    assert near(drawn(text), (0.3, 0.3, 0.4))
    assert near(
        drawn(text, filter=0.5, mode=3, enabled=False, paint="#000000", mask=FRAME),
        np.dstack([0 * U + 0.8, 0 * U + 1, C[..., 2]]),
    )


@pytest.mark.parametrize(
    "header",
    [
        {
            "PASSES": [
                {"TARGET": "sum", "PERSISTENT": True, "FLOAT": True, "WIDTH": "floor($WIDTH / $n)", "HEIGHT": 3},
                {},
            ]
        },
        {
            "PERSISTENT_BUFFERS": {"sum": {"FLOAT": "true", "WIDTH": "$WIDTH/8", "HEIGHT": "3"}},
            "PASSES": [{"TARGET": "sum"}, {}],
        },
    ],
    ids=["version 2", "version 1"],
)
def test_isf_persistent_float_targets_with_sizes(header):
    body = "vec4 c = IMG_THIS_NORM_PIXEL(sum); gl_FragColor = PASSINDEX == 0 ? c + 10.0 : vec4(c.r, IMG_SIZE(sum), 100) / 100.0;"
    assert near(drawn(isf(body, {"NAME": "n", "TYPE": "float", "DEFAULT": 8}, **header), (0, 1, 2)), (0.3, 0.08, 0.03))


def test_isf_imported_pictures_and_vertex_shader():
    cv2.imwrite("paper.png", FRAME[::-1, :, ::-1])
    Path("shader.vs").write_text(
        "varying vec2 turned; void main() { isf_vertShaderInit(); turned = 1.0 - isf_FragNormCoord; }"
    )
    text = isf("gl_FragColor = IMG_NORM_PIXEL(paper, turned);", IMPORTED={"paper": {"PATH": "paper.png"}})
    assert near(drawn(text.replace("void main", "varying vec2 turned; void main")), C[:, ::-1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (isf("", {"NAME": "sky", "TYPE": "cube"}), "shader.txt:1: .*cube"),
        (isf("", {"NAME": "a; float b", "TYPE": "float"}), "cannot be the name"),
        (isf("", PASSES=[{"TARGET": "t", "WIDTH": "open('made', 'w')"}]), "cannot be worked out"),
        (isf("\n\ngl_FragColor = wrong;"), "shader.txt:4: "),
        ('/*{\n"INPUTS": [oops]}*/ void main() {}', "shader.txt:2: the JSON"),
        ('{"info": 1}', "not a Shadertoy export"),
    ],
)
def test_what_is_wrong_is_named(text, message):
    with pytest.raises(ShaderError, match=message):
        drawn(text)
    assert not Path("made").exists()


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["a", "float", "color", "long", ""]),
    lambda inner: st.lists(inner, max_size=3),
)
ENTRY = st.dictionaries(st.sampled_from(["DEFAULT", "MIN", "MAX", "VALUES", "LABELS", "NAME", "TYPE"]), JSON)


@given(st.sampled_from(["float", "long", "color", "point2D", "bool"]), ENTRY)
def test_any_isf_input_loads_or_is_named(kind, entry):
    Path("any.fs").write_text(isf("", {"NAME": "a", "TYPE": kind, **entry}))
    try:
        assert "a" in describe(load_shader("any.fs")).parameters or "NAME" in entry
    except PostFXError as error:
        assert "any.fs" in str(error)


@given(
    st.lists(
        st.sampled_from(["$WIDTH", "$x", "9", "0", "**", "/", "-", "(", ")", "max(", ",", "1e999", ".real", "'a'"]),
        max_size=9,
    ).map("".join)
)
def test_any_size_expression_is_finite_or_refused(expression):
    try:
        assert np.isfinite(evaluate(expression, {"WIDTH": 64}))
    except ValueError as error:
        assert str(error)


@pytest.mark.parametrize("path", sorted((ROOT / "samples/shaders").iterdir()), ids=lambda path: path.name)
def test_every_kind_survives_windows_and_a_chain_file(path):
    Path("renamed.txt").write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    fade = Keyframes([(0, 0), (2, 1)])
    Chain(load_shader("renamed.txt", opacity=fade)).save("look.toml")
    assert np.array_equal(Chain.load("look.toml")(FRAME, 1), Chain(load_shader(path, opacity=0.5))(FRAME, 1))
