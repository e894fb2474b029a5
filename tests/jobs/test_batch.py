import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from support import noise, run, times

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


def test_a_version_1_ledger_is_read_even_after_a_crash_and_a_newer_one_is_refused():
    Path("in/out/deep").mkdir(parents=True)
    Path("in/out/deep/b.png").write_text("ours, from an earlier run")
    ledger = Path("in/out/.postfx-batch.jsonl")
    ledger.write_text('\n{"version": 1, "output": "deep/b.png"}\n{"version": 1, "outp')
    assert "3 rendered" in run(BATCH)
    assert "3 skipped" in run(BATCH)
    ledger.write_text('{"version": 2}')
    assert "newer postfx" in run(BATCH, status=1)
