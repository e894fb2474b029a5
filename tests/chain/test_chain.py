import pickle
from dataclasses import dataclass

import cv2
import numpy as np
import pytest

from postfx import Chain, Effect, FrameError, Material, Number, ParameterError, Pass, ShaderPass, blit, param
from postfx.gl.api import gl
from postfx.passes import Bloom, Invert, MatrixRain, Sharpen, Text, Trails, Vignette
from support import difference, ffmpeg, flat, noise

GAIN = "uniform float k; vec4 effect(vec4 c, vec2 uv) { return vec4(c.rgb * k, c.a); }"
SHOW = "uniform sampler2D picture; vec4 effect(vec4 c, vec2 uv) { return texture(picture, uv); }"


@dataclass
class Gain(Pass):
    k: Number = param(0.5, 0, 4, "Gain.")

    def on_render_image(self, src, dst):
        blit(src, dst, Material(GAIN), k=self.value("k"))


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("precision", ["8bit", "float"])
@pytest.mark.parametrize(("dtype", "top"), [(np.uint8, 255), (np.uint16, 65535), (np.float32, 1)])
def test_an_array_comes_back_as_it_went_in(dtype, top, precision, channels):
    frame = (np.random.default_rng(0).random((7, 13, channels)) * top).astype(dtype)
    result = Chain(Invert(), Invert(), Invert(), precision=precision, fuse=False)(frame)
    assert (result.dtype, result.shape) == (frame.dtype, frame.shape)
    assert difference(result[..., :3], top - frame[..., :3]) < 1e-6
    assert np.array_equal(result[..., 3:], frame[..., 3:])
    assert np.array_equal(Chain()(frame), frame)


@pytest.mark.parametrize(
    "view", [np.s_[::-1], np.s_[:, ::2], np.s_[3:9, 5:20], np.s_[..., ::-1], np.s_[..., :3], np.s_[:1, :1]]
)
def test_any_strides_are_accepted_and_nothing_is_overwritten(view):
    frame = noise(channels=4)[view]
    frame.flags.writeable = False
    chain = Chain(Invert())
    result = chain(frame)
    chain(np.zeros_like(frame))
    assert np.array_equal(result[..., :3], 255 - frame[..., :3])


def test_grey_comes_back_as_rgb():
    grey = noise()[..., 0]
    assert np.array_equal(Chain(Invert())(grey), np.dstack([255 - grey] * 3))


def test_bgr_order_is_taken_and_returned():
    red_only = Chain(ShaderPass("vec4 effect(vec4 c, vec2 uv) { return vec4(c.r, 0, 0, 1); }"))
    assert difference(red_only(flat((1, 2, 3)), order="bgr"), (0, 0, 3)) == 0


@pytest.mark.parametrize(
    "frame", [None, [[1]], np.zeros((4, 4, 3)), np.zeros(4, "u1"), np.zeros((4, 4, 2), "u1"), np.zeros((0, 4, 3), "u1")]
)
def test_a_wrong_array_is_named(frame):
    with pytest.raises(FrameError, match=r"NumPy array|dtype|shape"):
        Chain(Invert())(frame)


@pytest.mark.parametrize("fuse", [True, False])
@pytest.mark.parametrize("first", [ShaderPass(GAIN, k=4), Gain(4)])
@pytest.mark.parametrize("frame", [flat((128,) * 3), np.full((2, 2, 3), 128 / 255, np.float32)])
def test_8bit_clamps_after_each_pass_and_float_does_not(first, fuse, frame):
    def level(precision):
        result = Chain(first, ShaderPass(GAIN, k=0.25), precision=precision, fuse=fuse)(frame)
        return round(float(result[0, 0, 0]) * (255 if frame.dtype == np.float32 else 1))

    assert (level("8bit"), level("float")) == (64, 128)


BLENDS = {
    "normal": lambda a, b: b, "add": np.add, "multiply": np.multiply, "subtract": np.subtract, "lighten": np.maximum,
    "darken": np.minimum, "screen": lambda a, b: 1 - (1 - a) * (1 - b), "difference": lambda a, b: abs(a - b),
    "overlay": lambda a, b: np.where(a > 0.5, 1 - 2 * (1 - a) * (1 - b), 2 * a * b),
}  # fmt: skip


@pytest.mark.parametrize("blend", BLENDS)
@pytest.mark.parametrize("kind", [lambda **k: ShaderPass(GAIN, k=0.5, **k), Gain, lambda **k: Chain(Gain(), **k)])
def test_every_kind_of_pass_blends_fades_and_masks(kind, blend):
    frame, mask = noise(), noise(seed=1)[..., 0]
    a = frame / 255
    expected = a + (BLENDS[blend](a, a / 2) - a) * 0.6 * mask[..., None] / 255
    assert difference(Chain(kind(blend=blend, opacity=0.6, mask=mask))(frame), 255 * expected.clip(0, 1)) <= 1.1


