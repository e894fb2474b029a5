"""One store, one scheduler, and signals as nodes."""

import itertools
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pytest
from footage import noisy, shaky, view
from hypothesis import given, settings
from hypothesis import strategies as st

from portraits import in_litert, placed, talking, walking
from postfx import Chain, Pass, PostFXError, ShaderPass, blit, limits, preview, read_frames, render
from postfx import passes as fx
from postfx.chain.registry import parse_effect
from postfx.live import quality
from postfx.live.engine.pacer import Pacer
from postfx.signals import FromFrame, Input, Scaled, Signal
from postfx.store.store import FrameStore
from support import ROOT, checksums, difference, ffmpeg, flat, pictures, psnr, python, run
from ways import on_a_file, on_arrays

DOT = Scaled(1, 1)
LEVELS = [flat((10 * n,) * 3, 16, 16) for n in range(20)]
calls = []


@dataclass(frozen=True)
class Level(Signal):
    def inputs(self):
        return [DOT]

    def value(self, frame):
        calls.append((self, frame.index, threading.get_ident()))
        return float(DOT(frame)[0, 0, 0])


@dataclass(frozen=True)
class Mean(Signal):
    """Of some signals, each from this frame to the one at an offset."""

    terms: tuple

    def inputs(self):
        return [Input(signal, (min(offset, 0), max(offset, 0))) for signal, offset in self.terms]

    def value(self, frame):
        calls.append((self, frame.index, threading.get_ident()))
        return np.mean([signal(frame.at(each)) for signal, offset in self.terms for each in up_to(offset)])


def up_to(offset):
    return range(min(offset, 0), max(offset, 0) + 1)


@dataclass(frozen=True)
class Eased(Signal):
    inner: Signal

    run_up = None

    def inputs(self):
        return [self.inner]

    def value(self, frame):
        (before,) = frame.earlier("last") or [0]
        return frame.remember("last", (before + self.inner(frame)) / 2, 1)


def expected(signal):
    if isinstance(signal, Level):
        return 10.0 * np.arange(20)
    if isinstance(signal, Eased):
        return np.array(list(itertools.accumulate(expected(signal.inner), lambda a, b: (a + b) / 2, initial=0))[1:])
    terms = [(expected(inner), each) for inner, offset in signal.terms for each in up_to(offset)]
    return np.mean([values[np.clip(np.arange(20) + offset, 0, 19)] for values, offset in terms], axis=0)


def shown(signal):
    return ShaderPass("uniform float k; vec4 effect(vec4 c, vec2 uv) { return vec4(k / 255.0); }", k=signal)


NODES = st.recursive(
    st.just(Level()),
    lambda inner: st.builds(Mean, st.lists(st.tuples(inner, st.integers(-3, 3)), min_size=1, max_size=2).map(tuple)),
    max_leaves=4,
)


@settings(max_examples=25)
@given(NODES, st.booleans(), st.sampled_from(["1", "2", "16"]))
def test_any_graph_of_nodes_gives_the_same_on_any_number_of_threads_each_worked_out_once(signal, eases, threads):
    signal = Eased(signal) if eases else signal
    calls.clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POSTFX_THREADS", threads)
        assert difference(on_a_file(shown(signal), LEVELS)[:, 0, 0, 0], expected(signal)) <= 0.51
    assert len(calls) == len({call[:2] for call in calls})


@dataclass(frozen=True)
class Large(Signal):
    """The mean of a signal over the frames up to this one, as a picture that the store may drop."""

    inner: Signal
    frame_range: tuple

    def inputs(self):
        return [self.inner]

    def value(self, frame):
        mean = np.mean([np.mean(self.inner(frame.at(each))) for each in up_to(self.frame_range[0])])
        return np.full((200, 200), mean)


