"""Python as a pass, layers, grabs, further outputs and signals that combine, each against NumPy."""

import io
import pickle
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import sleep

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from portraits import SHOW, crowd, mask_of, placed, showing
from postfx import (
    ArrayPass,
    Chain,
    FrameError,
    Keyframes,
    MediaError,
    ParameterError,
    ShaderError,
    ShaderPass,
    preview,
    read_frames,
    read_picture,
    render,
)
from postfx.passes import Blur, Crop, Grab, Grayscale, HideFaces, Invert, Overlay, Text, Transform, Vignette
from postfx.signals import Ellipse, Face, FaceSize, FaceTracks, FromFrame, Layer, Lfo, Person, Rect
from support import difference, ffmpeg, flat, noise, pictures, python, run
from ways import RATE, WAYS

FRAMES = np.array([cv2.GaussianBlur(np.roll(noise(48, 64), 3 * n, 1), (0, 0), 3) for n in range(6)])
FRAME = noise(48, 64)


@pytest.fixture
def film():
    render(Chain(), list(FRAMES), "in.mkv", codec="ffv1", fps=RATE)
    return "in.mkv"


def rendered(chain, source, **options):
    render(chain, source, "out.mkv", codec="ffv1", overwrite=True, **options)
    return pictures("out.mkv")


def paint_corner(frame, time):
    frame[:16, :16] = 0, 0, round(200 * time)
    return frame


# Python as a pass


@pytest.mark.parametrize("way", WAYS)
def test_a_function_draws_between_two_passes(way, either_path):
    expected = FRAMES.copy()
    for n, frame in enumerate(expected):
        frame[:16, :16] = 255, 255, 255 - round(200 * n / RATE)
    result = WAYS[way](Chain(Invert(), ArrayPass(paint_corner), Invert()), FRAMES)
    assert np.abs(result.astype(int) - expected).mean() <= (3 if way == "live" else 0)


@pytest.mark.parametrize(("precision", "dtype"), [("8bit", np.uint8), ("float", np.float32)])
def test_it_gets_a_writable_copy_in_the_chains_precision_and_its_own_order(precision, dtype):
    seen, red = [], flat((255, 0, 0))
    result = Chain(ArrayPass(lambda frame, _: seen.append(frame) or frame, order="bgr"), precision=precision)(red)
    assert (seen[0].dtype, seen[0].flags.writeable, seen[0].flags.c_contiguous) == (dtype, True, True)
    assert seen[0][0, 0].tolist() == [0, 0, 255 if dtype == np.uint8 else 1]
    assert np.array_equal(result, red)


def half_and_grey(frame, _):
    return np.ascontiguousarray(frame[::2, ::2, 1])


@pytest.mark.parametrize("options", [{}, {"jobs": 2}, {"fps": 20, "interpolate": True}], ids=str)
def test_it_may_return_another_size_and_grey(film, options, either_path):
    chain, expected = Chain(ArrayPass(half_and_grey), Invert()), 255 - FRAMES[:, ::2, ::2, 1:2].repeat(3, 3)
    assert np.array_equal(chain(FRAMES), expected)
    assert np.array_equal([frame for _, frame in read_frames(film, chain)], expected)
    with ThreadPoolExecutor(2) as pool:
        result = rendered(chain, film, **options, executor=pool if "jobs" in options else None)
    assert np.array_equal(result[:: 2 if "fps" in options else 1], expected)
    render(chain, film, "out.mp4")
    assert pictures("out.mp4").shape == expected.shape


def test_it_is_called_once_for_each_frame_of_a_render(film):
    times = []
    rendered(ArrayPass(lambda frame, time: times.append(time) or frame), film)
    assert times == pytest.approx(np.arange(6) / RATE)


def test_it_takes_a_mask_an_opacity_and_a_blend_and_keeps_alpha():
    half = ArrayPass(lambda frame, _: 255 - frame, mask=Rect(0.25, 0.5, 0.5, 1))(FRAME)
    assert np.array_equal(half, np.hstack([255 - FRAME[:, :32], FRAME[:, 32:]]))
    added = ArrayPass(lambda frame, _: np.full_like(frame, 40), blend="add", opacity=0.5)(flat((10, 10, 10)))
    assert (added == 30).all()
    rgba = np.dstack([FRAME, FRAME[..., 0]])
    assert np.array_equal(ArrayPass(lambda frame, _: 255 - frame[..., :3])(rgba)[..., 3], rgba[..., 3])


