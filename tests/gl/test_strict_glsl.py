"""Mesa forgives what Apple's compiler does not, so every program that we write goes through Khronos's own."""

import subprocess
from pathlib import Path

import pytest

from postfx import Chain, ShaderPass, load_shader, look, render
from postfx import passes as fx
from postfx.chain.names import effects, looks
from postfx.chain.registry import parse_effect
from postfx.gl import program
from postfx.gl.api import gl
from postfx.live.setup.looks import Crossfade
from postfx.parameters.declaration import COMMON
from postfx.signals import Bands
from support import ACTIVE, ROOT, ffmpeg, noise, python

VARIANTS = """grain:film=true posterize:keep_hue=true tonemap:operator=agx tonemap:operator=reinhard blur:sigma=1
color_grade:vibrance=1 background:image=#ff0000 background:bokeh=true resize:scale=0.4 crop:left=0.2 text:text=a
bloom:radius=1 invert:mask=@rect:0.5,0.5,0.5,0.5"""
FOREIGN = [
    "//!HOOK LUMA\n//!BIND HOOKED\n//!WIDTH HOOKED.w 2 *\nvec4 hook() { return HOOKED_texOff(1); }\n"
    "//!HOOK SIGMOID\n//!BIND HOOKED\nvec4 hook() { return texelFetch(HOOKED_raw, ivec2(gl_FragCoord.xy), 0); }",
    "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }",
    "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + vec4(unpackHalf2x16(packHalf2x16(p)), 0, 0); }",
    "uniform sampler2D backbuffer; varying vec2 vUv; void main() { gl_FragColor = texture2D(backbuffer, vUv); }",
    "#if defined(VERTEX)\nattribute vec4 VertexCoord; uniform mat4 MVPMatrix; void main() { gl_Position = MVPMatrix * VertexCoord; }\n"
    "#elif defined(FRAGMENT)\nvoid main() { gl_FragColor = vec4(1.0); }\n#endif",
]
FILM = "color_grade:contrast=1.1 chromatic_aberration:amount=0.003 bloom vignette grain"


def assert_strict(texts):
    """`texts` are a vertex shader, its fragment shader, and so on."""
    faults = []
    for vertex, fragment in set(zip(texts[::2], texts[1::2], strict=True)):
        assert vertex.startswith(b"#version 330 core") and fragment.startswith(b"#version 330 core")
        Path("a.vert").write_bytes(vertex)
        Path("a.frag").write_bytes(fragment)
        done = subprocess.run(["glslangValidator", "-l", "a.vert", "a.frag"], capture_output=True, text=True)
        faults += [done.stdout] * bool(done.returncode)
    assert len(texts) > 4
    assert not faults, "".join(set(faults))


@pytest.fixture
def written(monkeypatch):
    """What the driver is given."""
    texts = []

    class Listening:
        def __getattr__(self, name):
            return getattr(gl, name)

        def ShaderSource(self, shader, count, text, lengths):
            texts.append(text[0])
            gl.ShaderSource(shader, count, text, lengths)

    monkeypatch.setattr(program, "gl", Listening())
    return texts


@pytest.mark.slow
def test_every_effect_look_and_lesson(written, plain):
    passes = [kind(**ACTIVE[name]) if kind.purpose == "Depth" else kind() for name, kind in effects().items()]
    passes = [each for each in passes if not isinstance(each, fx.Spectrum)] + [look(name) for name in looks()]
    passes += [*map(parse_effect, VARIANTS.split()), *(fx.Tutorial(step=n) for n in range(1, 22))]
    passes += [fx.Spectrum(sound=Bands(plain)), fx.Lut(path=ROOT / "tests/passes/negative.cube")]
    passes += [Crossfade(fx.Invert(), Chain()), Chain(*(fx.Invert(blend=blend) for blend in COMMON["blend"].choices))]
    for each in [*passes, Chain(fx.Bloom(), precision="float")]:
        each(noise())
    assert_strict(written)


@pytest.mark.slow
def test_merged_draws_and_yuv(written, plain, either_path):
    ffmpeg("-i", plain, "-pix_fmt yuv422p10le -frames:v 1 deep.mkv")
    reader = ShaderPass("vec4 effect(vec4 c, vec2 uv) { if (c.r > 0.5) discard; return source_pixel(ivec2(0)); }")
    for texts in (FILM, "invert matrix_rain posterize", "vignette halation", "plasma"):
        for source in (plain, "deep.mkv")[: 1 + (texts == FILM)]:
            render(Chain(*map(parse_effect, texts.split())), source, "a.mp4", duration=0.04, overwrite=True)
    ffmpeg("-i", plain, "-frames:v 1 -color_trc smpte2084 hdr.mkv")
    render(Chain(), "hdr.mkv", "hdr.png")
    echo = ShaderPass("#pragma frames -1 0\nvec4 effect(vec4 c, vec2 uv) { return source_at(uv, -1); }")
    Chain(echo, fx.Transform(rotate=5), fx.Sharpen(mask="@not-faces"))(noise(channels=4))
    Chain(fx.Invert(), reader)(noise())
    Chain(fx.Invert(), fx.GodRays())(noise(620, 16))
    assert_strict(written)


@pytest.mark.parametrize("either_path", ["hardware"], indirect=True)
def test_what_we_write_around_other_peoples_shaders(written, either_path):
    for shader in (*FOREIGN, *(path for path in (ROOT / "samples/shaders").iterdir() if path.is_file())):
        load_shader(shader)(noise(channels=4))
    assert_strict(written)


def test_the_window(display):
    Path("dump").mkdir()
    code = """import postfx.live.window.window as w, postfx.gl.program as p, postfx, itertools, pathlib
from postfx.graph.renderer import Renderer
from postfx.gl.context import window_context
view, numbers, source = w.Window((64, 64)), itertools.count(100), p.gl.ShaderSource
p.gl.ShaderSource = lambda *given: (pathlib.Path("dump", str(next(numbers))).write_bytes(given[2][0]), source(*given))
with Renderer(window_context()).drawing():
    view.draw(postfx.temporary(8, 8), postfx.temporary(8, 8), 0.5, "a")
    view.draw_meter(1)"""
    python(code, display.env)
    assert_strict([path.read_bytes() for path in sorted(Path("dump").iterdir())])
