"""What the user has is never destroyed, and neither is finished work."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from postfx import Chain, MediaError, preview, render
from postfx.files import staging
from postfx.passes import Invert
from support import checksums, ffmpeg, finish, folder, run, start, times, wait_for

SMALL = {"size": (32, 18), "duration": 0.2}


@pytest.mark.parametrize(
    ("name", "taken", "settings"),
    [("out.mp4", "out.mp4", {}), ("out.mp4", "out.mp4", {"resume": True}), ("f%02d.png", "f04.png", {})],
)
def test_a_file_that_appears_during_the_render_survives_and_so_does_the_render(name, taken, settings):
    with pytest.raises(MediaError, match="appeared or changed") as error:
        render(Invert(), "testcard", name, progress=lambda *_: Path(taken).write_text("mine"), **SMALL, **settings)
    kept = Path(str(error.value).partition("kept as ")[2])
    assert Path(taken).read_text() == "mine"
    assert len(os.listdir(kept) if kept.is_dir() else times(kept)) == 6
    assert sorted(path.name for path in Path().glob("[!.]*")) == sorted([taken, kept.name])


def test_a_recording_does_not_replace_a_file_that_appears_before_its_first_frame():
    def opacity(_):
        Path("out.mp4").write_text("mine")
        return 1

    with pytest.raises(MediaError, match="already exists"):
        preview(Invert(opacity=opacity), "testcard", size=(32, 18), window=False, frames=1, record="out.mp4")
    assert folder() == {"out.mp4": b"mine"}


def refuse_renames(monkeypatch, name, times, error=PermissionError):
    """As Windows does while a player has the file open."""
    replace, left = os.replace, iter(range(times))

    def refusing(source, target):
        if Path(target).name == name and next(left, None) is not None:
            raise error(13, "Permission denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(staging, "_RETRY_PAUSES", (0, 0, 0))


def test_a_rename_is_tried_again(monkeypatch):
    refuse_renames(monkeypatch, "out.mp4", 2)
    render(Invert(), "testcard", "out.mp4", **SMALL)
    assert os.listdir() == ["out.mp4"]


def test_a_render_that_cannot_take_its_name_is_kept(monkeypatch):
    Path("out.mp4").write_text("playing")
    Path("out.new1.mp4").write_text("the one before")
    refuse_renames(monkeypatch, "out.mp4", 99)
    with pytest.raises(MediaError, match=r"Permission denied.*kept as .*out\.new2\.mp4"):
        render(Invert(), "testcard", "out.mp4", overwrite=True, **SMALL)
    assert len(times("out.new2.mp4")) == 6
    assert (Path("out.mp4").read_text(), Path("out.new1.mp4").read_text()) == ("playing", "the one before")


@pytest.mark.parametrize(("cause", "raised"), [(PermissionError, MediaError), (KeyboardInterrupt, KeyboardInterrupt)])
def test_a_sequence_that_cannot_all_be_replaced_stays_all_old(monkeypatch, cause, raised):
    render(Chain(), "testcard", "f%02d.png", **SMALL)
    before = folder()
    refuse_renames(monkeypatch, "f04.png", 99, cause)
    with pytest.raises(raised):
        render(Invert(), "testcard", "f%02d.png", overwrite=True, **SMALL)
    assert {path.name: path.read_bytes() for path in Path().glob("*.png")} == before


def test_a_signal_waits_until_a_sequence_is_all_new(monkeypatch):
    render(Invert(), "testcard", "f%02d.png", **SMALL)
    expected, replace = folder(), os.replace
    render(Chain(), "testcard", "f%02d.png", overwrite=True, **SMALL)
    monkeypatch.setattr(os, "replace", lambda *paths: (replace(*paths), signal.raise_signal(signal.SIGINT)))
    with pytest.raises(KeyboardInterrupt):
        render(Invert(), "testcard", "f%02d.png", overwrite=True, **SMALL)
    assert folder() == expected


@pytest.mark.parametrize(
    ("name", "second"),
    [
        ("out.mp4", "render testcard out.mp4"),
        ("out.mp4", "render testcard out.mp4 --resume"),
        ("out.mp4", "live testcard --no-window --frames 1 --record out.mp4"),
        ("f%02d.png", "render testcard f%02d.png"),
    ],
)
def test_of_two_runs_to_one_output_the_second_is_refused(name, second):
    said = []
    report = render(
        Invert(), "testcard", name, progress=lambda *_: said or said.append(run(second, "-y", status=1)), **SMALL
    )
    assert "Another run is writing" in said[0]
    assert report.frames == 6
    assert not list(Path().glob(".*"))


def test_a_run_that_was_killed_holds_nothing():
    process = start("render testcard out.mp4 --size 64x36 --duration 3600")
    wait_for(lambda: list(Path().glob(".out*.part")))
    process.kill()
    finish(process, -signal.SIGKILL)
    assert render(Chain(), "testcard", "out.mp4", **SMALL).frames == 6


@pytest.mark.parametrize("changed", ["in.mp4", "mask.mp4"])
def test_a_file_that_changes_between_segments_is_an_error(plain, changed):
    for name in ("in.mp4", "mask.mp4"):
        ffmpeg("-stream_loop 1 -i", plain, "-c copy", name)
    ffmpeg("-i in.mp4 -vf negate other.mp4")

    def swap(*_):
        if os.path.exists("other.mp4"):
            os.replace("other.mp4", changed)

    with pytest.raises(MediaError, match=f"{changed} changed during"):
        render(Invert(mask="mask.mp4"), "in.mp4", "out.mp4", resume=True, progress=swap)
    assert sorted(os.listdir()) == ["in.mp4", "mask.mp4"]


def test_a_file_that_is_gone_is_not_blamed_on_shared_storage(plain):
    ffmpeg("-i", plain, "-c copy mask.mp4")
    chain = Invert(mask="mask.mp4")
    with ThreadPoolExecutor(1) as pool, pytest.raises(MediaError, match=r"mask\.mp4: No such file"):
        os.remove("mask.mp4")
        render(chain, plain, "out.mp4", executor=pool)


def test_nohup_is_obeyed(plain):
    process = start("render", plain, "out.mkv --crf 0", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    while process.poll() is None and not Path("out.mkv").exists():
        process.send_signal(signal.SIGHUP)
    finish(process)
    assert checksums("out.mkv") == checksums(plain)
