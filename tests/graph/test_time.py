"""Passes and signals that read the frames around their own."""

import functools
import gc
import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from postfx import (
    Chain,
    Material,
    ParameterError,
    Pass,
    PostFXError,
    ShaderError,
    ShaderPass,
    blit,
    read_frames,
    render,
)
from postfx.graph.draw import RenderTexture
from postfx.graph.executor import Executor
from postfx.graph.renderer import Renderer
from postfx.jobs.job import Job
from postfx.jobs.pipeline import finished_frames
from postfx.media.options import Options
from postfx.passes import Invert, Sharpen, Transform
from postfx.signals import Signal
from support import checksums, difference, ffmpeg, flat, noise, pictures

FRAMES = np.stack([noise(12, 16, seed=n) for n in range(24)])
MEAN = Material("uniform sampler2D other; vec4 effect(vec4 c, vec2 uv) { return 0.5 * (c + texture(other, uv)); }")


def in_glsl(offset, **mixing):
    pragma = f"#pragma frames {min(offset, 0)} {max(offset, 0)}"
    return ShaderPass(f"{pragma}\nvec4 effect(vec4 c, vec2 uv) {{ return source_at(uv, {offset}); }}", **mixing)


class InPython(Pass):
    def __init__(self, offset, **mixing):
        super().__init__(**mixing)
        self.offset, self.frame_range, self.calls = offset, (min(offset, 0), max(offset, 0)), 0

    def on_render_image(self, src, dst):
        self.calls += 1
        blit(self.source_at(self.offset), dst)


class Delay(Pass):
    """By one frame, through a buffer."""

    run_up = 1

    def on_render_image(self, src, dst):
        blit(held := self.buffer("held", *src.size), dst)
        blit(src, held)


@dataclass(frozen=True)
class RedAt(Signal):
    offset: int

    kind = "mask"

    @property
    def frame_range(self):
        return min(self.offset, 0), max(self.offset, 0)

    def value(self, frame):
        return frame.at(self.offset).pixels[..., 0]


def shown(signal):
    return ShaderPass("uniform sampler2D t; vec4 effect(vec4 c, vec2 uv) { return texture(t, uv); }", t=signal)


def shifted(frames, offset):
    return frames[np.clip(np.arange(len(frames)) + offset, 0, len(frames) - 1)]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "in.mkv"
    ffmpeg("-f rawvideo -pix_fmt rgb24 -s 16x12 -r 6 -i - -c:v ffv1 -g 1", path, input=FRAMES.tobytes())
    return path


def rendered(chain, film, **options):
    return np.stack([frame for _, frame in read_frames(film, chain, **options)])


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("offset", [-3, -1, 0, 2, 30])
@pytest.mark.parametrize("make", [in_glsl, InPython])
def test_a_pass_reads_its_own_input_at_an_offset_and_the_nearest_at_the_ends(film, make, offset):
    assert np.array_equal(rendered(Chain(Invert(), make(offset)), film), shifted(255 - FRAMES, offset))


@pytest.mark.parametrize("offset", [-2, 3])
def test_a_signal_looks_back_and_ahead(film, offset):
    assert np.array_equal(rendered(shown(RedAt(offset)), film)[..., 1], shifted(FRAMES, offset)[..., 0])


@pytest.mark.parametrize("make", [in_glsl, InPython, lambda offset: shown(RedAt(offset))])
@pytest.mark.parametrize("offset", [-2, 2])
def test_array_calls_have_the_past_and_never_wait_even_if_the_array_is_reused(make, offset):
    each, reused, results = make(offset), np.empty_like(FRAMES[0]), []
    for n, frame in enumerate(FRAMES[:6]):
        reused[:] = frame
        results.append(each(reused, n)[..., 0])
    assert np.array_equal(results, shifted(FRAMES[:6], min(offset, 0))[..., 0])


def test_each_pass_is_worked_out_once_for_a_frame(film):
    passes = [InPython(2), InPython(-2), InPython(3)]
    assert np.array_equal(rendered(Chain(*passes), film), shifted(shifted(shifted(FRAMES, 2), -2), 3))
    assert [each.calls for each in passes] == [len(FRAMES)] * 3


def test_a_cut_takes_the_frames_after_it_only_as_far_as_they_are_read(film):
    first, second = InPython(2), InPython(3)
    assert np.array_equal(rendered(Chain(first, second), film, duration=1), FRAMES[5:11])
    assert (first.calls, second.calls) == (6 + 3, 6)


def test_the_frames_before_a_cut_are_not_read_back(film, monkeypatch):
    reads, download = [], Executor.download
    monkeypatch.setattr(
        Executor, "download", lambda self, pairs, *more: reads.extend(pairs) or download(self, pairs, *more)
    )
    assert np.array_equal(rendered(Chain(InPython(-3), Invert()), film, start=3), 255 - FRAMES[15:21])
    assert len(reads) == 6


def test_a_still_from_a_film_sees_the_frames_around_it(film):
    render(Chain(in_glsl(3), InPython(-1)), film, "out.png", time=1)
    assert np.array_equal(pictures("out.png")[0], FRAMES[8])


def test_a_buffer_is_transparent_black_at_first_and_after_a_reset():
    chain, frame = Chain(Delay()), flat((9, 8, 7, 255))
    assert [chain(frame, n)[0, 0].tolist() for n in range(2)] == [[0, 0, 0, 0], [9, 8, 7, 255]]
    chain.reset()
    assert not chain(frame, 3).any()


