"""The effects that read depth, against a ray tracer; and each place that depth comes from."""

import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import OpenEXR
import pytest
import raytracer
from onnx import TensorProto, helper

from portraits import mask_of, placed
from postfx import Chain, MediaError, ParameterError, read_frames, read_picture, render
from postfx.passes import AmbientOcclusion, Blur, DepthOfField, Fog, Invert, LensBlur, Outline, Transform
from postfx.signals import Depth, Person, Rect
from support import ROOT, checksums, difference, ffmpeg, flat, pictures, python, run
from ways import WAYS

PICTURE, DEPTH = raytracer.pinhole()
LAYERS, WHITE = {"depth": DEPTH}, np.ones_like(PICTURE)
BYTES = np.uint8(np.round(255 * PICTURE))


def decibels(a, b):
    return -10 * np.log10(np.square(a - b).mean())


def linear(coded):
    return np.where(coded > 0.04045, ((coded + 0.055) / 1.055) ** 2.4, coded / 12.92)


def floor(lean):
    return np.float32(4 / np.maximum(1 - lean * raytracer.rays()[..., 1] + 0.2 * raytracer.rays()[..., 0], 1e-9))


@pytest.mark.parametrize("focus", [4.2, 2.7, 8.0])
def test_depth_of_field_is_4_db_nearer_to_a_real_lens_than_the_best_masked_blur(focus, either_path):
    radius = 0.03 if focus < 8 else 0.012
    truth, blur = raytracer.through_a_lens(focus, radius), np.abs(1 - focus / DEPTH)
    ours = decibels(DepthOfField(focus, radius)(PICTURE, layers=LAYERS), truth)
    rivals = (
        LensBlur(radius * size, highlights=0, mask=np.float32((gain * blur).clip(0, 1)))(PICTURE)
        for size in (0.4, 0.6, 0.8, 1, 1.5)
        for gain in (1, 2, 4)
    )
    assert ours >= max(decibels(each, truth) for each in rivals) + 4


