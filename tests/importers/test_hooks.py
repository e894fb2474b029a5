"""mpv hooks, against libplacebo and against NumPy."""

import pickle
from pathlib import Path

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hosts
from portraits import picture
from postfx import Chain, PostFXError, ShaderError, load_shader
from postfx.graph.description import describe
from support import difference, flat, noise, pictures, psnr, run, video

FRAME = cv2.resize(picture("astronaut.png"), (96, 80), interpolation=cv2.INTER_AREA)


def hook(code, *lines, stage="MAIN"):
    return "".join(f"//!{line}\n" for line in (f"HOOK {stage}", "BIND HOOKED", *lines)) + f"vec4 hook() {{ {code} }}\n"


DOUBLE = ("WIDTH HOOKED.w 2 *", "HEIGHT HOOKED.h 2 *", "WHEN OUTPUT.w HOOKED.w / 1.2 >")
TABLE = f"//!TEXTURE T\n//!SIZE 2 2\n//!FORMAT rgba8\n//!FILTER NEAREST\n//!BORDER REPEAT\n{bytes(range(10, 250, 15)).hex()}\n"
OURS = {
    "neighbours": hook("return vec4(HOOKED_texOff(vec2(2, -3)).rg * HOOKED_pos.y, HOOKED_texOff(vec2(0.5, 1.25)).ba);"),
    "saved": hook("return vec4(HOOKED_tex(HOOKED_pos).g - 0.5);", "SAVE G", "COMPONENTS 1", "WIDTH HOOKED.w 2 /")
    + hook("return HOOKED_tex(HOOKED_pos) - vec4(G_texOff(vec2(0, 1)).r, 0, 0, 0);", "BIND G"),
    "rows": hook("return texelFetch(HOOKED_raw, ivec2(gl_FragCoord.xy) / 2, 0);"),
    "upscaler": hook("return HOOKED_tex(HOOKED_pos);", *DOUBLE),
    "offset": hook("return HOOKED_texOff(0.25);", *DOUBLE, "OFFSET -0.5 -0.5"),
    "luma": hook("return vec4(0.6 * HOOKED_texOff(vec2(0, 2)).x + 0.1);", stage="LUMA"),
    "chroma": hook("return vec4(0.3 * HOOKED_tex(HOOKED_pos).yx + 0.35, 0, 1);", stage="CHROMA"),
    "table": hook("return vec4(texture(T, 3.0 * HOOKED_pos).rgb, 1) * HOOKED_tex(HOOKED_pos);", "BIND T") + TABLE,
    "order": hook("return HOOKED_tex(HOOKED_pos) * vec4(vec3(0.5), 1);", stage="OUTPUT")
    + hook("return vec4(1.0 - HOOKED_tex(HOOKED_pos).rgb, 1);"),
}


@pytest.mark.parametrize("name", OURS)
def test_libplacebo_draws_the_same(name):
    Path("a.hook").write_text(OURS[name])
    ours = Chain(load_shader("a.hook"))(FRAME)
    assert ours.shape[1] == 96 * (1 + (name in ("upscaler", "offset")))
    assert psnr(ours, hosts.libplacebo("a.hook", FRAME, ours.shape[1::-1])) > 40


@pytest.mark.parametrize("stage", ["MAIN", "LUMA"])
def test_an_offset_puts_back_what_a_hook_moved(stage):
    moved = hook("return HOOKED_texOff(vec2(-2, 3));", "OFFSET 2 -3", stage=stage)
    assert difference(Chain(load_shader(moved))(FRAME)[4:-4, 4:-4], FRAME[4:-4, 4:-4]) <= 1


def test_an_upscaler_sets_the_size_of_a_file_unless_it_is_told(plain):
    Path("up.glsl").write_text(hook("return HOOKED_tex(HOOKED_pos);", *DOUBLE, stage="LUMA"))
    run("render", plain, "a.mp4 -e up.glsl --duration 0.2")
    run("render", plain, "b.mp4 -e up.glsl:height=270 --duration 0.2")
    assert [video(name)["width"] for name in ("a.mp4", "b.mp4")] == [2 * video(plain)["width"], 480]
    assert psnr(cv2.resize(pictures("a.mp4")[0], (160, 90), interpolation=cv2.INTER_AREA), pictures(plain)[0]) > 24