def test_a_function_that_remembers_gets_its_run_up(film):
    class Delay:
        last = None

        def __call__(self, frame, _):
            shown, self.last = frame if self.last is None else self.last, frame
            return shown

    assert np.array_equal(rendered(ArrayPass(Delay(), run_up=1), film, start=0.3), FRAMES[2:5])


@pytest.mark.parametrize("start", [0, 0.1])
def test_a_clip_that_is_read_to_its_end_before_the_size_is_known_keeps_its_sound(film, start):
    def slowly(frame, _):
        sleep(0.2)
        return frame

    ffmpeg("-i", film, "-f lavfi -i sine=d=0.3 -t 0.3 -c:v copy -c:a flac short.mkv")
    assert np.array_equal(rendered(ArrayPass(slowly), "short.mkv", start=start), FRAMES[round(start * RATE) : 3])
    with av.open("out.mkv") as written:
        assert sum(each.samples for each in written.decode(audio=0)) == pytest.approx(44100 * (0.3 - start), abs=500)


def test_the_users_exception_comes_back_with_its_traceback_and_the_time(film):
    def faulty(frame, time):
        return frame if time < 0.25 else {}["absent"]

    with pytest.raises(KeyError) as caught:
        render(ArrayPass(faulty), film, "out.mp4")
    text = "".join(traceback.format_exception(caught.value))
    assert '{}["absent"]' in text
    assert "ArrayPass(faulty), in the frame at 0.3 s" in text
    assert not Path("out.mp4").exists()


@pytest.mark.parametrize(
    ("result", "message"), [(None, "must return"), (np.zeros(5, np.uint8), "shape"), (FRAME * 0.9, "Divide it by 255")]
)
def test_a_result_that_is_no_picture_is_named(result, message):
    with pytest.raises(FrameError, match=message):
        ArrayPass(lambda *_: result)(FRAME)


def test_a_bare_function_is_told_of_it():
    with pytest.raises(ParameterError, match=r"ArrayPass\(paint_corner\)"):
        Chain(Blur(), paint_corner)


def test_a_face_that_a_function_brings_in_is_hidden():
    frame, face = crowd((320, 180), [("astronaut.png", 160, 90, 60)])
    chain = Chain(ArrayPass(lambda *_: frame), HideFaces(style="fill", color="black"))
    assert not chain(np.zeros_like(frame))[face].any()


# Layers


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32, np.float64])
@pytest.mark.parametrize("channels", [(), (1,), (2,), (3,), (4,)])
def test_a_layer_keeps_its_precision_and_its_channels(dtype, channels, either_path):
    white = 1000 if np.dtype(dtype).kind == "f" else np.iinfo(dtype).max
    layer = (np.random.default_rng(0).random((48, 64, *channels)) * white).astype(dtype)
    _, back = Chain()(FRAME, layers={"z": layer}, also=["z"])
    assert np.array_equal(back, layer.squeeze().astype(back.dtype))
    seen = Chain(ShaderPass(SHOW, shown=Layer("z")), precision="float")(np.float32(FRAME / 255), layers={"z": layer})
    assert np.allclose(seen[..., 0], np.atleast_3d(layer)[..., 0] / (white if white != 1000 else 1), atol=1e-5 * white)


def test_a_layer_follows_the_order_the_layout_and_the_batch():
    chain = showing(Layer("other"))
    assert np.array_equal(chain(FRAMES[0], order="bgr", layers={"other": FRAME}), FRAME)
    first = FRAMES.transpose(0, 3, 1, 2)
    assert np.array_equal(chain(first, layout="chw", layers={"other": first[::-1]}), first[::-1])
    with pytest.raises(FrameError, match="6 frames, and the layer 'other' has 2"):
        chain(FRAMES, layers={"other": FRAMES[:2]})


def test_a_layer_follows_a_mirror_and_a_crop():
    chain = Chain(Transform(mirror=True), Crop(aspect=1), ShaderPass(SHOW, shown=Layer("z")))
    assert difference(chain(FRAMES[0], layers={"z": FRAME}), FRAME[:, ::-1][:, 8:56]) == 0