@settings(max_examples=25)
@given(NODES, st.integers(-4, 0), st.integers(-4, 0), st.integers(0, 3), st.sampled_from(["1", "2", "16"]))
def test_a_result_that_was_dropped_finds_the_frames_to_be_worked_out_again(signal, first, second, room, threads):
    @dataclass(frozen=True)
    class Read(Signal):
        inner: Signal

        def value(self, frame):
            return self.inner(frame).mean()

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POSTFX_THREADS", threads)
        patch.setattr(limits, "STORE_BYTES", room * 400_000)
        result = on_a_file(shown(Read(Large(Large(signal, (first, 0)), (second, 0)))), LEVELS)
    assert difference(result[:, 0, 0, 0], expected(Mean(((Mean(((signal, first),)), second),)))) <= 0.51


def test_a_film_keeps_only_the_earlier_frames_that_a_result_to_come_may_read():
    nested, kept = Mean(((Mean(((Mean(((Level(), -4),)), -4),)), -4),)), []

    @dataclass(frozen=True)
    class Counting(Signal):
        inner: Signal

        def value(self, frame):
            kept.append(frame.index - min(frame.store.frames))
            return self.inner(frame)

    assert difference(on_a_file(shown(Counting(nested)), LEVELS)[:, 0, 0, 0], expected(nested)) <= 0.51
    assert max(kept) <= 4


def test_frames_are_worked_out_side_by_side_and_not_on_the_thread_that_draws(monkeypatch):
    monkeypatch.setenv("POSTFX_THREADS", "3")
    company, threads = threading.Barrier(2, timeout=30), set()

    def level(pixels, time):
        threads.add(threading.get_ident())
        if round(10 * time) in (8, 9):
            company.wait()
        return pixels[0, 0, 0]

    assert on_a_file(shown(FromFrame(level, run_up=0)), LEVELS)[:, 0, 0, 0].tolist() == list(range(0, 200, 10))
    assert threads - {threading.get_ident()}


def test_no_thread_is_held_by_a_signal_that_waits_for_its_inputs(monkeypatch):
    monkeypatch.setenv("POSTFX_THREADS", "4")
    all_at_work = threading.Barrier(4, timeout=20)

    @dataclass(frozen=True)
    class Slow(Signal):
        def inputs(self):
            return []

        def value(self, frame):
            if 4 <= frame.index < 8:
                all_at_work.wait()
            return frame.index / 20

    @dataclass(frozen=True)
    class Reading(Signal):
        inner: Signal

        def inputs(self):
            return [self.inner]

        def value(self, frame):
            return self.inner(frame)

    grey = ShaderPass("uniform float level; vec4 effect(vec4 c, vec2 uv) { return vec4(vec3(level), 1); }")
    grey.level = Reading(Reading(Reading(Slow())))
    assert difference(on_a_file(grey, LEVELS)[:, 0, 0, 0], np.arange(20) * 255 / 20) <= 1


def test_two_signals_that_choose_one_key_do_not_clash():
    first, second = Eased(Level()), Eased(Mean(((Level(), -2),)))
    shader = "uniform float a, b; vec4 effect(vec4 c, vec2 uv) { return vec4(a, b, 0, 255) / 255.0; }"
    result = on_arrays(ShaderPass(shader, a=first, b=second), LEVELS)[:, 0, 0]
    assert difference(result[:, :2], np.column_stack([expected(first), expected(second)])) <= 0.51


