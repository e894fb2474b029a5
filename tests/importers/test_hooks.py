"""mpv hooks, against libplacebo and against NumPy."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hosts
from portraits import picture
from postfx import Chain, PostFXError, ShaderError, load_shader, passes
from postfx.graph.description import describe
from postfx.graph.timing import preroll
from support import difference, flat, noise, pictures, psnr, run, video

FRAME = cv2.resize(picture("astronaut.png"), (96, 80), interpolation=cv2.INTER_AREA)


def hook(code, *lines, stage="MAIN"):
    return "".join(f"//!{line}\n" for line in (f"HOOK {stage}", "BIND HOOKED", *lines)) + f"vec4 hook() {{ {code} }}\n"


DOUBLE = ("WIDTH HOOKED.w 2 *", "HEIGHT HOOKED.h 2 *", "WHEN OUTPUT.w HOOKED.w / 1.2 >")
TABLE = f"//!TEXTURE T\n//!SIZE 2 2\n//!FORMAT rgba8\n//!FILTER NEAREST\n//!BORDER REPEAT\n{bytes(range(10, 250, 15)).hex()}\n"
# Each thread puts a pixel in memory that its group shares, and takes the one opposite.
COMPUTE = """//!HOOK MAIN
//!BIND HOOKED
//!COMPUTE 16 8
shared vec4 block[128];
void hook() {
    block[gl_LocalInvocationIndex] = HOOKED_tex(HOOKED_map(gl_GlobalInvocationID));
    barrier();
    imageStore(out_image, ivec2(gl_GlobalInvocationID), block[127u - gl_LocalInvocationIndex] * vec4(vec3(HOOKED_pos.y), 1));
}
"""
STORED = "//!TEXTURE SUM\n//!SIZE 64 36\n//!FORMAT rgba16f\n//!STORAGE\n\n" + hook(
    "ivec2 at = ivec2(gl_FragCoord.xy); vec4 sum = imageLoad(SUM, at) + HOOKED_texOff(0); imageStore(SUM, at, sum); return sum;",
    "BIND SUM",
)
OURS = {
    "compute": COMPUTE,
    "gather": hook("return vec4(HOOKED_gather(HOOKED_pos + HOOKED_pt * vec2(2.5, -1.5), 1).xyz, 1);"),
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


def test_a_compute_hook_draws_every_block_and_part_of_one():
    blocks = FRAME.reshape(10, 8, 6, 16, 3)[:, ::-1, :, ::-1].reshape(FRAME.shape)
    assert difference(Chain(load_shader(COMPUTE))(FRAME), blocks * (np.arange(80)[:, None, None] + 0.5) / 80) <= 1
    copy = "//!HOOK MAIN\n//!BIND HOOKED\n//!COMPUTE 32 8\nvoid hook() { imageStore(out_image, ivec2(gl_GlobalInvocationID), HOOKED_texOff(0)); }"
    assert difference(Chain(load_shader(copy))(FRAME[:37, :45]), FRAME[:37, :45]) <= 1


@pytest.mark.parametrize("after", [0, 1])
def test_a_storage_texture_outlasts_the_frame(after):
    chain = Chain(load_shader(STORED), *[load_shader(hook("return HOOKED_texOff(0);")) for _ in range(after)])
    assert [chain(flat((20, 20, 20)), n / 30).max() for n in range(3)] == [20, 40, 60]
    assert preroll(describe(chain)) is None


@pytest.mark.parametrize(("name", "said"), [("COMPUTE", "a compute hook"), ("STORED", "a storage texture")])
def test_an_older_driver_refuses_them_by_name(name, said):
    Path("a.hook").write_text(globals()[name])
    Path("b.hook").write_text(OURS["gather"])
    older = {**os.environ, "MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
    refused, drawn = (
        subprocess.run([sys.executable, "-m", "postfx", "check", file], env=older, capture_output=True, text=True)
        for file in ("a.hook", "b.hook")
    )
    assert refused.returncode and f"{said} needs OpenGL 4.3" in refused.stderr + refused.stdout
    assert drawn.returncode == 0


SAVES = hook("return HOOKED_tex(HOOKED_pos).gggg;", "SAVE G", "COMPONENTS 1")
LATE = hook("return vec4(min(HOOKED_texOff(0).rgb, G_tex(HOOKED_pos).r), 1);", "BIND G", stage="PREKERNEL")
UP = hook("return 1.2 * HOOKED_tex(HOOKED_pos);", *DOUBLE)


def test_files_in_a_row_are_one_player():
    together = Chain(load_shader(SAVES + LATE + UP + UP))(FRAME)
    assert together.shape == (160, 192, 3)
    assert np.array_equal(Chain(*map(load_shader, (SAVES, LATE, UP, UP)))(FRAME), together)
    assert (together.max(axis=2) <= cv2.resize(FRAME, (192, 160))[..., 1] + 2.0).all()
    assert Chain(load_shader(UP), load_shader(UP, scale=4))(FRAME).shape == (320, 384, 3)


def test_another_pass_between_them_parts_them_and_one_that_is_off_does_not():
    between = passes.Invert()
    chain = Chain(load_shader(UP), between, load_shader(UP))
    assert chain(FRAME).shape[0] == 320
    between.enabled = False
    assert chain(FRAME).shape[0] == 160


def test_after_an_upscaler_the_input_size_and_the_cropped_size_are_the_enlarged_one():
    small = hook("return HOOKED_tex(HOOKED_pos);", "SAVE S", "WIDTH NATIVE_CROPPED.w", stage="POSTKERNEL")
    sizes = hook("return vec4(input_size, S_size.x, 255) / 255.0;", "BIND S", stage="POSTKERNEL")
    assert Chain(load_shader(UP), load_shader(small + sizes, scale=3))(FRAME)[0, 0].tolist() == [192, 160, 192]


def test_a_hook_that_only_refines_an_enlargement_gets_one_and_one_that_never_runs_is_named(caplog):
    def only_if(comparison):
        return load_shader(hook("return vec4(1);", f"WHEN OUTPUT.h NATIVE_CROPPED.h {comparison}", stage="POSTKERNEL"))

    assert np.array_equal(Chain(only_if(">"))(FRAME), np.full((160, 192, 3), 255))
    assert not caplog.text
    assert np.array_equal(Chain(only_if("<"))(FRAME), FRAME)
    assert "No hook of" in caplog.text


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
        (hook("", "COMPUTE 64 64"), "up to 1024 threads"),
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
        "COMPUTE",
        "STORAGE",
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
