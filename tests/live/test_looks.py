"""Looks on the number keys, speeds that change, and frames that go on while the window is held."""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from postfx import Chain, PostFXError, ShaderPass, preview
from postfx.chain.names import effects
from postfx.gl.program import Program
from postfx.live.setup.looks import Looks
from postfx.passes import Bloom, Crop, Invert, Pixelate, Vignette
from support import difference, flat, noise, run, times, wait_for
from windows import CORNERS, Live, Watched

SOLID = "vec4 effect(vec4 c, vec2 uv) {{ return vec4({}, 1); }}"


@pytest.fixture
def room():
    Image.fromarray(flat((0, 255, 0))).save("room.png")
    return "room.png"


def test_the_keys_choose_a_look_after_the_chain_and_saving_one_reloads_it(live):
    Path("a.toml").write_text("version = 2\n[[pass]]\neffect = 'transform'\nflip = true")
    Path("b.frag").write_text(SOLID.format("c.rrr"))
    with live("-e invert --looks a.toml,b.frag") as window:
        window.shows(255 - CORNERS[::-1])
        for key, expected in (("5", CORNERS[::-1]), ("0", CORNERS), ("1", CORNERS[::-1]), ("2", CORNERS[..., [0]])):
            window.press(key)
            window.shows(255 - expected)
        Path("b.frag").write_text(SOLID.format("c.bbb") + " ")
        window.shows(255 - CORNERS[..., [2]])
        window.quit()


def test_the_first_frame_has_the_first_look(room):
    with closing(Watched(Chain(), room, looks=Looks([ShaderPass(SOLID.format("1, 0, 0"))]))) as watched:
        assert (watched.next() == (255, 0, 0)).all()


def test_a_fade_goes_from_one_look_to_the_other_and_never_through_the_camera(room):
    looks = Looks([ShaderPass(SOLID.format(colour)) for colour in ("1, 0, 0", "0, 0, 1")])
    with closing(Watched(Chain(), room, looks=looks)) as watched:
        looks.choose(1)
        wait_for(lambda: watched.next()[0, 0, 0] == 255 and not looks.is_changing)
        looks.choose(2)
        seen = [watched.next()[0, 0]]
        while looks.is_changing:
            seen.append(watched.next()[0, 0])
    red, green, blue = np.array(seen, int).T
    assert (red[0], blue[-1], green.max()) == (255, 255, 0)
    assert difference(red + blue, 255) <= 1
    assert (np.diff(blue) >= 0).all()
    assert ((blue > 0) & (blue < 255)).any()


def test_no_key_compiles_anything_however_late(room, monkeypatch):
    looks = Looks(
        [Chain(Bloom(), Vignette(), precision="float"), Pixelate(mask="@rect:0.5,0.5,0.5,0.5"), Crop(aspect=1)]
    )
    with closing(Watched(Chain(Invert()), room, looks=looks)) as watched:
        watched.next()
        compiled = []
        monkeypatch.setattr(Program, "__init__", lambda *given, make=Program.__init__: compiled.append(make(*given)))
        for _ in range(400):
            watched.session.step(0, stale=True)
        for key in (1, 2, 3, 1, 0):
            looks.choose(key)
            wait_for(lambda: watched.next().any() and not looks.is_changing)
            assert watched.next().shape[1] == (36 if key == 3 else 64)
    assert not compiled


def test_a_mistaken_look_stops_the_run_before_it_starts():
    Path("a.frag").write_text(SOLID.format("wrong"))
    assert "absent.toml" in run("live testcard --no-window --looks absent.toml", status=1)
    assert "a.frag:1" in run("live testcard --no-window --looks invert,a.frag", status=1)
    assert "up to 9" in run("live testcard --no-window --looks", ",".join(["crt"] * 10), status=2)


@pytest.mark.parametrize(
    ("name", "speed"),
    [
        ("matrix_rain", "speed"),
        ("matrix_rain", "change_rate"),
        ("digit_matrix", "speed"),
        ("plasma", "speed"),
        ("poster", "speed"),
        ("rain", "speed"),
        ("glitch", "rate"),
    ],
)
def test_setting_a_speed_does_not_make_the_picture_leap(name, speed):
    Image.fromarray(noise(90, 160)).save("room.png")
    effect = effects()[name]()
    with closing(Watched(Chain(effect), "room.png")) as watched:
        watched.next()
        time.sleep(0.4)
        before = watched.next()
        watched.session.pause(True)
        setattr(effect, speed, 2.7 * getattr(effect, speed))
        assert difference(watched.next(stale=True), before) <= 1
        assert difference(Chain(effect)(noise(90, 160), watched.session.drawn.time), before) > 20


def test_a_recording_goes_on_while_the_system_keeps_the_main_thread(display, camera):
    """As Windows does while a window is dragged. Here a key's callback does not return."""
    code = f"""
import time, postfx, postfx.passes
from postfx.live.window.window import Window
on_char = Window.on_char
Window.on_char = lambda self, _, key: time.sleep(3) if key == ord("x") else on_char(self, _, key)
postfx.preview(postfx.passes.Invert(), {camera.url!r}, record="out.mkv")"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    window = Live(display, subprocess.Popen([sys.executable, "-c", code], env=display.env, **pipes))
    window.shows(255 - CORNERS)
    window.press("x")
    window.press("b")
    window.shows(np.stack([CORNERS[:, 0], 255 - CORNERS[:, 1]], axis=1))
    window.quit()
    assert times("out.mkv")[-1] > 3
    assert np.diff(times("out.mkv")).max() < 1.5


def shown_by(session):
    session.renderer.read(session.shown, array := np.empty((36, 64, 3), np.uint8))
    return array


@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_look_that_hides_comes_at_once_and_show_never_gives_an_older_picture(room, is_hidden):
    looks = Looks([Chain(), effects()["background"]("red", person="black")], fade=30)
    with closing(Watched(Chain(), room, looks=looks)) as watched:
        watched.next()
        watched.session.hide(is_hidden)
        looks.choose(2)
        watched.session.hide(False)
        assert not is_hidden or shown_by(watched.session)[0, 0].tolist() == [22, 24, 30]
        assert (watched.next() == (255, 0, 0)).all()
        assert (shown_by(watched.session) == (255, 0, 0)).all()


def test_a_picture_that_is_held_for_seconds_keeps_saying_so_and_fails_the_run(room, caplog):
    with pytest.raises(PostFXError, match=r"was held for \d+ s\. A pass failed with ZeroDivisionError"):
        preview(Invert(opacity=lambda time: 1 / (time < 0.1)), room, window=False, frames=80, record="out.mkv")
    assert "has been held for 2 s" in caplog.text
    assert len(times("out.mkv")) > 60
