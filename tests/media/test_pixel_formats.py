"""Every pixel format that cameras and editors write, by every route, against the colours that ffmpeg stored."""

import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from postfx import Chain, MediaError, ShaderPass, preview, read_frames, render
from postfx.passes import Overlay
from support import difference, ffmpeg, flat, pictures

COLOURS = np.uint8([[(200, 120, 80), (30, 180, 60)], [(40, 70, 220), (255, 255, 255)]])
SAME = "vec4 effect(vec4 c, vec2 uv) { return c; }"
PLANAR = [f"yuv{layout}p{depth}" for layout in (420, 422, 444) for depth in ("", "10le", "12le", "16le")]
FORMATS = {
    **dict.fromkeys([*PLANAR, "yuv411p", "yuv440p", "gbrp10le", "gbrp12le", "bgr0", "rgb48le"], "ffv1 in.mkv"),
    **dict.fromkeys(["yuva420p", "yuva420p10le", "yuva444p10le", "gbrap10le", "bgra"], "ffv1 in.mkv"),
    **dict.fromkeys(["nv12", "nv21", "uyvy422", "yuyv422"], "rawvideo in.nut"),
    **dict.fromkeys(["yuvj420p", "yuvj422p"], "mjpeg -q:v 1 in.mkv"),
}


def patches(picture):
    """The middle of each quarter, from 0 to 255."""
    picture = np.asarray(picture)
    return picture[16::32, 16::32, :3][:2, :2] * (255 / np.iinfo(picture.dtype).max)


def clip(format, size="64:64"):
    Image.fromarray(COLOURS.repeat(32, axis=0).repeat(32, axis=1)).save("patches.png")
    scale = f"scale={size}:flags=neighbor+accurate_rnd+full_chroma_inp,setsar=1"
    ffmpeg(f"-loop 1 -i patches.png -frames:v 3 -vf {scale} -pix_fmt {format} -c:v {FORMATS[format]}")
    return FORMATS[format].split()[-1]


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.slow
def test_colours_arrive_by_every_route(format):
    name, seen = clip(format), {}
    seen["array"] = next(read_frames(name))[1]
    seen["drawn array"] = next(read_frames(name, ShaderPass(SAME)))[1]
    seen["scaled"] = next(read_frames(name, size=(66, 66)))[1]
    seen["texture"] = Overlay(name)(flat((0, 0, 0), 64, 64))
    render(Chain(), name, "still.png", time=0)
    seen["still"] = pictures("still.png")[0]
    preview(ShaderPass(SAME), name, window=False, frames=1, record="live.mkv")
    seen["live"] = pictures("live.mkv")[0]
    for route, chain in (("odd", Chain()), ("odd and drawn", ShaderPass(SAME))):
        render(chain, clip(format, "65:63"), "odd.mp4", crf=1, overwrite=True)
        seen[route] = pictures("odd.mp4")[0]
    errors = {route: difference(patches(picture), COLOURS) for route, picture in seen.items()}
    assert max(errors.values()) <= 4, errors


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize(("packed", "planar"), [("nv12", "yuv420p"), ("yuyv422", "yuv422p"), ("uyvy422", "yuv422p")])
def test_a_cameras_packed_samples_are_drawn_as_the_same_samples_in_planes_are(packed, planar):
    ffmpeg(f"-f lavfi -i testsrc2=128x96:10:d=0.2 -pix_fmt {planar} -c:v rawvideo planar.nut")
    ffmpeg(f"-i planar.nut -pix_fmt {packed} -c:v rawvideo packed.nut")
    for name in ("planar", "packed"):
        render(ShaderPass(SAME), f"{name}.nut", f"{name}.mkv", codec="ffv1")
    assert np.array_equal(pictures("packed.mkv"), pictures("planar.mkv"))


@pytest.mark.parametrize("format", ["yuv420p10le", "yuv422p10le", "yuva444p10le"])
def test_ten_bit_code_values_come_back_from_a_pass_that_does_nothing(format):
    ramp = "geq=lum=64+876*X/(W-1):cb=512:cr=512:a=1023"
    ffmpeg(f"-f lavfi -i color=s=256x16:d=0.04,format={format},{ramp} -c:v ffv1 in.mkv")
    render(ShaderPass(SAME), "in.mkv", "out.mkv", codec="ffv1")
    before, after = (np.frombuffer(ffmpeg("-i", name, "-f rawvideo -"), "<u2") for name in ("in.mkv", "out.mkv"))
    assert np.array_equal(before, after)
    assert next(read_frames("in.mkv"))[1][0, -1].min() == 65535


def dolby_vision(profile, compatibility):
    ffmpeg("-f lavfi -i testsrc2=128x96:10:d=0.2 -pix_fmt yuv420p10le -c:v libx265 -x265-params log-level=none -tag:v hvc1 in.mp4")  # fmt: skip
    record = struct.pack(">I4sBBHB19x", 32, b"dvcC", 1, 0, profile << 9 | 0b1101, compatibility << 4)
    data = bytearray(Path("in.mp4").read_bytes())
    start = data.rindex(b"moov") - 4
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"hvc1"):
        start = data.index(box, start) - 4
        (size,) = struct.unpack_from(">I", data, start)
        struct.pack_into(">I", data, start, size + len(record))
    data[start + size : start + size] = record
    Path("in.mp4").write_bytes(data)


def test_dolby_vision_5_is_refused_by_name_and_8_is_read():
    dolby_vision(5, 0)
    with pytest.raises(MediaError, match="Dolby Vision profile 5"):
        render(Chain(), "in.mp4", "out.mp4")
    with pytest.raises(MediaError, match="Dolby Vision profile 5"):
        Overlay("in.mp4")(flat((0, 0, 0)))
    dolby_vision(8, 4)
    assert render(Chain(), "in.mp4", "out.mp4").frames == 2
