import json
import os
import pty
import re
import shutil
import subprocess
import termios
from pathlib import Path

import numpy as np
import pytest

from postfx.cli import main
from support import (
    POSTFX,
    checksums,
    difference,
    duration,
    ffmpeg,
    finish,
    folder,
    pictures,
    python,
    run,
    start,
    streams,
    video,
)


@pytest.fixture
def command(capsys):
    def call(*arguments):
        status = main.run([word for each in arguments for word in each.split()])
        return status, *capsys.readouterr()

    return call


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("absent.mp4 out.mp4", 1, "absent.mp4: No such file"),
        ("text.mp4 out.mp4", 1, "not a video or picture"),
        ("empty.mp4 out.mp4", 1, "is empty"),
        ("sound.mp4 out.mp4", 1, "no video stream"),
        (". out.mp4", 1, "is a folder"),
        ("in.mp4 in.mp4 -y", 2, "is an input"),
        ("in.mp4 link.mp4 -y", 2, "is an input"),
        ("in.mp4 text.mp4", 1, "Pass -y"),
        ("in.mp4 absent/out.mp4", 1, "no folder absent"),
        ("in.mp4 /proc/out.mp4", 1, "Cannot write"),
        ("in.mp4 out.mp5", 2, "Did you mean '.mp4'"),
        ("in.mp4 out.mp4 -e blom", 2, "Did you mean 'bloom'"),
        ("in.mp4 out.mp4 -e bloom:radious=1", 2, "Did you mean 'radius'"),
        ("in.mp4 out.mp4 -e bloom:radius=7", 2, "from 0 to 1"),
        ("in.mp4 out.mp4 -e bloom:radius=nan", 2, "from 0 to 1"),
        ("in.mp4 out.mp4 -e vhs:0.5", 2, "key=value"),
        ("in.mp4 out.mp4 -e invert -e broken.frag", 1, "broken.frag:2:"),
        ("in.mp4 out.mp4 -e text.mp4", 1, "not a shader"),
        ("in.mp4 out.mp4 -e invert:mask=text.mp4", 1, "text.mp4 is not a video or picture"),
        ("in.mp4 out.mp4 --chain absent.toml", 1, "absent.toml"),
        ("in.mp4 out.webm --codec h264", 2, "webm cannot hold libx264"),
        ("in.mp4 out.mp4 --codec h265x", 2, "Did you mean 'h265'"),
        ("in.mp4 out.mp4 --codec h264_v4l2m2m", 1, "hardware encoder 'h264_v4l2m2m' is not available"),
        ("in.mp4 out.mp4 --crf 99", 2, "0 to 51"),
        ("in.mp4 out.mp4 --preset quick", 2, "no preset"),
        ("in.mp4 out.mp4 --size 100000x100000", 1, "limit"),
        ("in.mp4 out.mp4 --size big", 2, "1280x720"),
        ("in.mp4 out.mp4 --start 60", 1, "no frame at 60 s"),
        ("in.mp4 out.mp4 --duration 0", 2, "above 0"),
        ("in.mp4 out.mp4 --fps nan", 2, "'fps'"),
    ],
)
def test_bad_input_gets_one_clear_message_and_no_output(command, plain, arguments, status, message):
    shutil.copy(plain, "in.mp4")
    os.link("in.mp4", "link.mp4")
    Path("text.mp4").write_text("Just some words.")
    Path("empty.mp4").touch()
    Path("broken.frag").write_text("vec4 effect(vec4 c, vec2 uv) {\n return nothing; }")
    if "sound" in arguments:
        ffmpeg("-i in.mp4 -vn -c copy sound.mp4")
    before = folder()
    result = command("render", arguments)
    assert result[:2] == (status, "")
    assert result[2].startswith("error: ")
    assert message in result[2]
    assert folder() == before


def test_a_wrong_flag_is_a_usage_error():
    assert "--fast" in run("render a.mp4 b.mp4 --fast", status=2)


