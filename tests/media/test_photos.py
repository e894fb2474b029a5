"""Stills from phones and studios come out whole and right, however they are used."""

import io
import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms

from postfx import (
    Chain,
    MediaError,
    ParameterError,
    Pass,
    Texture,
    blit,
    load_shader,
    param,
    read_frames,
    read_picture,
    render,
)
from postfx.jobs import bundle
from postfx.media.reading.testcard import TestCard as Card
from postfx.media.stills.profiles import with_colour_numbers
from postfx.media.stills.still import Still
from postfx.passes import Invert, Overlay
from support import difference, ffmpeg, flat, pictures, psnr, run

SCENE = Card(192, 128)(1.0)
P3 = with_colour_numbers(Still(SCENE), 12, 13).tags["icc_profile"]
GREEN = (90, 170, 80)
RAMP = np.tile(np.linspace(0, 1, 256), (4, 1))


def to_linear(values):
    return np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4, values / 12.92)


def to_srgb(light):
    return np.where(light > 0.0031308, 1.055 * np.abs(light) ** (1 / 2.4) - 0.055, 12.92 * light)


P3_TO_SRGB = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]])
GREEN_IN_SRGB = 255 * to_srgb(P3_TO_SRGB @ to_linear(np.array(GREEN) / 255))


def camera_exif(orientation=1):
    exif = Image.Exif()
    exif.update({0x0112: orientation, 0x0110: "Phone", 0x8769: {0x9003: "2024:05:06 07:08:09"}})
    return exif.tobytes()


def save(array, name, **tags):
    if name.endswith("heic"):
        mode = ("RGB", "RGBA")[array.shape[2] - 3] + (";16" if array.dtype == np.uint16 else "")
        pillow_heif.encode(mode, array.shape[1::-1], array.tobytes(), name, quality=95, chroma=444, **tags)
    else:
        Image.fromarray(array).save(name, quality=98, subsampling="4:4:4", **tags)


def test_a_heic_in_tiles_is_whole_upright_and_tagged():
    pillow_heif.from_pillow(Image.fromarray(SCENE)).save(
        "in.HEIC", quality=95, chroma=444, tile_size=64, exif=camera_exif(6), icc_profile=P3
    )
    assert b"grid" in Path("in.HEIC").read_bytes()
    render(Invert(), "in.HEIC", "out.png")
    out = Image.open("out.png")
    assert psnr(out, 255 - np.rot90(SCENE, -1)) > 35
    assert (out.info["icc_profile"], out.getexif()[0x0110], out.getexif().get(0x0112)) == (P3, "Phone", None)


@pytest.mark.parametrize("source", ["heic", "avif", "jpg", "tiff", "png"])
@pytest.mark.parametrize("target", ["png", "jpg", "tiff", "webp"])
def test_profile_and_tags_reach_every_picture_format(source, target):
    xmp = b'<x:xmpmeta xmlns:x="adobe:ns:meta/">five stars</x:xmpmeta>'
    save(flat(GREEN), f"in.{source}", exif=camera_exif(), icc_profile=P3, xmp=xmp)
    assert not render(Chain(), f"in.{source}", f"out.{target}", time=1).notices
    out = Image.open(f"out.{target}")
    assert out.getexif().get_ifd(0x8769)[0x9003] == "2024:05:06 07:08:09"
    assert out.info["icc_profile"] == P3
    assert out.info.get("xmp") == (None if source in ("png", "tiff") else xmp)  # Pillow writes none into these
    assert difference(out, GREEN) <= 2


@pytest.mark.parametrize("target", ["png", "tiff"])
def test_a_deep_photo_keeps_depth_alpha_and_tags(target):
    deep = np.dstack([np.tile(np.linspace(0, 65535, 1024), (64, 1))] * 4).astype(np.uint16)
    save(deep, "in.heic", exif=camera_exif(), icc_profile=P3)
    render(Chain(), "in.heic", f"out.{target}")
    result, out = cv2.imread(f"out.{target}", cv2.IMREAD_UNCHANGED), Image.open(f"out.{target}")
    assert difference(result, deep) < 300
    assert len(np.unique(result[..., 1])) > 500
    assert (out.info["icc_profile"], out.getexif()[0x0110]) == (P3, "Phone")