def test_a_size_that_follows_the_screen_is_doubled_and_a_threefold_one_is_found():
    def width(*lines):
        return Chain(load_shader(hook("return HOOKED_tex(HOOKED_pos);", *lines)))(noise()).shape[1]

    assert width("WIDTH OUTPUT.w", "HEIGHT OUTPUT.h") == 128
    assert width("WIDTH HOOKED.w 3 *", "WHEN OUTPUT.w HOOKED.w / 2.5 >") == 192
    assert width() == 64


@pytest.mark.parametrize(
    "stage", ["LUMA", "CHROMA", "RGB", "NATIVE", "MAINPRESUB", "LINEAR", "SIGMOID", "POSTKERNEL", "OUTPUT"]
)
def test_a_hook_that_does_nothing_loses_nothing(stage):
    frame = noise(channels=4)
    assert difference(Chain(load_shader(hook("return HOOKED_tex(HOOKED_pos);", stage=stage)))(frame), frame) <= 1


@pytest.mark.parametrize("kind", ["float", "DYNAMIC float", "CONSTANT float", "DEFINE"])
def test_parameters_are_sliders_and_may_switch_a_hook_off(kind):
    text = f"//!PARAM n\n//!DESC How many.\n//!TYPE {kind}\n//!MINIMUM 0\n//!MAXIMUM 9\n2\n\n"
    shader = pickle.loads(pickle.dumps(load_shader(text + hook("return vec4(float(n) / 10.0);", "WHEN n 0 >"))))
    assert (describe(shader).parameters["n"].maximum, describe(shader).parameters["n"].help) == (9, "How many.")
    for shader.n, level in ((2, 51), (4, 102), (0, 7)):
        assert difference(Chain(shader)(flat((7, 7, 7))), level) == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (hook("", "COMPUTE 8 8"), "compute hook"),
        (hook("") + "//!BUFFER b\n", "storage buffer"),
        (hook("", "BIND other"), "'other', and nothing"),
        (hook("", stage="MIAN"), "Did you mean 'MAIN'"),
        (hook("", stage="XYZ"), "hooks only XYZ"),
        (hook("", "WIDTH 1 +"), "cannot be worked out"),
        (hook("", "WIDTH 99999"), "limit"),
        (hook("") * 257, "256 passes"),
        (hook("return vec4(1);") + hook("\nreturn wrong;"), "<shader>:7: "),
        (hook("", "BIND T") + TABLE[:-9], "do not fill"),
    ],
    ids=range(10),
)
def test_what_is_wrong_is_named(text, message):
    with pytest.raises(PostFXError, match=message):
        Chain(load_shader(text))(noise())


WORDS = st.lists(
    st.sampled_from(["MAIN", "LUMA", "x", "x.w", "HOOKED.h", "0", "-2", "1e999", "nan", "/", "!", "ENUM", "r8", "é"]),
    max_size=3,
)
KEYS = st.sampled_from(
    [
        "HOOK",
        "BIND",
        "SAVE",
        "WIDTH",
        "WHEN",
        "OFFSET",
        "COMPONENTS",
        "PARAM",
        "TYPE",
        "MINIMUM",
        "TEXTURE",
        "SIZE",
        "FORMAT",
        "",
    ]
)
LINES = st.builds(lambda key, words: f"//!{key} {' '.join(words)}", KEYS, WORDS) | st.sampled_from(["", "0a", "1"])


@given(st.lists(LINES, max_size=6))
def test_any_header_loads_or_is_named(lines):
    try:
        assert min(Chain(load_shader("//!HOOK MAIN\n" + "\n".join(lines))).output_size(64, 36)) >= 1
    except ShaderError as error:
        assert "<shader>" in str(error)