@pytest.mark.parametrize("height", [144, 720])
def test_what_is_in_focus_is_sharp_to_its_edge_and_has_no_halo(height):
    frame, depth = flat((0, 0, 255), height, height), np.full((height, height), 50, np.float32)
    square = np.s_[height // 3 + 1 : -height // 3, height // 3 + 1 : -height // 3]
    frame[square], depth[square] = (255, 0, 0), 2
    assert difference(DepthOfField(radius=0.03)(frame, layers={"depth": depth}), frame) <= 8
    near = DepthOfField(focus=50, radius=0.02)(frame, layers={"depth": depth})
    assert 60 < near[height // 2, height // 3 - height // 100, 0] < 240  # a near blur spreads over what is sharp


@pytest.mark.parametrize("blades", [0, 4])
def test_a_light_becomes_an_even_disc_by_the_thin_lens(blades):
    frame = np.zeros((160, 160, 3), np.float32)
    frame[80, 80] = 8
    chain = Chain(DepthOfField(1.0, 0.1, blades), precision="float")
    light = linear(chain(frame, layers={"depth": np.full((160, 160), 2.0)})[..., 0])
    assert light.sum() == pytest.approx(linear(8.0), rel=0.1)
    assert (light > light[80, 80] / 2).sum() == pytest.approx(np.pi * 8**2, rel=0.15)
    across, diagonal = (np.sum(line > light[80, 80] / 2) for line in (light[80], light.diagonal()))
    assert (abs(1.414 * diagonal / across - 1) < 0.17) == (blades == 0)


def test_focus_is_pulled_smoothly_and_a_cut_of_the_film_agrees():
    stripes = np.tile(np.uint8([0, 0, 255, 255] * 32)[:, None], (72, 1, 3))
    depths = [np.where(np.arange(128) < (50 if n < 10 else 80), 2.0, 8.0) + np.zeros((72, 1)) for n in range(34)]
    render(Chain(), [stripes] * 34, "in.mkv", codec="ffv1", fps=20)
    lens = DepthOfField(focus=(0.5, 0.5), radius=0.012)
    render(lens, "in.mkv", "whole.mkv", codec="ffv1", layers={"depth": depths})
    render(lens, "in.mkv", "cut.mkv", codec="ffv1", layers={"depth": depths}, start=1.2)
    sharpness = pictures("whole.mkv")[:, 30, 8:40, 0].std(axis=1)
    assert sharpness[9] < 0.6 * sharpness[-1]
    assert np.abs(np.diff(sharpness)).max() < 0.4 * np.ptp(sharpness)
    assert checksums("cut.mkv") == checksums("whole.mkv")[24:]


@pytest.mark.parametrize("way", WAYS)
def test_with_no_depth_it_is_a_portrait_mode_and_says_so(way, caplog):
    frame = placed()
    person = mask_of(Person(), frame)
    inside, outside = (cv2.erode(np.uint8(each), np.ones((41, 41))) > 0 for each in (person > 250, person < 5))
    with caplog.at_level(logging.WARNING, "postfx"):
        result = WAYS[way](DepthOfField(), [frame] * 3)[-1]
    detail = [np.abs(cv2.Laplacian(each, cv2.CV_32F)) for each in (frame, result)]
    assert detail[1][inside].mean() > 0.7 * detail[0][inside].mean()
    assert detail[1][outside].mean() < 0.6 * detail[0][outside].mean()
    assert "There is no depth" in caplog.text


@pytest.mark.parametrize("effect", [Fog, AmbientOcclusion, Outline])
def test_the_others_say_how_to_give_them_depth(effect):
    with pytest.raises(ParameterError, match="--layer depth=FILE"):
        effect()(BYTES)


@pytest.mark.parametrize("effect", [Fog, AmbientOcclusion, Outline, DepthOfField])
def test_defaults_do_not_depend_on_the_unit_and_depth_follows_a_mirror(effect, either_path):
    in_metres = effect()(BYTES, layers=LAYERS)
    assert np.abs(effect()(BYTES, layers={"depth": 1000 * DEPTH}) - np.float32(in_metres)).mean() < 0.1
    mirrored = Chain(Transform(mirror=True), effect())(BYTES, layers=LAYERS)
    assert np.abs(mirrored[:, ::-1] - np.float32(in_metres)).mean() < 1
    assert np.abs(in_metres - np.float32(BYTES)).mean() > 1


def test_fog_is_half_the_light_at_its_distance_and_all_of_the_sky():
    depth = np.where(DEPTH > 8.5, np.inf, DEPTH)
    clear = 0.5 ** (depth / 5)[..., None]
    expected = raytracer.encoded(linear(PICTURE) * clear + linear(np.array([1, 0.5, 0])) * (1 - clear))
    assert difference(Fog(5, (1, 0.5, 0))(PICTURE, layers={"depth": depth}), expected) < 0.003


def test_occlusion_correlates_with_the_traced_and_has_no_noise():
    hidden = 1 - linear(AmbientOcclusion()(WHITE, layers=LAYERS)[..., 0])
    assert np.corrcoef(hidden.ravel(), raytracer.occlusion(reach=0.9).ravel())[0, 1] >= 0.8
    crease = hidden[80:92, 10:40]
    assert crease.mean() > 0.03
    assert np.abs(np.diff(crease, axis=1)).mean() < 0.005


@pytest.mark.parametrize("effect", [AmbientOcclusion, Outline])
@pytest.mark.parametrize("lean", [0, 0.5, 1.8])
@pytest.mark.parametrize("is_rounded", [False, True])
def test_a_flat_floor_gets_no_shadow_and_no_line_at_any_slope(effect, lean, is_rounded):
    depth = np.uint16(np.round(1000 * floor(lean))) if is_rounded else floor(lean)
    assert effect()(WHITE, layers={"depth": depth}).min() > 0.99


def test_a_near_thing_has_no_halo_but_an_outline_and_a_crease_has_a_line():
    depth = np.full(DEPTH.shape, 10, np.float32)
    depth[50:90, 100:150] = 3
    assert AmbientOcclusion()(WHITE, layers={"depth": depth}).min() > 0.99
    lines = Outline()(WHITE, layers={"depth": depth})[..., 0] < 0.5
    assert np.flatnonzero(lines[70]).tolist() == [99, 100, 149, 150]
    corner = np.minimum(floor(0), floor(-1.5))
    assert (Outline()(WHITE, layers={"depth": corner})[2:-2, 128, 0] < 0.5).sum() in (1, 2)


# Where depth comes from


def write_exr(name, parts):
    header = {"type": OpenEXR.scanlineimage, "compression": OpenEXR.ZIP_COMPRESSION}
    parts = [
        OpenEXR.Part(dict(header), {k: np.float32(v).copy() for k, v in each.items()}, n) for n, each in parts.items()
    ]
    OpenEXR.File(parts).write(name)


def colours(layer):
    return {layer + name: plane for name, plane in zip("RGB", linear(PICTURE).transpose(2, 0, 1), strict=True)}


NORMALS = {f"ViewLayer.Normal.{axis}": DEPTH * n for n, axis in enumerate("XYZ")}
EXRS = {
    "plain": {"": colours("") | {"Z": DEPTH}},
    "nuke": {"": colours("") | {"depth.Z": DEPTH}},
    "blender": {"": {"ViewLayer.AO.R": DEPTH, **colours("ViewLayer.Combined."), "ViewLayer.Depth.Z": DEPTH, **NORMALS}},
    "parts": {"depth": {"Z": DEPTH}, "albedo": dict.fromkeys("RGB", DEPTH), "beauty": colours("")},
}


@pytest.mark.parametrize("kind", EXRS)
def test_an_exr_gives_its_depth_with_no_option(kind):
    write_exr("in.exr", EXRS[kind])
    assert np.array_equal(read_picture("in.exr", layer="depth"), DEPTH)
    run("render in.exr out.png -e fog:5 --precision 8bit")
    assert difference(read_picture("out.png"), Fog(5)(BYTES, layers=LAYERS)) <= 2
    with pytest.raises(MediaError, match=r"no layer .mist.. It has .*depth"):
        read_picture("in.exr", layer="mist")


def test_an_exrs_depth_gets_the_bars_of_its_picture():
    write_exr("in.exr", EXRS["plain"])
    ((_, _, depth),) = read_frames("in.exr", size=(256, 256), also=["depth"])
    assert np.array_equal(depth[56:200], DEPTH)


@pytest.mark.parametrize(
    ("effect", "reason"),
    [(Invert(), None), (Transform(mirror=True), "line up"), (Blur(mask=Rect(0.5, 0.5, 0.2, 0.2)), "what is hidden")],
)
def test_exr_to_exr_keeps_the_layers_that_are_still_true(effect, reason):
    write_exr("in.exr", EXRS["blender"])
    notices = " ".join(render(effect, "in.exr", "out.exr").notices)
    if reason:
        assert reason in notices
        assert list(OpenEXR.File("out.exr").channels()) == ["RGB"]
    else:
        assert np.array_equal(read_picture("out.exr", layer="Normal"), np.dstack(list(NORMALS.values())))
        assert np.array_equal(read_picture("out.exr", layer="depth"), DEPTH)
        assert not notices


def test_an_exr_as_data_a_flame_wide_pixels_and_other_primaries():
    header, ap1 = {"type": OpenEXR.scanlineimage}, (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767)
    flame = np.tile(np.float32([0.5, 0.2, 10, 0]), (8, 8, 1))
    OpenEXR.File(header | {"pixelAspectRatio": 2.0, "chromaticities": ap1}, {"RGBA": flame}).write("in.exr")
    assert np.array_equal(read_picture("in.exr", srgb=False), flame)
    run("render in.exr out.jpg")
    assert read_picture("out.jpg").shape == (8, 16, 3)
    assert read_picture("out.jpg")[4, 4, 1] > 100
    run("render in.exr out.exr -e sharpen")
    assert np.allclose(OpenEXR.File("out.exr").header()["chromaticities"], ap1)


@pytest.mark.parametrize("name", ["z.png", "z%d.png", "z.mkv", "z.exr"])
def test_a_depth_cameras_file_keeps_its_unit_and_has_its_holes_filled(name):
    millimetres = np.uint16(np.round(1000 * DEPTH))
    holed = millimetres.copy()
    holed[10:30, 10:30] = 0  # on the wall
    if name == "z.exr":
        write_exr(name, {"": {"Z": millimetres}})
    else:
        options = "-c:v ffv1" if name == "z.mkv" else "-frames:v 1" if name == "z.png" else ""
        ffmpeg("-f rawvideo -pix_fmt gray16le -s 256x144 -r 10 -i -", options, name, input=holed.tobytes() * 3)
    render(Chain(), [BYTES] * 3, "in.mkv", codec="ffv1", fps=10)
    assert np.array_equal(next(read_frames("in.mkv", layers={"depth": name}, also=[Depth()]))[2], millimetres)
    run("render in.mkv out.mkv --codec ffv1 -e fog:5000 --layer", f"depth={name}")
    assert difference(pictures("out.mkv")[2], Fog(5)(BYTES, layers=LAYERS)) <= 1


def redness_model():
    """Red is near. Its scale drifts with the picture's green, as a real one's does with anything."""

    def channel(name, number):
        index = helper.make_node(
            "Constant", [], [f"{name}_at"], value=helper.make_tensor("", TensorProto.INT64, [1], [number])
        )
        return [index, helper.make_node("Gather", ["picture", f"{name}_at"], [name], axis=1)]

    nodes = [*channel("red", 0), *channel("green", 1), helper.make_node("GlobalAveragePool", ["green"], ["drift"])]
    nodes += [helper.make_node("Exp", ["drift"], ["gain"]), helper.make_node("Mul", ["red", "gain"], ["nearness"])]
    ends = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, (1, count, 42, 70))]
        for name, count in (("picture", 3), ("nearness", 1))
    )
    model = helper.make_model(
        helper.make_graph(nodes, "d", *ends), ir_version=8, opset_imports=[helper.make_opsetid("", 13)]
    )
    Path("depth.onnx").write_bytes(model.SerializeToString())
    return "depth.onnx"


