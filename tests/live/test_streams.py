"""Streams in and out, with ffmpeg at the other end on loopback."""

import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import psutil
import pytest

from postfx import ArrayPass, Chain, preview
from postfx.passes import Grain
from support import difference, duration, ffmpeg, finish, pictures, probe, run, sound, start, streams, wait_for, words

COLOUR = (200, 40, 60)
FLAT = "-f lavfi -i color=0xc8283c:s=160x90:r=25"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def peer(*arguments):
    with subprocess.Popen(
        ["ffmpeg", "-nostdin", "-v", "quiet", *words(arguments)], stdout=subprocess.DEVNULL
    ) as process:
        try:
            wait_for(psutil.Process(process.pid).net_connections)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("scheme", "listen"), [("tcp", "-listen 1"), ("rtmp", "-listen 1"), ("rtsp", "-rtsp_flags listen")]
)
def test_the_result_can_be_streamed(scheme, listen):
    ffmpeg(FLAT, "-t 1 in.mkv")
    url = f"{scheme}://127.0.0.1:{free_port()}/live/key"
    with peer(listen, "-i", url, "-c copy got.mkv") as server:
        run("live in.mkv -e invert --no-window --frames 15 --output", url)
        server.wait(30)
    assert len(pictures("got.mkv")) == 15
    assert difference(255 - pictures("got.mkv"), COLOUR) <= 5


def test_rtmp_is_a_source():
    url = f"rtmp://127.0.0.1:{free_port()}/live/key"
    with peer("-re", FLAT, "-c:v libx264 -tune zerolatency -f flv -listen 1", url):
        run("live", url, "--no-window --frames 5 --record out.mkv")
    assert difference(pictures("out.mkv"), COLOUR) <= 5


def test_a_stream_joined_between_keyframes_starts_at_the_next():
    data = ffmpeg(FLAT, "-t 8 -c:v libx264 -g 100 -bf 0 -f mpegts -muxrate 400k -")
    Path("late.ts").write_bytes(data[len(data) // 4 // 188 * 188 :])
    with ThreadingHTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            run(f"live http://127.0.0.1:{server.server_port}/late.ts --no-window --frames 3 --record out.mkv")
        finally:
            server.shutdown()
    assert difference(pictures("out.mkv"), COLOUR) <= 5


@pytest.mark.slow
def test_a_server_that_never_answers_ends_the_run():
    with socket.create_server(("127.0.0.1", 0)) as server:
        urls = [f"{scheme}://127.0.0.1:{server.getsockname()[1]}/live/key" for scheme in ("rtmp", "rtsp")]
        writers = [start("live testcard --size 64x36 --no-window --output", url) for url in urls]
        readers = [start("render", url, f"{url[:4]}.mp4") for url in urls]
        assert all("server is running and answers" in finish(process, 1) for process in writers)
        assert all("Cannot read rt" in finish(process, 1) for process in readers)


@pytest.mark.parametrize("rate", [30, 11], ids=["keeping up", "falling behind"])
def test_a_service_gets_a_constant_rate_keyframes_by_the_clock_and_silence(rate):
    url = f"rtmp://127.0.0.1:{free_port()}/live/key"
    slow = ArrayPass(lambda frame, _: time.sleep(1 / rate * (rate < 30)) or frame)
    with peer("-listen 1 -i", url, "-c copy got.flv") as server:
        options = {"size": "480x270", "quality": "full", "window": False}
        preview(Chain(Grain(0.3), slow), "testcard", output=url, frames=9 * rate, **options)
        server.wait(30)
    packets = probe("got.flv", "-select_streams v -show_packets")["packets"]
    stamps, sizes = (np.array([float(each[key]) for each in packets]) for key in ("pts_time", "size"))
    for first in (2, 4, 6):
        assert 8 * sizes[(first <= stamps) & (stamps < first + 2)].sum() / 2 == pytest.approx(1_100_000, rel=0.2)
    keyframes = stamps[["K" in each["flags"] for each in packets]]
    assert np.diff(keyframes) == pytest.approx(2, abs=0.3)
    assert streams("got.flv", "audio")[0]["codec_name"] == "aac"
    assert len(sound("got.flv")) > 0
    assert not sound("got.flv").any()


def test_a_still_picture_is_streamed_at_the_bitrate_that_was_asked_for():
    ffmpeg(FLAT, "-t 1 in.mkv")
    url = f"rtmp://127.0.0.1:{free_port()}/live/key"
    with peer("-listen 1 -i", url, "-map 0:v -c copy got.flv") as server:
        run("live in.mkv --no-window --frames 125 --bitrate 2M --output", url)
        server.wait(30)
    assert 8 * Path("got.flv").stat().st_size / duration("got.flv") == pytest.approx(2e6, rel=0.1)
