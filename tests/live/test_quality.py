"""`--quality auto`: the governor on made-up timings, and real runs that are drawn smaller."""

import gc
import itertools
from contextlib import closing

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import outside
from portraits import placed, talking
from postfx import Chain, preview, render
from postfx.live.engine.pacer import Pacer
from postfx.live.quality import Governor, Level, Timing, ladder
from postfx.passes import Background, Blur, ColorGrade, Crop, HideFaces, Resize
from postfx.signals import Frame, Person
from rigs import Camera, jpeg
from support import difference, pictures, run, times
from windows import CORNERS, PICTURE, Watched, corners

HD, INTERVAL = (1280, 720), 1 / 30
SLOW = """vec4 effect(vec4 c, vec2 uv) {
    float x = uv.x + uv.y;
    for (int n = 0; n < 150; n++) x = sin(x + c.r);
    return vec4(c.rgb + 1e-6 * x, 1); }"""


def played(seconds, work, can_spare_model=False):
    """The level at each moment, for a camera at 30 frames a second and frames that take `work(level, moment)`."""
    governor, now, taken, levels = Governor(), 0.0, -1, {}
    governor.start_over(ladder(HD, can_spare_model))
    while now < seconds:
        newest = max(int(now / INTERVAL), taken + 1)
        now, levels[newest * INTERVAL] = max(now, newest * INTERVAL), governor.level
        spent = work(governor.level, now)
        governor.observe(Timing(newest * INTERVAL, spent, newest - taken - 1))
        now, taken = now + spent, newest
    return levels


def changes(levels):
    return [moment for (_, a), (moment, b) in itertools.pairwise(levels.items()) if a != b]


@given(st.floats(0.002, 0.15), st.floats(0, 0.1), st.integers(0, 1000))
def test_it_settles_within_two_seconds_at_a_size_that_keeps_the_rate(full, fixed_share, seed):
    random = np.random.default_rng(seed)

    def usual(level):
        return full * (fixed_share + (1 - fixed_share) * level.scale**2)

    levels = played(15, lambda level, _: usual(level) * random.uniform(0.95, 1.05))
    assert all(usual(level) < 1.05 * INTERVAL for moment, level in levels.items() if moment > 2)
    assert len(changes(levels)) <= 3
    assert full > 0.9 * INTERVAL or not changes(levels)


def test_it_goes_back_up_when_the_machine_is_free_again():
    levels = played(20, lambda level, now: (0.08 if now < 10 else 0.015) * level.scale**2)
    assert min(level.scale for level in levels.values()) < 0.7
    assert {level for moment, level in levels.items() if moment > 12.5} == {Level()}


def test_it_does_not_hunt_where_the_next_size_up_only_seems_to_fit():
    levels = played(120, lambda level, _: 0.05 if level.scale > 0.6 else 0.01)
    assert len([moment for moment in changes(levels) if moment > 20]) <= 4


def test_a_single_long_frame_changes_nothing():
    assert not changes(played(10, lambda _, now: 0.5 if 3 < now < 3.04 else 0.01))


def test_the_picture_stays_whole_where_its_size_is_not_the_trouble():
    levels = played(30, lambda *_: 0.06)
    assert {level for moment, level in levels.items() if moment > 4} == {Level()}


def test_a_model_is_spared_before_the_picture_is():
    levels = played(10, lambda level, _: 0.005 + 0.03 / level.model_every, can_spare_model=True)
    assert list(levels.values())[-1].model_every > 1
    assert list(levels.values())[-1].scale > 0.8


@pytest.fixture
def at_level(monkeypatch):
    return lambda level: monkeypatch.setattr(Pacer, "level", level)


@pytest.mark.parametrize("name", ["out.mkv", "odd.mkv"])
def test_a_recording_keeps_its_size_and_a_blur_its_width(at_level, name):
    stripes = np.tile(np.repeat([0, 255], 40), 16).astype(np.uint8)[None, :, None].repeat(720, 0).repeat(3, 2)
    cv2.imwrite("in.png", stripes)
    chain = Chain(Crop(left=0.25), Resize(width=800 if name == "out.mkv" else 802), Blur(sigma=12))
    at_level(Level(0.5))
    preview(chain, "in.png", window=False, record=name, frames=2)
    recorded, expected = pictures(name)[0], chain(stripes)
    assert recorded.shape == expected.shape
    assert cv2.PSNR(recorded, expected) > 33


