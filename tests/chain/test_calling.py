"""Calling a chain, or a pass alone, with what other libraries hold their pictures in."""

import gc
import inspect
import pickle
import pydoc
import runpy
import weakref
from dataclasses import dataclass

import array_api_strict as xp
import jedi
import numpy as np
import pytest
from PIL import Image

from portraits import picture
from postfx import Chain, Effect, FrameError, Number, ParameterError, ShaderPass, param
from postfx.passes import Bloom, Crop, Crt, Invert, Trails
from support import ROOT, difference, flat, noise, python

PHOTO = Image.fromarray(picture("astronaut.png")[:90, 150:270])
CLOCK = "vec4 effect(vec4 c, vec2 uv) { return vec4(c.rg, time / 255.0, 1); }"


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "LA", "1", "P", "PA", "CMYK", "YCbCr", "HSV", "RGBX"])
def test_a_pil_image_comes_back_as_one(mode):
    image = (PHOTO.convert("P") if mode == "PA" else PHOTO).convert(mode)
    result = Invert()(image)
    assert (type(result), result.mode) == (Image.Image, "RGBA" if mode.endswith("A") else "RGB")
    assert np.array_equal(np.asarray(result)[..., :3], 255 - np.asarray(image.convert("RGB")))


def test_a_pil_image_keeps_its_depth_transparency_and_tags():
    assert difference(np.asarray(Invert()(Image.fromarray(np.full((4, 4), 55 * 257, np.uint16)))), 200) == 0
    palette = PHOTO.convert("P")
    palette.info |= {"transparency": palette.getpixel((0, 0)), "dpi": (300, 300), "icc_profile": b"profile"}
    result = Invert()(palette)
    assert (result.getpixel((0, 0))[3], result.info) == (0, {"dpi": (300, 300), "icc_profile": b"profile"})


class OnlyArray:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


class OnGpu:
    def __dlpack__(self, **_):
        raise BufferError

    def __dlpack_device__(self):
        return 2, 0


def test_a_tensor_on_another_device_is_fetched_and_comes_back_there():
    class Elsewhere(OnGpu):
        """The standard's test library has devices, but tells DLPack that each is the processor."""

        device = xp.Device("device1")

        def __array_namespace__(self):
            return xp

        def __dlpack__(self, dl_device=None, **options):
            return noise().__dlpack__(**options) if dl_device == (1, 0) else super().__dlpack__()

    result = Invert()(Elsewhere())
    assert result.device == Elsewhere.device
    assert np.array_equal(result.to_device(xp.Device()), 255 - noise())


def test_a_tensor_comes_back_in_its_own_library():
    result = Invert()(xp.asarray(noise()))
    assert type(result) is type(xp.asarray(0))
    assert np.array_equal(np.from_dlpack(result), 255 - noise())
    assert np.array_equal(Invert()(OnlyArray(noise())), 255 - noise())


def test_a_function_may_give_a_number_as_a_tensor():
    assert difference(Invert(opacity=lambda t: xp.asarray(0.2))(flat((0, 0, 0))), 51) == 0


def test_half_floats_stay_half_floats():
    result = Invert()(np.float16(noise() / 255))
    assert result.dtype == np.float16
    assert difference(result * 255.0, 255 - noise()) < 0.3


@pytest.mark.parametrize(
    "wrap", [Image.fromarray, xp.asarray, OnlyArray, lambda m: np.float16(m / 255), lambda m: m[None], lambda m: m > 0]
)
@pytest.mark.parametrize("is_function", [False, True])
def test_each_serves_as_a_mask(wrap, is_function):
    mask = np.uint8(255 * (noise()[..., 0] > 127))
    result = Invert(mask=(lambda t: wrap(mask)) if is_function else wrap(mask))(flat((0, 0, 0)))
    assert np.array_equal(result[..., 0], mask)


@pytest.mark.parametrize("times", [[1, 5, 9], np.array([1.0, 5, 9]), xp.asarray([1, 5, 9]), range(1, 10, 4), 7])
def test_a_batch_with_channels_first_has_a_time_for_each_frame(times):
    frames = np.stack([noise(), 255 - noise(), noise() // 2])
    result = Chain(ShaderPass(CLOCK), Crop(left=0.5))(frames.transpose(0, 3, 1, 2), times, layout="chw")
    assert (result.shape, result.flags.c_contiguous) == ((3, 3, 36, 32), True)
    assert np.array_equal(result[:, 1], frames[:, :, 32:, 1])
    assert result[:, 2, 0, 0].tolist() == ([7] * 3 if isinstance(times, int) else [1, 5, 9])


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (noise().transpose(2, 0, 1), {}, 'layout="chw"'),
        (noise(), {"layout": "chw"}, "channels before the rows"),
        (noise(), {"layout": "nchw"}, "'layout' takes"),
        (noise(), {"time": [1, 2]}, "a number of seconds"),
        (noise()[None], {"time": [1, 2]}, "1 frames, and 2 times"),
        (noise()[None][:0], {}, "not empty"),
        (PHOTO, {"order": "bgr"}, "PIL image has its own"),
        (OnGpu(), {}, "^The frame, a OnGpu, cannot be read as an array"),
        ("photo.jpg", {}, "not str"),
    ],
    ids=range(9),
)
def test_what_is_wrong_is_named(frame, settings, message):
    with pytest.raises((FrameError, ParameterError), match=message):
        Invert()(frame, **settings)


def test_no_library_is_imported_for_this():
    code = "import sys, numpy, postfx.passes as p; p.Invert()(numpy.zeros((2, 2), 'f2')); print(*sys.modules)"
    assert not {"torch", "PIL", "cv2", "av", "IPython", "ipywidgets"} & set(python(code).split())


def test_a_pass_that_is_called_keeps_its_history_and_is_freed_at_once():
    trails, chain = Trails(), Chain(Trails())
    for time, frame in enumerate([noise(), flat((0, 0, 0))]):
        assert np.array_equal(result := trails(frame, time / 10), chain(frame, time / 10))
    assert result.any()
    assert pickle.loads(pickle.dumps(trails)) == trails
    gc.disable()
    try:
        (crt := Crt())(noise())
        gone = weakref.ref(crt)
        del crt
        assert gone() is None
    finally:
        gc.enable()


def test_help_shows_the_parameters():
    @dataclass
    class Wash(Effect):
        amount: Number = param(0.5, 0, 1, "How far.")

    assert str(inspect.signature(Bloom)).startswith("(intensity: Number = 1.0, threshold: Number = 0.65")
    assert "fuse" in inspect.signature(Chain).parameters
    for kind, text in ((Bloom, "How much light is added."), (Wash, "How far.")):
        assert text in inspect.getdoc(kind)
        assert text in pydoc.render_doc(kind).partition("Method resolution")[0]


def test_an_editor_shows_them_too(tmp_path):
    assert runpy.run_path(str(ROOT / "docs/generate.py"))["stub"]() == (ROOT / "passes/__init__.pyi").read_text()
    (tmp_path / "postfx").mkdir()
    for path in (*(ROOT / "postfx").iterdir(), ROOT / "passes"):  # as a wheel lays them out
        (tmp_path / "postfx" / path.name).symlink_to(path)
    (found,) = jedi.Script("from postfx.passes import Bloom\nBloom(", project=jedi.Project(tmp_path)).get_signatures()
    assert {"intensity", "radius"} <= {each.name for each in found.params}
    assert "How much light is added." in found.docstring()
