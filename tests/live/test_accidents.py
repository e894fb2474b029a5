"""Nothing ends the show but the user: receivers and cameras that go away, a full disk, the focus, and hiding."""

import os
import resource
import signal
import socket
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest

from postfx.files.addresses import without_secrets
from postfx.sound.audio_source import RATE
from postfx.sound.ring_buffer import RingBuffer
from rigs import Microphone
from support import difference, finish, pictures, run, sound, start, times, wait_for
from windows import CORNERS, corners

KEY = "sk-4f9a"


def received(server, seconds):
    """What the next sender sends in that time."""
    data = b""
    with server.accept()[0] as connection, suppress(TimeoutError):
        connection.settimeout(seconds)
        end = time.monotonic() + seconds
        while time.monotonic() < end and (chunk := connection.recv(1 << 20)):
            data += chunk
    return data


def listening(port=0):
    server = socket.create_server(("127.0.0.1", port))
    server.settimeout(30)
    return server


def test_a_stream_that_drops_comes_back_while_the_recording_goes_on(camera):
    with listening() as server:
        port = server.getsockname()[1]
        process = start("live", camera.url, f"--no-window --record take.mkv --output tcp://127.0.0.1:{port}/{KEY}")
        received(server, 0.5)
    time.sleep(1.5)
    with listening(port) as server:
        Path("again.ts").write_bytes(received(server, 1.5))
    process.send_signal(signal.SIGINT)
    said = finish(process, 130)
    assert "It is tried again" in said and "works again" in said
    assert KEY not in said
    assert difference(corners(pictures("again.ts")[0]), CORNERS) <= 6
    assert times("take.mkv")[-1] > 3.4
    assert np.diff(times("take.mkv")).max() < 0.45


def test_a_stream_that_cannot_be_opened_at_the_start_is_an_error():
    with listening() as server:
        url = f"rtmp://127.0.0.1:{server.getsockname()[1]}/live/{KEY}"
    said = run("live testcard --size 64x36 --no-window --record take.mkv --output", url, status=1)
    assert "Connection refused" in said
    assert KEY not in said


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtmp://a.example/live/KEY", "rtmp://a.example/..."),
        ("rtmp:/a.example/KEY", "rtmp:/a.example/..."),
        ("rtmp://a.example/app playpath=KEY", "rtmp://a.example/..."),
        ("srt://a.example:9000?passphrase=KEY", "srt://a.example:9000/..."),
        ("rtsp://me:KEY@a.example", "rtsp://a.example"),
        ("rtsp://me:K/EY@a.example/1", "rtsp://..."),
        ("rtmp://a.example/live/K@EY", "rtmp://..."),
        ("udp://127.0.0.1:5000", "udp://127.0.0.1:5000"),
        ("camera:0", "camera:0"),
    ],
)
def test_a_url_is_shown_without_what_may_be_secret(url, shown):
    assert without_secrets(url) == shown


def with_room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "frames"), [("take.mp4", 100), ("last.mp4", 75), ("take.mkv", 100), ("take.ts", 75)])
def test_a_file_that_can_grow_no_more_ends_the_recording_whole_and_not_the_stream(name, frames):
    with listening() as server:
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        command = f"live testcard --size 160x90 -e grain:amount=0.2 --no-window --frames {frames} --record {name} --output {url}"
        process = start(command, preexec_fn=with_room_for(400_000), env={"MESA_SHADER_CACHE_DISABLE": "true"})
        Path("sent.ts").write_bytes(received(server, 60))
    assert "The recording ends there, and is whole" in finish(process)
    assert len(times("sent.ts")) > frames - 5
    recorded = times(name)
    assert 5 < len(recorded) < frames - 3
    assert (np.diff(recorded) > 0).all()
    # Frames are stamped as they come. In its own ticks of 1/30 s, ffmpeg may give two the same time, and warn of that.
    to_nowhere = ["-enc_time_base", "1/90000", "-f", "null", "-"]
    decoding = subprocess.run(["ffmpeg", "-v", "warning", "-i", name, *to_nowhere], capture_output=True, text=True)
    assert decoding.stderr == ""


def test_with_nothing_but_a_recording_that_ends_the_run():
    command = "live testcard --size 160x90 -e grain:amount=0.2 --no-window --record take.mp4"
    said = run(command, preexec_fn=with_room_for(400_000), env={"MESA_SHADER_CACHE_DISABLE": "true"}, status=1)
    assert "File too large" in said
    assert len(times("take.mp4")) > 5


