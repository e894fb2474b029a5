"""Sound in live outputs, from a real sound server, a file and a stream."""

import signal
import socket
import subprocess
from contextlib import closing
from pathlib import Path

import av
import numpy as np
import psutil
import pytest

from postfx.media.reading.timestamps import Arrivals
from postfx.media.sound.samples import Resampler
from rigs import Camera, Microphone, jpeg
from sounds import METER, RATE, beeps, clicks, flashes, loudness, offsets, rises, wav
from support import duration, ffmpeg, finish, flat, pictures, python, run, sound, start, streams, wait_for, words
from windows import Live

BLINKING = r"-f lavfi -i color=black:s=64x36:r=30,negate=enable=lt(mod(t+0.51\,1)\,0.1)"
SLOW = "import sys, time, postfx; postfx.preview(postfx.passes.Invert(opacity=lambda t: time.sleep(0.3) or 0), "


@pytest.fixture
def microphone():
    with closing(Microphone(beeps)) as microphone:
        yield microphone


@pytest.fixture
def camera():
    frames = [jpeg(flat((level,) * 3, 180, 320)) for level in (0, 255)]
    with closing(Camera(lambda number: frames[number % 30 < 3])) as camera:
        yield camera


def blinking(name="in.mov", seconds=2):
    ffmpeg(
        BLINKING,
        "-i",
        wav("a.wav", beeps(np.arange(seconds * RATE) / RATE + 0.5)),
        f"-t {seconds} -c:a pcm_s16le",
        name,
    )
    return name


def is_in_step(path):
    # The median, since a busy machine holds up single frames.
    return abs(np.median(offsets(flashes(path), clicks(path)))) < 0.06


def has_no_gap(path):
    return loudness(sound(path))[8:-5].min() > 0.03


@pytest.mark.parametrize("name", ["out.mp4", "out.webm"])
@pytest.mark.slow
def test_a_microphone_is_recorded_in_step(camera, microphone, name):
    run("live", camera.url, "--mic --no-window --frames 150 --record", name, env=microphone.env)
    assert is_in_step(name) and has_no_gap(name)
    assert abs(len(sound(name)) / RATE - duration(name)) < 0.1


def test_nothing_listens_unless_asked(camera, microphone):
    run("live", camera.url, "--no-window --frames 5 --record out.mp4", env=microphone.env)
    assert not streams("out.mp4", "audio")


@pytest.mark.slow
def test_sound_goes_on_when_frames_are_dropped(camera, microphone, monkeypatch):
    monkeypatch.setenv("PULSE_SERVER", microphone.env["PULSE_SERVER"])
    for source, name in ((f"'{camera.url}', mic=True", "mic.mkv"), (f"'{blinking()}'", "file.mkv")):
        python(f"{SLOW}{source}, record='{name}', window=False, frames=12)")
        assert duration(name) > 3 and has_no_gap(name)
        assert np.abs(np.diff(clicks(name)[1:]) - 1).max() < 0.03


@pytest.mark.slow
def test_a_recording_plays_after_a_kill_also_while_the_camera_stalls(camera, microphone):
    process = start("live", camera.url, "--mic --no-window --record out.mp4", env=microphone.env)
    wait_for(lambda: Path("out.mp4").exists() and Path("out.mp4").stat().st_size > 20_000)
    camera.state = "stalled"
    wait_for(lambda: Path("out.mp4").stat().st_size > 70_000, 8)
    process.kill()
    process.communicate()
    assert len(clicks("out.mp4")) >= 3 and has_no_gap("out.mp4") and len(pictures("out.mp4")) > 10


@pytest.mark.slow
def test_a_microphone_that_goes_away_leaves_silence_and_the_picture_goes_on(camera, microphone):
    process = start("live", camera.url, "--mic --no-window --frames 150 --record out.mkv", env=microphone.env)
    wait_for(lambda: Path("out.mkv").exists() and Path("out.mkv").stat().st_size > 15_000)
    microphone.close()
    assert "has gone; silence follows" in finish(process)
    levels = loudness(sound("out.mkv"))
    assert levels[:25].max() > 0.03 and levels[-50:].max() == 0 and len(levels) > 240
    assert len(pictures("out.mkv")) >= 150


