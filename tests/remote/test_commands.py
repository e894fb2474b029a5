"""The commands, through `postfx control`, HTTP and `Remote`."""

import json
import os
import shlex
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from postfx import Chain, Keyframes, ParameterError, PostFXError, Remote, ShaderPass, look, preview
from postfx.chain.as_flags import as_flags
from postfx.passes import Background, Bloom, Invert, Plasma, Text, Vignette
from postfx.signals import Lfo
from support import difference, ffmpeg, flat, pictures, python, run, wait_for
from windows import CORNERS, PICTURE


def test_control_drives_the_users_own_run(serve):
    served = serve("-e invert:opacity=0 -e vignette:strength=0 --fade 0")
    (file,) = Path(os.environ["XDG_STATE_HOME"]).glob(f"postfx/runs/*-{served.port}.json")
    assert (stat.S_IMODE(file.stat().st_mode), stat.S_IMODE(file.parent.stat().st_mode)) == (0o600, 0o700)
    run("control set invert.opacity=1 2.softness=0.25")
    served.shows(255 - CORNERS)
    run("control look noir")
    wait_for(lambda: np.ptp(served.picture(), axis=2).max() < 5)
    run("control hide")
    assert difference(served.picture()[:50], (22, 24, 30)) <= 3
    status = json.loads(run("control status"))
    assert (status["hidden"], status["look"], status["passes"][1]["parameters"]["softness"]) == (True, "noir", 0.25)
    run("control show")
    run("control look none")
    served.shows(255 - CORNERS)
    for words, nearest in (
        ("look nior", "noir"),
        ("set invrt.opacity=1", "invert"),
        ("set 2.strenth=1", "strength"),
        ("hdie", "hide"),
    ):
        assert f"Did you mean '{nearest}'" in run("control", words, status=2)
    assert "from 0 to 1, not 7" in run("control set invert.opacity=7", status=2)
    run("control quit")
    assert served.process.wait(20) == 0
    assert not file.exists()
    assert "No run of yours" in run("control status", status=1)


def test_with_two_runs_it_says_how_to_choose_and_a_killed_one_does_not_count(serve):
    first, second = serve("-e invert"), serve("-e bloom")
    said = run("control status", status=2)
    assert f"--run {first.port}" in said and f"--run {second.port}" in said
    assert first.key != second.key and first.key not in said
    assert "bloom" in run(f"control status --run {second.port}")
    second.process.kill()
    time.sleep(1)
    assert "invert" in run("control status")


def test_control_loads_nothing_heavy():
    assert not {"numpy", "aiohttp", "OpenGL"} & set(
        python("import sys, postfx.cli.main, postfx.cli.control; print(*sys.modules)").split()
    )


def test_a_pass_keeps_its_name_as_others_come_go_and_move(serve):
    served = serve("-e invert -e vignette -e invert:opacity=0.5")
    assert served.names() == ["invert", "vignette", "invert_2"]
    served.do("move", "invert_2", 1)
    served.do("remove", "invert")
    assert (served.names(), served.value("invert_2.opacity")) == (["invert_2", "vignette"], 0.5)
    served.do("undo")
    served.do("look", "vhs")
    assert served.names() == ["invert_2", "invert", "vignette", "vhs", "color_grade", "tape", "vignette_2"]
    served.do("set", "tape.noise", 0)
    served.do("undo")
    assert served.value("tape.noise") == 0.55


def test_the_downloaded_chain_and_the_render_command_give_the_picture(serve):
    served = serve("-e text:size=0.3 --looks noir --mirror")
    served.do("set", "text.text", 'It\'s "$HOME" `x` <b>')
    served.do("set", "grain.amount", 0)
    Path("look.toml").write_text(served.do("download"))
    command = shlex.split(served.do("render_command"))
    assert command[:4] == ["postfx", "render", "input.mp4", "output.mp4"]
    run("render in.png out.png", *map(Path, command[4:]))
    expected = look("look.toml")(PICTURE[:, ::-1])
    assert difference(pictures("out.png")[0], expected) <= 1
    assert np.abs(served.picture() - expected.astype(int)).mean() < 2
    served.do("upload", "\ufeffversion = 3\r\n[[pass]]\r\neffect = 'invert'")
    served.shows(255 - CORNERS[:, ::-1])


def test_flags_are_given_only_where_they_give_the_same_chain():
    assert as_flags(Chain(look("vhs"), Bloom(tint="#ff0000", enabled=False), Invert(opacity=Lfo(2)), Background(Plasma()))) == [
        "-e", "vhs", "-e", "invert:opacity=@lfo:2", "-e", "background:image=plasma",
    ]  # fmt: skip
    for each in (
        Text("a,size=1"),
        Background(Plasma(speed=2)),
        ShaderPass("vec4 effect(vec4 c, vec2 uv) { return c; }"),
    ):
        assert as_flags(Chain(each)) is None
    assert as_flags(Chain(Invert(opacity=Keyframes([(0, 0), (1, 1)], loop=True)))) is None


def test_a_video_is_paused_and_scrubbed_and_effects_have_its_time(serve):
    ffmpeg("-f lavfi -i color=black:s=64x36:r=10:d=20,format=gray,geq=N -f lavfi -i sine=d=20 -c:v ffv1 -g 50 in.mkv")
    Path("t.frag").write_text("vec4 effect(vec4 c, vec2 uv) { return vec4(c.r, vec2(time / 25.5), 1); }")
    served = serve("-e t.frag", source="in.mkv")
    served.picture()
    served.do("pause")
    for moment in (15.5, 3.0):
        served.do("seek", moment)
        wait_for(lambda moment=moment: difference(served.picture(), 10 * moment) <= 3)
        time.sleep(0.6)
        assert served.do("status")["position"] == pytest.approx(moment, abs=0.11)
    served.do("pause", False)
    assert wait_for(lambda: (at := served.do("status")["position"]) > 3.3 and at) < 4.2


def test_a_program_changes_its_run_from_another_thread():
    remote, chain = Remote(), Chain(Invert(opacity=0), Vignette(strength=0))

    def drive():
        try:
            wait_for(lambda: remote.status()["frames"])
            remote.set("invert.opacity", 1)
            assert chain.passes[0].opacity == 1
            with pytest.raises(ParameterError, match="Did you mean 'vignette'"):
                remote.remove("vignete")
            count = remote.status()["frames"]
            wait_for(lambda: remote.status()["frames"] > count + 2)
        finally:
            remote.quit()

    with ThreadPoolExecutor(1) as pool:
        driven = pool.submit(drive)
        preview(chain, flat((200, 40, 60)), window=False, record="out.mkv", remote=remote)
        driven.result()
    assert difference(pictures("out.mkv")[[0, -1], 9, 9], [(200, 40, 60), (55, 215, 195)]) <= 4
    assert not list(Path().glob("*.toml"))
    with pytest.raises(PostFXError, match="has ended"):
        remote.hide()


def test_lfo_swings_in_a_render_too():
    run(
        "render testcard out.mkv --size 64x36 --fps 8 --duration 1 --crf 0 -e color_grade:gain=0 -e invert:opacity=@lfo:2,0.2,0.8"
    )
    assert difference(pictures("out.mkv")[:, 9, 9, 0], 255 * np.array([0.2, 0.5, 0.8, 0.5] * 2)) <= 2