@pytest.mark.slow
def test_outputs_get_frames_while_the_camera_is_away_and_a_run_with_no_window_waits(camera):
    process = start("live", camera.url, "-e invert --no-window --record take.mkv")
    wait_for(Path("take.mkv").exists)
    camera.state = "gone"
    time.sleep(11.5)
    camera.state, connections = "on", camera.connections
    wait_for(lambda: camera.connections > connections)
    time.sleep(1.5)
    process.send_signal(signal.SIGINT)
    said = finish(process, 130)
    assert "Waiting for http" in said and "is back" in said
    stamps = times("take.mkv")
    assert stamps[-1] > 12
    assert np.count_nonzero((stamps > 2) & (stamps < 10)) > 8 * 20
    assert difference([corners(each) for each in pictures("take.mkv")[::20]], 255 - CORNERS) <= 6


@pytest.fixture
def window_manager(display):
    Path("jwmrc").write_text("<JWM><FocusModel>click</FocusModel></JWM>")
    with subprocess.Popen(["jwm", "-f", "jwmrc"], env=os.environ | display.env, stderr=subprocess.DEVNULL) as jwm:
        wait_for(lambda: display.xdotool("get_num_desktops"))
        yield
        jwm.kill()


@pytest.mark.usefixtures("window_manager")
def test_full_screen_shows_the_picture_alone_stays_without_the_focus_and_escape_leaves_it(live, display):
    whole = (0, 96, 1024, 576)
    Path("a.frag").write_text("vec4 effect(vec4 c, vec2 uv) { return c; }")
    with (
        closing(Microphone(lambda times: 0.5 * np.sin(2000 * times))) as microphone,
        live("-e a.frag --monitor 0 --mic --record take.mkv", env=microphone.env) as window,
    ):
        window.shows(CORNERS, whole)
        Path("a.frag").write_text("broken")
        assert "a.frag" in next(line for line in window.process.stderr if line.startswith("note"))
        time.sleep(0.5)
        assert display.screen[680:].max() == 0

        other = ["ffplay", "-v", "quiet", "-window_title", "other", "-f", "lavfi", "color=red:s=64x64"]
        with subprocess.Popen(other, env=os.environ | display.env | {"SDL_RENDER_DRIVER": "software"}) as player:
            try:
                handle = wait_for(lambda: display.xdotool("search", "--onlyvisible", "--name", "other"))
                display.xdotool("windowactivate", "--sync", handle)
                time.sleep(1)
                assert display.xdotool("getactivewindow") == handle
                window.shows(CORNERS, whole)
            finally:
                player.kill()

        display.xdotool("windowactivate", "--sync", window.window)
        window.press("Escape")
        wait_for(lambda: "640x360" in display.xdotool("getwindowgeometry", window.window))
        assert window.process.poll() is None
        window.quit()


def test_a_monitor_that_is_not_there_is_named_with_those_that_are(display):
    said = run("live testcard --monitor 3", env=display.env, status=2)
    assert "no monitor '3'" in said and "0 (" in said and "1024x768" in said


def test_the_first_window_says_which_keys_tell_more(live, display):
    with live() as window:
        window.shows(CORNERS)
        corner = display.screen[14:34, 200:310]
        wait_for(lambda: corner[..., 0].min() < 60 and corner.min(axis=2).max() > 200)
        wait_for(lambda: np.ptp(corner[..., 0]) < 10)
        window.quit()


def test_h_puts_a_card_on_every_output_and_silences_the_microphone(live, display):
    with (
        closing(Microphone(lambda times: 0.5 * np.sin(2000 * times))) as microphone,
        live("--mic --record take.mkv", env=microphone.env) as window,
    ):
        window.shows(CORNERS)
        window.press("b")
        time.sleep(1)
        window.press("h")
        window.shows(np.full((2, 2, 3), (22, 24, 30)))
        time.sleep(1)
        window.press("h")
        window.shows(CORNERS)
        time.sleep(1)
        window.quit()
    is_hidden = np.array([np.ptp(each, axis=2).max() < 20 for each in pictures("take.mkv")])
    began, ended = times("take.mkv")[is_hidden][[0, -1]]
    assert np.count_nonzero(np.diff(is_hidden)) == 2
    heard = np.abs(sound("take.mkv"))
    before, during, after = np.split(heard, [round(48000 * (began + 0.1)), round(48000 * (ended - 0.1))])
    assert during.max() < 0.01
    assert min(before.max(), after.max()) > 0.3


def test_sound_that_arrives_late_is_muted_by_when_it_was_made():
    ring_buffer = RingBuffer()
    ring_buffer.mute(True, 1)
    ring_buffer.mute(False, 2)
    ring_buffer.write(0, np.ones((3 * RATE, 2), np.float32))
    assert np.array_equal(ring_buffer.samples(RATE // 2, 3 * RATE)[:, 0], np.repeat([1, 0, 0, 1, 1], RATE // 2))
