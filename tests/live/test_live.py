"""A real window under Xvfb, on a real MJPEG stream."""

import errno
import os
import signal
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from postfx import Chain, Pass, blit, preview
from postfx.media.capture.devices import explain_refusal
from postfx.passes import Invert
from rigs import Camera, Compositor, jpeg
from support import difference, duration, finish, pictures, run, start, times, wait_for
from windows import CORNERS, corners

GAIN = "uniform float k = 1.0;\nvec4 effect(vec4 c, vec2 uv) {{ return vec4({} * k, 1); }}"


def test_the_window_is_the_right_way_up_and_letterboxed(live, display):
    with live("-e invert") as window:
        window.shows(255 - CORNERS)
        display.xdotool("windowsize", window.window, 640, 700)
        window.shows(255 - CORNERS, (0, 170, 640, 360))
        assert display.screen[:168, :640].max() == display.screen[532:700, :640].max() == 0
        assert "gives 640x360" in window.quit()


def test_mirror_and_full_screen(live):
    with live("--mirror --fullscreen") as window:
        window.shows(CORNERS[:, ::-1], (0, 96, 1024, 576))
        window.quit()


def test_mirror_preview_flips_the_window_and_not_what_is_sent(live):
    with live("--mirror-preview --record out.mkv") as window:
        window.shows(CORNERS[:, ::-1])
        window.quit()
    assert difference(corners(pictures("out.mkv")[0]), CORNERS) <= 5


def test_the_keys(live, display):
    with live("-e invert") as window:
        window.shows(255 - CORNERS)
        window.press("b")
        window.shows(np.stack([CORNERS[:, 0], 255 - CORNERS[:, 1]], axis=1))
        window.press("b")
        window.press("question")
        wait_for(lambda: display.screen[200:340, 400:620].mean() < 60)
        window.press("question")
        window.shows(255 - CORNERS)
        window.press("s")
        assert (
            difference(
                corners(np.asarray(Image.open(wait_for(lambda: next(Path().glob("postfx-*.png"), None))))),
                255 - CORNERS,
            )
            <= 4
        )
        window.press("r")
        recording = wait_for(lambda: next(Path().glob("postfx-*.mp4"), None))
        window.press("r")
        window.quit()
    assert difference(corners(pictures(recording)[0]), 255 - CORNERS) <= 5


def test_pause_holds_the_picture(live, display):
    def is_still():
        before = display.screen[:200, :300].copy()
        time.sleep(0.5)
        return before.any() and np.array_equal(before, display.screen[:200, :300])

    with live("-e plasma") as window:
        wait_for(lambda: display.screen[:200, :300].any() and not is_still())
        window.press("space")
        wait_for(is_still)
        window.press("space")
        wait_for(lambda: not is_still())
        window.quit()


def test_saving_a_shader_reloads_it_and_a_broken_one_keeps_the_last(live, display):
    Path("a.frag").write_text(GAIN.format("c.rgb"))
    with live("-e a.frag:k=0.5") as window:
        window.shows(CORNERS / 2)
        Path("a.frag.new").write_text(GAIN.format("c.bgr"))
        os.replace("a.frag.new", "a.frag")
        window.shows(CORNERS[..., ::-1] / 2)
        Path("a.frag").write_text(GAIN.format("wrong"))
        wait_for(lambda: display.screen[310:345, 200:400].mean() < 55)  # the error, on a dark caption
        window.shows(CORNERS[..., ::-1] / 2)
        Path("a.frag").write_text(GAIN.format("c.ggg"))
        window.shows(CORNERS[..., [1]] / 2)
        assert "a.frag:2:" in window.quit()


def test_saving_a_chain_file_reloads_its_part_of_the_chain(live):
    Path("look.toml").write_text("version = 1")
    with live("--chain look.toml -e invert") as window:
        window.shows(255 - CORNERS)
        Path("look.toml").write_text('version = 1\n[[pass]]\neffect = "transform"\nflip = true')
        window.shows(255 - CORNERS[::-1])
        window.quit()


def test_the_mouse_reaches_a_shadertoy(live, display):
    Path("a.glsl").write_text("void mainImage(out vec4 o, vec2 p) { o = vec4(iMouse.xy / iResolution.xy, 1, 1); }")
    with live("-e a.glsl") as window:
        window.shows((0, 0, 255))
        window.click(160, 90)
        window.shows((64, 191, 255))
        window.quit()


@pytest.fixture
def wayland(display):
    with closing(Compositor(display)) as compositor:
        wait_for(lambda: display.screen.any())
        yield compositor.env


def test_on_a_hidpi_wayland_screen_the_picture_and_the_pointer_are_in_place(display, camera, wayland):
    Path("a.glsl").write_text(
        """void mainImage(out vec4 o, vec2 p) {
            o = iMouse.x > 0. ? vec4(iMouse.xy / iResolution.xy, 1, 1) : texture(iChannel0, p / iResolution.xy);
        }"""
    )
    box = (0, 96, 1024, 576)
    process = start("live", camera.url, "-e a.glsl --fullscreen", env=wayland)
    wait_for(lambda: difference(corners(display.screen, box), CORNERS) <= 4)
    # Weston sometimes starts with its pointer in the corner and drops the first move. From there it agrees with X.
    display.xdotool("mousemove", 0, 0, "sleep", 0.3, "mousemove", 256, 240, "mousedown", 1)
    wait_for(lambda: difference(corners(display.screen, box), (64, 191, 255)) <= 2)
    display.xdotool("mouseup", 1, "key", "q")
    assert "GLFWError" not in finish(process)