def test_parameters_change_and_animate_with_no_new_program(monkeypatch):
    gain = ShaderPass(GAIN, k=1)
    chain = Chain(gain)
    chain(noise())
    created, create = [], gl.CreateProgram
    monkeypatch.setattr(gl, "CreateProgram", lambda: created.append(1) or create())
    gain.k, gain.opacity = (lambda t: t / 4), 0.5
    assert [chain(flat((200,) * 3), t)[0, 0, 0] for t in (0, 1, 2)] == [100, 125, 150]
    assert not created
    gain.enabled = False
    assert chain(flat((200,) * 3))[0, 0, 0] == 200


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Bloom(intensty=1), "Did you mean 'intensity'"),
        (lambda: Bloom(intensity=-1), "from 0 to 20, not -1"),
        (lambda: Bloom(intensity=float("nan")), "not nan"),
        (lambda: Bloom(tint=(255, 0, 0)), "from 0 to 1"),
        (lambda: Bloom(blend="scren"), "Did you mean 'screen'"),
        (lambda: Bloom(mask="absent.png"), "no file"),
        (lambda: MatrixRain(seed=1.5), "whole number"),
        (lambda: setattr(Bloom(), "radius", "wide"), "'radius' takes a number"),
        (lambda: Chain(Bloom(radius=lambda t: "wide"))(noise(), 2), "bloom at 2 s"),
        (lambda: setattr(ShaderPass(GAIN), "kk", 1), "Did you mean 'k'"),
        (lambda: Chain(Bloom), r"Write Bloom\(\)"),
        (lambda: Chain(*[Invert()] * 257), "at most 256"),
        (lambda: Chain(precision="half"), "'8bit' or 'float'"),
        (lambda: Chain()(noise(), float("inf")), "'time'"),
    ],
)
def test_a_wrong_value_is_named(make, message):
    with pytest.raises(ParameterError, match=message):
        make()


def test_an_effect_can_be_declared_with_plain_types_and_used_as_a_step():
    @dataclass
    class Dim(Effect):
        k: float = param(0.5, 0, 1, "Gain.")

        def shader(self):
            return GAIN

    class Wrapper(Pass):
        def on_render_image(self, src, dst):
            Dim(k=0.25).on_render_image(src, dst)

    assert difference(Chain(Dim(), Wrapper())(flat((200, 80, 0))), (25, 10, 0)) == 0


def test_a_used_chain_pickles():
    chain = Chain(
        MatrixRain(rows=9), Chain(Vignette(), opacity=0.5), ShaderPass(GAIN, k=0.9), Gain(), precision="float"
    )
    expected = chain(noise(), 1)
    assert np.array_equal(pickle.loads(pickle.dumps(chain))(noise(), 1), expected)


def test_a_sampler_takes_an_array_a_picture_or_a_video():
    picture = noise()
    cv2.imwrite("p.png", picture[..., ::-1])
    for value in (picture, "p.png", lambda t: picture):
        assert np.array_equal(Chain(ShaderPass(SHOW, picture=value))(flat((0, 0, 0))), picture)
    ffmpeg("-f lavfi -i color=s=8x8:r=10:d=12,format=gbrp,geq=r=2*N:g=0:b=0 -c:v ffv1 count.mkv")
    chain = Chain(ShaderPass(SHOW, picture="count.mkv"))
    assert [chain(noise(), t)[0, 0, 0] // 2 for t in (0, 0.35, 9.9, 0.1, 12.2, 11.95, 36.5)] == [0, 3, 99, 1, 2, 119, 5]


def test_an_array_that_is_drawn_on_between_frames_is_read_again():
    mask = np.zeros((36, 64), np.uint8)
    chain = Chain(Invert(mask=mask))
    assert chain(flat((0, 0, 0))).max() == 0
    mask[:18] = 255
    assert np.array_equal(chain(flat((0, 0, 0)))[..., 0], mask)


class Counter(Pass):
    keeps_history = True

    def on_render_image(self, src, dst):
        blit(self.previous_output(src), dst, Material("vec4 effect(vec4 c, vec2 uv) { return c + 10.0 / 255.0; }"))


@pytest.mark.parametrize(
    "counter", [Counter(), ShaderPass("vec4 effect(vec4 c, vec2 uv) { return previous(uv) + 10.0 / 255.0; }")]
)
@pytest.mark.usefixtures("either_path")
def test_a_pass_sees_its_own_previous_output(counter):
    chain = Chain(counter, Invert())
    assert [255 - chain(noise(), t)[0, 0, 0] for t in (0, 1, 2, 0.5)] == [10, 20, 30, 10]
    chain.reset()
    assert chain(noise(), 9)[0, 0, 0] == 245


@pytest.mark.usefixtures("either_path")
def test_one_pass_used_twice_has_two_histories():
    trails = Trails(half_life=1)
    twice, apart = Chain(trails, Invert(), trails), Chain(Trails(half_life=1), Invert(), Trails(half_life=1))
    for t in range(3):
        assert np.array_equal(twice(noise(seed=t), t), apart(noise(seed=t), t))


def test_profile_names_each_step():
    profile = Chain(Invert(), Vignette(), Sharpen()).profile(noise(), frames=2)
    assert list(profile)[:4] == ["upload", "draw 1: invert + vignette", "draw 2: sharpen", "read back"]
    assert all(milliseconds > 0 for milliseconds in profile.values())


def test_a_colour_may_have_its_css_name():
    assert Text(text="a", color=" Orange").color[:3] == (1, 165 / 255, 0)
    with pytest.raises(ParameterError, match="a name such as white"):
        Text(text="a", color="oragne")