@pytest.mark.parametrize("options", [{}, {"start": 0.2}, {"jobs": 2}, {"speed": 0.5}], ids=str)
@pytest.mark.parametrize("kind", ["video", "sequence", "list", "generator", "array"])
def test_a_render_takes_layers_and_retimes_them_with_the_picture(film, kind, options):
    other = FRAMES[::-1]
    render(Chain(), list(other), name := "z%d.png" if kind == "sequence" else "z.mkv", fps=RATE, **(
        {} if kind == "sequence" else {"codec": "ffv1"}))  # fmt: skip
    layer = {"list": list(other), "generator": iter(other), "array": other}.get(kind, name)
    with ThreadPoolExecutor(2) as pool:
        executor = pool if "jobs" in options else None
        result = rendered(showing(Layer("z")), film, layers={"z": layer}, executor=executor, **options)
    assert np.array_equal(result, other[2 * ("start" in options) :].repeat(1 + ("speed" in options), axis=0))


def test_a_loop_yields_layers_and_may_reuse_them():
    def loop(has_times):
        reused = np.empty_like(FRAME)
        for n, frame in enumerate(FRAMES):
            reused[:] = frame
            yield (n / RATE, FRAME, {"z": reused}) if has_times else (FRAME, {"z": reused})

    assert np.array_equal(rendered(showing(Layer("z")), loop(False)), FRAMES)
    preview(showing(Layer("z")), loop(True), window=False, record="live.mkv", mirror=True)
    assert np.abs(pictures("live.mkv").astype(int) - FRAMES[:, :, ::-1]).mean() < 3
    with pytest.raises(ParameterError, match="yield frame, "):
        render(Invert(), [(FRAME, FRAME)], "pairs.mp4")


def test_the_command_takes_a_layer_and_a_changed_one_is_rendered_again(film):
    Image.fromarray(FRAME).save("z.png")
    run("render", film, "out.mkv --codec ffv1 --layer z=z.png -e overlay:@layer:z")
    assert difference(pictures("out.mkv")[3], FRAME) <= 1
    run("live", film, "--no-window --frames 2 --record live.mkv --layer z=z.png -e overlay:@layer:z -e blur:4")
    assert np.abs(pictures("live.mkv")[0].astype(int) - Blur(sigma=4)(FRAME)).mean() < 3
    for picture in (FRAME, FRAMES[0]):
        Image.fromarray(picture).save("z.png")
        run("batch", film, "--out-dir out --codec ffv1 --layer z=z.png -e overlay:@layer:z")
        assert difference(pictures("out/in.mkv")[0], picture) <= 1
    assert "NAME=FILE" in run("render", film, "x.mkv --layer z.png", status=2)


def test_a_missing_or_short_layer_is_named(film):
    with pytest.raises(
        ParameterError, match=r"no layer .dept.. Those that there are: depth, plain. Did you mean 'depth'"
    ):
        Chain(Grab("plain"), Overlay(Layer("dept")))(FRAME, layers={"depth": FRAME})
    with pytest.raises(MediaError, match="'z' ends after 2 frames"):
        render(showing(Layer("z")), film, "out.mp4", layers={"z": [FRAME] * 2})


# Grabs and further outputs


@pytest.mark.parametrize("way", WAYS)
def test_a_grab_is_read_twice_after_other_passes(way, either_path):
    twice = ShaderPass(
        "uniform sampler2D a, b; vec4 effect(vec4 c, vec2 uv) { return texture(a, uv) + texture(b, uv) - 1.0 + c; }",
        a=Layer("plain"),
        b=Layer("plain"),
    )
    result = WAYS[way](Chain(Grab("plain"), Invert(), twice), FRAMES)
    assert np.abs(result.astype(int) - FRAMES).mean() <= (3 if way == "live" else 0)


def test_a_grab_follows_only_the_passes_after_it():
    chain = Chain(Transform(mirror=True), Grab("here"), Invert(), Crop(aspect=1), ShaderPass(SHOW, shown=Layer("here")))
    assert difference(chain(FRAME), FRAME[:, ::-1][:, 8:56]) == 0


def test_a_render_says_when_a_grab_reaches_past_a_pass_that_hides(film):
    hider = Blur(mask=Rect(0.5, 0.5, 0.2, 0.2))
    (notice,) = render(Chain(Grab("plain"), hider, Overlay(Layer("plain"))), film, "a.mkv").notices
    assert "reads the layer 'plain' from before blur" in notice
    assert not render(Chain(hider, Grab("plain"), Overlay(Layer("plain"))), film, "b.mkv").notices


