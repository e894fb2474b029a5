"""`make compare-shaders` checks these rules against RetroArch itself."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx import Chain, PostFXError, ShaderError, load_shader
from postfx.graph.description import describe
from postfx.graph.timing import preroll
from postfx.live.engine.reload import reloaded
from support import ROOT, difference, flat, near, noise, uv

FRAME = noise()
C = FRAME / 255


def shader(colour, name="a.glsl", more=""):
    Path(name).write_text(f"""#pragma parameter GAIN "How much" 0.5 0.0 2.0 0.1
#if defined(VERTEX)
attribute vec4 VertexCoord; attribute vec4 TexCoord; varying vec2 at; uniform mat4 MVPMatrix;
void main() {{ gl_Position = MVPMatrix * VertexCoord; at = TexCoord.xy; }}
#elif defined(FRAGMENT)
#if __VERSION__ >= 130
out vec4 FragColor;
#else
#define FragColor gl_FragColor
#endif
varying vec2 at; uniform sampler2D Texture; uniform vec2 InputSize, TextureSize, OutputSize;
uniform int FrameCount;
uniform float GAIN;
{more}
#define HERE texture2D(Texture, at)
#define UV (at * TextureSize / InputSize)
void main() {{ FragColor = {colour}; }}
#endif""")
    return name


def preset(*passes, more=""):
    lines = [f"shaders = {len(passes)}", more]
    for n, (colour, declared, *settings) in enumerate(passes):
        lines += [
            f'shader{n} = "{shader(colour, f"{n}.glsl", declared)}"',
            *(each.replace("=", f"{n} = ") for each in settings),
        ]
    Path("a.glslp").write_text("\n".join(lines))
    return "a.glslp"


def drawn(path, frames=(FRAME,), **parameters):
    chain = Chain(load_shader(path, **parameters))
    return [chain(frame, n / 30) for n, frame in enumerate(frames)][-1] / 255


def test_a_single_shader_with_its_parameter_and_the_top_row_first():
    assert near(drawn(shader("HERE * GAIN")), C / 2)
    assert near(drawn("a.glsl", GAIN=0.25), C / 4)
    assert near(drawn(shader("vec4(UV.y)"))[..., 0], 1 - uv(36, 64)[1])
    assert preroll(describe(load_shader("a.glsl"))) == 0


def test_a_small_source_and_a_large_output():
    assert np.array_equal(drawn(shader("HERE"), scale=3), C.repeat(3, 0).repeat(3, 1))
    assert drawn("a.glsl", height=72).shape == (72, 128, 3)


@pytest.mark.parametrize(
    ("settings", "size"),
    [(["scale_type=source", "scale=0.5"], (32, 18)), (["scale_type=viewport"], (128, 72)), ([], (64, 36)),
     (["scale_type_x=absolute", "scale_x=100", "scale_type_y=source", "scale_y=3"], (100, 108))],
)  # fmt: skip
def test_scale_types(settings, size):
    assert near(
        drawn(preset(("HERE", "", *settings), ("vec4(InputSize / 255.0, 0, 1)", "")), scale=2)[..., :2],
        np.divide(size, 255),
    )


@pytest.mark.parametrize(
    ("setting", "factor", "worst"), [("float_framebuffer=true", 8.0, 0), ("srgb_framebuffer=true", 0.05, 7)]
)
def test_float_and_srgb_buffers(setting, factor, worst):
    passes = [(f"HERE * {factor}", ""), (f"HERE / {factor}", "")]
    assert (
        difference(255 * drawn(preset((*passes[0], setting), passes[1])), FRAME)
        <= worst + 0.01
        < difference(255 * drawn(preset(*passes)), FRAME)
    )


@pytest.mark.parametrize(
    ("name", "expected"), [("Orig", C), ("PassPrev3", C), ("PassPrev2", 1 - C), ("Pass1", 1 - C), ("NEG", 1 - C)]
)
def test_earlier_passes(name, expected):
    last = (f"texture2D({name}Texture, at)", f"uniform sampler2D {name}Texture;")
    assert near(drawn(preset(("1.0 - HERE", "", "alias=NEG"), ("vec4(0)", ""), last)), expected)


def test_earlier_frames_feedback_and_the_count():
    frames = [flat((level,) * 3) for level in (10, 20, 30, 40)]
    path = shader("texture2D(Prev1Texture, at)", more="uniform sampler2D Prev1Texture;")
    assert [255 * drawn(path, frames[:count]).max() for count in (1, 4)] == [10, 20]
    assert preroll(describe(load_shader(path))) == 2
    adding = ("HERE + texture2D(FeedbackTexture, at)", "uniform sampler2D FeedbackTexture;")
    assert near(drawn(preset(adding, ("HERE", ""), more="feedback_pass = 0"), frames), 100 / 255)
    assert near(drawn(preset(("vec4(FrameCount) / 10.0", "", "frame_count_mod=2")), frames), 0.1)


