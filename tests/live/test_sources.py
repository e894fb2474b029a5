"""The screen as a source, and live sources as textures."""

import json
import time
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest

import outside
from postfx import Chain, ParameterError, PostFXError, load_shader
from postfx.chain.registry import as_text, parse_effect
from postfx.live.setup.show_file import read_show
from postfx.passes import Blur, Cutout, Invert, Overlay
from postfx.signals import LiveSource
from rigs import Camera, jpeg
from support import ROOT, difference, flat, pictures, run, wait_for
from windows import CORNERS, Watched, corners

BLUE = (30, 60, 220)


def test_the_screen_is_a_source_and_a_texture(live, display):
    with live() as window:
        window.shows(CORNERS)
        run("live screen --no-window --frames 3 --record a.mkv", env=display.env)
        run(
            "live testcard --size 1024x768 -e overlay:image=screen:0+invert --no-window --frames 3 --record b.mkv",
            env=display.env,
        )
    assert pictures("a.mkv").shape == (3, 768, 1024, 3)
    assert difference(corners(pictures("a.mkv")[0]), CORNERS) <= 6
    assert difference(corners(pictures("b.mkv")[0]), 255 - CORNERS) <= 6


@pytest.mark.parametrize(
    ("source", "env", "status", "message"),
    [
        ("screen", {"WAYLAND_DISPLAY": "wayland-0"}, 1, "Wayland does not let postfx read the screen. Capture"),
        ("screen", {"DISPLAY": ""}, 1, "DISPLAY is not set"),
        ("screen", {"DISPLAY": ":9777"}, 1, "Cannot capture the screen"),
        ("screen:2", {}, 2, "There is no screen:2. There is screen:0 (1024x768)"),
        ("testcard -e overlay:image=camera:977", {}, 1, "camera:977 was not found"),
        ("testcard -e overlay:image=camera:0+cutot", {}, 2, "Did you mean 'cutout'"),
    ],
)
def test_a_source_that_cannot_be_had_is_named(display, source, env, status, message):
    assert message in run("live", source, "--no-window --frames 3", env=display.env | env, status=status)


def counting(channel):
    """A camera whose picture grows brighter in one channel, and starts again."""
    frames = [jpeg(flat(np.eye(3)[channel] * (100 + 4 * n), 90, 160)) for n in range(32)]
    return closing(Camera(lambda n: frames[n % 32]))


@pytest.mark.parametrize("stalled", ["texture", "main"])
def test_a_source_that_stalls_holds_its_frame_and_holds_up_no_other(stalled):
    with counting(0) as main, counting(2) as side:
        chain = Chain(Overlay(side.url, scale=0.5))
        with closing(Watched(chain, main.url)) as watched:
            assert watched.next()[45, 80, 2] > 90
            (main if stalled == "main" else side).state = "stalled"
            end = time.monotonic() + 0.5
            while time.monotonic() < end:
                watched.next()
            began, seen = time.monotonic(), np.array([watched.next() for _ in range(15)])
            assert time.monotonic() - began < 2
    levels = {"main": set(seen[:, 2, 2, 0]), "texture": set(seen[:, 45, 80, 2])}
    assert len(levels.pop(stalled)) == 1
    assert len(levels.popitem()[1]) > 5


def test_a_source_that_is_no_longer_used_is_closed(camera, monkeypatch):
    monkeypatch.setattr("postfx.live.engine.side_sources._UNUSED", 0.2)
    chain = Chain(Overlay(camera.url))
    with closing(Watched(chain, "testcard")) as watched:
        watched.next()
        chain.passes.clear()

        def has_stopped():
            count, end = len(camera.sent), time.monotonic() + 0.5
            while time.monotonic() < end:
                watched.next()
            return count == len(camera.sent)

        wait_for(has_stopped)


def test_one_command_cuts_the_presenter_out_and_lays_them_over_the_slides():
    cv2.imwrite("slide.png", flat(BLUE[::-1], 360, 640))
    data = jpeg(cv2.imread(outside.FOLDER / "astronaut.png")[..., ::-1])
    with closing(Camera(lambda _: data)) as camera:
        run(f"live slide.png -e overlay:image={camera.url}+cutout --no-window --frames 8 --record out.mkv")
    for frame in pictures("out.mkv"):
        assert difference(frame[20:60, 440:480], BLUE) < 12  # the room behind her
        assert frame[80:100, 290:310, 0].mean() > 150  # her face


def test_a_failing_pass_never_lets_its_source_through(camera):
    Path("bad.frag").write_text("vec4 effect(vec4 c, vec2 uv) { return wrong; }")
    chain = Chain()
    cv2.imwrite("slide.png", flat(BLUE[::-1]))
    with closing(Watched(chain, "slide.png")) as watched:
        watched.next()
        chain.passes.append(parse_effect(f"overlay:image={camera.url}+bad.frag"))
        wait_for(
            lambda: difference(watched.next(stale=True), BLUE) == 0 and "wrong" in watched.session.messages.current
        )
        assert difference(watched.next(stale=True), BLUE) == 0


def test_passes_follow_a_plus_and_a_url_keeps_its_own():
    image = parse_effect("overlay:image=camera:1+cutout+blur:sigma=3,scale=0.3").image
    assert (image.address, image.passes) == ("camera:1", (Cutout(), Blur(3)))
    image = parse_effect("overlay:image=rtsp://me:secret@cam/a+b+invert").image
    assert (image.address, image.passes) == ("rtsp://me:secret@cam/a+b", (Invert(),))
    assert as_text(image) == "rtsp://cam/...+invert"
    assert "secret" not in repr(Overlay(image))


def test_only_a_live_run_opens_one_and_no_chain_file_holds_one():
    with pytest.raises(ParameterError, match="only in a live run"):
        Overlay("camera:0")(flat(BLUE))
    with pytest.raises(ParameterError, match="Save a show"):
        Chain(Overlay(LiveSource("screen", Invert()))).save("a.toml")


@pytest.mark.parametrize("address", ["camera:0", "Camera", "screen", "screen:1", "/dev/video0", "URL"])
def test_a_strangers_file_cannot_open_one(camera, address):
    address = camera.url if address == "URL" else address
    overlay = "[[pass]]\neffect = 'overlay'\n"
    files = {
        "text.toml": f"version = 3\n{overlay}image = '{address}'",
        "table.toml": f"version = 3\n{overlay}image = {{ source = '{address}' }}",
        "mask.toml": f"version = 3\nmask = '{address}'",
        "file.toml": f"version = 3\n[[pass]]\neffect = 'subtitles'\nfile = '{address}'",
        "nested.toml": f"version = 3\n{overlay}image = 'text.toml'",
        "isf.fs": f"/*{json.dumps({'INPUTS': [], 'IMPORTED': {'a': {'PATH': address}}})}*/ void main() {{ gl_FragColor = IMG_THIS_PIXEL(a); }}",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    for name in files:
        with pytest.raises(PostFXError, match="is a camera, screen or URL"):
            (load_shader if name.endswith(".fs") else Chain.load)(name)
    assert camera.connections == 0


def test_the_presenter_sample_is_a_show_of_the_screen_and_the_camera():
    show = read_show(ROOT / "samples/presenter.toml")
    assert (show.source, show.chain.passes[0].image.passes) == ("screen", (Cutout(),))