def test_one_run_gives_the_picture_a_grab_the_person_and_the_faces():
    frame, chain = placed(), Chain(Grayscale(), Grab("grey"), Transform(mirror=True))
    picture, grey, person, face, faces = chain(frame, also=["grey", Person(), Face(), FaceTracks()])
    assert np.array_equal(picture, chain(frame))
    assert difference(grey, picture) == 0
    assert difference(person, mask_of(Person(), frame)[:, ::-1]) <= 1
    (unmoved,) = Chain()(frame, also=[Face()])[1:]
    assert face == pytest.approx((1 - unmoved[0], unmoved[1]), abs=0.01)
    assert faces[0].center == pytest.approx(face, abs=0.01)


def test_reading_a_film_gives_them_too(film):
    chain, level = Chain(Grab("plain"), Invert()), FromFrame(lambda frame, _: frame[0, 0, 0])
    _, frames, plain, levels = zip(*read_frames(film, chain, also=["plain", level], order="bgr"), strict=True)
    assert np.array_equal(frames, 255 - FRAMES[..., ::-1])
    assert np.array_equal(plain, FRAMES[..., ::-1])
    assert list(levels) == FRAMES[:, 0, 0, 0].tolist()


# Signals that combine

LEFT, TOP = Rect(0.25, 0.5, 0.5, 1), Rect(0.5, 0.75, 1, 0.5)
NUMBERS = st.recursive(
    st.sampled_from([Lfo(1), Lfo(2, 1, 3)]),
    lambda inner: st.one_of(
        st.builds(lambda a, b: a + b, inner, inner),
        st.builds(lambda a, b: b - a, inner, st.floats(-2, 2)),
        st.builds(lambda a: a * Keyframes([(0, 1, "sine"), (1, 2)]), inner),
        st.builds(lambda a: 1 / (a * a + 1), inner),
        st.builds(lambda a, b: a & b | 0.1, inner, inner),
    ),
    max_leaves=4,
)


def test_masks_combine_and_each_follows_the_picture_in_its_own_way():
    left, top = (mask_of(each, FRAME) for each in (LEFT, TOP))
    assert np.array_equal(mask_of(LEFT & TOP, FRAME), left & top)
    assert np.array_equal(mask_of(LEFT | ~TOP, FRAME), left | ~top)
    assert np.array_equal(mask_of(~(LEFT - TOP), FRAME), ~(left & ~top))
    assert difference(mask_of(LEFT * 0.5, FRAME), left / 2) <= 0.5
    frame = placed()
    mirrored = Chain(Transform(mirror=True), showing(Person() & LEFT))(frame)[..., 0]
    assert difference(mirrored, np.minimum(mask_of(Person(), frame)[:, ::-1], mask_of(LEFT, frame))) <= 1


def test_numbers_combine():
    _, *values = Chain()(FRAME, 0.25, also=[Lfo(1) * 4 + 1, 2 - Lfo(1), 1 / Lfo(1), np.float32(3) * Lfo(1), -Lfo(1)])
    assert values == pytest.approx([3, 1.5, 2, 1.5, -0.5])
    with pytest.raises(ParameterError, match="not with 'two'"):
        Lfo(1) * "two"


@pytest.mark.parametrize("before", [Chain(), Transform(mirror=True), Crop(aspect=1)])
def test_a_shape_follows_a_face(before):
    frame = placed()
    mask, (x, y), size = Chain(before, showing(Ellipse(*Face(), 0.2, FaceSize() * 2)))(frame, also=[Face(), FaceSize()])
    assert difference(mask[..., 0], mask_of(Ellipse(x, y, 0.2, 2 * size), mask)) == 0
    assert mask.any()


def test_a_shape_has_keyframes_and_a_key_its_own_ease():
    keys = Keyframes([(0, 0.25, "hold"), (1, 0.5), (2, 0.75)])
    assert [keys(time) for time in (0.9, 1.5)] == [0.25, 0.625]
    assert np.array_equal(
        showing(Rect(keys, 0.5, 0.5, 1))(FRAME, 1.5)[..., 0], mask_of(Rect(0.625, 0.5, 0.5, 1), FRAME)
    )


def test_a_functions_point_follows_the_picture():
    dot = Overlay(flat((255, 0, 0), 8, 8), position=FromFrame(lambda *_: (0.25, 0.5)), scale=0.2)
    assert Chain(Transform(mirror=True), dot)(np.zeros_like(FRAME))[24, 48].tolist() == [255, 0, 0]