@pytest.mark.parametrize(("wrap", "expected"), [("clamp_to_border", 0 * C), ("clamp_to_edge", C[:, :1]), ("repeat", C)])
def test_wrap_modes(wrap, expected):
    assert near(drawn(preset(("texture2D(Texture, at - vec2(1, 0))", "", f"wrap_mode={wrap}"))), expected)


def test_a_lut_a_reference_and_windows_ways():
    Path("Luts").mkdir()
    cv2.imwrite("Luts/Paper.png", FRAME[..., ::-1])
    preset(
        ("texture2D(paper, UV) * GAIN", "uniform sampler2D paper;"),
        more='textures = "paper"\npaper = luts\\paper.PNG\nGAIN = "1.5"',
    )
    Path("mine.glslp").write_bytes(b'\xef\xbb\xbf#reference "a.glslp"\r\nGAIN = "1.0"\r\n')
    assert near(drawn("mine.glslp", [0 * FRAME]), C)


def test_a_path_from_retroarchs_own_folder():
    Path("shaders/presets").mkdir(parents=True)
    shader("1.0 - HERE", "shaders/a.glsl")
    Path("shaders/presets/mine.glslp").write_text('shaders = 1\nshader0 = ":\\shaders\\a.glsl"')
    assert near(drawn("shaders/presets/mine.glslp"), 1 - C)


def test_the_final_viewport_size_is_supplied():
    Path("a.glsl").write_text("""#if defined(VERTEX)
attribute vec4 VertexCoord; uniform mat4 MVPMatrix; void main() { gl_Position = MVPMatrix * VertexCoord; }
#else
uniform vec2 FinalViewportSize; void main() { gl_FragColor = vec4(FinalViewportSize / 255.0, 0.0, 1.0); }
#endif""")
    assert load_shader("a.glsl", scale=2)(np.zeros((20, 30, 3), np.uint8))[0, 0].tolist() == [60, 40, 0]


def test_alpha_is_kept_and_a_saved_pass_reloads():
    loaded = load_shader(preset(("vec4(HERE.rgb * GAIN, 0)", "")), GAIN=1)
    assert np.array_equal(Chain(loaded)(noise(channels=4)), noise(channels=4))
    shader("GAIN - HERE", "0.glsl")
    assert near(Chain(reloaded(loaded, {Path("0.glsl").absolute()}))(FRAME) / 255, 1 - C)


@pytest.mark.parametrize(
    ("text", "message"),
    [("shaders = 999", "limit"), ("shaders = 1\nshader0 = gone.glsl", "gone.glsl, which is not there"), ('#reference "b.glslp"', "goes round"),
     ("shaders = 1\nshader0 = a.glsl\nscale_type0 = absolute\nscale0 = 99999", "limit"), ("shaders = 1\nshader0 = :/shaders/gone.glsl", "gone.glsl")],
)  # fmt: skip
def test_what_is_wrong_is_named(text, message):
    shader("HERE")
    Path("b.glslp").write_text(text)
    with pytest.raises(PostFXError, match=message):
        drawn("b.glslp")


KEYS = [
    "shaders",
    "shader0",
    "shader1",
    "scale_type0",
    "scale_type_x0",
    "scale0",
    "textures",
    "t",
    "GAIN",
    "feedback_pass",
    "frame_count_mod0",
    "alias0",
]


@given(
    st.dictionaries(
        st.sampled_from(KEYS), st.sampled_from(["", '"', "1", "-1", "1e999", "a.glsl", "t", "source", ";", "..", "a b"])
    )
)
def test_any_preset_loads_or_is_named(entries):
    shader("HERE")
    Path("b.glslp").write_text(
        "".join(f"{key} = {value}\n" for key, value in entries.items()) + "shaders = 1\nshader0 = a.glsl\n"
    )
    try:
        assert "GAIN" in describe(load_shader("b.glslp")).parameters
    except ShaderError as error:
        assert "b.glslp" in str(error)


def test_a_presets_lines_may_end_in_semicolons():
    shader = ROOT / "samples/shaders/Scanlines.slang"
    Path("plain.slangp").write_text(f'shaders = "1"\nshader0 = {shader}\nscale_type0 = source\n')
    Path("ended.slangp").write_text(f'shaders = "1";\nshader0 = {shader};\nscale_type0 = source;\n')
    assert np.array_equal(load_shader("ended.slangp")(noise()), load_shader("plain.slangp")(noise()))
