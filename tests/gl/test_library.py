import numpy as np
import pytest

from postfx import Chain, ShaderPass, easing
from support import difference, uv


def evaluate(expression, library, size=(64, 64)):
    text = f"#include <postfx/{library}.glsl>\nvec4 effect(vec4 c, vec2 uv) {{ vec2 p = 4.0 * uv - 2.0; return vec4({expression}); }}"
    return Chain(ShaderPass(text), precision="float")(np.zeros((*size, 4), np.float32))[..., 0]


@pytest.mark.parametrize(
    ("expression", "curve"),
    [
        ("ease_linear(p.x)", easing.linear),
        ("ease_smoothstep(p.x)", easing.smoothstep),
        ("ease_sine(p.x)", easing.sine),
        ("ease_power_in(p.x, 3.0)", lambda x: easing.power_in(x, 3)),
        ("ease_power_out(p.x, 2.0)", easing.power_out),
        ("loop(p.x, 0.7)", lambda x: easing.loop(x, 0.7)),
        ("act(p.x, -0.5, 2.0)", lambda x: easing.act(x, -0.5, 2)),
    ],
)
def test_easing_agrees_with_python(expression, curve):
    assert difference(evaluate(expression, "easing")[0], [curve(4 * u - 2) for u in uv(64, 64)[0][0]]) < 1e-4


@pytest.mark.parametrize(
    ("expression", "corners"),
    [
        ("sd_box(p, vec2(1.0, 0.5))", [(-1, -0.5), (1, -0.5), (1, 0.5), (-1, 0.5)]),
        ("sd_triangle(p, 0.8, 1.5)", [(-0.8, 0), (0.8, 0), (0, 1.5)]),
        ("sd_triangle(sd_rotate(p, 1.5707963), 0.8, 1.5)", [(0, -0.8), (0, 0.8), (-1.5, 0)]),
        ("sd_segment(p, vec2(-1.0, 0.2), vec2(0.5, 1.0))", [(-1, 0.2), (0.5, 1)]),
        ("sd_circle(p, 1.2)", [(1.2 * np.cos(a), 1.2 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 400)]),
    ],
)
def test_shapes_give_true_distances(expression, corners):
    import cv2

    outline = np.array(corners, np.float32) * 1000
    u, v = uv(64, 64)
    expected = np.vectorize(lambda x, y: -cv2.pointPolygonTest(outline, (x, y), True) / 1000)(
        4000 * u - 2000, 4000 * v - 2000
    )
    assert difference(evaluate(expression, "sdf"), expected) < 1e-3


def test_a_fill_is_soft_over_one_pixel():
    row = evaluate("sd_fill(3.0 * (p.x - 0.02))", "sdf")[5]
    assert ((row > 0.001) & (row < 0.999)).sum() == 1
    assert row.sum() == pytest.approx(32 + 0.02 * 16, abs=0.01)


def test_the_quick_srgb_curves_are_within_a_tenth_of_a_level():
    x = uv(1, 2048)[0][0]
    linear = np.where(x > 0.04045, ((x + 0.055) / 1.055) ** 2.4, x / 12.92)
    assert np.abs(evaluate("to_linear(uv.xxx).x", "color", (1, 2048))[0] / linear - 1).max() < 1e-3
    exact = "vec3(uv.x > 0.04045 ? pow((uv.x + 0.055) / 1.055, 2.4) : uv.x / 12.92)"
    assert difference(evaluate(f"to_srgb({exact}).x", "color", (1, 2048))[0], x) < 0.1 / 255


def test_the_hash_is_plain_integer_arithmetic():
    x = np.arange(64, dtype=np.uint32) * np.uint32(0x9E3779B1) + np.uint32((7 * 0x7F4A7C15 + 0x632BE5AB) % 2**32)
    x = (x ^ x >> 16) * np.uint32(0x85EBCA6B)
    x = (x ^ x >> 13) * np.uint32(0xC2B2AE35)
    assert difference(evaluate("random(int(uv.x * 64.0), 7)", "hash")[0], ((x ^ x >> 16) >> 8) / 2**24) == 0