def test_a_recording_goes_on_while_wayland_hides_the_window(display, camera, wayland):
    def is_shown():
        return (display.screen == 255).all(axis=2).mean() > 0.1

    Path("a.frag").write_text(GAIN.format("vec3(1)"))
    process = start("live", camera.url, "-e a.frag --size 400x300 --record out.ts", env=wayland)
    wait_for(is_shown)
    display.xdotool("key", "super+F2")
    wait_for(lambda: not is_shown())
    before = len(times("out.ts"))
    wait_for(lambda: len(times("out.ts")) > before + 40)
    process.terminate()
    finish(process, 143)


def test_a_display_that_is_not_there_is_named():
    assert "window: X11: Failed to open display absent." in run("live testcard", status=1, env={"DISPLAY": "absent"})


@pytest.mark.parametrize("state", ["stalled", "gone"])
def test_the_window_answers_while_the_source_is_away_and_it_reconnects(live, camera, state):
    with live("-e invert") as window:
        window.shows(255 - CORNERS)
        camera.state = state
        window.press("b")
        window.shows(np.stack([CORNERS[:, 0], 255 - CORNERS[:, 1]], axis=1))
        wait_for(lambda: camera.connections > 1)
        camera.state = "on"
        assert wait_for(
            lambda: "gives" in window.process.stderr.readline() and "gives" in window.process.stderr.readline()
        )
        window.quit()


def test_without_the_extra_the_window_still_works(live):
    Path("slimgui.py").write_text("raise ImportError")
    with live("-e invert") as window:
        window.shows(255 - CORNERS)
        window.press("p")
        assert '"live" extra' in window.quit()


def recorded(name):
    return Path(name).exists() and Path(name).stat().st_size > 4000


def test_a_slow_chain_drops_frames_and_the_recording_keeps_true_time():
    numbers = []

    class Slow(Pass):
        def on_render_image(self, src, dst):
            numbers.append(max(camera.sent))
            time.sleep(0.2)
            blit(src, dst)

    with closing(Camera(lambda n: jpeg(np.full((64, 64, 3), 4 * (n % 60), np.uint8)))) as camera:
        assert preview(Slow(), camera.url, window=False, frames=10, record="out.mp4") == 10
    shown = np.round(pictures("out.mp4")[:, 9, 9, 1] / 4)
    # Had frames queued, the last would be some fifty behind the camera.
    assert (numbers[-1] - shown[-1]) % 60 < 15
    # By the camera's clock: a frame is stamped when it arrives, and may be drawn much later.
    captured, played = np.cumsum(np.diff(shown[1:]) % 60) / 30, np.cumsum(np.diff(times("out.mp4")[1:]))
    assert played == pytest.approx(captured, abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
@pytest.mark.parametrize("name", ["out.mp4", "out.mkv"])
def test_a_recording_plays_however_the_run_ends(camera, name, number, status):
    process = start("live", camera.url, "-e invert --no-window --record", name)
    wait_for(lambda: recorded(name))
    time.sleep(2)
    process.send_signal(number)
    finish(process, status)
    assert times(name)[-1] > (0.5 if number == signal.SIGKILL else 1.5)
    assert difference(corners(pictures(name)[-1]), 255 - CORNERS) <= 5


@pytest.mark.slow
def test_with_no_window_a_source_that_stays_away_ends_a_run_of_so_many_frames(camera):
    process = start("live", camera.url, "--no-window --frames 9000 --record out.mp4")
    wait_for(lambda: recorded("out.mp4"))
    camera.state = "gone"
    assert "no frame for 10 seconds" in finish(process, 1)
    assert 9 < duration("out.mp4") < 19


def test_a_file_loops_at_its_own_pace(plain):
    preview(Chain(Invert()), plain, window=False, frames=70, record="out.mkv")
    assert np.median(np.diff(times("out.mkv"))) == pytest.approx(0.04, abs=0.005)
    assert times("out.mkv")[-1] > 2.5


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("camera:977 --no-window", 1, "camera:977 was not found"),
        ("/dev/null --no-window", 1, "is not a camera"),
        ("camera:front --no-window", 2, "camera:0"),
        ("absent.mp4 --no-window", 1, "No such file"),
        ("testcard", 1, "--no-window"),
        ("testcard --no-window --record out.gif", 2, "A recording is"),
        ("testcard --no-window --output out.mp4", 2, "takes a URL"),
        ("testcard --no-window --size 64x36 --frames 60 --virtual-camera", 1, "v4l2loopback"),
    ],
)
def test_what_stops_a_run_is_named(arguments, status, message):
    assert message in run("live", arguments, status=status)


def test_each_refusal_of_a_camera_has_its_own_remedy():
    assert "not permitted" in explain_refusal("camera:0", errno.EACCES)
    assert "busy" in explain_refusal("camera:0", errno.EBUSY)