def test_a_models_depth_is_steady_and_has_the_pictures_edges():
    frames = np.array([flat((30, 40 + 6 * (n % 3), 40), 144, 240) for n in range(12)])
    frames[:, 31:111, 61:141, 0] = 240
    render(Chain(), list(frames), "in.mkv", codec="ffv1", fps=4)
    depths = np.array([depth for *_, depth in read_frames("in.mkv", also=[Depth(redness_model())])])
    assert np.ptp(depths[:, 70, 100]) < 0.01
    assert depths[0, 70, 62] < 1.4
    assert depths[0, 70, 58] > 6
    with ThreadPoolExecutor(2) as pool:
        for name, options in ("whole.mkv", {}), ("split.mkv", {"jobs": 2, "executor": pool}):
            render(Fog(depth="@depth:depth.onnx"), "in.mkv", name, codec="ffv1", **options)
    assert checksums("split.mkv") == checksums("whole.mkv")


def test_the_3d_sample_draws_its_effects(display):
    script = f"""
import runpy, numpy as np, moderngl, glfw
scene, shown = runpy.run_path({str(ROOT / "samples/scene.py")!r}), []
glfw.swap_buffers = lambda _: shown.append(np.frombuffer(moderngl.get_context().screen.read(), "u1").reshape(540, 960, 3))
scene["main"](frames=2)
red, green, blue = shown[-1][270, 480]
assert green > 1.3 * red and shown[-1][-1].std() < 20, (red, green, blue)
"""
    python(script, display.env)
