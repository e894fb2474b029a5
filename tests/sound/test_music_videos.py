"""`--sound`."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from postfx import Chain, ShaderPass, render
from postfx.signals import Sound
from sounds import METER, RATE, clicks, drums, flashes, tone, wav
from support import checksums, difference, duration, ffmpeg, noise, pictures, run, sound, streams

HITS = np.arange(0.5, 4, 0.6)


@pytest.fixture(autouse=True)
def cover(in_scratch_folder):
    Image.fromarray(noise(19, 33)).save("cover.png")
    Path("meter.frag").write_text(METER)
    wav("drums.wav", drums(HITS, 4.2))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("song", "how", "output"),
    [
        ("a.mp3", "", "out.mp4"),
        ("a.mp3", "-i cover.png -map 0 -map 1 -q:a 5 -write_xing 0", "out.mkv"),
        ("a.m4a", "", "out.webm"),
        ("a.flac", "", "out.mov"),
        ("a.ogg", "", "out.mp4"),
        ("a.opus", "", "out.webm"),
        ("a.wav", "", "out.mp4"),
    ],
)
def test_a_still_lasts_as_long_as_the_song_and_moves_with_it(song, how, output):
    ffmpeg("-i drums.wav", how, song)
    run("render cover.png", output, "--sound", song, "-e meter.frag:level=@bass")
    assert len(streams(output)) == 2
    assert abs(len(pictures(output)) - 4.2 * 30) <= 2 and abs(len(sound(output)) / RATE - 4.2) < 0.07
    assert difference(clicks(output), HITS) < 0.03
    assert difference(flashes(output), clicks(output)) <= 1 / 30


def test_the_song_is_copied_whole_also_in_segments():
    ffmpeg("-i drums.wav a.mp3")
    for output, more in (("one.mp4", ""), ("two.mp4", "--jobs 2")):
        assert "note" not in run("render testcard --size 32x18 --sound a.mp3 -e spectrum", output, more)
        assert checksums(output, "a", copy=True) == checksums("a.mp3", "a", copy=True)
    assert len(pictures("one.mp4")) == len(pictures("two.mp4"))


def test_a_cut_takes_that_part_of_the_song():
    run("render cover.png out.mp4 --sound drums.wav --start 1.5 -e meter.frag:level=@bass")
    assert abs(duration("out.mp4") - 2.7) < 0.04
    assert difference(clicks("out.mp4"), HITS[2:] - 1.5) < 0.01
    assert difference(flashes("out.mp4"), HITS[2:] - 1.5) <= 1 / 30
    assert "lasts 4.2 s" in run("render cover.png late.mp4 --sound drums.wav --start 5", status=2)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_video_keeps_its_length_and_subtitles_and_gets_the_new_sound(plain, jobs):
    Path("a.srt").write_text("1\n00:00:00,500 --> 00:00:01,000\nHello\n")
    ffmpeg("-i", plain, "-i a.srt -map 0 -map 0:a -map 1 -c copy -output_ts_offset 7 in.mkv")
    report = render(ShaderPass(METER, level=Sound("bass")), "in.mkv", "out.mkv", sound="drums.wav", jobs=jobs)
    assert [each["codec_type"] for each in streams("out.mkv")] == ["video", "audio", "subtitle"]
    assert abs(duration("out.mkv") - 2) < 0.13
    assert difference(clicks("out.mkv"), HITS[:3]) < 0.01
    assert difference(flashes("out.mkv"), HITS[:3]) <= 0.04
    assert "was cut where the picture ends" in " ".join(report.notices)


def test_what_is_left_out_is_said(plain):
    assert "silence follows" in render(Chain(), plain, "a.mkv", sound=wav("short.wav", tone(440, 1))).notices[0]
    assert "The sound of" in " ".join(render(Chain(), "cover.png", "a.gif", sound="short.wav").notices)
    render(ShaderPass(METER, level=Sound("bass")), "cover.png", "hit.png", sound="drums.wav", time=0.52)
    assert pictures("hit.png").min() > 200


def test_a_bad_sound_is_named_and_a_good_one_is_never_overwritten(plain):
    Path("text.mp3").write_text("not a song")
    Path("song.mp4").write_bytes(plain.read_bytes())
    assert "no file" in run("render cover.png out.mp4 --sound absent.mp3", status=2)
    assert "text.mp3 is not a sound" in run("render cover.png out.mp4 --sound text.mp3", status=1)
    assert "has no sound" in run("render cover.png out.mp4 --sound cover.png", status=1)
    assert "is an input" in run("render cover.png song.mp4 --sound song.mp4 -y", status=2)
    assert "with --sound" in run("render drums.wav out.mp4", status=1)
    assert not Path("out.mp4").exists()


def test_a_wav_files_unlabelled_channel_is_not_said_to_change():
    (notice,) = render(Chain(), "cover.png", "out.mp4", sound="drums.wav", duration=0.2, size="32x").notices
    assert notice.endswith("from pcm_s16le to aac to fit mp4.")
