"""`make compare-shaders` checks these rules against RetroArch itself."""

import pickle
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from postfx import Chain, PostFXError, ShaderError, load_shader
from postfx.graph.description import describe
from postfx.graph.timing import preroll
from postfx.live.engine.reload import reloaded
from support import difference, flat, near, noise, pictures, run, uv

FRAME = noise()
C = FRAME / 255


def shader(colour, name="a.slang", samplers=(), members="", pragma=""):
    declared = "".join(
        f"layout(set = 0, binding = {n}) uniform sampler2D {each}; " for n, each in enumerate(("Source", *samplers), 2)
    )
    Path(name).write_text(f"""#version 450
layout(push_constant) uniform Push {{ vec4 SourceSize; vec4 OutputSize; float GAIN; {members} }} params;
layout(std140, set = 0, binding = 0) uniform UBO {{ mat4 MVP; }} global;
#pragma parameter GAIN "How much" 0.5 0.0 2.0 0.1
{pragma}
#pragma stage vertex
layout(location = 0) in vec4 Position; layout(location = 1) in vec2 TexCoord; layout(location = 0) out vec2 given;
void main() {{ gl_Position = global.MVP * Position; given = TexCoord; }}
#pragma stage fragment
layout(location = 0) in vec2 at; layout(location = 0) out vec4 FragColor;
{declared}
#define HERE texture(Source, at)
void main() {{ FragColor = {colour}; }}
""")
    return name


def preset(*passes, more=""):
    lines = (f"shader{n} = {name}" for n, name in enumerate(passes))
    Path("a.slangp").write_text("\n".join([f"shaders = {len(passes)}", *lines, *more.split()]))
    return "a.slangp"


def drawn(path, frames=(FRAME,), **parameters):
    chain = Chain(load_shader(path, **parameters))
    return [chain(frame, n / 30) for n, frame in enumerate(frames)][-1] / 255


def test_a_single_shader_with_its_parameter_and_the_top_row_first():
    assert near(drawn(shader("HERE * params.GAIN")), C / 2)
    assert near(drawn("a.slang", GAIN=0.25), C / 4)
    gain = describe(pickle.loads(pickle.dumps(load_shader("a.slang")))).parameters["GAIN"]
    assert (gain.help, gain.default) == ("How much", 0.5)
    assert preroll(describe(load_shader("a.slang"))) == 0
    assert near(drawn(shader("vec4(at.y)"))[..., 0], 1 - uv(36, 64)[1])


@pytest.mark.parametrize(
    ("lines", "size"),
    [
        ("scale_type0=source scale0=0.5", (32, 18)),
        ("scale_type0=viewport", (128, 72)),
        ("", (64, 36)),
        ("scale_type_x0=absolute scale_x0=100 scale_type_y0=source scale_y0=3", (100, 108)),
    ],
)
def test_scale_types(lines, size):
    sizes = shader("vec4(params.SourceSize.xy, params.OutputSize.x, 1) / 255.0", "b.slang")
    assert near(drawn(preset(shader("HERE"), sizes, more=lines), scale=2), np.divide([*size, 128], 255))


@pytest.mark.parametrize(
    ("pragma", "lines"), [("#pragma format R16G16B16A16_SFLOAT", ""), ("", "float_framebuffer0=true")]
)
def test_a_float_buffer_is_asked_for_by_the_shader_or_the_preset(pragma, lines):
    back = shader("HERE / 8.0", "b.slang")
    assert near(drawn(preset(shader("HERE * 8.0", pragma=pragma), back, more=lines)), C)
    assert near(drawn(preset(shader("HERE * 8.0"), back)), np.minimum(C, 1 / 8))


@pytest.mark.parametrize(("name", "expected"), [("Original", C), ("PassOutput0", 1 - C), ("NEG", 1 - C)])
def test_earlier_passes(name, expected):
    passes = shader("1.0 - HERE", pragma="#pragma name NEG"), shader("vec4(0)", "b.slang")
    assert near(drawn(preset(*passes, shader(f"texture({name}, at)", "c.slang", [name]))), expected)


