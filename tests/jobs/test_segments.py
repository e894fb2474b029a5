import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import psutil
import pytest

from postfx import Chain, Material, Pass, ShaderPass, blit, render
from postfx.jobs import bundle, fingerprint
from postfx.media.options import Options
from postfx.passes import Bloom, Grain, Invert, MatrixRain, Trails
from support import CARD, TONE, checksums, ffmpeg, finish, noise, python, run, start, times, video, wait_for

SLOW = "-e matrix_rain -e bloom -e grain --crf 0 --size 320x180"


def same_film(a, b):
    return np.array_equal(times(a), times(b)) and all(
        checksums(a, *track) == checksums(b, *track) for track in (("v:0",), ("a", True))
    )


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Twelve seconds, with what one process makes of them."""
    folder = tmp_path_factory.mktemp("film")
    ffmpeg(CARD.replace("d=2", "d=12"), TONE.replace("d=2", "d=12"), "-pix_fmt yuv420p -g 25", folder / "in.mp4")
    run("render", folder / "in.mp4", folder / "single.mkv", SLOW)
    return folder / "in.mp4", folder / "single.mkv"


def finished_segments():
    return list(Path().glob(".out.mkv.segments/*-*.json"))


@pytest.mark.parametrize(
    ("name", "recipe", "settings"),
    [
        ("open-gop.mp4", "-x264-params open-gop=1:keyint=20:bframes=3:b-adapt=0", {}),
        ("variable.mkv", "-vf select='lt(n,40)+not(mod(n,3))' -fps_mode vfr -g 10", {}),
        ("open-gop.ts", "-c:v mpeg2video -bf 2 -g 15", {"codec": "ffv1", "crf": None}),
        ("interlaced.mp4", "-vf scale=160:96,interlace -flags +ildct+ilme -g 10", {}),
        ("b-frames.avi", "-c:v mpeg4 -bf 2", {}),
        ("cut.mp4", "-g 12", {"start": 0.7, "duration": 3.5, "fps": 30}),
    ],
)
@pytest.mark.usefixtures("either_path")
@pytest.mark.slow
def test_segments_give_the_same_film_as_one_run(name, recipe, settings):
    ffmpeg(
        CARD.replace("d=2", "d=5"),
        TONE.replace("d=2", "d=5"),
        "-pix_fmt yuv420p",
        recipe,
        name,
    )
    settings, steps = {"crf": 0, **settings}, []
    render(Grain(), name, "single.mkv", **settings)
    with ThreadPoolExecutor(2) as pool:
        render(Grain(), name, "split.mkv", executor=pool, progress=lambda done, _: steps.append(done), **settings)
    assert len(steps) >= 3
    assert same_film("split.mkv", "single.mkv")
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("name", "codec"), [("out.mp4", None), ("out.mp4", "hevc"), ("out.webm", None), ("out.mov", "prores")]
)
def test_lossy_segments_join_with_every_frame_at_its_time(name, codec):
    ffmpeg(
        CARD.replace("d=2", "d=5"),
        "-pix_fmt yuv420p -vf select='lt(mod(n,25),12)+not(mod(n,5))' -fps_mode vfr -g 12 in.mp4",
    )
    with ThreadPoolExecutor(2) as pool:
        render(Invert(), "in.mp4", name, executor=pool, codec=codec)
    assert np.allclose(times(name), times("in.mp4"), atol=1e-3)
    assert video(name)["color_space"] == "smpte170m"
    ffmpeg("-xerror -i", name, "-f null -")


class Echo(Pass):
    """Its picture depends on the two frames before."""

    keeps_history = True
    run_up = 2
    shift = Material(
        "uniform sampler2D last; vec4 effect(vec4 c, vec2 uv) { return vec4(c.g, texture(last, uv).rg, 1); }"
    )

    def on_render_image(self, src, dst):
        blit(src, dst, self.shift, last=self.previous_output(src))


@pytest.mark.usefixtures("either_path")
def test_history_is_split_only_if_it_declares_its_run_up(plain):
    for effect, notices in ((Trails(), 1), (Echo(), 0)):
        render(effect, plain, "single.mkv", crf=0, overwrite=True)
        with ThreadPoolExecutor(2) as pool:
            report = render(effect, plain, "split.mkv", crf=0, executor=pool, overwrite=True)
        assert sum("one piece" in notice for notice in report.notices) == notices
        assert same_film("split.mkv", "single.mkv")


@pytest.mark.usefixtures("either_path")
def test_functions_of_time_reach_other_processes(plain):
    chain = Invert(opacity=lambda t: t / 2)
    render(chain, plain, "single.mkv", crf=0)
    render(chain, plain, "split.mkv", crf=0, jobs=2)
    assert same_film("split.mkv", "single.mkv")


def test_a_chain_travels_with_its_shader_text_and_assets(tmp_path):
    cv2.imwrite("mask.png", noise())
    Path("a.frag").write_text("vec4 effect(vec4 c, vec2 uv) { return c.bgra; }")
    chain = Chain(ShaderPass(Path("a.frag"), mask="mask.png"))
    expected, packed = chain(noise(seed=1)), bundle.pack(chain, with_files=True)
    for name in ("mask.png", "a.frag"):
        os.remove(name)
    assert np.array_equal(bundle.unpack(packed)(noise(seed=1)), expected)


@pytest.mark.slow
def test_a_killed_worker_process_is_replaced(film):
    process = start("render", film[0], "out.mkv --jobs 2", SLOW)
    wait_for(finished_segments)
    next(child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())).kill()
    finish(process)
    assert same_film("out.mkv", film[1])


@pytest.mark.slow
@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_killed_render_resumes_from_its_finished_segments(film, number, status):
    process = start("render", film[0], "out.mkv --jobs 2", SLOW)
    wait_for(finished_segments)
    workers = psutil.Process(process.pid).children()
    process.send_signal(number)
    finish(process, status)
    wait_for(lambda: all(not worker.is_running() or worker.status() == "zombie" for worker in workers))
    assert not Path("out.mkv").exists()
    assert f"Resuming: {len(finished_segments())} of" in run("render", film[0], "out.mkv --resume", SLOW)
    assert same_film("out.mkv", film[1])
    assert os.listdir() == ["out.mkv"]


def test_ctrl_c_is_the_parents_alone_even_while_workers_start(film):
    process = start("render", film[0], "out.mkv --jobs 2", SLOW)
    signalled = set()
    while not finished_segments() and process.poll() is None:  # a terminal sends it to every process
        for child in psutil.Process(process.pid).children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.send_signal(signal.SIGINT)
                signalled.add(child.pid)
        time.sleep(0.02)
    assert finish(process) == ""
    assert len(signalled) == 2


def interrupted(source, effect):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        render(effect, source, "out.mkv", crf=0, resume=True, progress=stop)


def test_segments_of_another_chain_are_not_reused(plain):
    interrupted(plain, Invert())
    render(Chain(), plain, "out.mkv", crf=0, resume=True)
    assert checksums("out.mkv") == checksums(plain)


def test_a_newer_store_is_refused_and_left_alone(plain):
    interrupted(plain, Invert())
    manifest = Path(".out.mkv.segments/job.json")
    assert json.loads(manifest.read_text()).keys() == {"version", "postfx", "fingerprint", "cuts"}
    manifest.write_text('{"version": 2}')
    assert "version 2" in run("render", plain, "out.mkv --resume", status=1)
    assert finished_segments()


def test_version_1_fingerprints_stay_as_they_are():
    """If this changes, jobs that users have stored will start again."""
    chain = Chain(MatrixRain(rows=30, adapt=0), Bloom(tint="#ff0000", adapt=0))
    assert fingerprint.of_settings(chain, Options.parse(crf=20, start="1.5"))[:16] == "396cb90722b1ac1d"


@pytest.fixture
def cluster(tmp_path_factory):
    """A real scheduler on loopback, and a way to start workers on it, each with optional code to run first."""
    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:

        def dask(*arguments, before=""):
            code = f"{before}\nfrom dask.__main__ import main; main()"
            log = stack.enter_context(open(folder / f"{len(list(folder.iterdir()))}.log", "w"))
            process = subprocess.Popen(
                [
                    sys.executable,
                    "-c",
                    code,
                    *arguments,
                    "--host",
                    "127.0.0.1",
                    "--no-dashboard",
                    "--dashboard-address",
                    "127.0.0.1:0",
                ],
                cwd=folder,
                stderr=log,
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process, lambda pattern: wait_for(lambda: re.search(pattern, Path(log.name).read_text()))

        scheduler, said = dask("scheduler", "--port", "0")
        address = said(r"Scheduler at: +(\S+)")[1]

        def worker(before=""):
            process, said = dask("worker", address, "--no-nanny", "--nthreads", "1", before=before)
            said("Registered to")
            return process

        yield SimpleNamespace(address=address, scheduler=scheduler, add_worker=worker)


@pytest.mark.slow
def test_a_cluster_survives_the_death_of_a_worker(film, cluster):
    workers = [cluster.add_worker(), cluster.add_worker()]
    process = start("render", film[0], "out.mkv --scheduler", cluster.address, SLOW)
    wait_for(finished_segments)
    os.kill(workers[0].pid, signal.SIGKILL)
    assert process.poll() is None
    finish(process)
    assert same_film("out.mkv", film[1])

    Path("in").mkdir()
    cv2.imwrite("in/a.png", noise())
    assert "1 rendered" in run("batch in --out-dir stills -e invert --scheduler", cluster.address)
    assert np.array_equal(cv2.imread("stills/a.png"), 255 - noise())


def test_signals_and_sizes_reach_a_cluster(plain, cluster):
    cluster.add_worker()
    chain = "-e invert:mask=@ellipse:0.5,0.5,0.5,0.5,opacity=@between:0.5,1.5,0.3 -e crop:aspect=1:1 --codec ffv1"
    run("render", plain, "whole.mkv", chain)
    run("render", plain, "out.mkv --jobs 2 --scheduler", cluster.address, chain)
    assert checksums("out.mkv") == checksums("whole.mkv")


def test_a_chains_files_reach_the_scheduler_once(cluster):
    cluster.add_worker()
    Path("in").mkdir()
    cv2.imwrite("mask.bmp", noise(2000, 2000))  # 12 MB
    for n in range(20):
        cv2.imwrite(f"in/{n}.png", noise())
    memory = psutil.Process(cluster.scheduler.pid).memory_info
    before, process = memory().rss, start("batch in --out-dir out -e invert:mask=mask.bmp --scheduler", cluster.address)
    peaks = []
    wait_for(lambda: peaks.append(memory().rss) or process.poll() is not None, 120)
    assert "20 rendered" in finish(process)
    assert max(peaks) - before < 100e6


def test_a_worker_of_another_version_says_so(plain, cluster):
    cluster.add_worker("import postfx.version; postfx.version.__version__ = '0.0.1'")
    assert "version 0.0.1" in run("render", plain, "out.mkv --scheduler", cluster.address, status=1)
    assert not os.listdir()


def test_a_worker_that_cannot_see_the_input_says_so(plain, cluster):
    cluster.add_worker()
    Path("in.mp4").write_bytes(plain.read_bytes())
    # Each process has its own /proc/self, so the worker looks in another folder.
    assert "cannot see /proc/self/cwd/in.mp4" in run(
        "render /proc/self/cwd/in.mp4 out.mkv --scheduler", cluster.address, status=1
    )


def test_a_result_that_arrives_for_a_cancelled_task_is_dropped_in_silence(cluster):
    cluster.add_worker()
    code = f"""
