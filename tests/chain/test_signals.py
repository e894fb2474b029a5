import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx import Chain, Keyframes, ParameterError, Pass, ShaderPass, blit, read_frames, render
from postfx.chain.registry import parse_effect
from postfx.gl.api import gl
from postfx.passes import Bloom, ChromaKey, Grayscale, Invert, MatrixRain, Pixelate, Trails, Vignette
from postfx.signals import Between, Ellipse, FromFrame, Rect, Signal
from postfx.signals.text import parse_signal, spelling
from support import checksums, difference, flat, folder, noise, pictures, python, run, uv

BLACK = flat((0, 0, 0), 90, 160)
SHOW = (
    "uniform float k; uniform vec2 v; uniform int n; vec4 effect(vec4 c, vec2 uv) { return vec4(k, v.y, n / 255., 1); }"
)


def mask_of(signal, frame=BLACK, time=0):
    return Chain(Invert(mask=signal))(frame, time)[..., 0]


def test_a_rectangle_covers_exactly_its_pixels_from_the_bottom_left():
    expected = np.zeros((90, 160))
    expected[54:72, 20:60] = 255
    assert np.array_equal(mask_of("@rect:0.25,0.3,0.25,0.2"), expected)
    assert np.array_equal(mask_of("@not-rect:0.25,0.3,0.25,0.2"), 255 - expected)


def test_an_ellipse_has_the_coverage_of_one_drawn_larger_and_averaged():
    u, v = uv(90 * 8, 160 * 8)
    expected = 255 * (np.hypot((u - 0.6) / 0.3, (v - 0.4) / 0.15) < 1).reshape(90, 8, 160, 8).mean(axis=(1, 3))
    assert difference(mask_of(Ellipse(0.6, 0.4, 0.6, 0.3)), expected) <= 24


@pytest.mark.parametrize("shape", [Rect, Ellipse])
def test_a_feather_is_as_wide_across_as_up_and_centred_on_the_edge(shape):
    mask = mask_of(shape(0.5, 0.5, 0.5, 0.6, feather=0.2))
    for line, inside in ((mask[45], 80), (mask[:, 80], 54)):
        assert abs(line.sum() / 255 - inside) < 1
        assert 30 <= ((line > 0) & (line < 255)).sum() <= 38


def test_between_includes_its_start_and_not_its_end_and_fades_inside():
    def levels(signal, times):
        return [Chain(Invert(opacity=signal))(BLACK, time)[0, 0, 0] for time in times]

    assert levels(Between(2, 5), (1.99, 2, 4.99, 5)) == [0, 255, 255, 0]
    assert levels("@between:2,5,0.5", (2, 2.1, 3, 4.8, 5)) == [0, 51, 255, 102, 0]
    assert levels("@not-between:2,5", (1, 3)) == [255, 0]
    assert levels("@keys:1,0,2,1", (0, 1.2, 9)) == [0, 51, 255]


@pytest.mark.parametrize(("dtype", "top"), [(np.uint8, 1), (np.uint16, 257), (np.float32, 1 / 255)])
@pytest.mark.parametrize("order", ["rgb", "bgr"])
def test_a_function_sees_the_chains_input_as_read_only_rgb(dtype, top, order):
    seen, frame = [], noise(channels=4)
    given = (frame[..., [2, 1, 0, 3] if order == "bgr" else [0, 1, 2, 3]] * np.float64(top)).astype(dtype)
    look = FromFrame(lambda pixels, time: seen.append((pixels, time)) or 1)
    Chain(Invert(), Grayscale(opacity=look))(given, 1.5, order=order)
    ((pixels, time),) = seen
    assert (time, pixels.flags.writeable, given.flags.writeable) == (1.5, False, True)
    is_hidden = frame[..., 3:] == 0
    assert is_hidden.any()
    assert np.array_equal(pixels, np.where(is_hidden, 0, frame[..., :3]))


def test_a_function_gives_numbers_vectors_and_masks():
    frame = noise()
    shown = ShaderPass(SHOW, k=FromFrame(lambda f, t: f.mean() / 255), v=FromFrame(lambda f, t: np.array([0, t])))
    assert difference(Chain(shown)(frame, 0.2)[0, 0], (frame.mean(), 51, 0)) <= 1
    bright = FromFrame(lambda f, t: f[..., 0] > 128)
    assert np.array_equal(Chain(Invert(mask=bright))(frame), np.where(frame[..., :1] > 128, 255 - frame, frame))
    assert np.array_equal(Chain(Invert(mask=~bright))(frame), np.where(frame[..., :1] > 128, frame, 255 - frame))


