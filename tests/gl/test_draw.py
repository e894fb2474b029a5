"""Chain.draw, in real programs that own their window."""

import pytest

from support import python

PRELUDE = """
import numpy as np, glfw
from postfx import *
from postfx.passes import *
from postfx.signals import *
picture = np.random.default_rng(0).integers(0, 256, (48, 64, 4), np.uint8)
picture[..., 3] = 255
def window():
    glfw.init()
    for hint, value in (glfw.CONTEXT_VERSION_MAJOR, 3), (glfw.CONTEXT_VERSION_MINOR, 3), (glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE):
        glfw.window_hint(hint, value)
    glfw.make_context_current(glfw.create_window(64, 48, "host", None, None))
def refusal(work):
    try:
        work()
    except PostFXError as error:
        return str(error)
"""
WITH_PYOPENGL = """
from OpenGL.GL import *
window()
def texture(rows, format=GL_RGBA8, layout=GL_RGBA):
    name = glGenTextures(1)
    glBindTexture(GL_TEXTURE_2D, name)  # its filter is left at the default, which asks for mipmaps
    kind = GL_FLOAT if rows.dtype.kind == "f" else GL_UNSIGNED_BYTE
    glTexImage2D(GL_TEXTURE_2D, 0, format, rows.shape[1], len(rows), 0, layout, kind, np.ascontiguousarray(rows))
    return name
def target(width=64, height=48, format=GL_RGBA32F):
    glBindFramebuffer(GL_FRAMEBUFFER, name := glGenFramebuffers(1))
    attached = texture(np.zeros((height, width, 4), "f4"), format)
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, attached, 0)
    return name
def read(framebuffer, width=64, height=48):
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer)
    return np.frombuffer(glReadPixels(0, 0, width, height, GL_RGBA, GL_FLOAT), "f4").reshape(height, width, 4)
def near(a, b, levels=0.6):
    assert np.abs(a[..., :3] * 255 - b[..., :3]).max() <= levels, np.abs(a[..., :3] * 255 - b[..., :3]).max()
"""
PROGRAMS = {
    "the window, the right way up": """
        Chain(Invert(mask=Rect(0.5, 0.25, 1, 0.5)), context="current").draw(texture(picture))
        near(read(0), np.vstack([255 - picture[:24], picture[24:]]))""",
    "an sRGB texture keeps its numbers": """
        glEnable(GL_FRAMEBUFFER_SRGB)
        Chain(Invert(), context="current").draw(texture(picture, GL_SRGB8_ALPHA8), out := target(format=GL_SRGB8_ALPHA8))
        assert glIsEnabled(GL_FRAMEBUFFER_SRGB)
        glDisable(GL_FRAMEBUFFER_SRGB)
        near(read(out), 255 - picture, 1.1)""",
    "floats give bloom real highlights": """
        light = np.zeros((48, 64, 4), "f4"); light[20:24, 30:34] = 6; light[..., 3] = 1
        Chain(Bloom(), precision="float", context="current").draw(texture(light, GL_RGBA16F), out := target())
        near(read(out), 255 * Chain(Bloom(), precision="float")(light[::-1, :, :3])[::-1], 2)
        assert read(out).max() > 6""",
    "state, a viewport and a resize": """
        chain, out, other = Chain(Invert(), context="current"), target(128, 96), target()
        small, large = texture(picture), texture(np.tile(picture, (2, 2, 1)))
        glEnable(GL_SCISSOR_TEST), glScissor(1, 1, 2, 2), glEnable(GL_BLEND), glViewport(3, 4, 5, 6)
        names = GL_DRAW_FRAMEBUFFER_BINDING, GL_TEXTURE_BINDING_2D, GL_VIEWPORT, GL_CURRENT_PROGRAM, GL_BLEND, GL_SCISSOR_TEST
        before = str(list(map(glGetIntegerv, names)))
        chain.draw(small, out, viewport=(64, 48, 64, 48))
        assert str(list(map(glGetIntegerv, names))) == before
        near(read(out, 128, 96)[48:, 64:], 255 - picture)
        assert not read(out, 128, 96)[:48].any()
        chain.draw(large, out)
        near(read(out, 128, 96), 255 - np.tile(picture, (2, 2, 1)))""",
    "layers": """
        show = ShaderPass("uniform sampler2D z; vec4 effect(vec4 c, vec2 uv) { return texture(z, uv); }", z=Layer("z"))
        chain, out, source = Chain(show, precision="float", context="current"), target(), texture(np.float32(picture), GL_RGBA32F)
        for layer in texture(picture), picture[::-1]:
            chain.draw(source, out, layers={"z": layer})
            near(read(out), picture)
        distance = np.tile(np.linspace(1, 40, 64, dtype="f4"), (48, 1))
        depth = texture((1 / distance - 2) / (1 / 50 - 2), GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT)
        chain.draw(source, out, layers={"z": DepthBuffer(depth, 0.5, 50)})
        assert np.allclose(read(out)[..., 0], distance, rtol=1e-3)
        assert "DepthBuffer" in refusal(lambda: chain.draw(source, out, layers={"z": depth}))""",
    "nothing is read back, or only a small copy": """
        from postfx.graph.executor import Executor
        sizes, download = [], Executor.download
        Executor.download = lambda self, pairs, *more: sizes.append(pairs[0][0].size) or download(self, pairs, *more)
        large, out = texture(np.full((1080, 1920, 4), 100, "u1")), target()
        Chain(look("vhs"), context="current").draw(large, out, viewport=(0, 0, 64, 48))
        assert not sizes
        level = FromFrame(lambda frame, _: frame.mean() / 200)
        Chain(Invert(opacity=level), context="current").draw(large, out, viewport=(0, 0, 64, 48))
        assert sizes == [(960, 540)]
        near(read(out), np.full((1, 1, 3), 127.5))""",
    "mistakes": """
        chain, source = Chain(Invert(), context="current"), texture(picture)
        glBindFramebuffer(GL_FRAMEBUFFER, empty := glGenFramebuffers(1))
        assert "999 is not the name of a texture" in refusal(lambda: chain.draw(999))
        assert "999 is not the name of a framebuffer" in refusal(lambda: chain.draw(source, 999))
        assert "incomplete" in refusal(lambda: chain.draw(source, empty))
        assert "OpenGL name" in refusal(lambda: chain.draw(picture))
        assert "'viewport'" in refusal(lambda: chain.draw(source, viewport=(1, 2)))
        assert 'context="current"' in refusal(lambda: Chain(Invert()).draw(source))
        assert glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING) == empty""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_with_pyopengl(name, display, either_path):
    python(PRELUDE + WITH_PYOPENGL + "if True:" + PROGRAMS[name], display.env)


def test_with_moderngl(display):
    program = """
import moderngl
window()
gl = moderngl.create_context()
source, out = gl.texture((64, 48), 4, picture.tobytes()), gl.simple_framebuffer((64, 48))
Chain(Invert(), context="current").draw(source, out)
assert out.read() == (255 - picture[..., :3]).tobytes() and gl.error == "GL_NO_ERROR"
"""
    python(PRELUDE + program, display.env)


def test_with_pyglet_which_also_keeps_its_context_when_an_array_is_drawn(display):
    program = """
import pyglet
window = pyglet.window.Window(64, 48)
source = pyglet.image.ImageData(64, 48, "RGBA", picture.tobytes()).get_texture()
Invert()(picture)
Chain(Invert(), context="current").draw(source)
shown = pyglet.image.get_buffer_manager().get_color_buffer().get_image_data().get_data("RGBA", 256)
assert np.array_equal(np.frombuffer(shown, "u1").reshape(48, 64, 4)[..., :3], 255 - picture[..., :3])
"""
    python(PRELUDE + program, display.env)


def test_arrays_are_drawn_after_the_program_has_closed_glfw(display):
    program = """
for _ in range(2):
    window()
    assert np.array_equal(Invert()(picture[..., :3]), 255 - picture[..., :3])
    glfw.terminate()
    assert np.array_equal(Invert()(picture[..., :3]), 255 - picture[..., :3])
"""
    python(PRELUDE + program, display.env)
