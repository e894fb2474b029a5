"""A render that fails says why, and loses nothing."""

import os
import resource
import signal
import struct
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path
from subprocess import PIPE

import pytest

from postfx import Chain, MediaError, Pass, PostFXError, blit, current_time, render
from postfx.passes import Invert
from rigs import Camera
from support import CARD, TONE, duration, ffmpeg, finish, folder, run, sound, start, times, wait_for

LONG = "render testcard out.mp4 --size 320x180 --duration 3600 -e plasma -y"


def is_under_way():
    return any(path.stat().st_size > 1000 for path in Path().glob(".out*.part"))


@pytest.mark.parametrize(
    ("name", "recipe"), [("in.mkv", "-c copy"), ("in.mp4", "-c copy -movflags faststart"), ("in.avi", "-an -q 2")]
)
def test_a_truncated_file_renders_what_decodes_unless_strict(plain, name, recipe):
    ffmpeg("-i", plain, recipe, name)
    os.truncate(name, Path(name).stat().st_size * 6 // 10)
    with pytest.raises(MediaError, match="truncated"):
        render(Invert(), name, "out.mp4", strict=True)
    assert list(folder()) == [name]
    report = render(Invert(), name, "out.mp4")
    assert "s are missing" in report.notices[0]
    assert 20 < len(times("out.mp4")) == report.frames < 35


def test_damage_in_the_middle_is_passed_over(plain):
    data = bytearray(plain.read_bytes())
    data[len(data) // 3 : len(data) // 3 + 2000] = bytes(2000)
    Path("in.mp4").write_bytes(data)
    assert "damaged frame" in render(Invert(), "in.mp4", "out.mp4").notices[0]
    assert len(times("out.mp4")) > 40


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)])
def test_an_interrupt_leaves_the_earlier_output_and_nothing_else(number, status):
    Path("out.mp4").write_text("earlier")
    process = start(LONG)
    wait_for(is_under_way)
    process.send_signal(number)
    finish(process, status)
    assert folder() == {"out.mp4": b"earlier"}


@pytest.mark.parametrize(
    ("signalling", "status"),
    [
        ("weakref.finalize(set(), raise_signal, SIGINT)", 130),
        ("with suppress(BaseException): raise_signal(SIGTERM)", 143),
        ("with ExitStack() as stack: stack.callback(int, 'fails'); raise_signal(SIGINT)", 130),
        ("with ExitStack() as stack: stack.callback(clean_up); raise_signal(SIGINT)", 130),
    ],
    ids=["in a finalizer", "under a bare except", "replaced by an error", "again while cleaning up"],
)
def test_an_interrupt_ends_the_render_once_wherever_it_lands(signalling, status):
    code = f"""
import os, time, weakref
from contextlib import ExitStack, suppress
from signal import SIGINT, SIGTERM, raise_signal
from postfx.cli.main import main
from postfx.jobs import render

def clean_up():
    open("litter", "w").close()
    raise_signal(SIGTERM)
    time.sleep(0.3)
    os.remove("litter")

def run(*arguments, run=render.write_frames, **settings):
    {signalling}
    return run(*arguments, **settings)

render.write_frames = run
main()
"""
    process = subprocess.Popen([sys.executable, "-c", code, *LONG.split()], stdout=PIPE, stderr=PIPE, text=True)
    assert finish(process, status, timeout=30) == "interrupted\n"
    assert not folder()


def test_an_interrupt_ends_a_render_that_waits_on_a_pipe(plain):
    reader, writer = os.pipe()
    process = start("render - out.mp4 -e invert", stdin=reader)
    with open(writer, "wb") as pipe:
        pipe.write(ffmpeg("-stream_loop 3 -i", plain, "-c copy -f matroska -"))
        pipe.flush()
        wait_for(lambda: list(Path().glob(".out*")))
        process.send_signal(signal.SIGINT)
        finish(process, 130)
    os.close(reader)
    assert not folder()