def test_a_shared_signal_is_worked_out_once_a_frame_and_with_opengl_free():
    calls, other = [], Chain(Invert())

    def mask(pixels, time):
        with ThreadPoolExecutor(1) as pool:
            calls.append(pool.submit(other, pixels).result(20))
        return pixels[..., 0]

    def of_time(time):
        calls.append(time)
        return 0.5

    chain = Chain(*(kind(mask=FromFrame(mask), opacity=of_time) for kind in (Invert, Bloom, Vignette)))
    for time in range(3):
        chain(noise(), time)
    assert len(calls) == 6


@pytest.mark.parametrize(("value", "shown"), [(7, 255), (-1, 0), (True, 255), (np.False_, 0), (np.inf, 255)])
def test_a_computed_value_is_held_to_its_range(value, shown):
    for source in (lambda t: value, FromFrame(lambda f, t: value)):
        assert Chain(Invert(opacity=source))(BLACK)[0, 0, 0] == shown


def test_a_computed_whole_number_is_rounded_and_nan_is_the_default():
    assert Chain(ShaderPass(SHOW, n=lambda t: 6.7, k=lambda t: np.nan))(BLACK)[0, 0].tolist() == [0, 0, 7]


def test_a_pass_at_opacity_0_does_no_work(monkeypatch):
    class Counted(Pass):
        draws = 0

        def on_render_image(self, src, dst):
            self.draws += 1
            blit(src, dst)

    masks, counted = [], Counted(opacity=Between(1, 2))
    chain = Chain(counted, Bloom(opacity=Between(1, 2), mask=FromFrame(lambda f, t: masks.append(t) or f)))
    for time in (0, 0.5, 1, 2):
        chain(noise(), time)
    assert (counted.draws, masks) == (1, [1])
    monkeypatch.setattr(gl, "DrawArrays", None)
    assert np.array_equal(chain(noise(), 3), noise())


def test_a_fault_in_a_pass_that_comes_later_is_found_in_the_first_frame():
    with pytest.raises(Exception, match="wrong"):
        Chain(ShaderPass("vec4 effect(vec4 c, vec2 uv) { return wrong; }", opacity=Between(60, 70)))(noise())


def test_history_goes_on_while_a_pass_is_faded_out():
    faded, from_the_last = Chain(Trails(opacity=Between(0.3, 9))), Chain(Trails())
    shown = [faded(noise(seed=n), n / 10) for n in range(4)]
    assert np.array_equal(shown[2], noise(seed=2))
    assert difference(shown[3], [from_the_last(noise(seed=n), n / 10) for n in (2, 3)][1]) <= 1


def test_a_pass_as_a_texture_is_drawn_over_the_picture_at_its_place():
    frame = noise()
    frame[:, :32] = (0, 255, 0)
    for background in (MatrixRain(), Chain(Invert(), Pixelate())):
        expected = Chain(ChromaKey(background=Chain(background)(frame, 1.5)))(frame)
        assert difference(Chain(ChromaKey(background=background))(frame, 1.5), expected) <= 1
    grey = Chain(Invert(), Grayscale())(frame)
    assert difference(Chain(Invert(), Invert(mask=Grayscale()))(frame), Chain(Invert(), Invert(mask=grey))(frame)) <= 1
    assert parse_effect("chroma_key:background=matrix_rain") == ChromaKey(background=MatrixRain())


def test_a_pass_that_is_its_own_texture_is_refused():
    each = Invert()
    each.mask = Chain(each)
    with pytest.raises(ParameterError, match="contain itself"):
        Chain(each)(noise())


def test_a_function_may_call_a_chain_that_another_thread_is_calling():
    inner = Chain(Invert())
    outer = Chain(Invert(mask=lambda t: inner(BLACK)))
    threads = [threading.Thread(target=lambda c=c: [c(BLACK) for _ in range(200)], daemon=True) for c in (inner, outer)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(60)
    assert not any(thread.is_alive() for thread in threads)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("invert:mask=@rectt:0.5,0.5,1,1", "no signal @rectt. Did you mean '@rect'"),
        ("invert:mask=@not-elipse", "Did you mean '@not-ellipse'"),
        ("invert:mask=@rect:0.5,0.5", r"@rect:0.5,0.5: write @rect:X,Y,WIDTH,HEIGHT\[,FEATHER\]"),
        ("invert:mask=@rect:640,360,100,100", "not pixels"),
        ("invert:opacity=@rect:0.5,0.5,1,1", "is a mask"),
        ("invert:opacity=@between:5,2", "a later end"),
        ("invert:opacity=@keys:0,1,2", "a value after each time"),
        ("invert:enabled=@between:1,2", "use 'opacity'"),
        ("resize:scale=@keys:0,1,1,2", "needed before the first"),
    ],
)
def test_a_mistaken_signal_is_named_before_the_first_frame(text, message):
    with pytest.raises(ParameterError, match=message):
        render(parse_effect(text), "testcard", "out.mkv", size="64x36")
    assert not folder()


