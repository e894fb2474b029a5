import importlib
import os
import shutil
import signal
from pathlib import Path

import cv2
import numpy as np
import pytest

from postfx import Chain
from postfx.jobs.fingerprint import of_settings
from postfx.media.options import Options
from support import ffmpeg, finish, noise, run, start, times, wait_for

BATCH = "batch in --out-dir in/out -e invert:mask=mask.png"


@pytest.fixture(autouse=True)
def tree(plain):
    Path("in/deep").mkdir(parents=True)
    cv2.imwrite("in/a %03d.png", noise())
    cv2.imwrite("in/deep/b.bmp", noise())
    cv2.imwrite("mask.png", np.full((4, 4), 255, np.uint8))
    shutil.copy(plain, "in/deep/c.MP4")
    Path("in/notes.txt").write_text("not media")


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_tree_is_kept_and_a_bad_file_stops_nothing(jobs):
    Path("in/bad.mov").write_text("not a video")
    text = run(BATCH, f"--jobs {jobs}", status=1)
    assert "bad.mov" in text
    assert "3 rendered, 0 skipped as up to date, 1 failed" in text
    assert all(np.array_equal(cv2.imread(f"in/out/{name}"), 255 - noise()) for name in ("a %03d.png", "deep/b.png"))
    assert len(times("in/out/deep/c.MP4")) == 50


def test_finished_files_are_skipped_until_something_changes():
    run(BATCH)
    assert "0 rendered, 3 skipped" in run(BATCH)
    cv2.imwrite("in/deep/b.bmp", noise(seed=1))
    Path("in/out/deep/c.MP4").unlink()
    assert "2 rendered, 1 skipped" in run(BATCH)
    cv2.imwrite("mask.png", np.zeros((4, 4), np.uint8))
    assert "3 rendered" in run(BATCH)
    assert "3 rendered" in run(BATCH, "--size 32x")
    assert "3 rendered" in run(BATCH, "--size 32x -e grayscale")


def test_a_file_that_is_not_ours_needs_permission():
    Path("in/out/deep").mkdir(parents=True)
    Path("in/out/deep/b.png").write_text("precious")
    assert "already exists" in run(BATCH, status=1)
    assert Path("in/out/deep/b.png").read_text() == "precious"
    assert "1 rendered, 2 skipped" in run(BATCH, "-y")


def test_clashes_are_found_before_any_work():
    assert "cannot also be an output" in run("batch in --out-dir in -y", status=2)
    cv2.imwrite("in/deep/B.png", noise())
    assert "would both be written" in run(BATCH, status=2)
    assert not Path("in/out").exists()


def test_an_output_that_was_retouched_is_the_users_even_with_its_size_and_time_kept():
    run(BATCH)
    output, status = Path("in/out/deep/b.png"), os.stat("in/out/deep/b.png")
    output.write_bytes(retouched := bytes(status.st_size))
    assert "has been changed since" in run(BATCH, status=1)
    os.utime(output, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "2 rendered, 0 skipped as up to date, 1 failed" in run(BATCH, "-e grayscale", status=1)
    assert output.read_bytes() == retouched


def test_a_name_that_was_never_written_is_not_ours():
    Path("x.png").write_text("no picture")
    run("batch x.png --out-dir out", status=1)
    Path("out/x.png").write_text("precious")
    cv2.imwrite("x.png", noise())
    assert "already exists" in run("batch x.png --out-dir out", status=1)


def test_another_input_of_the_same_name_size_and_time_is_another_input():
    run("batch in/deep/b.bmp --out-dir out")
    cv2.imwrite("b.bmp", noise(seed=1))
    shutil.copystat("in/deep/b.bmp", "b.bmp")
    assert "made from another input, ../in/deep/b.bmp" in run("batch b.bmp --out-dir out", status=1)
    assert np.array_equal(cv2.imread("out/b.png"), noise())


def test_folders_that_were_moved_or_copied_are_still_known():
    run("batch in --out-dir out")
    os.rename("in", "moved")
    shutil.copytree("out", "copy", copy_function=shutil.copy)
    assert "3 skipped" in run("batch moved --out-dir copy")
    assert "3 rendered" in run("batch moved --out-dir copy -e invert")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_an_interrupted_batch_leaves_no_hidden_work_and_goes_on_without_permission(plain, number):
    ffmpeg("-stream_loop 200 -i", plain, "-c copy in/long.mp4")
    process = start("batch in --out-dir out -e bloom --jobs 2", start_new_session=True)
    wait_for(lambda: list(Path().glob("out/.long*.part")) and Path("out/deep/b.png").exists())
    os.killpg(process.pid, number)
    assert finish(process, 128 + number).splitlines()[1:] == ["interrupted"]  # after the note of notes.txt
    assert [path.name for path in Path("out").rglob(".*")] == [".postfx-batch.jsonl"]
    os.remove("in/long.mp4")
    assert "0 failed" in run("batch in --out-dir out -e invert")


def test_editing_an_effects_own_shader_changes_its_picture_and_its_fingerprint(monkeypatch):
    monkeypatch.syspath_prepend(".")
    Path("edited.py").write_text("import postfx\nclass Edited(postfx.Effect): pass\n")
    fingerprints = set()
    for colour, expected in (("1, 0, 0", [255, 0, 0]), ("0, 1.0, 0", [0, 255, 0])):
        Path("edited.frag").write_text(f"vec4 effect(vec4 c, vec2 uv) {{ return vec4({colour}, 1); }}")
        chain = Chain(importlib.import_module("edited").Edited())
        assert chain(noise())[0, 0].tolist() == expected
        fingerprints.add(of_settings(chain, Options()))
    assert len(fingerprints) == 2


def test_whatever_render_reads_is_rendered_and_the_rest_is_named(plain):
    os.mkdir("clips")
    os.mkdir("card")
    ffmpeg("-i", plain, "-t 0.2 -f mpegts clips/hdv.m2t -t 0.2 clips/old.asf -t 0.2 card/b.mp4")
    Path("clips/linked").symlink_to("../card")
    Path("clips/list.txt").write_text("shots")
    assert "list.txt" in run("batch clips --out-dir done")
    assert {path.name for path in Path("done").rglob("*.mp4")} == {"hdv.mp4", "old.mp4", "b.mp4"}
