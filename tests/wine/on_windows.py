"""Run by Windows' own Python, against the installed wheel. `--jobs` is left out: CPython's process pool hangs in Wine 8."""

import re
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

import postfx
from postfx.passes import Invert

FRAME = np.random.default_rng(0).integers(0, 256, (36, 64, 3), np.uint8)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    assert sys.platform == "win32" and tmp_path.drive == "C:"
    (folder := tmp_path / "Мои видео é 日本").mkdir()
    monkeypatch.chdir(folder)
    Image.fromarray(FRAME).save("фото.png")
    with postfx.VideoWriter("видео 日本.mp4", fps=10) as writer:
        for n in range(10):
            writer.write(np.full_like(FRAME, 20 * n))
    return folder


def python(*arguments, status=0):
    done = subprocess.run([sys.executable, *arguments], input=b"", capture_output=True, timeout=200)
    said = (done.stdout + done.stderr).decode(errors="replace")
    assert (done.returncode, "Traceback" in said) == (status, False), said
    return said


def run(*arguments, status=0):
    return python("-m", "postfx", *arguments, status=status)


def levels(name):
    with av.open(str(name)) as container:
        return [round(frame.to_ndarray(format="rgb24").mean() / 20) for frame in container.decode(video=0)]


def test_arrays_on_any_thread_even_one_that_ends():
    code = """import threading, numpy as np, postfx.passes as fx
invert, frame = fx.Invert(), np.zeros((4, 4, 3), np.uint8)
first = threading.Thread(target=invert, args=[frame]); first.start(); first.join()
print(invert(frame).min())"""
    assert python("-c", code).strip() == "255"
    with ThreadPoolExecutor(3) as pool:
        assert all(np.array_equal(each, 255 - FRAME) for each in pool.map(Invert(), [FRAME] * 9))


def test_the_driver_agrees_with_numpy():
    assert "through WGL" in run("doctor", "--verify")


@pytest.mark.parametrize("command", ["doctor", "list", "list --looks", "list text", "--help"])
def test_reports_print_to_a_pipe(command):
    assert len(run(*command.split())) > 200


def test_files_by_drive_letter_and_outside_ascii(folder):
    Path("тон.frag").write_text("uniform float k; vec4 effect(vec4 c, vec2 uv) { return c * k; } // é", "utf-8-sig")
    Image.new("L", (4, 4), 255).save("маска.png")
    shader = f"{folder / 'тон.frag'}:k=0.5,mask={folder / 'маска.png'}"
    run("render", folder / "видео 日本.mp4", folder / "итог.mkv", "-e", shader, "-e", "color_grade:gain=2")
    assert levels("итог.mkv") == list(range(10))
    run("render", "итог.mkv", folder / "кадр%02d.png")
    run("render", folder / "кадр*.png", "снова.webm")
    assert levels("снова.webm") == list(range(10))
    assert "видео" in python("-X", "utf8", "-m", "postfx", "render", "нет видео.mp4", "a.mp4", status=1)
    run("render", "нет 日本.mp4", "a.mp4", status=1)


def test_a_chain_file_with_a_name_outside_ascii_is_checked_and_run(folder):
    postfx.Chain(Invert(mask=folder / "фото.png"), postfx.passes.Text(text="Привет")).save("вид.toml")
    run("check", "вид.toml")
    run("render", "фото.png", "a.png", "--chain", folder / "вид.toml")
    assert np.array_equal(Image.open("a.png"), postfx.Chain.load("вид.toml")(FRAME))


def test_a_batch_is_done_once(folder):
    Path("вход").mkdir()
    for name in ("фото.png", "видео 日本.mp4"):
        Path(name).rename(Path("вход", name))
    run("batch", folder / "вход", "--out-dir", folder / "выход", "-e", "invert")
    assert np.array_equal(Image.open("выход/фото.png"), 255 - FRAME)
    written = Path("выход/видео 日本.mp4").stat().st_mtime_ns
    run("batch", "вход", "--out-dir", "выход", "-e", "invert")
    assert Path("выход/видео 日本.mp4").stat().st_mtime_ns == written


