"""Where a library or a system has ways of its own."""

import os
import signal
import time
from contextlib import closing
from pathlib import Path

import av
import psutil
import pytest

from postfx.gl.drivers import idle_gpu_advice
from postfx.media.writing.encoders import Encoder, encoder_options
from postfx.remote.endpoints import likeliest_first
from served import Served
from support import python, run
from windows import CORNERS


@pytest.mark.parametrize("other", ["vboxnet0", "VMware Network Adapter VMnet8", "tailscale0", "utun3", "docker0"])
def test_the_phone_is_sent_to_the_real_network_even_if_a_tunnel_has_the_route(other):
    adapters = {"192.168.56.1": other, "172.20.10.2": "wlan0"}
    assert likeliest_first(adapters, "192.168.56.1") == ["172.20.10.2", "192.168.56.1"]
    assert likeliest_first({"192.168.1.2": "eth1", "10.0.0.2": "eth0"}, "10.0.0.2")[0] == "10.0.0.2"


def test_ctrl_c_that_reaches_the_listener_too_does_not_end_it():
    with closing(Served()) as served:
        psutil.Process(served.process.pid).children()[0].send_signal(signal.SIGINT)
        time.sleep(0.5)
        served.shows(CORNERS)


def test_a_qt_program_keeps_its_own_plugins():
    code = "import os, postfx.media; assert os.environ['QT_QPA_PLATFORM_PLUGIN_PATH'] == '/own'"
    python(code, env={"QT_QPA_PLATFORM_PLUGIN_PATH": "/own"})


def test_doctor_names_two_builds_of_opencv():
    Path("opencv_python_headless-4.12.dist-info").mkdir()
    Path("opencv_python_headless-4.12.dist-info/METADATA").write_text("Name: opencv-python-headless\nVersion: 4.12\n")
    Path("opencv_python_headless-4.12.dist-info/top_level.txt").write_text("cv2\n")
    assert "opencv-python and opencv-python-headless" in run("doctor", env={"PYTHONPATH": os.getcwd()})


def test_a_protocol_that_ffmpeg_lacks_is_named_and_its_server_is_not_blamed():
    said = run("live testcard --size 64x36 --no-window --frames 30 --output nosuch://127.0.0.1:9", status=1)
    assert "has no nosuch://" in said
    assert "server" not in said


def test_an_nvidia_card_that_is_not_drawn_on_is_pointed_out(monkeypatch):
    monkeypatch.delenv("LIBGL_ALWAYS_SOFTWARE", raising=False)
    assert idle_gpu_advice("nvidiactl") is None
    Path("nvidiactl").touch()
    assert "NVIDIA_DRIVER_CAPABILITIES" in idle_gpu_advice("nvidiactl")


def test_hardware_encoders_keep_alpha_and_name_their_driver():
    options = {each: encoder_options("hevc_videotoolbox", each, Encoder(), print) for each in ("bgra", "nv12")}
    assert float(options["bgra"]["alpha_quality"]) > 0
    assert "alpha_quality" not in options["nv12"]
    if "h264_nvenc" in av.codecs_available and "nvenc" not in run("doctor"):
        assert "570" in run("render testcard out.mp4 --duration 0.1 --codec h264_nvenc", status=1)