def test_a_failure_on_another_thread_comes_back_as_it_is():
    with pytest.raises(ZeroDivisionError):
        on_a_file(shown(FromFrame(lambda pixels, time: 1 // (int(pixels[0, 0, 0]) - 90), run_up=0)), LEVELS)


def test_over_its_budget_the_store_drops_results_and_the_picture_is_the_same(monkeypatch):
    frames, held, finish = [view(2 * n, 0, size=(320, 240)) for n in range(10)], [], FrameStore.finish

    def measured(self, *given, **more):
        finish(self, *given, **more)
        results = (each for by_frame in list(self.results.values()) for each in list(by_frame.values()))
        held.append(sum(each.size for each in results if each.size > 1 << 16))

    monkeypatch.setattr(FrameStore, "finish", measured)
    monkeypatch.setenv("POSTFX_THREADS", "1")
    whole, most = on_a_file(fx.Denoise(), frames), max(held)
    held.clear()
    monkeypatch.setattr(limits, "STORE_BYTES", most // 4)
    assert np.array_equal(on_a_file(fx.Denoise(), frames), whole)
    assert np.median(held) < most / 2


def test_only_the_store_lets_go_of_frames():
    for path in (ROOT / "postfx").rglob("*.py"):
        text = path.read_text()
        drops = any(
            f"del {each}" in text or f"{each}.pop" in text for each in ("store.frames", "store.results", "self.frames")
        )
        assert not drops or path.name == "store.py", path


ANALYSERS = {
    "background": fx.Background, "denoise": fx.Denoise, "deflicker": fx.Deflicker, "echo": fx.Echo,
    "hide_faces": fx.HideFaces, "motion_blur": fx.MotionBlur, "reframe": lambda: fx.Reframe("4:3"),
    "stabilize": fx.Stabilize, "datamosh": fx.Datamosh, "cutout": fx.Cutout,
    "sticker": lambda: fx.Sticker("red"), "match_color": lambda: fx.MatchColor(placed()),
}  # fmt: skip


@pytest.fixture(scope="module")
def pan():
    return [placed(size=(256, 144), zoom=0.5, x=10 + 3 * (n % 2) + n, y=-2 * (n % 2)) for n in range(5)]


@pytest.mark.slow
@pytest.mark.parametrize("first", ANALYSERS)
def test_every_pair_of_analysing_effects_keeps_moving_and_the_ways_agree(first, pan, monkeypatch, caplog):
    def drawn_live(chain, level):
        monkeypatch.setattr(Pacer, "level", level)
        timed = [(n / 1000, frame) for n, frame in enumerate(pan)]  # so that nothing waits for the clock
        preview(chain, iter(timed), window=False, record="live.mkv", overwrite=True)
        return pictures("live.mkv")

    for second in ANALYSERS.keys() - {first}:
        chain = Chain(ANALYSERS[first](), ANALYSERS[second]())
        arrays, others = on_arrays(chain, pan), [on_a_file(chain, pan)]
        others += [drawn_live(chain, level) for level in (quality.Level(), quality.Level(0.5, 3))]
        for result in (arrays, *others):
            shown_part = result[..., :3] * (result[..., 3:] / 255 if result.shape[3] == 4 else 1)
            assert len(result) == len(pan), second
            assert (np.abs(np.diff(shown_part.astype(float), axis=0)).mean(axis=(1, 2, 3)) > 0.05).all(), second
            # A file sees later frames, and so steadies and frames the picture a little differently.
            blurred = (cv2.blur(np.float32(each[0]), (25, 25)) for each in (shown_part, arrays))
            assert psnr(*blurred) > 19, second
    assert "held" not in caplog.text


@pytest.mark.parametrize("effect", [fx.Denoise, fx.MotionBlur])
@pytest.mark.parametrize("retiming", [{"speed": 0.5}, {"fps": 20}, {"speed": 0.5, "interpolate": True}], ids=str)
def test_a_retimed_film_has_the_real_frames_that_the_usual_one_has(effect, retiming):
    frames, chain = noisy([view(3 * n, 0, size=(128, 96)) for n in range(12)]), Chain(effect(), fx.Invert())
    whole = on_a_file(chain, frames, **retiming)
    assert np.array_equal(whole[::2], on_a_file(chain, frames))
    assert np.array_equal(on_a_file(chain, frames, start=0.45, duration=0.3, **retiming), whole[9:15])


def test_passes_after_the_retiming_still_move_in_every_frame_and_the_sound_is_whole(plain):
    render(Chain(fx.Denoise(), fx.Invert(opacity=lambda time: time)), plain, "out.mkv", speed=0.5, duration=1, crf=0)
    assert len(set(checksums("out.mkv"))) == 50
    render(Chain(), plain, "plain.mkv", speed=0.5, duration=1)
    assert checksums("out.mkv", "a:0") == checksums("plain.mkv", "a:0")


@pytest.mark.parametrize(
    ("before", "options"),
    [("stabilize", {}), ("crop:left=0.2", {}), ("transform:mirror=true", {}), ("vignette:0", {"speed": 0.25, "interpolate": True})],
)  # fmt: skip
@pytest.mark.parametrize("name", ["mask.mkv", "mask%02d.png"])
def test_a_mask_video_stays_on_its_object(before, options, name):
    frames = [np.ascontiguousarray(each[..., [1, 1, 1]]) for each in shaky(6)]
    masks = np.zeros((6, 160, 240, 3), np.uint8)
    for n, frame in enumerate(frames):
        frame[60:90, 70 + 10 * n : 100 + 10 * n], masks[n, 56:94, 66 + 10 * n : 104 + 10 * n] = (255, 0, 0), 255
    render(Chain(), list(masks), name, fps=10, **({} if "%" in name else {"codec": "ffv1"}))
    result = on_a_file(Chain(parse_effect(before), fx.Grayscale(mask=name)), frames, **options).astype(int)
    assert (result[..., 0] - result[..., 1]).max() < 60
    assert (on_a_file(parse_effect(before), frames).astype(int) @ (1, -1, 0)).max() > 200


class Count:
    seen = 0

    def __call__(self, pixels, time):
        self.seen += 1
        return self.seen / 60


@pytest.mark.parametrize(
    "make",
    [
        lambda: fx.Reframe("9:16"),
        lambda: Chain(fx.Stabilize(), fx.Denoise(), fx.Reframe("1:1"), fx.MotionBlur()),
        lambda: fx.HideFaces(spare="largest"),
        lambda: fx.Invert(opacity=FromFrame(Count())),
        lambda: shown(Eased(Level())),
    ],
    ids=["reframe", "reframe among others", "spare", "a function", "a signal"],
)
def test_what_depends_on_all_earlier_frames_is_worked_out_first_and_the_render_is_split(make):
    frames, _ = walking([(60 + 5 * n, 60) for n in range(30)], size=(256, 128), height=56)
    render(Chain(), frames, "walk.mkv", fps=10, codec="ffv1")
    ffmpeg("-i walk.mkv -c:v ffv1 -g 1 in.mkv")
    whole, tasks = render(make(), "in.mkv", "whole.mkv", codec="ffv1"), []
    with ThreadPoolExecutor(1) as pool:
        pool.submit = lambda *given, submit=pool.submit: tasks.append(given) or submit(*given)
        assert render(make(), "in.mkv", "split.mkv", codec="ffv1", executor=pool, jobs=2).notices == whole.notices
    assert len(tasks) > 1
    assert checksums("split.mkv") == checksums("whole.mkv")


def test_what_cannot_be_pickled_or_handed_over_is_rendered_in_one_piece(plain, monkeypatch):
    lock = threading.Lock()
    (note,) = render(fx.Invert(opacity=FromFrame(lambda f, t: lock.locked())), plain, "a.mkv", jobs=2).notices
    assert "in one piece: the chain cannot be sent" in note
    monkeypatch.setattr(limits, "HANDOFF_BYTES", 10_000)
    (note,) = render(fx.Invert(mask=FromFrame(lambda f, t: f)), plain, "b.mkv", jobs=2).notices
    assert "in one piece" in note


def test_a_pass_that_keeps_state_only_later_and_does_not_say_so_is_named_in_a_cut(plain):
    class Late(Pass):
        def on_render_image(self, src, dst):
            blit(self.buffer("held", *src.size) if src.width > 100 else src, dst)

    assert not any(frame.any() for _, frame in read_frames(plain, Late(), duration=0.1))
    with pytest.raises(PostFXError, match="keeps_state = True"):
        list(read_frames(plain, Late(), start=1))


@pytest.mark.parametrize("later", [0, 3])
def test_what_a_loop_sets_or_draws_into_applies_to_the_frame_that_it_then_yields(later):
    depth, code = (
        np.zeros((8, 8), np.uint8),
        "vec4 effect(vec4 c, vec2 uv) { return vec4(c.r, texture(t, uv).r, k, 1); }",
    )
    each = ShaderPass(f"#pragma frames 0 {later}\nuniform sampler2D t; uniform float k;\n{code}", t=depth)

    def loop():
        for n in range(6):
            depth[:], each.k = 40 * n, 40 * n / 255
            yield flat((40 * n,) * 3)

    render(each, loop(), "out.mkv", codec="ffv1")
    assert pictures("out.mkv")[:, 0, 0].tolist() == [[40 * n] * 3 for n in range(6)]
    assert each.t is depth or np.shares_memory(each.t, depth)


@pytest.fixture
def plug_in():
    sample = ROOT / "samples/plugin"
    (info := Path("crowd-1.dist-info")).mkdir()
    (info / "METADATA").write_text("Name: crowd\nVersion: 1")
    (info / "entry_points.txt").write_text("[postfx.signals]\ncrowd = postfx_crowd:Crowd\nmore = more")
    Path("more.py").write_text(
        "from postfx.models import Model\nModel('theirs.onnx', url='http://127.0.0.1:9/a', sha256='0')"
    )
    assert len((sample / "postfx_crowd.py").read_text().splitlines()) < 40
    return {"PYTHONPATH": os.pathsep.join([str(sample), os.getcwd(), os.environ.get("PYTHONPATH", "")])}


@pytest.mark.slow
def test_the_sample_package_works_on_arrays_in_a_render_with_jobs_and_live(plug_in):
    Path("k.frag").write_text("uniform float k; vec4 effect(vec4 c, vec2 uv) { return vec4(k); }")
    film, effect = talking(), "-e k.frag:k=@crowd"
    shares = [in_litert("selfie_segmentation.tflite", frame).mean() for frame in pictures(film)]
    run("render", film, "one.mkv --codec ffv1", effect, env=plug_in)
    assert difference(pictures("one.mkv")[:, 0, 0, 0], shares) < 5
    assert "one piece" not in run("render", film, "two.mkv --codec ffv1 --jobs 2", effect, env=plug_in)
    assert checksums("two.mkv") == checksums("one.mkv")
    run("live", film, "--no-window --frames 5 --record live.mkv", effect, env=plug_in)
    assert min(shares) - 6 < pictures("live.mkv").min() <= pictures("live.mkv").max() < max(shares) + 6
    code = f"""import postfx, postfx_crowd
frame = next(postfx.read_frames({film!r}))[1]
print(postfx.ShaderPass(open("k.frag").read(), k=postfx_crowd.Crowd())(frame).max())"""
    assert abs(int(python(code, plug_in)) - shares[0]) < 5
    assert "theirs.onnx: not yet here" in run("doctor", env=plug_in)


def test_a_signal_is_not_worked_out_as_far_ahead_as_another_pass_reads(monkeypatch):
    monkeypatch.setenv("POSTFX_THREADS", "2")
    worked_out, leads = set(), []
    near = FromFrame(lambda pixels, time: worked_out.add(round(10 * time)) or 0.5, run_up=0)
    drawn = FromFrame(lambda pixels, time: leads.append(max(worked_out, default=0) - round(10 * time)) or 1)
    far = Mean(((Level(), 12),))
    result = on_a_file(Chain(fx.Invert(opacity=near), fx.Invert(opacity=drawn), shown(far)), LEVELS)
    assert difference(result[:, 0, 0, 0], expected(far)) <= 0.51
    assert (len(worked_out), len(leads)) == (20, 20)
    assert max(leads) <= 2