def test_text_takes_a_function_of_time():
    frame = flat((0, 0, 0), 180, 320)
    assert np.array_equal(Text(lambda time: f"{time:.1f} s")(frame, 2.5), Text("2.5 s")(frame))


@given(NUMBERS)
def test_any_sum_of_signals_is_saved_and_loaded(number):
    mask = Ellipse(*Face(), number, 0.3) & ~Layer("plain") | Person()
    chain = Chain(Grab("plain"), Vignette(strength=number, mask=mask))
    again = Chain.loads(text := chain.dumps())
    assert again.dumps() == text
    assert again.passes[1].mask == mask == pickle.loads(pickle.dumps(mask))
    assert Chain()(FRAME, 0.3, also=[again.passes[1].strength])[1] == Chain()(FRAME, 0.3, also=[number])[1]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('{ signal = "multipy", of = [1, 2] }', "Did you mean 'multiply'"),
        ('{ signal = "add", of = [1] }', "takes 2, not 1"),
        ('{ signal = "rect", of = [1] }', "needs `of`"),
        ('{ signal = "add", of = ["@nothing", 1] }', "no signal @nothing"),
        ('{ signal = "not", of = [' * 20 + '"@lfo:1"' + "] }" * 20, "nested deeper"),
    ],
)
def test_a_mistaken_table_is_named(table, message):
    with pytest.raises(ParameterError, match=message):
        Chain.loads(f'\ufeffversion = 4\r\n[[pass]]\r\neffect = "invert"\r\nopacity = {table}')


# Seeing inside


def test_steps_give_each_pass_with_its_picture():
    chain = Chain(Invert(), Crop(aspect=1), Grayscale(enabled=False), ArrayPass(half_and_grey))
    passes, shown = zip(*chain.steps(FRAME), strict=True)
    assert all(a is b for a, b in zip(passes, chain.passes, strict=True))
    expected = 255 - FRAME, 255 - FRAME[:, 8:56], 255 - FRAME[:, 8:56], chain(FRAME)
    assert all(map(np.array_equal, shown, expected))


def test_a_sheet_of_steps():
    Image.fromarray(flat((200, 0, 0), 90, 160)).save("in.png")
    run("compare in.png sheet.png --steps invert grayscale")
    colours = {tuple(each) for each in read_picture("sheet.png").reshape(-1, 3).tolist()}
    assert {(200, 0, 0), (55, 255, 255), tuple(Grayscale()(flat((55, 255, 255)))[0, 0].tolist())} <= colours


def test_a_shaders_name_is_in_errors_profiles_and_files():
    named = ShaderPass("vec4 effect(vec4 c, vec2 uv) { return c.bgra; }", name="swap", mask=Person())
    profile = Chain(named, ArrayPass(paint_corner)).profile(placed(), frames=2)
    assert {"signal: Person", "python: paint_corner"} <= set(profile)
    assert any("swap" in step for step in profile)
    assert "swap" in Chain.loads(Chain(named).dumps()).explain(io.StringIO())
    with pytest.raises(ShaderError, match="broken:1"):
        ShaderPass("vec4 effect(vec4 c, vec2 uv) { return nothing; }", name="broken")(FRAME)


# Other libraries, and few of them


@pytest.mark.parametrize("name", ["out.exr", "out%d.exr", "out.png", "out.tiff"])
def test_a_loops_floats_keep_their_levels(name):
    ramp = np.tile(np.linspace(0, 1.6 if "exr" in name else 1, 1024, dtype=np.float32)[:, None], (16, 1, 3))
    render(Chain(), [ramp, ramp] if "%" in name else ramp, name)
    back = read_picture(name.replace("%d", "2"))
    assert np.abs(back / (65535 if back.dtype == np.uint16 else 1) - ramp).max() < 1e-4


def test_arrays_need_only_numpy_pyopengl_and_glfw():
    script = """
import sys
class Only:
    def find_spec(self, name, *_):
        top = name.partition(".")[0]
        if top not in {*sys.stdlib_module_names, "numpy", "OpenGL", "glfw", "postfx"} and not top.startswith("_"):
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, Only())
import numpy as np, postfx
from postfx.passes import Bloom, Invert
from postfx.signals import Rect
frame = np.zeros((36, 64, 3), np.uint8)
postfx.look("vhs")(frame)
print(postfx.Chain(Bloom(), postfx.ArrayPass(lambda f, t: f + 5), Invert(mask=Rect(0.5, 0.5, 2, 2)))(frame).max())
"""
    assert python(script).strip() == "250"