def test_a_deep_avif_keeps_its_depth():
    deep = np.dstack([np.tile(np.arange(1024), (16, 1))] * 3).astype(np.uint16)
    cv2.imwrite("in.avif", deep, [cv2.IMWRITE_AVIF_DEPTH, 10, cv2.IMWRITE_AVIF_QUALITY, 100])
    assert difference(read_picture("in.avif"), deep * (65535 / 1023)) < 70


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.fs", '/*{"IMPORTED": {"iChannel1": {"PATH": "dots.png"}}}*/ void main() { gl_FragColor = IMG_THIS_PIXEL(iChannel1); }'),
        ("a.glslp", "shaders = 1\nshader0 = a.glsl\ntextures = iChannel1\niChannel1 = dots.png"),
        ("a.json", json.dumps({"renderpass": [{
            "type": "image", "code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p); }",
            "inputs": [{"channel": 1, "ctype": "texture", "src": "/media/dots.png"}],
        }]})),
    ],
    ids=["ISF", "RetroArch", "Shadertoy"],
)  # fmt: skip
def test_a_shaders_own_picture_is_data_and_a_photo_in_its_place_is_converted(name, text):
    Path(name).write_text(text)
    Path("a.glsl").write_text(
        "#if defined(VERTEX)\nattribute vec4 VertexCoord; uniform mat4 MVPMatrix; void main() { gl_Position = MVPMatrix * VertexCoord; }\n"
        "#elif defined(FRAGMENT)\nuniform sampler2D iChannel1; void main() { gl_FragColor = texture2D(iChannel1, vec2(0.5)); }\n#endif"
    )
    for file in ("dots.png", "photo.png"):
        Image.fromarray(flat(GREEN)).save(file, icc_profile=P3)
    own = Chain(load_shader(name))
    own.save("saved.toml")
    for chain in (own, Chain.load("saved.toml"), bundle.unpack(bundle.pack(own, with_files=True))):
        assert difference(chain(flat((0, 0, 0))), GREEN) == 0
    given = load_shader(name, iChannel1="photo.png")(flat((0, 0, 0)))
    assert difference(given, read_picture("photo.png")) == 0 < difference(given, GREEN)


def test_a_python_pass_reads_its_own_picture_as_data_too():
    Image.fromarray(flat(GREEN)).save("dots.png", icc_profile=P3)

    @dataclass
    class Dots(Pass):
        dots: Texture = param(Path("dots.png").absolute(), "")

        def on_render_image(self, src, dst):
            blit(self.texture("dots"), dst)

    assert difference(Dots()(flat((0, 0, 0))), GREEN) == 0


@pytest.mark.parametrize("name", ["out.avif", "out.HEIC", "%03d.dpx", "out.mpg"])
def test_a_format_that_is_only_read_is_refused_with_those_that_are_written(name):
    with pytest.raises(ParameterError, match=r"does not write \.\w+\. A video is \.mp4.*a picture is \.png"):
        render(Chain(), "testcard", name, duration=0.1)


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("kind", [Invert, lambda **mask: Chain(Invert(), **mask)])
def test_a_masks_grey_is_a_share_whatever_its_profile(mode, kind):
    linear = with_colour_numbers(Still(flat(GREEN)), 1, 8).tags["icc_profile"]
    if mode == "L":
        linear = linear.replace(b"mntrRGB ", b"mntrGRAY").replace(b"gTRC", b"kTRC")
    Image.new(mode, (64, 36), (64,) * len(mode)).save("mask.png", icc_profile=linear)
    assert difference(read_picture("mask.png"), 137) <= 1
    assert difference(kind(mask="mask.png")(flat((0, 0, 0))), 64) == 0


@pytest.mark.parametrize("kind", ["profile", "deep", "numbers"])
def test_a_wide_gamut_is_converted_wherever_the_profile_cannot_go(kind):
    picture = flat(GREEN, 64, 64).astype(np.uint16) * 257 if kind == "deep" else flat(GREEN, 64, 64)
    numbers = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6, "full_range_flag": 1}
    save(picture, "in.heic", **(numbers if kind == "numbers" else {"icc_profile": P3}))
    notices = render(Chain(), "in.heic", "out.mkv", duration=0.1, codec="ffv1").notices
    assert "converted to sRGB" in notices[0]
    as_texture = Chain(Overlay(image="in.heic"))(flat((0, 0, 0), 64, 64))
    scale = 257 if kind == "deep" else 1
    for result in (
        pictures("out.mkv"),
        as_texture,
        next(read_frames("in.heic"))[1] / scale,
        read_picture("in.heic") / scale,
    ):
        assert difference(result, GREEN_IN_SRGB) < 4
    assert difference(read_picture("in.heic", srgb=False) / scale, GREEN) < 2


def test_an_srgb_profile_changes_no_pixel_and_lost_tags_are_named():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    save(SCENE, "in.png", icc_profile=profile, exif=camera_exif())
    notices = render(Chain(), "in.png", "out.mkv", duration=0.1, codec="ffv1").notices
    assert notices == ("out.mkv cannot hold the input's EXIF data.",)
    assert difference(pictures("out.mkv"), SCENE) == 0


