"""Every effect and look on HDR input."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from light import codes, encoded, hdr_video, light_of_pq, linear, read_exr, signal_in, signal_of, write_exr

from portraits import picture
from postfx import Chain, ShaderPass, load_shader, look, read_frames, render
from postfx import passes as fx
from postfx.chain.names import effects, looks
from support import ACTIVE, CARD, ffmpeg, flat

HEIGHT, WIDTH = 72, 128
LAMP, FAR = np.s_[26:46, 8:28], np.s_[:, 72:]
FLATTENS = {"ascii", "digit_matrix", "dither", "edges", "halftone", "invert", "posterize", "tonemap", "color_space"}
REPLACES = {"plasma", "poster", "tutorial", "lut", "background", "matrix_rain", "crop", "reframe"}
LOOKS_THAT_FLATTEN = {name for name in looks() if {each.light_range for each in look(name).passes} & {"flat"}} | {
    "matrix"
}
IDLE = [
    fx.ColorGrade(), fx.Curves(), fx.Lut(), fx.Transform(), fx.Crop(), fx.Resize(), fx.Vignette(strength=0), fx.Overlay(),
    fx.Sharpen(amount=0), fx.Bloom(intensity=0), fx.Grain(amount=0), fx.Stabilize(), fx.Invert(mask=(0, 0, 0)),
    Chain(Chain(fx.Transform(), opacity=0.5)), ShaderPass("vec4 effect(vec4 color, vec2 uv) { return source(uv); }"),
    load_shader("void mainImage(out vec4 c, vec2 p) { c = clamp(texture(iChannel0, p / iResolution.xy), 0., 1.); }"),
]  # fmt: skip


def scene(lamp=1.0):
    light = linear(cv2.resize(picture("astronaut.png")[:288], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) / 255)
    light[LAMP] = lamp
    return light


def kept(each, lights, transfer="pq"):
    render(each, hdr_video("in.mkv", lights, transfer), "out.mkv", hdr="keep", codec="ffv1", overwrite=True)
    ffmpeg("-i out.mkv -pix_fmt yuv444p10le -c:v ffv1 opaque.mkv")
    return signal_in("opaque.mkv", *Chain(each).output_size(WIDTH, HEIGHT)[::-1])


@pytest.mark.parametrize("name", [*effects(), *looks()])
@pytest.mark.slow
def test_mid_tones_are_those_of_sdr_and_highlights_stay_highlights(name):
    each = effects()[name](**ACTIVE.get(name, {})) if name in effects() else look(name)
    hdr = light_of_pq(kept(each, [scene(4.0)]))
    render(Chain(), np.uint16(65535 * encoded(scene())), "sdr.png")
    sdr = next(read_frames("sdr.png", each))[1] / 65535
    sdr = sdr[..., :3]
    far = np.s_[:, 9 * hdr.shape[1] // 16 :]
    assert np.median(np.abs(encoded(hdr).clip(0, 1) - sdr)[far]) < 0.02
    assert hdr.max() < 12
    if name not in FLATTENS | REPLACES | LOOKS_THAT_FLATTEN:
        assert hdr.max() > 1.8


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
@pytest.mark.usefixtures("either_path")
@pytest.mark.slow
def test_a_pass_that_does_nothing_changes_no_code_value(transfer):
    tags = f"-color_trc {transfer} -color_primaries bt2020 -colorspace bt2020nc"
    ffmpeg(CARD, "-frames:v 1 -vf format=yuv420p10le,noise=alls=9 -pix_fmt yuv420p10le", tags, "-c:v ffv1 in.mkv")
    changes = []
    for each in IDLE:
        render(each, "in.mkv", "out.mkv", hdr="keep", codec="ffv1", overwrite=True)
        changes.append(int(np.abs(codes("out.mkv") - codes("in.mkv")).max()))
    assert max(changes) <= 1, changes


@pytest.mark.parametrize("transfer", ["pq", "hlg"])
def test_passes_see_light_and_wide_colours_beyond_0_to_1(transfer):
    light = scene(3.0)
    light[50:, :30] = -0.1, 0.6, -0.02
    assert (
        np.abs(kept(fx.Transform(mirror=True), [light], transfer) - signal_of(light, transfer)[:, ::-1]).max() < 0.003
    )
    halved = kept(fx.ColorGrade(exposure=-1), [scene(3.0)], transfer)
    assert np.abs(halved - signal_of(scene(3.0) / 2, transfer)).max() < 0.004


@pytest.mark.parametrize(("transfer", "white"), [("pq", 0.5807), ("hlg", 0.75)])
def test_text_and_sdr_textures_sit_at_reference_white(transfer, white):
    for each in (fx.Text("HI", size=0.6, position=(0.5, 0.5)), fx.Overlay(flat((255, 255, 255)), scale=0.5)):
        assert kept(each, [0 * scene()], transfer).max() == pytest.approx(white, abs=0.003)


def test_an_imported_shader_gets_0_to_1_and_cannot_wreck_the_highlights():
    def result(expression):
        text = f"void mainImage(out vec4 o, vec2 p) {{ vec4 c = texture(iChannel0, p / iResolution.xy); o = {expression}; }}"
        return light_of_pq(kept(load_shader(text), [scene(4.0)]))

    assert result("c * c * (3.0 - 2.0 * c)")[LAMP] == pytest.approx(4, rel=0.02)
    assert result("1.0 - c")[LAMP].max() < 0.01
    assert result("1.0 - c").max() < 1.02


@pytest.mark.parametrize("kind", [fx.Bloom, fx.Halation, fx.LensBlur])
def test_lights_of_1_8_and_100_spread_by_their_strength(kind):
    beside = []
    for strength in (1, 8, 100):
        light = np.zeros((200, 200, 3), np.float32)
        light[99:101, 99:101] = strength
        render(kind(), write_exr("in.exr", light), "out.exr", overwrite=True)
        beside.append(read_exr("out.exr")[100, 104, 0])
    assert 0 < 2 * beside[0] < beside[1] < beside[2] / 2


def test_a_table_that_reaches_above_white_gets_the_light():
    Path("a.cube").write_text("LUT_1D_SIZE 2\nDOMAIN_MAX 4 4 4\n0 0 0\n1 1 1\n")
    assert encoded(light_of_pq(kept(fx.Lut("a.cube"), [scene(4.0)])))[LAMP] == pytest.approx(encoded(4.0) / 4, abs=0.01)