def test_earlier_frames_feedback_and_the_count():
    frames = [flat((level,) * 3) for level in (10, 20, 30, 40)]
    path = shader("texture(OriginalHistory2, at)", samplers=["OriginalHistory2"])
    assert [255 * drawn(path, frames[:count]).max() for count in (1, 4)] == [10, 20]
    assert preroll(describe(load_shader(path))) == 2
    adding = shader("HERE + texture(SUMFeedback, at)", samplers=["SUMFeedback"])
    assert near(drawn(preset(adding, shader("HERE", "b.slang"), more="alias0=SUM"), frames), 100 / 255)
    counting = shader("vec4(params.FrameCount) / 10.0", members="uint FrameCount;")
    assert near(drawn(preset(counting, more="frame_count_mod0=2"), frames), 0.1)


def test_a_lut_an_include_a_reference_and_windows_ways():
    cv2.imwrite("Paper.png", FRAME[..., ::-1])
    Path("twice.inc").write_bytes(b"\xef\xbb\xbf#define TWICE 2.0\r\n")
    path = shader("texture(paper, at) * params.GAIN * TWICE", samplers=["paper"], pragma='#include "twice.inc"')
    Path(path).write_bytes(b"\xef\xbb\xbf" + Path(path).read_bytes().replace(b"\n", b"\r\n"))
    preset(path, more="textures=paper paper=paper.PNG GAIN=1.5")
    Path("mine.slangp").write_bytes(b'\xef\xbb\xbf#reference "a.slangp"\r\nGAIN = "0.5"\r\n')
    assert near(drawn("mine.slangp", [0 * FRAME]), C)


def test_alpha_is_kept_and_a_saved_pass_reloads():
    loaded = load_shader(preset(shader("vec4(HERE.rgb * params.GAIN, 0)")), GAIN=1)
    assert np.array_equal(Chain(loaded)(noise(channels=4)), noise(channels=4))
    shader("params.GAIN - HERE")
    assert near(Chain(reloaded(loaded, {Path("a.slang").absolute()}))(FRAME) / 255, 1 - C)


def test_flat_need_be_said_only_in_the_fragment_stage():
    text = Path(shader("vec4(at, 0, 1)")).read_text().replace("in vec2 at", "flat in vec2 at")
    assert near(drawn(text.replace("given = TexCoord", "given = vec2(0.2, 0.6)")), (0.2, 0.6, 0))


def test_the_command_sets_a_files_size(plain):
    run("render", plain, f"a.mkv -e {preset(shader('HERE'))}:scale=2 --duration 0.1")
    assert difference(pictures("a.mkv")[0][::2, ::2].mean(), pictures(plain)[0].mean()) < 2


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"colour": "wrong"}, r"a.slang:13: .*wrong"),
        ({"colour": "HERE", "pragma": "#pragma format R32_UINT"}, "R32_UINT"),
        ({"colour": "texture(OriginalHistory999, at)", "samplers": ["OriginalHistory999"]}, "the limit is 64"),
        ({"colour": "HERE", "pragma": '#include "a.slang"'}, "include cycle"),
    ],
)
def test_what_is_wrong_is_named(given, message):
    with pytest.raises(PostFXError, match=message):
        drawn(shader(**given))


def test_a_missing_compiler_gets_its_command(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ShaderError, match=r"apt install glslang-tools.*brew install.*winget install"):
        load_shader(shader("HERE * 0.123"))


PRAGMAS = st.builds(
    "#pragma {} {}".format,
    st.sampled_from(["stage", "name", "format", "parameter", "include_optional"]),
    st.sampled_from(["", "vertex", "Source", "R8_UNORM", '"gone"', 'X "é" 1 0', 'X "" nan 2 1 1', "1e999", "scale"]),
)


@settings(max_examples=40)
@given(st.lists(PRAGMAS, max_size=3))
def test_any_pragmas_load_or_are_named(lines):
    try:
        assert drawn(shader("HERE", pragma="\n".join(lines))).shape == FRAME.shape
    except ShaderError as error:
        assert "a.slang" in str(error)