def test_our_display_p3_profile_is_a_valid_one():
    assert ImageCms.getProfileDescription(io.BytesIO(P3)).strip() == "Display P3"


@pytest.mark.parametrize("precision", ["half", "float"])
def test_exr_is_linear_light_with_premultiplied_alpha(precision):
    light = to_linear(RAMP)
    np.stack([light / 2, light * 0, light / 4, light * 0 + 0.5]).astype("<f4").tofile("in.raw")  # G, B, R, A
    ffmpeg("-f rawvideo -pix_fmt gbrapf32le -s 256x4 -i in.raw -format", precision, "in.exr")
    assert "linear" in render(Chain(), "in.exr", "out.png").notices[0]
    expected = np.dstack([to_srgb(light / 2), RAMP, RAMP * 0, RAMP * 0 + 0.5])
    assert difference(pictures("out.png", "rgba64le")[0] / 65535, expected) < 0.002


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("in.dpx", "gbrp10le"), ("in.dpx", "rgba64le"), ("in.tga", "bgra"), ("in.ppm", "rgb48be"), ("in.pgm", "gray16be"),
        ("in.pam", "rgba64be"), ("in.sgi", "rgb48be"), ("in.png", "ya16be"), ("in.tif", "gray16le"), ("in.qoi", "rgba"),
        ("in.pcx", "rgb24"), ("in.jp2", "rgb48le"),
    ],
)  # fmt: skip
def test_studio_formats_keep_their_depth_and_alpha(name, format):
    np.random.default_rng(0).integers(0, 65536, (16, 16, 4), np.uint16).tofile("in.raw")
    ffmpeg("-f rawvideo -pix_fmt rgba64le -s 16x16 -i in.raw -pix_fmt", format, name)
    render(Chain(), name, "out.png", time=3)
    assert difference(pictures("out.png", "rgba64le"), pictures(name, "rgba64le")) <= (64 if "10" in format else 0)


@pytest.mark.parametrize(("dtype", "white"), [("f4", 1), ("f4", 255), ("i4", 255), ("i4", 65535), (">u2", 65535)])
def test_a_grey_ramp_stays_a_ramp_in_every_mode(dtype, white):
    Image.fromarray((RAMP * white + (dtype != "f4") / 2).astype(dtype)).save("in.tif")
    assert difference(read_picture("in.tif") / 65535, RAMP[..., None]) < 0.001


def test_colour_in_floats_and_lab_are_read():
    cv2.imwrite("float.tif", SCENE[..., ::-1] / np.float32(255), [cv2.IMWRITE_TIFF_COMPRESSION, 1])
    Image.fromarray(SCENE).convert("LAB").save("lab.tif")
    assert difference(read_picture("float.tif") / 257, SCENE) < 0.01
    assert psnr(read_picture("lab.tif"), SCENE) > 38


def test_a_glob_is_a_sequence_in_the_order_of_its_numbers():
    Path("take [1]").mkdir()
    for number, kind in ((9, "heic"), (10, "tga"), (100, "avif")):
        save(flat((number,) * 3, 64, 64), f"take [1]/shot{number}.{kind}")
    render(Chain(), "take [1]/shot*", "out.mkv", codec="ffv1")
    assert difference(pictures("out.mkv").mean(axis=(1, 2, 3)), [9, 10, 100]) < 1.5
    assert "in quotes" in run("render a1.png a2.png a3.png out.mp4", status=2)


def test_each_picture_of_a_sequence_keeps_its_own_profile():
    save(flat(GREEN), "in1.png", icc_profile=P3)
    save(flat(GREEN), "in2.png")
    render(Invert(), "in%d.png", "out%d.png")
    assert [Image.open(f"out{n}.png").info.get("icc_profile") for n in (1, 2)] == [P3, None]


def test_a_batch_takes_them_even_beside_a_picture_of_the_same_name():
    Path("in").mkdir()
    for name in ("a.heic", "a.png", "b.avif", "c.tga"):
        save(SCENE, f"in/{name}")
    run("batch in --out-dir out -e invert")
    assert {path.name for path in Path("out").glob("*.png")} == {"a.png", "a.heic.png", "b.png", "c.png"}
    assert all(psnr(Image.open(path), 255 - SCENE) > 35 for path in Path("out").glob("*.png"))


def test_what_has_no_pixels_to_read_is_named():
    Path("logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    Image.fromarray(SCENE).save("photo.DNG", "TIFF")  # its first picture is only a thumbnail
    with pytest.raises(MediaError, match="raw data"):
        render(Chain(), "photo.DNG", "out.png")
    assert "logo.svg is a vector drawing" in run("render testcard out.png -e overlay:image=logo.svg", status=1)
