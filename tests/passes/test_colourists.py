from pathlib import Path

import cv2
import numpy as np
import PyOpenColorIO as ocio
import pytest
from footage import filmed, in_a_car, view
from light import read_exr, write_exr

from portraits import FACES, picture
from postfx import Chain, ParameterError, render
from postfx.passes import ColorSpace, Deband, MatchColor
from support import difference, ffmpeg, noise, pictures, psnr, python, run, video

STUDIO = ocio.Config.CreateFromFile("ocio://studio-config-latest")
LOG = np.float32(0.1 + 0.75 * cv2.resize(picture("astronaut.png"), (64, 64)) / 255)
CAMERAS = ["S-Log3 S-Gamut3.Cine", "V-Log V-Gamut", "ARRI LogC3 (EI800)", "ARRI LogC4", "CanonLog3 CinemaGamut D55"]


def processed(processor, values):
    processor.getDefaultCPUProcessor().applyRGB(result := values.copy())
    return result


def shown(source, values, config=STUDIO):
    display = config.getDefaultDisplay()
    return processed(
        config.getProcessor(source, display, config.getDefaultView(display), ocio.TRANSFORM_DIR_FORWARD), values
    )


@pytest.mark.parametrize("source", [*CAMERAS, "D-Log D-Gamut", "Apple Log"])
def test_a_cameras_log_is_shown_as_opencolorio_shows_it(source):
    assert difference(ColorSpace(source)(LOG), shown(source, LOG).clip(0, 1)) < 1 / 255
    expected = processed(STUDIO.getProcessor(source, "ACEScct"), LOG)
    assert difference(Chain(ColorSpace(source, "acescct"), precision="float")(LOG), expected) < 1 / 255


def test_an_exr_is_converted_by_its_own_numbers():
    light = np.float32(8 * LOG**4)
    render(ColorSpace("ACEScg"), write_exr("in.exr", light), "out.png")
    assert difference(pictures("out.png", "rgb48le")[0] / 65535, shown("ACEScg", light).clip(0, 1)) < 1 / 255
    render(ColorSpace("ACEScg", "ACES2065-1"), "in.exr", "out.exr")
    assert read_exr("out.exr") == pytest.approx(processed(STUDIO.getProcessor("ACEScg", "ACES2065-1"), light), rel=1e-3)


def test_a_studios_config_with_its_tables():
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 5)] * 3, indexing="ij")[::-1], axis=3).reshape(-1, 3)
    np.savetxt("look.cube", grid ** (0.8, 1.3, 1) * 0.7 + 0.3 * grid[:, [1, 2, 0]], header="LUT_3D_SIZE 5", comments="")
    np.savetxt("curve.cube", np.linspace(0, 1, 9000)[:, None] ** (2, 1, 0.7), header="LUT_1D_SIZE 9000", comments="")
    Path("show.ocio").write_text("""ocio_profile_version: 2
search_path: .
roles: {default: raw}
displays: {Monitor: [!<View> {name: Show, colorspace: graded}]}
colorspaces:
  - !<ColorSpace> {name: raw}
  - !<ColorSpace> {name: plate, to_scene_reference: !<FileTransform> {src: curve.cube}}
  - !<ColorSpace> {name: graded, from_scene_reference: !<FileTransform> {src: look.cube, interpolation: tetrahedral}}
""")
    expected = shown("plate", LOG, ocio.Config.CreateFromFile(str(Path("show.ocio").absolute())))
    assert difference(ColorSpace("plate", config="show.ocio")(LOG), expected) < 1 / 255
    Path("bad.ocio").write_text("[not a config")
    assert "color_space" in run("render testcard a.png -e color_space:source=plate,config=bad.ocio", status=2)


def test_a_wrong_name_gets_the_nearest_and_a_missing_extra_its_command():
    assert np.array_equal(ColorSpace("v-log")(LOG), ColorSpace("V-Log V-Gamut")(LOG))
    for name in ("slog3", "S-Log3 SGamut3 Cone"):
        with pytest.raises(ParameterError, match=r"nearest are: .*S-Log3 S-Gamut3\.Cine"):
            ColorSpace(name)(LOG)
    code = """import sys, numpy, postfx.passes; sys.modules["PyOpenColorIO"] = None
try: postfx.passes.ColorSpace("V-Log")(numpy.zeros((1, 1, 3), "u1"))
except postfx.PostFXError as error: print(error)"""
    assert 'pip install ".[color]"' in python(code)


def test_log_footage_is_no_longer_tagged_as_wide():
    ffmpeg(
        "-f lavfi -i color=gray:s=64x36:d=0.1 -pix_fmt yuv420p10le -color_primaries bt2020 -colorspace bt2020nc in.mov"
    )
    render(ColorSpace("Apple Log"), "in.mov", "out.mp4")
    assert video("out.mp4")["color_primaries"] == "bt709"


def hue(frame):
    left, top, right, bottom = FACES["astronaut.png"]
    return np.median(
        cv2.cvtColor(frame[top + 30 : bottom - 20, left + 20 : right - 20], cv2.COLOR_RGB2HSV_FULL)[..., 0]
    )


@pytest.mark.parametrize("cast", [(0.6, 0.9, 1), (1, 0.85, 0.6), (0.7, 1, 0.7)])
def test_match_color_takes_a_references_cast_and_does_not_turn_skin(cast):
    frame = picture("astronaut.png")
    cv2.imwrite("reference.png", (reference := np.uint8(255 * (frame[:, ::-1] / 255) ** 1.3 * cast))[..., ::-1])
    result = MatchColor("reference.png")(frame)
    before, after = (np.abs(each.mean(axis=(0, 1)) - reference.mean(axis=(0, 1))).mean() for each in (frame, result))
    assert after < 0.4 * before
    assert abs(hue(result) - hue(frame)) * 360 / 256 < 5
    assert psnr(MatchColor(frame)(frame), frame) > 40


def test_match_color_is_steady_while_something_passes_and_starts_afresh_at_a_cut():
    frames, match = np.array([view()] * 12 + [view(name="grace_hopper.jpg")]), MatchColor(in_a_car(1)[0])
    frames[4:8, :, :70] = 0, 40, 255
    result = filmed(match, frames)
    assert np.abs(np.diff(result[:12, :, 100:].mean(axis=(1, 2)), axis=0)).max() < 0.5
    assert difference(result[12], MatchColor(in_a_car(1)[0])(frames[12])) <= 1


@pytest.mark.parametrize("step", [1, 3])
def test_deband_removes_steps_and_keeps_detail_as_well_as_ffmpeg(step):
    rows, columns = np.mgrid[:360, :320]
    sky = (90, 130, 180) + (rows * 0.05 * step + 2 * step * np.sin(columns / 70))[..., None] * (1, 0.8, 0.6)
    frame = np.hstack([np.uint8(np.round(sky / step) * step), picture("astronaut.png")[:360, 100:420]])
    cv2.imwrite("in.png", frame[..., ::-1])
    ffmpeg("-i in.png -vf format=gbrp,deband theirs.png")
    results = frame, Deband()(frame), pictures("theirs.png")[0]
    steps = [cv2.GaussianBlur(each[:, :320] - sky, (0, 0), 1.5)[20:-20, 20:-20].std() for each in results]
    assert steps[1] < min(0.4 * steps[0], steps[2])
    assert psnr(results[1][:, 320:], frame[:, 320:]) > max(psnr(results[2][:, 320:], frame[:, 320:]), 44)
    assert difference(Deband()(grit := 120 + noise() // 16), grit) <= 4
