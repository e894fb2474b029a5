"""Real V4L2 drivers, inside the machine that `machine.py` boots. It is emulated, so everything is slow and small."""

import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest

from postfx.errors import ParameterError
from postfx.live.sources.feed import Feed
from postfx.media.capture.devices import camera_of
from postfx.media.convert import Converter
from postfx.media.source import Framing
from support import difference, ffmpeg, pictures, run, start, wait_for

BARS = np.array([(1, 1, 1), (1, 1, 0), (0, 1, 1), (0, 1, 0), (1, 0, 1), (1, 0, 0), (0, 0, 1), (0, 0, 0)], bool)
VIVID = Path("/sys/bus/platform/drivers/vivid")


def rgb(captured):
    return Converter().array(captured.picture.frame, deep=False, alpha=False)


def shell(command):
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module", autouse=True)
def drivers():
    """video0 is a webcam, video1 its metadata, as with a USB camera, and video5 and video6 loopbacks."""
    shell("/busybox insmod /vivid.ko node_types=0x20001 num_inputs=1 input_types=0")
    shell("/busybox insmod /v4l2loopback.ko exclusive_caps=1,1 video_nr=5,6 card_label=Virtual,Loop")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bars(picture):
    return picture[-10, picture.shape[1] // 16 :: picture.shape[1] // 8, :3] > 128


@contextmanager
def running(command):
    with subprocess.Popen(command.split(), stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_camera_chosen_by_name_is_recorded_mirrored_and_through_the_chain():
    said = run("live camera:VIV --size 320x180 --mirror -e invert --no-window --frames 3 --record out.mkv")
    assert "gives 320x180" in said
    assert np.array_equal(bars(pictures("out.mkv")[-1]), ~BARS[::-1])


def test_doctor_lists_the_camera_and_not_its_metadata_or_an_idle_loopback():
    (line,) = (line for line in run("doctor").splitlines() if line.startswith("cameras"))
    assert line.count("camera:") == line.count("camera:0 (vivid") == 1
    assert "not a camera" in run("live camera:1 --no-window", status=1)
    with pytest.raises(ParameterError, match=r"There is camera:0 \(vivid"):
        camera_of("camera:logitech")


@pytest.mark.parametrize(
    ("framing", "rate", "given", "size"),
    [
        (Framing(), None, "1280/720", (720, 1280)),
        (Framing((640, 360)), 15, "640/360", (360, 640)),
        (Framing((600, 340)), None, "640/360", (360, 640)),
        (Framing((200, 360), "cover"), None, "640/360", (360, 200)),
    ],
)
def test_the_nearest_format_is_agreed(framing, rate, given, size):
    with closing(Feed("camera:0", framing, rate)) as feed:
        assert rgb(wait_for(lambda: feed.take(0.1), 60)).shape[:2] == size
        state = shell("v4l2-ctl -d0 --get-fmt-video --get-parm")
    assert given in state
    assert rate is None or f"second: {rate}.000" in state
    wait_for(lambda: not any("/dev/video" in os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()))


def test_a_camera_that_sends_jpeg(caplog):
    caplog.set_level("INFO")
    source = "-re -f lavfi -i color=0x20c060:s=800x600:r=5"
    with running(f"ffmpeg -v error {source} -c:v mjpeg -pix_fmt yuvj422p -f v4l2 /dev/video6"):
        wait_for(lambda: "Video Capture" in shell("v4l2-ctl -d6 --info"), 60)
        with closing(Feed("camera:loop", Framing(), None)) as feed:
            assert difference(rgb(wait_for(lambda: feed.take(0.1), 60))[9, 9, :3], (0x20, 0xC0, 0x60)) <= 4
    assert "800x600" in caplog.text
    assert "JPG" in caplog.text or "JPEG" in caplog.text


def test_a_busy_camera_and_a_forbidden_one_are_told_apart():
    with running("v4l2-ctl -d0 --stream-mmap --stream-to=taken --silent"):
        wait_for(lambda: Path("taken").exists() and Path("taken").stat().st_size)
        assert "camera:0 is busy" in run("live --no-window", status=1)
    code = "import fcntl, os; from postfx.media.capture import devices as d; os.setuid(1000); print(d.explain_refusal('it', d.fault_of(0)))"
    assert "not permitted" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout


@pytest.mark.parametrize("name", ["camera:0", "camera:vivid"])
def test_a_camera_that_is_unplugged_comes_back(name):
    with closing(Feed(name, Framing((320, 180)), None)) as feed:
        before = wait_for(lambda: feed.take(0.1), 60)
        (VIVID / "unbind").write_text("vivid.0")
        assert not os.path.exists("/dev/video0")
        wait_for(lambda: not feed.take(3), 60)
        (VIVID / "bind").write_text("vivid.0")
        after = wait_for(lambda: feed.take(0.1), 60)
    assert after.picture.time > before.picture.time + 3
    assert np.array_equal(bars(rgb(after)), BARS)


def test_the_virtual_camera_shows_the_chains_result_and_names_why_it_cannot():
    process = start("live camera:0 --size 320x180 -e invert --no-window --virtual-camera")
    try:
        wait_for(lambda: "Video Capture" in shell("v4l2-ctl -d5 --info"), 120)
        shell("ffmpeg -v error -f v4l2 -i /dev/video5 -ss 0.5 -frames:v 1 seen.png")
        assert "did not start" in run("live testcard --size 64x36 --no-window --virtual-camera", status=1)
    finally:
        process.kill()
        process.wait()
    assert np.array_equal(bars(pictures("seen.png")[0]), ~BARS)
    assert "Video Output" in shell("v4l2-ctl -d5 --info")  # it is free for the next run


def test_on_demand_the_camera_is_open_only_while_the_virtual_one_is_read():
    process = start("live camera:0 --size 320x180 -e invert --virtual-camera --on-demand")
    run_of = psutil.Process(process.pid)

    def is_on():
        return any(os.path.realpath(link) == "/dev/video0" for link in Path(f"/proc/{process.pid}/fd").iterdir())

    def share_of_a_core():
        before = sum(run_of.cpu_times()[:2])
        time.sleep(10)
        return (sum(run_of.cpu_times()[:2]) - before) / 10

    try:
        wait_for(lambda: process.poll() is not None or "Video Capture" in shell("v4l2-ctl -d5 --info"), 120)
        assert process.poll() is None, process.stderr.read()
        for _ in range(2):
            time.sleep(6)
            assert not is_on()
            print("idle", idle := share_of_a_core())
            assert idle < 0.03  # the machine is emulated, and many times slower than a real one
            with running("v4l2-ctl -d5 --stream-mmap --stream-to=seen --silent"):
                began = time.monotonic()
                wait_for(is_on, 20)
                print("on after", time.monotonic() - began)
                time.sleep(10)
            wait_for(lambda: not is_on(), 20)
            ffmpeg("-y -f rawvideo -pix_fmt yuv420p -s 320x180 -i seen -c:v ffv1 seen.mkv")
            seen = pictures("seen.mkv")
            is_blank = seen.min(axis=(1, 2, 3)) > 240
            print("blank frames", is_blank.sum(), "of", len(seen))
            assert is_blank[0]
            assert not is_blank[-1]
            assert all(np.array_equal(bars(frame), ~BARS) for frame in seen[~is_blank])
    finally:
        process.kill()