def test_after_a_hard_kill_nothing_has_the_outputs_name():
    process = start(LONG)
    wait_for(is_under_way)
    process.kill()
    finish(process, -signal.SIGKILL)
    assert not Path("out.mp4").exists()


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv", "out.gif", "out.png", "out%03d.png"])
def test_running_out_of_room_leaves_the_earlier_output(name):
    Path(name.replace("%03d", "001")).write_text("earlier")
    before = folder()
    text = run(
        f"render testcard {name} --size 320x180 -e grain:amount=0.5 -y",
        status=1,
        env={"MESA_SHADER_CACHE_DISABLE": "true"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert f"Cannot write {name}: File too large" in text
    assert folder() == before


def test_a_failure_while_drawing_ends_the_render(plain):
    class Failing(Pass):
        def on_render_image(self, src, dst):
            blit(src, dst)
            assert current_time() < 1

    with pytest.raises(AssertionError):
        render(Failing(), plain, "out.mp4")
    assert not folder()


def test_a_failure_while_decoding_ends_the_render(plain):
    ffmpeg("-i", plain, "f%02d.png")
    Path("f20.png").write_text("not a picture")
    with pytest.raises(MediaError, match=r"f20\.png"):
        render(Invert(), "f%02d.png", "out.mp4")
    assert not list(Path().glob("*out*"))


def huge_png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", 100_000, 100_000, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(bytes(99))) + chunk(b"IEND", b"")
    )


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("in.png", huge_png()),
        ("in.y4m", b"YUV4MPEG2 W100000 H100000 F25:1\nFRAME\n" + bytes(99)),
        ("wide.y4m", b"YUV4MPEG2 W20000 H16 F25:1\nFRAME\n"),
    ],
    ids=["png", "y4m", "wide"],
)
def test_a_header_that_claims_a_huge_frame_is_refused(name, data):
    Path(name).write_bytes(data)
    with pytest.raises(PostFXError, match="limit"):
        render(Invert(), name, "out.png")


@pytest.mark.parametrize("name", ["in.m3u8", "in.ffconcat"])
def test_a_local_playlist_cannot_reach_the_network(name):
    with closing(Camera(lambda _: b"")) as server:
        playlists = {
            "in.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{server.url}.ts\n#EXT-X-ENDLIST\n",
            "in.ffconcat": f"ffconcat version 1.0\nfile {server.url}\n",
        }
        Path(name).write_text(playlists[name])
        with pytest.raises(MediaError):
            render(Chain(), name, "out.mp4")
        assert server.connections == 0


def test_damaged_sound_in_a_broadcast_recording_does_not_stop_the_picture(plain):
    data = bytearray(ffmpeg("-i", plain, "-c copy -f mpegts -"))
    header = data.index(b"\xff\xf1\x4c", len(data) // 2)  # of an AAC frame
    data[header + 1], data[header + 6] = 0xF0, 0xFF  # it now claims a checksum and four blocks
    Path("in.ts").write_bytes(data)
    assert "packets that mp4 refuses" in render(Invert(), "in.ts", "out.mp4").notices[0]
    assert len(times("out.mp4")) == 50


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
@pytest.mark.parametrize("output", ["out.mp4", "out.mkv"], ids=["sound re-encoded", "sound copied"])
@pytest.mark.parametrize("stream_id", [b"\xe0", b"\xc0"], ids=["picture", "sound"])
@pytest.mark.parametrize("offset", [0, 20_000], ids=["forward", "back"])
def test_one_flipped_bit_in_a_broadcasts_clock_moves_nothing(offset, stream_id, output, jobs):
    data = bytearray(ffmpeg(CARD, TONE, f"-c:v libx264 -g 12 -output_ts_offset {offset} -f mpegts -"))
    Path("clean.ts").write_bytes(data)
    header = data.index(b"\0\0\1" + stream_id, len(data) // 2)
    data[header + 9] ^= 0b10  # bit 30 of the stamp: three and a third hours
    Path("in.ts").write_bytes(data)
    render(Chain(), "clean.ts", f"clean-{output}")
    render(Chain(), "in.ts", output, jobs=jobs)
    assert times(output) == pytest.approx(times(f"clean-{output}"), abs=0.002)
    assert duration(output) == pytest.approx(duration(f"clean-{output}"), abs=0.03)
    assert len(sound(output)) == len(sound(f"clean-{output}"))


def test_a_track_that_begins_in_the_middle_of_a_broadcast_does_not_stop_it():
    first = ffmpeg("-f lavfi -i testsrc2=s=160x90:r=25:d=12 -c:v libx264 -f mpegts -")
    tracks = "-map 0" + " -map 1" * 12
    second = ffmpeg(CARD, TONE, tracks, "-c:v libx264 -output_ts_offset 12 -tables_version 1 -f mpegts -")
    Path("in.ts").write_bytes(first + second)
    with open("in.ts", "rb") as pipe:
        run("render - out.mp4", stdin=pipe)
    assert len(times("out.mp4")) == 350


def test_a_track_that_the_container_rejects_is_blamed():
    data = ffmpeg(CARD, TONE, "-deadline realtime -f webm -")
    Path("in.webm").write_bytes(data.replace(b"\x63\xa2\x93OpusHead", b"\x63\xa3\x93OpusHead"))  # hides Opus's header
    with pytest.raises(MediaError, match=r"mp4 may not accept track 1 of in\.webm"):
        render(Chain(), "in.webm", "out.mp4")