def test_a_file_is_a_file_though_its_name_begins_with_an_at():
    cv2.imwrite("@rect.png", noise())
    assert parse_effect("invert:mask=@rect.png").mask == Path("@rect.png").absolute()
    assert parse_effect("matrix_rain:glyphs=@rect").glyphs == "@rect"


SHARES = st.floats(1e-9, 2)
SIGNALS = st.one_of(
    st.builds(Rect, SHARES, SHARES, SHARES, SHARES, SHARES),
    st.builds(Ellipse, SHARES, SHARES, SHARES, SHARES),
    st.builds(Between, st.floats(-9, 0), st.floats(1e-9), SHARES),
    st.builds(lambda a, b: Keyframes([(0, a), (1, b)]), SHARES, SHARES),
)


@given(SIGNALS, st.booleans())
def test_any_signal_comes_back_from_its_text(signal, inverted):
    signal = ~signal if inverted and isinstance(signal, Signal) else signal
    assert parse_signal(spelling(signal)) == signal


@given(
    st.sampled_from(["mask", "opacity", "tint"]),
    st.lists(st.sampled_from(["not-", "NOT_", ""]), max_size=2).map("".join),
    st.sampled_from(["rect", "Ellipse", "between", "keys", "from_frame", "signal", "", "é"]),
    st.lists(st.sampled_from(["0", "0.5", "1", " 2 ", "-1", "nan", "inf", "1e999", "1e-320", "", "x"]), max_size=6),
)
def test_any_signal_text_draws_or_is_refused_clearly(key, prefix, name, numbers):
    try:
        assert Chain(parse_effect(f"bloom:{key}=@{prefix}{name}:{','.join(numbers)}"))(noise(9, 16), 0.7).shape == (
            9,
            16,
            3,
        )
    except ParameterError as error:
        assert f"'{key}'" in str(error)


def test_a_plug_in_adds_a_signal_in_one_file():
    Path("mine.py").write_text(
        "from dataclasses import dataclass\nfrom postfx.signals import Signal\n@dataclass(frozen=True)\n"
        "class EveryOther(Signal):\n    'On and off.'\n    period: float = 1.0\n"
        "    def value(self, frame): return frame.time % (2 * self.period) < self.period"
    )
    (info := Path("mine-1.dist-info")).mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1")
    (info / "entry_points.txt").write_text("[postfx.signals]\nmine = mine:EveryOther")
    assert "@every_other[:PERIOD]" in run("list")
    code = """import numpy, postfx
postfx.Chain(postfx.passes.Invert(opacity="@every-other:2")).save("look.toml")
print([int(postfx.Chain.load("look.toml")(numpy.zeros((1, 1), "u1"), t).max()) for t in (1, 3)])"""
    assert python(code) == "[255, 0]"


@dataclass(frozen=True)
class Change(Signal):
    """Depends on the frame before."""

    run_up = 1

    def value(self, frame):
        return min(frame.step * 10, 1)


def stepping():
    return ShaderPass("vec4 effect(vec4 c, vec2 uv) { return vec4(c.rg, time_step * 15.0, 1.0); }")


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize(
    "make",
    [
        stepping,
        lambda: Invert(opacity=Change()),
        lambda: Invert(mask=FromFrame(lambda f, t: f[..., 1] > 100), opacity=Between(0.5, 1.5, 0.3)),
        lambda: Invert(mask=stepping()),
    ],
)
def test_a_cut_and_segments_have_the_whole_renders_pixels(plain, make):
    whole = dict(read_frames(plain, make()))
    for time, frame in read_frames(plain, make(), start=1.04, duration=0.2):
        assert np.array_equal(frame, whole[time])
    render(make(), plain, "single.mkv", crf=0)
    with ThreadPoolExecutor(2) as pool:
        assert not render(make(), plain, "split.mkv", crf=0, executor=pool).notices
    assert checksums("split.mkv") == checksums("single.mkv")


def test_signals_reach_batches_and_other_processes(plain):
    flags = "-e invert:mask=@ellipse:0.5,0.5,0.6,0.8,0.1,opacity=@between:0.4,1.6,0.2 --crf 0"
    run("render", plain, "single.mkv", flags)
    run("render", plain, "split.mkv --jobs 2", flags)
    run("batch", plain, "--out-dir out --ext mkv", flags)
    assert checksums("single.mkv") == checksums("split.mkv") == checksums("out/plain.mkv")
    assert checksums("single.mkv")[:10] == checksums(plain)[:10]
    assert difference(pictures("single.mkv")[25, 45, 80], 255 - pictures(plain)[25, 45, 80]) <= 3
