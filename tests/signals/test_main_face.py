from pathlib import Path

import numpy as np
import pytest

from portraits import crowd, walking
from postfx import Chain, ShaderPass, read_frames, render
from postfx.passes import Transform
from postfx.signals import Face, FaceSize, FaceTilt
from support import pictures, run

SHOW = """uniform vec2 place; uniform float size, tilt;
vec4 effect(vec4 color, vec2 uv) { return vec4(uv.x < 0.5 ? place : vec2(size, 0.5 + tilt / 360.0), 0, 1); }"""


def tracked(frames, *before, part="center"):
    """For each frame of a film: x, y and size in pixels, and degrees."""
    height, width = frames[0].shape[:2]
    render(Chain(), [frame.astype(np.uint16) * 257 for frame in frames], "in%03d.png", overwrite=True)
    chain = Chain(*before, ShaderPass(SHOW, place=Face(part), size=FaceSize(), tilt=FaceTilt()))
    values = np.array([[*frame[0, 0, :2], *frame[0, -1, :2]] for _, frame in read_frames("in%03d.png", chain)]) / 65535
    return values * (width, -height, height, 360) + (0, height, 0, -180)


@pytest.mark.parametrize("degrees", [0, 25, -40])
def test_the_place_size_and_tilt_of_the_largest_face(degrees):
    frame, _ = crowd((640, 360), [("grace_hopper.jpg", 100, 90, 50), ("astronaut.png", 400, 200, 130, degrees)])
    ((x, y, size, tilt),) = tracked([frame])
    assert (x, y, size, tilt) == (
        pytest.approx(400, abs=10),
        pytest.approx(200, abs=10),
        pytest.approx(130, rel=0.15),
        pytest.approx(degrees, abs=8),
    )


def test_the_parts_are_in_order():
    eyes, nose, mouth = (tracked(walking([(160, 90)])[0], part=part)[0, 1] for part in ("eyes", "nose", "mouth"))
    assert 70 < eyes < nose - 5 < mouth - 10 < 115


def test_it_is_still_on_a_still_head_in_a_noisy_picture():
    (frame,), rng = walking([(160, 90)])[0], np.random.default_rng(0)
    values = tracked([(frame + rng.normal(0, 6, frame.shape)).clip(0, 255).astype(np.uint8) for _ in range(24)])
    assert (np.abs(np.diff(values, axis=0)).mean(axis=0) < (0.1, 0.1, 0.2, 0.2)).all()


def test_it_keeps_up_with_a_moving_head_and_holds_when_it_is_lost():
    across = 160 + 80 * np.sin(np.arange(24) / 5)
    values = tracked(walking([(x, 90) for x in across] + [None] * 30)[0])
    behind = values[:24, 0] - across
    assert np.abs(behind - behind.mean()).max() < 3
    assert np.ptp(values[23:], axis=0).max() < 0.01


def test_it_follows_a_pass_that_moves_the_picture():
    ((x, y, size, tilt),) = tracked(walking([(130, 90)])[0], Transform(zoom=1.5, rotate=90))
    assert np.abs(np.array([x, y, size, tilt]) - (160, 135, 105, 90)).max() < 14


def test_an_imported_shader_takes_it_on_the_command_line():
    render(Chain(), walking([(230, 60)])[0][0], "in.png")
    Path("dot.fs").write_text(
        '/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "spot", "TYPE": "point2D", "MIN": [0, 0], '
        '"MAX": [1, 1]}]}*/ void main() { gl_FragColor = vec4(vec3(distance(isf_FragNormCoord, spot) < 0.03), 1); }'
    )
    run("render in.png out.png -e dot.fs:spot=@face:nose")
    rows, columns = np.nonzero(pictures("out.png")[0, ..., 0])
    assert (columns.mean(), rows.mean()) == pytest.approx((230, 66), abs=8)