def test_faces_are_still_looked_for_in_the_whole_picture(at_level):
    frame = np.full((720, 1280, 3), 120, np.uint8)
    frame[300:420, 600:720] = cv2.resize(cv2.imread(outside.FOLDER / "astronaut.png"), (120, 120), interpolation=3)
    cv2.imwrite("in.png", frame)
    at_level(Level(0.25))
    with closing(Watched(Chain(HideFaces(style="fill", color="#00ff00")), "in.png")) as watched:
        for _ in range(8):
            small = watched.next()
            assert small.shape == (180, 320, 3)
            assert difference(small[80:84, 162:165], (0, 255, 0)) < 30


def test_a_person_stays_when_a_smaller_size_rounds_to_another_shape(at_level, caplog):
    """At three quarters, 3:2 falls just short of the shape from which the wide model is used."""
    render(Chain(), (placed(size=(1080, 720), zoom=2, x=n) for n in range(12)), "in.mp4", fps=30)
    with closing(Watched(Chain(Background("#000000")), "in.mp4")) as watched:
        for level in (Level(), Level(0.75), Level(), Level(0.75, 2)):
            at_level(level)
            for _ in range(6):
                face = cv2.resize(watched.next(), (1080, 720))[220:280, 430:490]
                assert face.mean() > 100
    assert "failed" not in caplog.text


def test_a_spared_model_holds_only_a_few_frames(at_level):
    at_level(Level(1, 3))
    with closing(Watched(Chain(Background()), talking())) as watched:
        watched.next()
        gc.collect()
        gc.disable()
        try:
            for _ in range(60):
                watched.next()
            assert sum(type(each) is Frame for each in gc.get_objects()) < 24
        finally:
            gc.enable()


@pytest.mark.slow
def test_a_carried_mask_shows_no_more_of_the_room_or_of_the_person(at_level):
    portrait = cv2.imread(outside.FOLDER / "astronaut.png")[..., ::-1]
    places = [np.float32([[1.25, 0, 7 * n], [0, 1.25, 0]]) for n in range(12)]
    frames = [cv2.warpAffine(portrait, place, (640, 360), borderMode=cv2.BORDER_REPLICATE) for place in places]

    def shown(each, level):
        """Where the effect, which paints black, left the picture, which is never black."""
        at_level(level)
        name = f"{id(each)}-{level.model_every}.mkv"
        preview(Chain(ColorGrade(lift=0.5), each), iter(frames), fps=10, window=False, record=name)
        return np.array(pictures(name)).min(axis=3) > 100

    for each in (Background(image="#000000"), ColorGrade(gain=0, mask=Person()), ColorGrade(gain=0, mask=~Person())):
        always, carried = shown(each, Level()), shown(each, Level(1, 3))
        assert (carried & ~always).mean() < 0.002
        assert 0 < (always & ~carried).mean() < 0.05


@pytest.mark.slow
def test_a_slow_chain_is_drawn_smaller_and_says_so_once_unless_quality_is_full(tmp_path):
    (tmp_path / "slow.frag").write_text(SLOW)
    data = jpeg(cv2.resize(PICTURE, HD))
    with closing(Camera(lambda _: data)) as camera:
        command = "live", camera.url, "--no-window -e slow.frag -e invert --record"
        auto, full = run(*command, "auto.mkv --frames 90"), run(*command, "full.mkv --frames 12 --quality full")
    assert auto.count("To keep up, effects are drawn at") == 1
    assert "keep up" not in full
    assert np.median(np.diff(times("auto.mkv"))[-30:]) < 0.6 * np.median(np.diff(times("full.mkv")))
    last = pictures("auto.mkv")[-1]
    assert last.shape == (720, 1280, 3)
    assert difference(corners(last, (0, 0, *HD)), 255 - CORNERS) <= 5


def test_a_window_keeps_its_size_and_is_filled(live):
    with open("slow.frag", "w") as file:
        file.write(SLOW.replace("150", "400"))
    with live("-e slow.frag -e invert") as window:
        assert "To keep up" in next(line for line in window.process.stderr if "gives" not in line)
        window.shows(255 - CORNERS)
        assert "640x360" in window.display.xdotool("getwindowgeometry", window.window)