def test_a_render_in_segments():
    run("render", "видео 日本.mp4", "a.mp4", "-e", "grayscale", "--resume")
    assert levels("a.mp4") == list(range(10))


@pytest.mark.parametrize("window", [[], ["--no-window"]])
def test_a_live_recording(window):
    run("live", "видео 日本.mp4", "-e", "invert", "--frames", "8", "--record", "запись.mp4", *window)
    assert len(set(levels("запись.mp4"))) > 3


def test_an_output_that_another_program_holds_open_loses_nothing():
    Path("held.mp4").write_bytes(b"old")
    with open("held.mp4"):
        assert "held.new1.mp4" in run("render", "видео 日本.mp4", "held.mp4", "-y", status=1)
    assert (Path("held.mp4").read_bytes(), levels("held.new1.mp4")) == (b"old", list(range(10)))


def test_a_second_run_to_the_same_output_is_refused():
    with postfx.VideoWriter("a.mp4") as writer:
        writer.write(FRAME)
        run("render", "видео 日本.mp4", "a.mp4", "-y", status=1)
    assert sorted(path.name for path in Path().glob("*a.mp4*")) == ["a.mp4"]


def written(text, **settings):
    text = postfx.passes.Text(text, outline=0, size=0.1, position=(0.5, 0), **settings)
    return text(np.zeros((360, 640, 3), np.uint8))


def inked(picture):
    rows, columns = np.nonzero(picture.max(axis=2) > 127)
    return picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] > 127


def test_text_in_other_scripts_with_the_systems_fonts():
    wrapped = written("שלום עולם שלום xx עולם", width=0.45)
    ours, right, reversed_ = inked(wrapped[-48:]), inked(written("\u200fxx עולם")), inked(written("xx עולם"))
    length = min(each.shape[1] for each in (ours, right, reversed_))
    heights = [each[:, :length, 0].sum(axis=0) for each in (ours, right, reversed_)]
    assert np.corrcoef(heights)[0, 1] > 0.8 > np.corrcoef(heights)[0, 2]
    assert inked(written("今天天气很好\uff0c", width=0.38)[-48:]).shape[1] > 40
    assert inked(written("مرحبا بالعالم\nनमस्ते दुनिया")).shape[0] > 50


def test_a_character_comes_from_an_installed_font_that_the_system_does_not_offer():
    """Wine has no colour font of Windows' own, so the emoji is a plain one."""
    assert inked(written("a😀")).shape[1] > 2 * inked(written("a")).shape[1]


def test_subtitles_show_at_their_times_and_skia_prints_nothing():
    Path("титры.srt").write_text("1\r\n00:00:00,200 --> 00:00:00,500\r\n" + "Привет", "utf-16", newline="")
    assert run("render", "видео 日本.mp4", "%d.png", "--size", "640x360", "-e", "subtitles:file=титры.srt", "-q") == ""
    frames = [np.asarray(Image.open(path)) for path in sorted(Path().glob("[0-9]*.png"), key=lambda p: int(p.stem))]
    assert [n for n, frame in enumerate(frames) if np.ptp(frame) > 50] == [2, 3, 4]


def test_exr_keeps_its_name_and_its_pixels():
    run("render", "фото.png", "свет.exr")
    run("render", "свет.exr", "a.exr", "-e", "invert", "-e", "invert")
    assert np.allclose(postfx.read_picture("a.exr"), postfx.read_picture("свет.exr"), atol=0.005)


def test_motion_effects():
    run("render", "видео 日本.mp4", "a.mp4", "-e", "stabilize", "-e", "denoise", "--fps", "20", "--interpolate")
    assert len(levels("a.mp4")) == 20


def test_a_run_is_served_and_controlled():
    command = [sys.executable, "-m", "postfx", "live", "фото.png", "-e", "invert", "--no-window", "--serve"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, errors="replace", **pipes) as live:
        try:
            address = next(found[0] for line in live.stdout if (found := re.search(r"http://\S+/", line)))
            with urllib.request.urlopen(address, timeout=60) as page:
                assert b"postfx" in page.read()
            run("control", "set", "invert.opacity=0.5")
            assert "Did you mean" in run("control", "set", "invret.opacity=0.5", status=2)
        finally:
            live.kill()
