"""What a software driver does only for large frames: tables of colour, and drawing in blocks between passes."""

from contextlib import closing

import cv2
import numpy as np
import pytest

import outside
from postfx import Chain, Keyframes, ShaderPass, look, read_frames, render
from postfx.chain.names import looks
from postfx.gl.texture import GLTexture
from postfx.passes import ColorGrade, Curves, Invert, Tonemap, Vignette
from support import checksums, difference, ffmpeg
from windows import Watched

pytestmark = pytest.mark.usefixtures("software_path")
NOISE = np.random.default_rng(1).integers(0, 256, (540, 960, 3), np.uint8)


def graded(**settings):
    return [ColorGrade(temperature=0.3, vibrance=0.4, **settings), Curves(all=(0.25, 0.2, 0.75, 0.8))]


@pytest.fixture
def tables(monkeypatch):
    """A list that grows when a table's memory is taken."""
    made, make = [], GLTexture.__init__

    def counted(self, pool, width, height, *others):
        made.extend([self] * (width == height == 4096))
        make(self, pool, width, height, *others)

    monkeypatch.setattr(GLTexture, "__init__", counted)
    return made


def test_a_table_gives_every_colour_just_what_its_passes_do(tables):
    every = np.arange(1 << 24, dtype="<u4").view(np.uint8).reshape(4096, 4096, 4)[:, :, :3].reshape(2048, 8192, 3)
    with Chain(Invert(), *graded(gamma=0.8), Tonemap(opacity=0.5)) as chain:
        before = chain(every)
        assert not tables
        chain(NOISE), chain(NOISE)
        assert len(tables) == 1
        assert np.array_equal(chain(every), before)


def test_a_table_keeps_alpha_and_never_outlives_a_value(tables):
    frame, (grade, curves) = np.dstack([NOISE, NOISE[::-1, :, 0]]), graded()
    with Chain(grade, curves, Vignette()) as chain:
        results = [chain(frame) for _ in range(4)]
        assert len(tables) == 1
        assert np.array_equal(results[0], results[3])
        assert np.array_equal(results[3][..., 3], frame[..., 3])
        grade.temperature, curves.red = -0.3, (0.5, 0.3)
        assert difference(chain(frame), Chain(grade, curves, Vignette(), fuse=False)(frame)) <= 1


def test_values_that_keep_changing_and_cheap_passes_get_no_table(tables):
    for passes in (graded(exposure=Keyframes([(0, 0), (1, 1)])), [Invert(), ColorGrade(saturation=0.5)]):
        with Chain(*passes) as chain:
            for n in range(6):
                chain(NOISE, n / 10)
    assert not tables


def test_a_cut_has_the_whole_renders_pixels_though_its_table_comes_at_another_frame(tables):
    ffmpeg("-f lavfi -i testsrc2=s=960x540:r=10:d=1 -pix_fmt yuv420p -qp 0 in.mp4")
    for name, cut in (("whole", {}), ("cut", {"start": 0.5})):
        render(ColorGrade(exposure=0.4), "in.mp4", f"{name}.mkv", crf=0, **cut)
        render(Chain(*graded()), "in.mp4", f"{name}2.mkv", crf=0, **cut)
    assert len(tables) == 4
    assert checksums("cut.mkv") == checksums("whole.mkv")[5:]
    assert checksums("cut2.mkv") == checksums("whole2.mkv")[5:]


def test_a_live_run_fills_its_table_over_many_frames_with_no_change_in_the_picture(tables):
    cv2.imwrite("in.png", NOISE[:360, :640])
    with closing(Watched(chain := Chain(Invert()), "in.png")) as watched:
        watched.next()
        chain.passes += graded()
        first = watched.next(stale=True)
        assert all(np.array_equal(watched.next(stale=True), first) for _ in range(75))
    assert len(tables) == 1


def test_a_picture_between_passes_is_the_right_way_up_and_keeps_alpha():
    frame = np.dstack([NOISE, NOISE[..., :1] // 2 + 100])
    shifted = ShaderPass("vec4 effect(vec4 c, vec2 uv) { return source(uv + vec2(0.0, 1.0) / resolution); }")
    result = Chain(Invert(), shifted)(frame)
    assert difference(result[1:], np.dstack([255 - frame[:-1, :, :3], frame[:-1, :, 3]])) <= 1


@pytest.mark.parametrize("width", [1, 2, 5, 960])
@pytest.mark.parametrize("order", ["rgb", "bgr"])
def test_three_channels_are_uploaded_whole_and_opaque(width, order):
    red_times_alpha = ShaderPass("vec4 effect(vec4 c, vec2 uv) { return vec4(1.0 - c.r * c.a, c.gb, 1.0); }")
    for frame in (NOISE[:, :width], NOISE[::-1, -width:], NOISE[:, :width].copy()):
        expected = frame.copy()
        expected[..., order.index("r")] ^= 255
        assert np.array_equal(red_times_alpha(frame, order=order), expected)


@pytest.mark.slow
@pytest.mark.parametrize("name", looks())
def test_a_look_is_within_45_db_of_its_passes_drawn_plainly(name, request):
    frame = next(read_frames(outside.FOLDER / "astronaut.png", size=(1280, 720), fit="cover"))[1]
    with look(name) as chain:
        quick = [chain(frame, n / 30) for n in range(4)][-1]
    request.getfixturevalue("hardware_path")
    with Chain(*look(name).passes, fuse=False) as chain:
        plain = [chain(frame, n / 30) for n in range(4)][-1]
    assert cv2.PSNR(quick, plain) >= 45