def test_effects_run_in_order_after_the_chain_file_and_print_nothing(plain):
    Path("look.toml").write_text('version = 1\n[[pass]]\neffect = "invert"')
    Path("half.frag").write_text("uniform vec3 k; vec4 effect(vec4 c, vec2 uv) { return vec4(c.rgb * k, 1); }")
    shutil.copy(plain, "-in.mp4")
    assert run("render -in.mp4 -out.png --time 0 -e half.frag:k=0.5,1,0 -e invert --chain look.toml") == ""
    assert difference(pictures("-out.png")[0], 255 - (255 - pictures(plain)[0]) * (0.5, 1, 0)) <= 2


def test_it_can_sit_between_two_ffmpeg_commands(plain):
    piped = subprocess.run(
        [*POSTFX, "render", "-", "-"],
        input=ffmpeg("-i", plain, "-c copy -f matroska -"),
        capture_output=True,
        check=True,
    )
    ffmpeg("-i pipe:0 -c copy out.mkv", input=piped.stdout)
    assert checksums("out.mkv") == checksums(plain)
    assert streams("out.mkv", "audio")


def test_progress_shows_on_a_terminal():
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    process = start("render testcard out.mp4 --size 640x360", stderr=theirs, env={"TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with pytest.raises(OSError):  # which is how a terminal ends
        while data := os.read(ours, 4096):
            shown += data
    os.close(ours)
    assert process.wait() == 0
    assert re.search(rb"\d+/150 \[00:\d\d<00:\d\d, *[\d.]+ frames/s", shown)


def test_profile_shows_each_step(plain, either_path):
    text = run("render", plain, "out.mp4 -e crt -e sharpen --profile")
    steps = {
        "software": ["draw 1: crt", "draw 2: sharpen", "read back"],
        "hardware": ["draw 1: convert", "draw 2: crt", "draw 3: sharpen", "read back"],
    }[os.environ["POSTFX_PATH"]]
    assert [line.split("ms  ")[1] for line in text.splitlines()] == ["decode", "upload", *steps, "encode"]


def test_list(command):
    listing = json.loads(command("list --json")[1])
    assert listing["matrix_rain"]["parameters"]["rows"].items() >= {"default": 40, "min": 1, "max": 400}.items()
    assert all(name in command("list")[1] for name in listing)
    assert "threshold" in command("list bloom")[1]
    assert command("list blom")[0] == 2


def test_check_compiles_even_a_pass_that_is_switched_off(command):
    Path("a.frag").write_text(
        "uniform float amount = 0.25; // 0..1 How much.\nvec4 effect(vec4 c, vec2 uv) { return c * amount; }"
    )
    Path("a.toml").write_text('version = 1\n[[pass]]\neffect = "a.frag"\nenabled = false')
    assert "amount  0.25  0 to 1  How much." in command("check a.frag")[1]
    assert command("check a.toml")[0] == 0
    Path("a.frag").write_text("\n\nvec4 effect(vec4 c, vec2 uv) { return 1; }")
    assert "a.frag:3:" in command("check a.toml")[2]


def test_doctor_reports_the_driver_and_encoders():
    text = " ".join(run("doctor").split())
    assert all(word in text for word in ("through EGL", "rendering", "libx264", "cameras", "OBS and slang yes"))


def test_the_demo_moves_through_its_scenes():
    finish(start("demo --size 160x90 --fps 4"))
    assert (video("demo.mp4")["codec_name"], duration("demo.mp4")) == ("h264", 9)
    assert np.abs(np.diff(pictures("demo.mp4")[3::6].astype(int), axis=0)).mean(axis=(1, 2, 3)).min() > 10


def test_help_loads_nothing_heavy():
    assert (
        python("import sys, postfx.cli.main; print({'numpy', 'av', 'cv2', 'OpenGL', 'rich'} & sys.modules.keys())")
        == "set()"
    )
