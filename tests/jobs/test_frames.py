import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from postfx import Chain, FrameError, VideoWriter, read_frames, render
from postfx.passes import ColorGrade, Invert, MatrixRain, Trails
from support import checksums, difference, duration, ffmpeg, flat, folder, noise, pictures, times, wait_for


def test_processed_frames_come_with_their_times(plain):
    moments, frames = zip(*read_frames(plain, Invert(), start=1, order="bgr"), strict=True)
    assert difference(moments, np.arange(25, 50) / 25) < 1e-9
    assert difference(frames, 255 - pictures(plain)[25:, ..., ::-1]) <= 2


def test_leaving_the_loop_early_stops_the_decoder(plain):
    for time, _ in read_frames(plain):
        assert time == 0
        break
    wait_for(lambda: not any(thread.name == "postfx-decode" for thread in threading.enumerate()))


def test_frames_of_ones_own_are_written_at_their_times():
    frame = flat((0, 0, 0))
    with VideoWriter("out.mp4", fps=10) as writer:
        for level, time in ((50, None), (100, None), (150, 0.75), (200, None)):
            frame[:] = (level, 40, 60)
            writer.write(frame, time)
    assert difference(times("out.mp4"), (0, 0.1, 0.75, 0.85)) < 1e-4
    assert duration("out.mp4") >= 0.85
    assert difference(pictures("out.mp4")[:, 9, 9], [(level, 40, 60) for level in (50, 100, 150, 200)]) <= 3


def test_a_writer_that_fails_leaves_no_file():
    with pytest.raises(FrameError, match="the first was 64x36"), VideoWriter("out.mp4") as writer:
        writer.write(flat((0, 0, 0)))
        writer.write(flat((0, 0, 0), 10, 10))
    assert not list(Path().iterdir())


def test_a_cut_shows_history_as_the_full_render_would(plain):
    render(Trails(), plain, "whole.mkv", crf=0)
    render(Trails(), plain, "cut.mkv", crf=0, start=1.2)
    assert checksums("cut.mkv") == checksums("whole.mkv")[30:]


@pytest.mark.parametrize("settings", [{}, {"gamma": 1.5}, {"exposure": 1}, {"tint": 0.5}, {"temperature": lambda t: t}])
def test_what_a_render_leaves_out_of_its_shaders_changes_no_picture(plain, settings):
    chain = Chain(ColorGrade(contrast=1.2, **settings), MatrixRain(rows=9))
    ffmpeg("-i", plain, "-pix_fmt bgr0 -c:v ffv1 -an rgb.mkv")  # so that both are given the very same bytes
    (time, rendered), (_, frame) = (next(read_frames("rgb.mkv", each, start=1)) for each in (chain, None))
    assert difference(rendered, chain(frame, time)) <= 1


def test_threads_may_share_a_writer():
    with VideoWriter("out.mp4") as writer, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: writer.write(noise()), range(200)))
    assert difference(times("out.mp4"), np.arange(200) / 30) < 1e-3


def test_a_writer_may_be_closed_while_threads_write():
    writer = VideoWriter("out.mp4")
    writer.write(noise())
    with ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(writer.close) if n % 30 == 29 else pool.submit(writer.write, noise()) for n in range(99)]
    refusals = [str(call.exception()) for call in calls if call.exception()]
    assert set(refusals) == {"out.mp4 has been closed."}
    assert len(times("out.mp4")) == 97 - len(refusals)


def test_a_writer_that_is_abandoned_frees_its_name():
    writer = VideoWriter("out.mp4")
    writer.write(noise())
    writer = VideoWriter("out.mp4")
    writer.write(noise())
    writer.close()
    assert list(folder()) == ["out.mp4"]
