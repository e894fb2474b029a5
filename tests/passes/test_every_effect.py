import ast
import hashlib
import pickle
from pathlib import Path

import numpy as np
import pytest

import postfx
from portraits import crowd
from postfx import Chain, look
from postfx.chain.names import effects, looks
from postfx.graph.description import describe
from postfx.media.reading.testcard import TestCard as Card
from postfx.parameters.parameter import declared_parameters
from postfx.passes import Invert, Vignette
from support import ACTIVE, ROOT, difference, noise, psnr, python

every_effect = pytest.mark.parametrize("name", effects())
FRAME = np.dstack([Card(96, 54)(1.0), np.full((54, 96), 200, np.uint8)])


def active(name, **more):
    return effects()[name](**ACTIVE.get(name, {}), **more)


def premultiplied(picture):
    return np.dstack([picture[..., :3] * picture[..., 3:], picture[..., 3]])


def frame_for(name):
    if name not in ("hide_faces", "sticker"):
        return FRAME
    return np.dstack([crowd((96, 54), [("astronaut.png", 48, 27, 32, 0)])[0], FRAME[..., 3]])


def drawn(name, **more):
    frame = frame_for(name)
    chain = Chain(active(name, **more), precision="float")
    earlier = [frame[::-1]]
    if chain.passes[0].purpose == "Motion" and name != "datamosh":  # which would feed on its own mix
        moves = ((3, 0.7), (-2, 1), (2, 0.8), (-3, 0.7))
        earlier = [np.roll(FRAME, x, 1) * (gain, gain, gain, 1) + noise(54, 96, 4, x + 3) // 32 for x, gain in moves]
    for n, each in enumerate(earlier):
        chain(np.float32(each / 255), 1.4 + n / 40)
    return chain(np.float32(frame / 255), 1.5)


@pytest.mark.parametrize("name", [name for name in effects() if name != "grab"])  # which is meant to change nothing
def test_each_effect_does_something_and_gives_finite_numbers(name):
    result = drawn(name)
    assert np.isfinite(result).all()
    assert result.shape != FRAME.shape or difference(result, frame_for(name) / 255) > 0.05
    assert result[..., :3].std() > 0.02


@every_effect
def test_opacity_and_a_mask_scale_the_change(name):
    frame, whole, none = np.float32(frame_for(name) / 255), drawn(name), drawn(name, mask=(0, 0, 0))
    assert np.array_equal(drawn(name, opacity=0), frame)
    assert np.array_equal(none, frame) or none.shape == whole.shape != frame.shape
    none, whole = premultiplied(none), premultiplied(whole)
    assert difference(premultiplied(drawn(name, opacity=0.25)), none + 0.25 * (whole - none)) < 1e-3


@pytest.mark.slow
def test_another_process_draws_the_same_pictures():
    code = """
import hashlib, pickle, postfx
frame, passes = pickle.load(open("effects.pickle", "rb"))
for each in passes:
    print(hashlib.md5(postfx.Chain(each)(frame, 1.5)).hexdigest())"""
    passes = list(map(active, effects()))
    Path("effects.pickle").write_bytes(pickle.dumps((FRAME, passes)))
    assert python(code).split() == [hashlib.md5(Chain(each)(FRAME, 1.5)).hexdigest() for each in passes]


@every_effect
def test_fused_agrees_with_unfused(name):
    frame = frame_for(name)
    fused, apart = (
        Chain(Vignette(), active(name), Invert(), precision="float", fuse=fuse)(frame, 1.5) for fuse in (True, False)
    )
    assert difference(fused, apart) <= 2
    assert psnr(fused, apart) > 48


@pytest.mark.slow
@every_effect
def test_tiny_frames_odd_sizes_and_the_ends_of_each_range_are_finite(name):
    instance = active(name)
    chain = Chain(instance, precision="float")
    frames = [np.float32(noise(*size, 4) // 85 / 3) for size in ((1, 1), (19, 33), (33, 2))]
    assert all(np.isfinite(chain(frame, 1.5)).all() for frame in frames)
    for key, parameter in declared_parameters(type(instance)).items():
        before = getattr(instance, key)
        for value in parameter.choices or {parameter.minimum, parameter.maximum} - {None}:
            setattr(instance, key, value)
            assert all(np.isfinite(chain(frame, 1.5)).all() for frame in frames), (key, value)
        setattr(instance, key, before)


@every_effect
def test_alpha_survives(name):
    alpha = Chain(active(name))(frame_for(name), 1.5)[..., 3]
    assert np.median(alpha) == 200
    assert (
        np.ptp(alpha) == 0
        or active(name).makes_alpha()
        or name in ("overlay", "spectrum", "subtitles", "text", "transform")
    )


@pytest.mark.parametrize("mixing", [{}, {"opacity": 0.5, "blend": "screen"}], ids=["plain", "mixed"])
@pytest.mark.parametrize("name", [*effects(), *looks()])
def test_the_colour_under_alpha_0_never_shows(name, mixing):
    results = []
    for hidden in ((0, 0, 0, 0), (0, 255, 0, 0)):
        frame = frame_for(name).copy()
        frame[10:40, 48:], frame[::7, ::5] = hidden, hidden
        chain = Chain(active(name, **mixing) if name in effects() else look(name, **mixing))
        chain(frame[:, ::-1], 1.4)
        results.append(premultiplied(chain(frame, 1.5) / 255))
    assert difference(*results) <= 1.01 / 255


@pytest.mark.parametrize("name", ["blur", "resize", "tilt_shift", "overlay", "trails"])
@pytest.mark.parametrize("either_path", ["hardware"], indirect=True)
def test_16_bits_stay_16_bits_on_the_hardware_path(name, either_path):
    ramp = np.tile(np.linspace(32768, 65535, 2048).astype(np.uint16)[None, :, None], (16, 1, 3))
    settings = {"blur": {"sigma": 1}, "resize": {"width": 2048, "height": 8}, "overlay": {"image": ramp}}
    result = effects()[name](**settings.get(name, {}))(ramp)
    assert len(set(result[4, 64:-64, 0])) > 1900


@pytest.mark.parametrize(
    "effect",
    [
        *map(active, effects()),
        *(effects()["tutorial"](step=n) for n in (20, 21)),
        effects()["rain"](jitter=0),
    ],
    ids=lambda effect: describe(effect).label,
)
def test_motion_after_a_day_is_as_smooth_as_at_first(effect, software_path):
    """A float32 clock would by then tick every 8 ms: nothing would move, and then everything would."""
    chain = Chain(effect, precision="float")

    def steps(start):
        chain.reset()
        pictures = [chain(np.float32(FRAME / 255), start + n * 0.002) for n in range(9)]
        return np.abs(np.diff(pictures, axis=0)).mean(axis=(1, 2, 3))

    early, late = steps(0.31), steps(86_400.31)
    rounding = 1e-10  # a few pixels' last bit, which on a GPU comes and goes in a picture that stands still
    assert (late > rounding).sum() >= (early > rounding).sum() - 1
    assert np.median(late) <= 4 * np.median(early) + 1e-6


@pytest.mark.parametrize(
    "name", ["bloom", "blur", "tilt_shift", "god_rays", "trails", "pixelate", "lens_blur", "halation"]
)
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, -5])
def test_one_bad_pixel_does_not_spread(name, bad):
    frame = np.full((54, 96, 3), 0.3, np.float32)
    frame[20, 20] = bad
    chain = Chain(effects()[name](), precision="float")
    for result in (chain(frame, 0), chain(frame, 0.1)):
        assert np.isfinite(result).all()
        assert result[-1, -1].min() > 0.25


def test_the_built_ins_use_only_what_postfx_exports():
    for path in (ROOT / "passes").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and (
                node.level > len(path.relative_to(ROOT).parts) - 1 or (node.module or "").startswith("postfx")
            ):
                public = {"postfx": {*postfx.__all__, "easing"}, "postfx.signals": set(postfx.signals.__all__)}
                assert {alias.name for alias in node.names} <= public[node.module], path


def test_a_plug_in_is_found_by_name(tmp_path):
    (tmp_path / "mine.py").write_text("import postfx\nclass AllRed(postfx.Effect): pass")
    (tmp_path / "mine.frag").write_text("vec4 effect(vec4 c, vec2 uv) { return vec4(1, 0, 0, 1); }")
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1")
    (info / "entry_points.txt").write_text("[postfx.passes]\nred = mine:AllRed\nbroken = absent")
    code = "import numpy, postfx.chain.registry as r, postfx; print(postfx.Chain(r.parse_effect('all_red'))(numpy.zeros((1, 1), 'u1')))"
    assert python(code) == "[[[255   0   0]]]"