import sys, time
from concurrent.futures import Future
from postfx.jobs.cluster import connect

sys.stderr = sys.stdout
# The worst timing: a future is cancelled, and whoever delivers its result has not heard yet.
tell = Future._invoke_callbacks
Future._invoke_callbacks = lambda future: future.cancelled() or tell(future)
with connect({cluster.address!r}) as executor:
    executor.submit(time.sleep, 0.3).cancel()
    executor.submit(lambda: time.sleep(0.3) or 1 / 0).cancel()
    print(executor.submit(lambda: time.sleep(0.3) or 1).result())
"""
    assert python(code) == "1"


def test_an_interrupt_stops_a_batch_on_a_cluster(cluster):
    cluster.add_worker()
    Path("in").mkdir()
    for number in range(300):
        cv2.imwrite(f"in/{number}.png", noise())
    process = start("batch in --out-dir out -e bloom --size 640x360 --scheduler", cluster.address)
    wait_for(lambda: list(Path().glob("out/*.png")))
    process.send_signal(signal.SIGINT)
    assert finish(process, 130) == "interrupted\n"
    # The one worker takes jobs in turn, so whatever was left of the first would be done before this one.
    run("batch in/0.png --out-dir next --scheduler", cluster.address)
    assert len(list(Path().glob("out/*.png"))) < 300


@pytest.mark.slow
def test_a_lost_scheduler_is_named_and_the_render_resumes(film, cluster):
    worker = cluster.add_worker()
    process = start("render", film[0], "out.mkv --scheduler", cluster.address, SLOW)
    wait_for(finished_segments)
    worker.kill()
    cluster.scheduler.kill()
    note, error = finish(process, 1).splitlines()
    assert "--resume" in note
    assert f"scheduler at {cluster.address} went away" in error
    assert "Resuming" in run("render", film[0], "out.mkv --resume", SLOW)
    assert same_film("out.mkv", film[1])


def test_workers_leave_nothing_in_the_temporary_folder(plain, monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("temporary").absolute()))
    render(Invert(), plain, "out.mkv", jobs=2)
    assert len(times("out.mkv")) == 50
    assert not list(Path("temporary").iterdir())
