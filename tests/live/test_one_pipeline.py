"""A live run draws what a render does, and never what has not been through the whole chain."""

import itertools
import os
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from postfx import Chain, Effect, Pass, ShaderPass, blit, preview, read_frames
from postfx.passes import Bloom, Crop, Grain, Invert, Lut, MatrixRain, Overlay, Transform
from postfx.signals import Ellipse, FromFrame
from rigs import Camera, jpeg
from support import CARD, FONT, difference, ffmpeg, flat, pictures, run, video, wait_for
from windows import Watched

SECRET = (200, 40, 60)


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize(
    "recipe",
    [
        "-c:v ffv1 -pix_fmt bgr0",
        "-pix_fmt yuv420p",
        "-vf format=rgba,colorchannelmixer=aa=0.5 -c:v ffv1",
        "-pix_fmt yuv420p10le -color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc",
    ],
)
def test_live_a_render_and_an_array_give_the_same_pixels(recipe):
    ffmpeg(CARD, recipe, "in.mkv")
    times = []
    clock = FromFrame(lambda pixels, time: times.append(time) or pixels.mean() / 255)
    chain = Chain(Crop(left=0.1), MatrixRain(mask=Ellipse(0.5, 0.5, 0.8, 0.8, 0.2)), Invert(opacity=clock), Grain())
    with closing(Watched(chain, "in.mkv")) as watched:
        taken = [watched.next() for _ in range(5)]
    shown = {time: picture for time, picture in zip(times, taken, strict=True) if time < 2}  # then it loops
    rendered, plain = dict(read_frames("in.mkv", chain)), dict(read_frames("in.mkv"))
    for time, picture in shown.items():
        for other in (rendered[time], chain(plain[time], time)):
            over_black = other[..., :3] * (other[..., 3:] / 255 if other.shape[2] == 4 else 1)
            error = np.abs(picture - over_black * 1.0)
            assert error.max() <= (0 if "bgr0" in recipe else 4)
    assert min(shown) == 0


@pytest.fixture
def secret():
    Image.fromarray(flat(SECRET)).save("room.png")
    return "room.png"


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("logo.png", lambda: Overlay("logo.png", scale=0.1)),
        ("logo.png", lambda: Bloom(mask="logo.png")),
        ("look.cube", lambda: Lut("look.cube")),
        ("font.ttf", lambda: MatrixRain(font="font.ttf", glyphs="ab", opacity=0.01)),
    ],
)
@pytest.mark.parametrize("spoil", [os.remove, lambda name: Path(name).write_text("half written")])
def test_an_asset_that_goes_bad_is_named_once_and_its_last_good_version_used(secret, name, make, spoil, caplog):
    Image.fromarray(flat((0, 0, 0))).save("logo.png")
    Path("look.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1")
    Path("font.ttf").write_bytes(Path(FONT).read_bytes())
    with closing(Watched(Chain(make(), Invert()), secret)) as watched:
        first = watched.next()
        spoil(name)
        assert all(difference(watched.next(), first) <= 4 for _ in range(4))
        assert not watched.session.error
    assert [name in record.message and "last good version" in record.message for record in caplog.records] == [True]


class Failing(Pass):
    def on_render_image(self, src, dst):
        blit(src, dst)
        self.frames = getattr(self, "frames", 0) + 1
        if self.frames > 3:
            raise ValueError(f"frame {self.frames}")


@pytest.mark.parametrize(
    "make",
    [
        Failing,
        lambda: Invert(opacity=lambda t: 0 / (t < 0.1)),
        lambda: Transform(move=lambda t: (0, 0) if t < 0.1 else "far"),
        lambda: Invert(mask=FromFrame(lambda f, t: 0 * f if t < 0.1 else f.ravel())),
    ],
)
def test_a_failing_pass_never_lets_the_camera_through(secret, make, caplog):
    assert preview(Chain(make(), Invert()), secret, window=False, frames=15, record="out.mkv") == 15
    assert difference(255 - pictures("out.mkv"), SECRET) <= 4
    assert caplog.text.count("last good frame is held") == 1


def test_a_failure_in_the_first_frame_ends_the_run_with_nothing_recorded(secret):
    with pytest.raises(ZeroDivisionError):
        preview(Invert(opacity=lambda t: 1 / 0), secret, window=False, frames=5, record="out.mkv")
    assert os.listdir() == [secret]


def test_saving_an_effects_own_shader_reloads_it(secret):
    class Mine(Effect):
        def shader(self):
            return Path("mine.frag").absolute()

    Path("mine.frag").write_text("vec4 effect(vec4 c, vec2 uv) { return c.bgra; }")
    with closing(Watched(Chain(Chain(Invert(mask=Mine()), Mine(), opacity=0.999)), secret)) as watched:
        watched.next()
        Path("mine.frag").write_text("vec4 effect(vec4 c, vec2 uv) { return vec4(1); } ")
        wait_for(lambda: watched.next().min() >= 254)


def test_a_recording_follows_fit_and_crop_and_keeps_its_size_when_the_chain_changes(secret):
    run("live", secret, "--size 40x80 --fit cover -e crop:top=0.5 --no-window --frames 3 --record a.mkv")
    assert (video("a.mkv")["width"], video("a.mkv")["height"]) == (40, 40)
    chain = Chain(crop := Crop(), Invert(opacity=lambda t: setattr(crop, "left", 0.5 * (t > 0.1)) or 0))
    preview(chain, secret, window=False, frames=12, record="b.mkv")
    last = pictures("b.mkv")[-1]
    assert difference(last[18, 32], SECRET) <= 4
    assert last[:, :12].max() <= 4


def test_with_cores_to_spare_frames_are_analysed_side_by_side_and_each_is_drawn_with_its_own_result(monkeypatch):
    monkeypatch.setenv("POSTFX_THREADS", "6")
    three_at_once, arrivals = threading.Barrier(3, timeout=30), itertools.count()

    def level(pixels, time):
        if 3 <= next(arrivals) < 6:
            three_at_once.wait()
        return pixels[0, 0, 0] / 255

    code = "uniform float level; vec4 effect(vec4 c, vec2 uv) { return vec4(c.r, level, 0, 1); }"
    levels = itertools.cycle(range(20, 240, 20))
    with closing(Camera(lambda _: jpeg(flat((next(levels),) * 3, 64, 64)), rate=15)) as camera:
        shader = ShaderPass(code, level=FromFrame(level, run_up=0))
        preview(shader, camera.url, window=False, frames=12, record="out.mkv", quality="full")
    result = pictures("out.mkv")[:, 0, 0]
    assert not three_at_once.broken
    assert len(set(result[:, 0])) >= 6
    assert difference(result[:, 0], result[:, 1]) <= 6
