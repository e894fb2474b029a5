"""@track, on patches that are pasted along known paths."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from portraits import picture, showing
from postfx import Chain, ParameterError, read_frames, render
from postfx.passes import Blur, Overlay, Reframe, Transform
from postfx.signals import Ellipse, Track
from support import checksums, flat, pictures, run
from ways import WAYS

WIDTH, HEIGHT, RATE = 320, 180, 30
PLATE = cv2.putText(
    np.full((24, 64, 3), 230, np.uint8), "K7 42X", (2, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (20,) * 3, 2
)
WALL = cv2.resize(picture("rocket.jpg"), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)


def pasted(x, y, scale=1.0, degrees=0.0):
    """The frame, and where the plate is."""
    place = cv2.getRotationMatrix2D((31.5, 11.5), degrees, scale)
    place[:, 2] += x - 32, y - 12
    cover = cv2.warpAffine(np.ones((24, 64), np.float32), place, (WIDTH, HEIGHT))
    frame = cv2.warpAffine(PLATE, place, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    return np.uint8(WALL + cover[..., None] * (frame - np.float32(WALL))), cover > 0.5


def film(path):
    frames, plates = zip(*(pasted(*pose) for pose in path), strict=True)
    return list(frames), np.array(plates)


def box(x, y, at=0.0):
    return Track(x / WIDTH, 1 - y / HEIGHT, 64 / WIDTH, 24 / HEIGHT, at)


def masks(track, frames):
    render(Chain(), frames, "in.mkv", codec="ffv1", fps=RATE, overwrite=True)
    return np.array([frame[..., 0] > 127 for _, frame in read_frames("in.mkv", showing(track))])


def assert_covered(found, plates, most=1.7):
    for number, (mask, plate) in enumerate(zip(found, plates, strict=True)):
        assert (plate & ~mask).sum() <= 0.01 * plate.sum(), number
    assert np.median(found.sum((1, 2)) / np.maximum(plates.sum((1, 2)), 1)) < most


def wandering(count):
    return [
        (160 + 90 * np.sin(n / 17), 90 + 40 * np.sin(n / 11), 1 + 0.35 * np.sin(n / 29), 25 * np.sin(n / 23))
        for n in range(count)
    ]


@pytest.mark.parametrize("way", WAYS)
def test_it_follows_place_size_and_turn(way):
    frames, plates = film(wandering(30))
    assert_covered(WAYS[way](showing(box(160, 90)), frames)[..., 0] > 127, plates)


@pytest.mark.slow
def test_it_does_not_drift_over_a_thousand_frames_of_noise_and_changing_light():
    (frames, plates), rng = film(wandering(1000)), np.random.default_rng(0)
    lit = [
        np.uint8((each * (0.7 + 0.3 * np.cos(n / 40)) + rng.normal(0, 4, each.shape)).clip(0, 255))
        for n, each in enumerate(frames)
    ]
    found = masks(box(160, 90), lit)
    assert_covered(found, plates)
    assert_covered(found[-50:], plates[-50:])


def test_it_survives_motion_blur():
    path = [(160 + 100 * np.sin(n / 5), 90) for n in range(40)]
    blurred = [
        np.uint8(
            np.mean(
                [pasted(160 + 100 * np.sin((n + d) / 5) if n else 160, 90)[0] for d in np.linspace(-0.25, 0.25, 7)], 0
            )
        )
        for n in range(40)
    ]
    assert_covered(masks(box(160, 90), blurred), film(path)[1], most=2)


def test_it_grows_behind_something_and_goes_on_after():
    frames, plates = film([(50 + 4 * n, 90) for n in range(58)])
    for frame in frames:
        frame[:, 110:215] = 90
    plates[:, :, 110:215] = False
    found = masks(box(50, 90), frames)
    assert_covered(found, plates, most=400)
    assert found[28].sum() > 2 * found[0].sum() > 1.5 * found[-1].sum()


def test_it_is_empty_once_the_thing_has_left_and_finds_it_again():
    path = [(200 + 8 * n, 60) for n in range(30)] + [(-80 + 8 * n, 120) for n in range(30)]
    frames, plates = film(path)
    found = masks(box(200, 60), frames)
    assert_covered(found, plates, most=3)
    assert not found[23:33].any()


def test_a_render_says_when_it_was_lost_in_the_middle_and_it_ends_at_a_cut():
    frames = film([(160, 90)] * 15)[0] + [WALL] * 70
    render(Chain(), frames, "in.mkv", codec="ffv1", fps=RATE)
    text = run("render in.mkv out.mkv -e blur:mask=@track:0.5,0.5,0.2,0.133")
    assert "was lost in the middle of the picture at 0.5 s" in text
    other = cv2.resize(picture("astronaut.png"), (WIDTH, HEIGHT))
    found = masks(box(160, 90, at=0.4), [other] * 5 + frames[:15] + [other] * 5)
    assert found.any(axis=(1, 2)).tolist() == [False] * 5 + [True] * 15 + [False] * 5


def test_it_works_backward_and_a_cut_or_split_render_has_the_same_pixels():
    frames, plates = film([(40 + 3 * n, 60 + n) for n in range(75)])
    track = box(160, 100, at=40 / RATE)
    assert_covered(masks(track, frames), plates)
    chain = Chain(Blur(mask=track), Overlay("red", position=track, scale=0.05))
    render(chain, "in.mkv", "whole.mkv", codec="ffv1")
    render(chain, "in.mkv", "early.mkv", codec="ffv1", start=0.5, duration=0.5)
    render(chain, "in.mkv", "late.mkv", codec="ffv1", start=2)
    with ThreadPoolExecutor(2) as pool:
        assert not render(chain, "in.mkv", "split.mkv", codec="ffv1", jobs=2, executor=pool).notices
    whole = checksums("whole.mkv")
    assert (checksums("early.mkv"), checksums("late.mkv"), checksums("split.mkv")) == (whole[15:30], whole[60:], whole)
    assert pictures("whole.mkv")[10, 70, 70].tolist() == [255, 0, 0]


def test_it_is_a_point_follows_a_mirror_combines_and_is_saved():
    frames, _ = film([(100 + 5 * n, 90) for n in range(30)])
    track = box(100, 90)
    chain = Chain.loads(Chain(Transform(mirror=True), showing(Ellipse(*track, 0.02, 0.02) & track)).dumps())
    assert np.argwhere(WAYS["file"](chain, frames)[-1, ..., 0]).mean(0) == pytest.approx((89.5, 319.5 - 245), abs=1)
    upright = WAYS["file"](Reframe("9:16", follow=track), frames)
    edges = [
        cv2.matchTemplate(whole, part, cv2.TM_SQDIFF).argmin() for whole, part in zip(frames, upright, strict=True)
    ]
    assert all(edge < 100 + 5 * n < edge + 102 for n, edge in enumerate(edges))


def test_a_box_with_nothing_to_follow_is_refused():
    with pytest.raises(ParameterError, match=r"@track:0.5,0.5,0.2,0.2: there is nothing to follow"):
        Blur(mask=Track(0.5, 0.5, 0.2, 0.2))(flat((90, 90, 90), 180, 320))
    with pytest.raises(ParameterError, match="not pixels"):
        Track(300, 200, 64, 24)
    with pytest.raises(ParameterError, match="the film ends before 9 s"):
        masks(box(160, 90, at=9), [WALL] * 3)
