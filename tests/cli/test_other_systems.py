"""What can be tried from here of Windows, macOS and other people's drivers."""

import getpass
import platform
import re
import sys
import tomllib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement

from postfx import read_frames
from postfx.cli.main import run
from postfx.gl.context import shared_context
from postfx.media.source import VideoInfo
from postfx.media.writing.encoders import Encoder, encoder_options
from postfx.media.writing.formats import plan_output
from postfx.system.extras import advice
from support import ON_MESA, ROOT, difference, python

VERIFY = "import sys; from postfx.cli.main import run; print(run(['doctor', '--verify']))"


def test_verify_passes_here_and_names_nobody():
    report = python(VERIFY)
    assert (
        "all 32 checks passed" in report and shared_context().capabilities.renderer in report and report.endswith("0")
    )
    assert str(Path.home()) not in report and f" {getpass.getuser()}" not in report


def test_verify_fails_on_a_driver_that_does_not_filter():
    report = python(VERIFY, {**ON_MESA, "LP_PERF": "no_linear", "MESA_SHADER_CACHE_DISABLE": "true"})
    failed = {line.split()[0] for line in report.splitlines() if "FAILED" in line}
    assert {"filtering", "verdict"} <= failed and "RGB" not in failed and report.endswith("1")


@pytest.mark.parametrize(
    ("system", "machine", "has_panel"),
    [("linux", "aarch64", True), ("darwin", "arm64", True), ("darwin", "x86_64", False), ("win32", "AMD64", True), ("win32", "ARM64", False)],
)  # fmt: skip
def test_the_live_extra_installs_where_the_panel_has_no_wheel(system, machine, has_panel, monkeypatch):
    (panel,) = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["live"]
    assert Requirement(panel).marker.evaluate({"sys_platform": system, "platform_machine": machine}) == has_panel
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(platform, "machine", lambda: machine)
        assert ("pip install" in advice("live")) == has_panel


def test_a_name_that_the_code_page_lacks_is_still_printed():
    Path("тон.frag").write_text("vec4 effect(vec4 c, vec2 uv) { return c; }")
    code = "import sys, postfx.cli.main as m; sys.argv[1:] = ['check', 'тон.frag']; m.main()"
    assert python(code, {"PYTHONIOENCODING": "cp1252"}).endswith("\\u043d.frag is fine.")


def test_on_a_mac_files_load_no_opencv(plain):
    code = f"""import sys, numpy as np, postfx, postfx.passes as fx
sys.platform, sys.modules["cv2"] = "darwin", None
import postfx.media
sys.platform = "linux"
postfx.render(fx.Sharpen(), "{plain}", "a.mp4", duration=0.1)
postfx.render(fx.Sharpen(), "a.mp4", "a.png")
postfx.render(fx.Sharpen(), "a.png", "a.jpg")
np.save("first", next(postfx.read_frames("{plain}"))[1])"""
    python(code)
    assert difference(np.load("first.npy"), next(read_frames(plain))[1]) <= 1


@pytest.mark.parametrize(
    ("codec", "expected"),
    [
        ("h264_videotoolbox", {"global_quality": "50"}),
        ("h264_amf", {"rc": "cqp", "qp_i": "30", "qp_p": "30", "qp_b": "30"}),
        ("av1_amf", {"rc": "cqp", "qp_i": "150", "qp_p": "150"}),
        ("hevc_qsv", {"global_quality": "30"}),
    ],
)
def test_crf_is_put_in_each_makers_words(codec, expected):
    assert encoder_options(codec, "nv12", Encoder(crf=30), print) == expected


def test_h264_in_hardware_gets_8_bits_and_says_so():
    footage = VideoInfo(640, 360, Fraction(30), bits=10, pixel_format="yuv420p10le")
    h264, hevc = (plan_output("video", "mp4", footage, Encoder(name)) for name in ("h264_nvenc", "hevc_nvenc"))
    assert (h264.deep, hevc.deep) == (False, True)
    assert "8 of the 10 bits" in h264.notices[0]


@pytest.mark.slow
def test_bench_gives_a_rate_for_each_look_at_each_size(capsys):
    assert run(["doctor", "--bench"]) == 0
    report = capsys.readouterr().out
    rates = re.findall(r"^  (\w+) +([\d.]+)$", report, re.MULTILINE)
    assert [name for name, _ in rates[:3]] == ["invert", "cinematic", "matrix"]
    assert all(float(rate) > 0 for _, rate in rates)
    assert re.search(r"1080p transfers +up [\d.]+ GB/s, down [\d.]+ GB/s", report)
    assert "libx264" in report and "4K transfers" in report
