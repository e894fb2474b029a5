"""Pixels on their way to and from the driver."""

import numpy as np
import pytest

from postfx import Chain, ShaderPass
from postfx.gl.arrays import visible
from support import noise

LAYOUTS = {
    "packed": lambda frame: frame,
    "cropped": lambda frame: np.pad(frame, ((0, 0), (3, 2), (0, 0)))[:, 3:-2],
    "upside down": lambda frame: frame[::-1].copy()[::-1],
    "mirrored": lambda frame: frame[:, ::-1].copy()[:, ::-1],
}


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("width", [800, 802, 804])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("order", ["rgb", "bgr"])
def test_every_byte_of_a_large_array_goes_to_its_place_and_comes_back(width, layout, order):
    code = """vec4 effect(vec4 c, vec2 uv) {
        return vec4(uv.y > 0.5 && uv.x < 0.5 ? vec3(c.g, c.b * c.a, 1.0 - c.r) : c.rgb, 1);
    }"""
    frame = noise(360, width)
    expected = frame.copy()
    red, green, blue = np.moveaxis(frame[:180, : width // 2], 2, 0)
    expected[:180, : width // 2] = np.dstack([green, blue, ~red])
    channels = np.s_[..., :: 1 if order == "rgb" else -1]
    result = Chain(ShaderPass(code))(LAYOUTS[layout](frame[channels].copy()), order=order)
    assert np.array_equal(result[channels], expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_what_lies_under_no_alpha_is_black(dtype, layout):
    frame = (noise(channels=4) // 64).astype(dtype)
    assert np.array_equal(visible(LAYOUTS[layout](frame)), np.where(frame[..., 3:] == 0, 0, frame))