def test_a_missing_microphone_is_named_before_the_start(microphone):
    command, none = "live testcard --no-window --frames 1 --record out.mp4 --mic", {"PULSE_SERVER": "unix:absent"}
    assert "pulse" in run(command, "Yeti", env=microphone.env, status=2)
    if "microphones        none" in run("doctor", env=none):  # a developer's machine has one of its own
        assert "no microphone" in run(command, env=none, status=1)
    assert not Path("out.mp4").exists()
    assert "(pulse)" in run("doctor", env=microphone.env)
    run(command, "PULS", env=microphone.env)


def test_signals_follow_the_microphone(microphone):
    Path("meter.frag").write_text(METER)
    command = "live testcard --size 64x36 --mic --no-window --frames 120 --record out.mkv -e meter.frag:level=@mid"
    run(command, env=microphone.env)
    assert len(flashes("out.mkv")) >= 3
    assert abs(np.median(offsets(flashes("out.mkv"), clicks("out.mkv")))) < 0.1


@pytest.mark.slow
def test_a_files_sound_loops_with_it_and_moves_signals():
    Path("meter.frag").write_text(METER)
    run("live", blinking(), "--no-window --frames 190 --record out.mp4")
    assert np.abs(offsets(flashes("out.mp4"), clicks("out.mp4"))).max() < 0.04 and has_no_gap("out.mp4")
    assert len(clicks("out.mp4")) >= 6
    run("live in.mov --no-window --frames 130 --record moved.mp4 -e meter.frag:level=@mid")
    assert len(flashes("moved.mp4")) >= 4 and is_in_step("moved.mp4")


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["tcp", "rtmp"])
def test_a_streams_sound_is_sent_on(scheme):
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as two:
        source, target = (f"{scheme}://127.0.0.1:{each.getsockname()[1]}/live/key" for each in (one, two))
    format = "flv" if scheme == "rtmp" else "mpegts"
    sending = (
        f"-re -i {blinking(seconds=15)} -c:v libx264 -tune zerolatency -g 15 -c:a aac -f {format} -listen 1 {source}"
    )
    peers = [
        subprocess.Popen(["ffmpeg", "-nostdin", "-v", "quiet", *words([each])])
        for each in (sending, f"-listen 1 -i {target} -c copy got.mkv")
    ]
    try:
        wait_for(lambda: all(psutil.Process(each.pid).net_connections() for each in peers))
        run("live", source, "--no-window --frames 150 --output", target)
        peers[1].wait(30)
    finally:
        for each in peers:
            each.kill()
            each.wait()
    assert len(clicks("got.mkv")) >= 4 and is_in_step("got.mkv")


def test_the_window_shows_the_level_and_r_records_the_sound(display, camera, microphone):
    process = start("live", camera.url, "--mic", env=display.env | microphone.env)
    try:
        wait_for(lambda: (np.abs(display.screen - np.array([51, 230, 102])).max(axis=2) < 3).sum() > 200)
        live = Live(display, process)
        live.press("r")
        wait_for(lambda: any(path.stat().st_size > 40_000 for path in Path().glob("postfx-*.mp4")))
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=30)
    finally:
        process.kill()
    assert len(clicks(next(Path().glob("postfx-*.mp4")))) >= 1


@pytest.mark.slow
@pytest.mark.parametrize("speed", [1.001, 0.999])
def test_ten_minutes_of_a_drifting_clock_and_late_blocks_stay_in_step(speed):
    found, ends, late = [], [], np.random.default_rng(0)

    def write(position, samples):
        assert not ends or position == ends.pop()
        ends.append(position + len(samples))
        found.extend((position + np.flatnonzero(np.abs(samples[:, 0]) > 0.35)[:1]) / 44_100)

    resampler, arrivals, arrival = Resampler(write, drifts=True), Arrivals(), 0
    for first in range(0, 600 * 8000, 400):
        now = 100.5 + np.arange(first, first + 400) / 8000 / speed
        arrival = max(arrival, now[0] + late.exponential(0.01) + 2 * (first == 800_000))
        frame = av.AudioFrame.from_ndarray(np.float32([beeps(now)]), "flt", "mono")
        frame.sample_rate = 8000
        arrivals.note(first / 8000, arrival)
        resampler.push(frame, first / 8000 + arrivals.lag)
    heard = rises(np.ones(len(found)), np.array(found), 0)
    assert len(heard) >= 599 and np.abs(heard - heard.round()).max() < 0.02
