import pickle
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx import (
    Chain,
    Material,
    Mesh,
    ParameterError,
    Pass,
    PostFXError,
    ShaderError,
    ShaderPass,
    blit,
    draw_mesh,
    temporary,
)
from postfx.gl.declarations import declarations, isolated, without_prefixes, zero_initialized
from postfx.gl.source import parse
from postfx.graph.description import describe
from support import difference, flat, noise, uv

SCALE = "uniform float k = 1.0; vec4 effect(vec4 color, vec2 uv) { return vec4(color.rgb * k, color.a); }"


class Drawing(Pass):
    def __init__(self, draw):
        self.draw = draw

    def on_render_image(self, src, dst):
        self.draw(src, dst)


def test_blit_scales_between_sizes():
    def halve_and_double(src, dst):
        with temporary(src.width // 2, src.height // 2) as half:
            blit(src, half)
            blit(half, dst)

    frame = noise()
    expected = cv2.resize(cv2.resize(frame, (32, 18), interpolation=cv2.INTER_AREA), (64, 36))
    assert difference(Chain(Drawing(halve_and_double))(frame), expected) <= 2


def test_materials_with_the_same_text_keep_their_own_values():
    dim, untouched = Material(SCALE, k=0.9), Material(SCALE)
    dim.k = 0.5

    def both(src, dst):
        with temporary(*src.size) as between:
            blit(src, between, dim)
            blit(between, dst, untouched)

    assert difference(Chain(Drawing(both))(flat((200, 100, 50))), (100, 50, 25)) == 0


def test_a_mesh_is_drawn_through_its_vertex_shader():
    material = Material(
        "out vec4 c; void main() { c = vec4(1, 0, 0, 0.5); }",
        vertex="in vec2 p; uniform vec2 shift; void main() { gl_Position = vec4(p + shift, 0, 1); }",
        blend="alpha",
    )
    square = Mesh(p=[(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
    result = Chain(Drawing(lambda src, dst: (blit(src, dst), draw_mesh(square, dst, material, shift=(-1, 0)))))(
        flat((0, 0, 200))
    )
    expected = flat((0, 0, 200))
    expected[:18, :32] = (128, 0, 100)
    assert difference(result, expected) <= 1


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda src, dst: blit(dst, dst), "cannot read the texture that it writes"),
        (lambda src, dst: blit(src, dst, Material(SCALE), kk=1), "Did you mean 'k'"),
        (lambda src, dst: blit(src, dst, Material(SCALE), k=(1, 2)), "'k' cannot take"),
        (lambda src, dst: temporary(4, 4, "rgb"), "Unknown texture format"),
    ],
)
def test_mistakes_in_a_draw_are_named(draw, message):
    with pytest.raises(PostFXError, match=message):
        Chain(Drawing(draw))(noise())


def test_blit_outside_a_chain_says_where_it_belongs():
    with pytest.raises(PostFXError, match="on_render_image"):
        temporary(4, 4)


def test_uv_starts_at_the_bottom_left():
    result = Chain(ShaderPass("vec4 effect(vec4 c, vec2 uv) { return vec4(uv, time, resolution.x / 255.0); }"))(
        noise(channels=4), 0.2
    )
    u, v = uv(36, 64)
    assert difference(result, np.dstack([255 * u, 255 * v, 51 + 0 * u, 64 + 0 * u])) <= 0.51


def test_uniforms_of_every_type_become_parameters():
    shader = ShaderPass(
        """uniform highp float a = 0.1, b; // 0..2 Help.
        uniform vec3 tint = vec3(0.5); uniform ivec2 n; uniform bool on = true; uniform float list[2]; uniform mat2 m;
        uniform float worked_out = 1.0 / 5.0;
        vec4 effect(vec4 c, vec2 uv) { return vec4(a + b + float(n.y) / 10.0, on ? tint.g : 0.0, list[1] + worked_out, (m * vec2(0, 1)).x); }""",
        b=0.1, n=(0, 2), list=[0, 0.4], m=[[0, 0.8], [0, 0]],
    )  # fmt: skip
    assert (shader.a, shader.tint, describe(shader).parameters["b"].slider) == (0.1, (0.5, 0.5, 0.5), (0, 2))
    assert difference(Chain(shader)(noise(channels=4)), (102, 127.5, 153, 204)) <= 0.51
    with pytest.raises(ParameterError, match="Did you mean 'tint'"):
        ShaderPass("uniform vec3 tint; vec4 effect(vec4 c, vec2 uv) { return c; }", tnit=1)


def test_an_error_in_an_include_names_that_file_and_line():
    Path("lib.glsl").write_text("/* two\nlines */\nfloat f() { return nothing; }\n")
    Path("main.frag").write_text('#version 330\n#include "lib.glsl"\nvec4 effect(vec4 c, vec2 uv) { return c * f(); }')
    with pytest.raises(ShaderError, match=r"lib\.glsl:3: .*nothing"):
        Chain(ShaderPass(Path("main.frag")))(noise())


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"0": '#include "1"', "1": '#include "0"'}, "include cycle: 0 -> 1 -> 0"),
        ({str(n): f'#include "{n + 1}"' for n in range(30)}, "nested deeper"),
        ({"0": "\n#include <postfx/sfd.glsl>"}, "0:2: .*Did you mean 'postfx/sdf.glsl'"),
        ({"0": " " * (2 << 20)}, "limit"),
        ({"0": "void other() {}"}, "must define"),
    ],
)
def test_shaders_past_the_limits_are_refused(files, message):
    for name, text in files.items():
        Path(name).write_text(text)
    with pytest.raises(ShaderError, match=message):
        ShaderPass(Path("0"))


def test_a_shader_as_windows_saves_it_is_the_same_shader():
    text = "// 日本語 café\\\n\n#define K \\\n  0.5\nvec4 effect(vec4 c, vec2 uv) { return c * K; }\n"
    Path("a.frag").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert difference(Chain(ShaderPass(Path("a.frag")))(flat((200, 100, 50))), (100, 50, 25)) == 0


PIECES = st.sampled_from(
    [*'{}()[];,=.#\n"\\ ', "uniform ", "float ", "struct ", "for", "a", "b1", "1.e-3", "//", "/*", "*/", "#define "]
)


@given(st.lists(PIECES, max_size=40).map("".join))
def test_any_text_keeps_its_lines_through_parsing_and_renaming(text):
    source = parse(text, "x")
    assert len(source.origins) == source.text.count("\n") + 1 == text.count("\n") + 1
    assert without_prefixes(isolated(source, 3).text) == source.text
    assert zero_initialized(source).text.replace(" = float(0)", "") == source.text
    assert all(uniform.name in text for uniform in declarations(source).uniforms)


def test_a_material_pickles_the_same_after_it_has_been_used():
    material = Material(SCALE)
    before = pickle.dumps(material)
    assert material.k is None
    assert pickle.dumps(material) == before
    pickle.loads(before).set(k=0.5)
