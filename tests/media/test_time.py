"""Frames keep their times, however unevenly they come."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from postfx import Chain, ShaderPass, VideoWriter, render
from support import TONE, checksums, difference, duration, ffmpeg, flat, pictures, probe, sound, streams, times

CONTAINERS = ["mp4", "mov", "mkv", "webm", "ts", "nut", "avi"]
RESTING = "-f lavfi -i testsrc2=160x90:30:d=2,select='lt(t,0.2)+gte(t,1.8)'"


def record(name, stamps, durations, b_frames=0):
    """Frame n is grey of level 12 n. Times are in milliseconds, and a duration need not reach the next frame."""
    with av.open(name, "w") as container:
        codec = "libvpx" if name.endswith("webm") else "libx264"
        options = {"g": "5", "bf": str(b_frames), "crf": "10"}
        if codec == "libx264":
            options |= {"b_strategy": "0", "sc_threshold": "0"}
        stream = container.add_stream(codec, 25, options, width=32, height=32, time_base=Fraction(1, 1000))
        frames = [av.VideoFrame.from_ndarray(flat((12 * n,) * 3, 32, 32)) for n in range(len(stamps))]
        for frame, stamp in zip(frames, stamps, strict=True):
            frame.pts, frame.time_base = stamp, Fraction(1, 1000)
        for packet in [packet for frame in [*frames, None] for packet in stream.encode(frame)]:
            packet.duration = durations[stamps.index(packet.pts)]
            container.mux(packet)
    pad(name)


def pad(name):
    """FFmpeg recognises a transport stream only from several packets."""
    if name.endswith("ts"):
        Path(name).write_bytes(Path(name).read_bytes() + b"\x47\x1f\xff\x10".ljust(188, b"\xff") * 20)


def shown(name):
    """Each frame's number and time. AVI's times are those of its index."""
    pad(name)
    numbers = np.round(pictures(name)[:, 9, 9, 1] / 12).astype(int).tolist()
    if name.endswith("avi"):
        return numbers, np.array([float(p["dts_time"]) for p in probe(name, "-show_packets")["packets"]])
    return numbers, times(name) - (times(name)[0] if name.endswith(("ts", "nut")) else 0)


milliseconds = st.sampled_from([40, 40, 40, 17, 33, 600, 1600]) | st.integers(5, 50_000)


@pytest.mark.slow
@pytest.mark.parametrize("output", CONTAINERS)
@settings(max_examples=8, phases=[Phase.explicit, Phase.generate])
@given(
    st.sampled_from(CONTAINERS),
    st.lists(st.tuples(milliseconds, milliseconds), min_size=2, max_size=14),
    st.sampled_from(["whole", "segments"]),
    st.none() | st.tuples(st.floats(0.01, 0.9), st.floats(0.05, 1)),
)
@example("mp4", [(40, 40)] * 4 + [(1600, 1600)] + [(40, 40)] * 4, "segments", (0.3, 0.9))
def test_any_increasing_times_come_through(output, source, frames, how, cut):
    stamps = [0, *accumulate(gap for gap, _ in frames[:-1])]
    record(f"in.{source}", stamps, [min(gap, stated) for gap, stated in frames], 0 if source == "avi" else 2)
    stamps = stamps[: len(times(f"in.{source}"))]  # FFmpeg itself can miss the end of an MP4 with rests and B-frames
    start, length = (round(cut[0] * stamps[-1]) + 0.7, round(cut[1] * stamps[-1]) + 1) if cut else (0, None)
    with ThreadPoolExecutor(2) as pool:
        report = render(
            Chain(), f"in.{source}", f"out.{output}", overwrite=True, start=start / 1000,
            duration=length and length / 1000, executor=pool if how == "segments" else None, strict=True,
        )  # fmt: skip
    numbers, moments = shown(f"out.{output}")
    on_a_grid = output == "avi" and cut  # which a cut inside a frame may miss
    assert on_a_grid or not [notice for notice in report.notices if "--duration" not in notice]
    inside = [n for n, stamp in enumerate(stamps) if start <= stamp < start + (length or np.inf)]
    showing = max(n for n, stamp in enumerate(stamps) if stamp <= start)
    if numbers[0] == showing:
        assert numbers == sorted({showing, *inside})
        origin = start
    else:  # an ordinary frame is left out whole
        assert numbers == inside
        assert (origin := stamps[inside[0]]) - stamps[showing] <= 125
    assert difference(1000 * moments, [max(stamps[n] - origin, 0) for n in numbers]) < (21 if on_a_grid else 1.6)


@pytest.mark.parametrize("source", ["in.mp4", "in.mkv", "in.ts"])
def test_a_screen_recording_keeps_its_length_and_sound(source):
    ffmpeg(RESTING, TONE, "-fps_mode vfr -c:v libx264 -c:a aac", source)
    assert render(Chain(), source, "out.mp4").notices == ()
    assert difference(np.diff(times("out.mp4")), np.diff(times(source))) < 1e-3
    assert duration("out.mp4") == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("start", "length", "frames"), [(0.5, 1, 1), (1, None, 7), (0.1, 1, 3)])
def test_a_cut_in_a_rest_shows_the_resting_frame_as_the_whole_film_does(start, length, frames, jobs):
    ffmpeg(RESTING, TONE, "-fps_mode vfr -c:v libx264 in.mp4")
    chain = ShaderPass("vec4 effect(vec4 c, vec2 uv) { return c * (1.0 - time / 3.0); }")
    render(chain, "in.mp4", "whole.mp4", crf=0)
    render(chain, "in.mp4", "out.mp4", crf=0, start=start, duration=length, jobs=jobs)
    first = np.searchsorted(times("whole.mp4"), start + 1e-4) - 1
    assert checksums("out.mp4") == checksums("whole.mp4")[first : first + frames]
    assert [float(stream["duration"]) for stream in streams("out.mp4")] == pytest.approx([1, 1], abs=0.03)


def test_a_cut_after_the_last_frame_or_before_the_first_keeps_its_sound(plain):
    ffmpeg("-itsoffset 2 -i", plain, TONE.replace("d=2", "d=9"), "-map 0:v -map 1 -c:v copy in.mkv")
    render(Chain(), "in.mkv", "late.mp4", start=6, duration=2, crf=0)
    assert checksums("late.mp4") == checksums(plain)[-1:]
    render(Chain(), "in.mkv", "early.mp4", start=1, duration=2)
    assert times("early.mp4")[0] == pytest.approx(1, abs=0.03)
    assert [len(sound(name)) / 48_000 for name in ("late.mp4", "early.mp4")] == pytest.approx([2, 2], abs=0.05)


@pytest.mark.parametrize("source", ["in.mp4", "in.mkv", "in.webm", "in.flv"])
def test_a_file_that_ends_in_a_rest_is_not_damaged_and_keeps_its_length(source):
    record(source, [0, 40, 80, 120], [40, 40, 40, 4960])
    assert render(Chain(), source, "out.mp4", strict=True).notices == ()
    assert duration("out.mp4") == pytest.approx(5.08, abs=0.01)


@pytest.mark.parametrize("codec", ["libx264 -bf 0", "libx264 -bf 8 -b_strategy 0", "mpeg4 -bf 2"])
def test_avi_frames_are_neither_late_nor_early(codec):
    ffmpeg(
        "-f lavfi -i testsrc2=160x90:25:d=1,select='not(eq(n,5))'",
        TONE,
        f"-c:v {codec} -fps_mode vfr -c:a pcm_s16le in.avi",
    )
    render(Chain(), "in.avi", "out.mov")
    assert difference(times("out.mov") * 25, np.delete(np.arange(25), 5)) < 0.01


@pytest.mark.parametrize("source", ["in.mkv", "in.ts"])
@pytest.mark.parametrize(("name", "codec"), [("out.mp4", None), ("out.mp4", "hevc"), ("out.ts", None)])
def test_a_rest_of_hours_is_kept(source, name, codec):
    stamps = [*range(0, 200, 40), *range(20_000_000, 20_000_200, 40)]
    record(source, stamps, [40] * 10, b_frames=2)
    assert render(Chain(), source, name, codec=codec).notices == ()
    assert difference(1000 * (times(name) - times(name)[0]), stamps) < 1


@pytest.mark.parametrize("name", ["out.gif", "out.avi", "out.mp4"])
def test_a_rest_that_the_format_cannot_hold_is_bridged_and_named(name):
    end = 200_000_000 if name == "out.mp4" else 3_000_000
    record("in.mkv", [0, 40, end], [40] * 3)
    assert "was repeated" in render(Chain(), "in.mkv", name).notices[0]
    if name == "out.gif":
        assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(Image.open(name))) == end + 40
    else:
        assert shown(name)[1][-1] == pytest.approx(end / 1000, abs=0.002)


def test_frames_that_a_format_moves_are_named(caplog):
    with VideoWriter("out.avi", fps=10) as writer:
        for time in (0, 0.13, 0.4):
            writer.write(flat((0, 0, 0)), time)
    assert "some frames moved" in caplog.text


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_duration_past_the_end_is_named(plain, jobs):
    (notice,) = render(Chain(), plain, "out.mp4", start=0.2, duration=5, jobs=jobs).notices
    assert "past the end" in notice
    assert render(Chain(), plain, Path("exact.mp4"), start=1, duration=1, jobs=jobs).notices == ()