@pytest.mark.usefixtures("either_path")
def test_a_render_with_frames_in_flight_writes_each_in_its_place(film):
    render(Chain(Invert(), Delay()), film, "out.mkv", codec="ffv1")
    assert np.array_equal(pictures("out.mkv")[1:], 255 - FRAMES[:-1])


@pytest.mark.usefixtures("either_path")
def test_a_change_while_reading_frames_shows_in_the_next(film):
    each, results = Invert(), []
    for n, (_, frame) in enumerate(read_frames(film, each)):
        results.append(frame)
        each.opacity = n % 2
    assert np.array_equal(results, [frame if n % 2 else 255 - frame for n, frame in enumerate(FRAMES)])


def test_a_pass_with_a_buffer_and_no_run_up_gets_all_earlier_frames_in_a_cut(film):
    class Average(Pass):
        def on_render_image(self, src, dst):
            blit(src, dst, MEAN, other=(held := self.buffer("held", *src.size, "float")))
            blit(dst, held)

    assert np.array_equal(rendered(Average(), film, start=2), rendered(Average(), film)[12:])


OFFSETS = st.integers(-3, 3)
LEAVES = st.one_of(
    st.builds(in_glsl, OFFSETS, opacity=st.sampled_from([1, 0.5])),
    st.builds(InPython, OFFSETS, opacity=st.sampled_from([1, 0.5, "@between:1,3"])),
    st.builds(Invert, mask=st.builds(RedAt, OFFSETS), opacity=st.sampled_from([1, "@between:1.5,2.5"])),
    st.builds(Delay),
    st.builds(Sharpen),
    st.builds(Transform, mirror=st.just(True)),
)
GRAPHS = st.recursive(
    LEAVES,
    lambda inner: st.builds(
        lambda passes, mask: Chain(*passes, mask=mask), st.lists(inner, min_size=1, max_size=3), st.none() | inner
    ),
    max_leaves=5,
)


@settings(max_examples=20)
@given(st.lists(GRAPHS, min_size=1, max_size=3), st.integers(0, 20), st.integers(1, 8))
def test_whole_cut_and_in_segments_give_the_same_pixels(film, passes, first, count):
    chain, options = Chain(*passes), {"codec": "ffv1", "overwrite": True}
    render(chain, film, "whole.mkv", **options)
    render(chain, film, "cut.mkv", start=f"{first}/6", duration=f"{count}/6", **options)
    with ThreadPoolExecutor(2) as pool:
        assert not render(chain, film, "split.mkv", executor=pool, jobs=2, **options).notices
    whole = checksums("whole.mkv")
    assert checksums("cut.mkv") == whole[first : first + count]
    assert checksums("split.mkv") == whole


@pytest.mark.slow
@settings(max_examples=8)
@given(st.lists(GRAPHS, min_size=1, max_size=3))
def test_memory_does_not_grow_with_the_length(passes):
    held = {}

    def count(done, total):
        if done in (40, 200):
            held[done] = sum(
                type(each).__name__ == "Frame" or isinstance(each, RenderTexture) for each in gc.get_objects()
            )

    gc.collect()
    gc.disable()  # so that what only a collection would free counts too
    try:
        render(
            Chain(*passes),
            itertools.islice(itertools.cycle(FRAMES), 240),
            "out.mkv",
            fps=5,
            progress=count,
            overwrite=True,
        )
    finally:
        gc.enable()
    assert held[200] <= held[40] + 2


@pytest.mark.parametrize("make", [in_glsl, InPython, lambda offset: shown(RedAt(offset))])
def test_a_window_of_over_300_frames_is_refused(film, make):
    with pytest.raises(ParameterError, match="window of 401 frames, and the limit is 300"):
        render(make(-400), film, "out.mkv")
    with pytest.raises(ParameterError, match="the limit is 300"):
        make(400)(noise())


def test_a_window_that_would_not_fit_in_memory_is_refused_with_its_size():
    frame = np.broadcast_to(np.float32(0), (9000, 9000, 4))
    with pytest.raises(ParameterError, match=r"300 frames of 9000x9000, which take 388\.8 GB"):
        in_glsl(-299)(frame)


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("", "must say which frames"), ("#pragma frames 2", r"a\.frag:1: write the first and the last")],
)
def test_a_missing_or_mistaken_pragma_is_named(pragma, message):
    Path("a.frag").write_text(pragma + "\nvec4 effect(vec4 c, vec2 uv) { return source_at(uv, -1); }")
    with pytest.raises(ShaderError, match=message):
        ShaderPass(Path("a.frag"))(noise())


def test_a_read_outside_the_declared_range_is_named():
    (each := InPython(-1)).offset = -2
    with pytest.raises(PostFXError, match="outside its frame_range"):
        each(noise())


def test_a_yuv_film_reads_other_frames_as_it_reads_its_own(plain):
    for name, offset in (("now", 0), ("later", 1)):
        render(in_glsl(offset), plain, f"{name}.mkv", crf=0)
    assert difference(pictures("later.mkv")[:-1], pictures("now.mkv")[1:]) == 0


def test_a_worker_that_takes_an_earlier_segment_next_gives_the_same_pixels(film):
    chain, renderer = Chain(shown(RedAt(-2))), Renderer()
    for first in (12, 6):
        with Job(chain, str(film), Options(start=Fraction(first, 6), duration=Fraction(1)), renderer) as job:
            blank = functools.partial(np.empty_like, FRAMES[0])
            drawn = [item.frame for item in finished_frames(job, blank, job.span)]
        assert np.array_equal(np.array(drawn)[..., 1], FRAMES[first - 2 : first + 4, ..., 0])
