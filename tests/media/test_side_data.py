"""Whatever tells a player how to show a film is applied, carried or named."""

import struct
import sys
from fractions import Fraction
from pathlib import Path

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postfx import Chain, read_frames, render
from postfx.media.writing.tags import moved_timecode
from postfx.passes import Invert
from support import CARD, difference, ffmpeg, pictures, probe, video

NTSC = Fraction(30000, 1001)


def box(kind, body):
    return struct.pack(">I", len(body) + 8) + kind + body


def film_with(boxes):
    """in.mp4, with more boxes in its picture's description."""
    ffmpeg(CARD, "-t 0.2 -pix_fmt yuv444p plain.mp4")
    data = bytearray(Path("plain.mp4").read_bytes())
    at = data.rindex(b"moov") - 4
    for kind in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):
        at = data.index(kind, at) - 4
        size = struct.unpack_from(">I", data, at)[0]
        struct.pack_into(">I", data, at, size + len(boxes))
    data[at + size : at + size] = boxes
    Path("in.mp4").write_bytes(data)


@pytest.mark.parametrize("jobs", [None, 2])
def test_360_and_stereo_are_named(jobs):
    sphere = box(b"sv3d", box(b"svhd", bytes(5)) + box(b"proj", box(b"prhd", bytes(16)) + box(b"equi", bytes(20))))
    film_with(box(b"st3d", bytes([0, 0, 0, 0, 1])) + sphere)
    (notice,) = render(Invert(), "in.mp4", "out.mp4", jobs=jobs).notices
    assert "360" in notice and "stereo" in notice


def test_matroska_carries_the_stereo_layout():
    ffmpeg(CARD, "-t 0.2 -metadata:s:v stereo_mode=left_right -aspect 8:9 in.mkv")
    assert not [notice for notice in render(Invert(), "in.mkv", "out.mkv").notices if "stereo" in notice]
    assert video("out.mkv")["side_data_list"][0]["type"] == "side by side"
    assert "stereo" in " ".join(render(Invert(), "in.mkv", "out.mp4").notices)


def test_the_containers_crop_is_applied():
    film_with(box(b"clap", struct.pack(">8i", 100, 1, 60, 1, 10, 1, -4, 1)))  # a size, and its centre's offset
    assert not render(Chain(), "in.mp4", "out.mkv", crf=0).notices
    assert difference(pictures("out.mkv"), pictures("plain.mp4")[:, 11:71, 40:140]) <= 1


def test_a_flat_picture_and_main_sound_are_no_loss():
    film_with(box(b"st3d", bytes(5)))
    assert not render(Invert(), "in.mp4", "out.mp4").notices
    ffmpeg(CARD, "-f lavfi -i sine -t 0.4 -c:a ac3 main.mp4")
    ffmpeg(CARD, "-f lavfi -i sine -t 0.4 -c:a ac3 -audio_service_type hi other.mp4")
    assert "service" not in " ".join(render(Invert(), "main.mp4", "main.webm").notices)
    assert "audio service type" in " ".join(render(Invert(), "other.mp4", "other.webm").notices)


def test_opening_a_film_never_changes_the_processes_log_level():
    """PyAV aborts if the level is reset while another thread logs."""
    ffmpeg(CARD, "-t 0.2 in.mp4")
    levels = set()
    sys.setprofile(lambda *_: levels.add(av.logging.get_level()))
    try:
        assert len(list(read_frames("in.mp4"))) == 5
    finally:
        sys.setprofile(None)
    assert levels == {av.logging.get_level()}


def test_a_turn_that_is_no_quarter_is_named():
    ffmpeg(CARD, "-t 0.2 plain.mp4")
    ffmpeg("-i plain.mp4 -c copy -metadata:s:v rotate=30 in.mp4")
    assert "degrees" in render(Chain(), "in.mp4", "out.mp4").notices[0]


def test_closed_captions_are_named_when_they_are_lost():
    caption = b"\xb5\x00\x31GA94\x03\x41\xff\xfc\x94\x20\xff"
    stream = ffmpeg(CARD, "-t 0.2 -pix_fmt yuv420p -f h264 -")
    at = stream.index(b"\0\0\1\x65")
    Path("in.h264").write_bytes(stream[:at] + b"\0\0\1\6\4" + bytes([len(caption)]) + caption + b"\x80" + stream[at:])
    assert "closed captions" in render(Invert(), "in.h264", "out.mp4").notices[0]
    assert not render(Chain(), "in.h264", "same.mp4").notices
    assert b"GA94" in Path("same.mp4").read_bytes()


@pytest.mark.parametrize("target", ["mov", "mp4", "mkv"])
@pytest.mark.parametrize(
    ("rate", "first", "expected"), [("25", "10:00:59:20", "10:01:00:20"), ("30000/1001", "01:00:59;10", "01:01:00;12")]
)
def test_a_cut_has_the_timecode_of_its_first_frame(rate, first, expected, target):
    ffmpeg(f"-f lavfi -i testsrc2=s=64x36:r={rate}:d=2 -timecode {first} in.mov")
    render(Invert(), "in.mov", f"out.{target}", start=1)
    found = probe(f"out.{target}", "-show_streams -show_format")
    tags = [pair for each in (found["format"], *found["streams"]) for pair in each.get("tags", {}).items()]
    assert {value for key, value in tags if key.lower() == "timecode"} == {expected}


@given(st.integers(0, 200_000), st.integers(1, 200_000))
def test_drop_frame_timecode_adds_up_and_skips_what_it_should(first, second):
    middle = moved_timecode("00:00:00;00", first / NTSC, NTSC, NTSC)
    end = moved_timecode(middle, second / NTSC, NTSC, NTSC)
    assert end == moved_timecode("00:00:00;00", (first + second) / NTSC, NTSC, NTSC)
    hours, minutes, seconds, frames = map(int, end.replace(";", ":").split(":"))
    minutes += 60 * hours
    assert (minutes * 60 + seconds) * 30 + frames - 2 * (minutes - minutes // 10) == first + second
    assert seconds or frames > 1 or minutes % 10 == 0


def test_tags_that_the_container_loses_are_named():
    ffmpeg(CARD, "-t 0.2 -metadata title=Holiday -metadata rating=5 -metadata:s:v lens=wide in.mkv")
    assert not render(Invert(), "in.mkv", "out.mkv").notices
    assert render(Invert(), "in.mkv", "out.mp4").notices[0].endswith(": lens.")
    assert render(Invert(), "in.mkv", "out.avi").notices[0].endswith(": lens, rating.")
