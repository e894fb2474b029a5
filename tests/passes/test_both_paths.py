"""The path that a GPU takes draws the software path's pictures."""

import numpy as np
import pytest

from outside import FOLDER
from portraits import placed
from postfx import Chain, ShaderPass, look, render
from postfx import passes as fx
from postfx.chain.names import effects, looks
from support import ACTIVE, ffmpeg, pictures, psnr

FRAME = placed(size=(320, 180), zoom=0.55, x=20)
THRESHOLDS = {"ascii": "which glyph suits a cell best", "arcade": "the steps of its dither"}
"""The two paths read YUV a level apart here and there. In these, that tips a few pixels over a threshold."""


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    path = tmp_path_factory.mktemp("paths") / "in.mp4"
    ffmpeg("-i", FOLDER / "astronaut.png", "-vf crop=512:288:0:0,scale=320:180,setsar=1 -pix_fmt yuv420p -crf 10", path)
    return path


def on_both(choose_path, draw):
    drawn = []
    for path in ("software", "hardware"):
        choose_path(path)
        drawn.append(draw())
    return drawn


def from_yuv(passes, film):
    render(Chain(*passes), film, "out.mkv", crf=0, overwrite=True)
    return pictures("out.mkv")[0]


@pytest.mark.slow
@pytest.mark.parametrize("name", [*effects(), *looks()])
def test_every_built_in_alone_and_fused_from_arrays_and_from_yuv(name, film, choose_path):
    each = effects()[name](**ACTIVE.get(name, {})) if name in effects() else look(name)
    for passes in ([each], [fx.Vignette(), each, fx.Invert()]):
        assert psnr(*on_both(choose_path, lambda: Chain(*passes)(FRAME, 1.5))) >= 45  # noqa: B023
        software, hardware = on_both(choose_path, lambda: from_yuv(passes, film))  # noqa: B023
        if name in THRESHOLDS:
            is_tipped = np.abs(software.astype(int) - hardware).max(axis=2) > 8
            assert is_tipped.mean() < 0.02
            software, hardware = software[~is_tipped], hardware[~is_tipped]
        assert psnr(software, hardware) >= 45


@pytest.mark.parametrize(
    "each",
    [
        fx.ChromaticAberration(),
        ShaderPass("vec4 effect(vec4 c, vec2 uv) { return vec4(c.r, source_pixel(ivec2(uv * resolution) + 9).gba); }"),
    ],
)
def test_reading_another_block_of_yuv_leaves_a_pixels_own_colour_alone(each, film, choose_path):
    assert psnr(*on_both(choose_path, lambda: from_yuv([each], film))) >= 45
