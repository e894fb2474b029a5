"""Effects that add light or marks, on what a webcam sees."""

import numpy as np
import pytest

from portraits import picture
from postfx import Chain
from postfx.chain.registry import parse_effect
from postfx.media.reading.testcard import TestCard as Card
from support import flat

LUMA = np.array([0.2126, 0.7152, 0.0722])
MARKS = ["matrix_rain", "digit_matrix", "rain"]
GREY = flat((217,) * 3, 360, 640)


def drawn(effects, frame, **settings):
    return Chain(*map(parse_effect, effects.split()), **settings)(frame, 1.0)


def clipped(frame):
    return (frame >= 255).any(axis=2).mean()


@pytest.mark.parametrize("portrait", ["astronaut.png", "grace_hopper.jpg"])
@pytest.mark.parametrize("name", ["bloom", "god_rays"])
def test_light_rolls_off_and_still_shows(name, portrait):
    frame = picture(portrait)
    lit = drawn(name, frame)
    assert clipped(lit) <= clipped(frame) + 0.02 < clipped(drawn(f"{name}:adapt=0", frame))
    assert (lit >= frame).all()
    assert np.percentile(lit - frame, 90) > 15


@pytest.mark.parametrize("name", ["bloom", "god_rays"])
def test_float_precision_keeps_light_above_one(name):
    frame = np.float32(picture("astronaut.png") / 255)
    lit = drawn(name, frame, precision="float")
    assert lit.max() > 1.1
    assert np.array_equal(lit, drawn(f"{name}:adapt=0", frame, precision="float"))


@pytest.mark.parametrize(
    ("effects", "least"), [("matrix_rain bloom", 90), ("digit_matrix", 90), ("rain:pale=false", 60)]
)
def test_marks_read_on_a_bright_wall(effects, least):
    assert np.ptp(np.percentile(drawn(effects, GREY) @ LUMA, [1, 99])) >= least


@pytest.mark.parametrize("wall", [(217, 217, 217), (235, 170, 130)], ids=["grey", "skin"])
@pytest.mark.parametrize("name", MARKS[:2])
@pytest.mark.parametrize("channel", range(3))
def test_marks_keep_their_colour(name, wall, channel):
    frame = flat(wall, 360, 640)
    result = drawn(f"{name}:rows=12,color={','.join(map(str, np.eye(3)[channel]))}", frame)
    change = np.abs(result.astype(int) - frame).sum(axis=2)
    strongest = result[change >= np.percentile(change, 98)].mean(axis=0)
    assert strongest[channel] > 2 * np.delete(strongest, channel).max()


@pytest.mark.parametrize("name", ["bloom", "god_rays", *MARKS])
def test_a_dim_picture_is_as_it_was(name):
    for frame in (Card(640, 360)(1.0), picture("rocket.jpg"), picture("astronaut.png") // 2):
        assert np.abs(drawn(name, frame) - drawn(f"{name}:adapt=0", frame).astype(int)).mean() < 0.5


def test_rain_on_a_bright_wall_shows_and_is_not_dark_scratches():
    darkest, lightest = np.percentile(drawn("rain", GREY) @ LUMA, [1, 99])
    assert darkest > 217 - 30
    assert lightest - darkest > 25
