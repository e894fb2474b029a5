"""What a release stored opens in every later one. The files in stored/ are as that release wrote them."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from postfx import Chain, Keyframes, ShaderPass, render
from postfx.chain.registry import parse_effect
from postfx.gl.context import shared_context
from postfx.jobs.fingerprint import of_settings
from postfx.media.options import Options
from postfx.passes import Bloom, Invert
from support import ROOT, difference, noise, pictures, psnr, run, uv

STORED = ROOT / "tests/stored"
BATCH = "batch a.bmp --out-dir out -e invert"


def scene():
    """Bright and smooth, with no green for a key to take."""
    u, v = uv(72, 128)
    return np.uint8(
        255 * np.dstack([0.6 + 0.4 * np.sin(9 * u), 0.35 + 0.35 * u * v, 0.7 + 0.3 * np.cos(7 * v + 3 * u)])
    )


@pytest.mark.parametrize("name", ["chain-1", "chain-2", "chain-2-defaults", "chain-3", "chain-3-masked", "chain-4"])
def test_a_chain_file_draws_what_its_release_drew_and_still_does_when_saved_again(name):
    """Each picture is `Chain.load(file)(scene(), 2.7)`, by a release that wrote that version."""
    drawn_then = np.asarray(Image.open(STORED / f"{name}.png"))
    (old := Chain.load(STORED / f"{name}.toml")).save("new.toml")
    assert Path("new.toml").read_text().startswith("version = 4")
    for chain in (old, Chain.load("new.toml")):
        drawn = chain(scene(), 2.7)
        if "llvmpipe" not in shared_context().capabilities.renderer:
            # Drivers filter a level apart, which tips some pixels over one of posterize's steps.
            is_tipped = np.abs(drawn.astype(int) - drawn_then).max(axis=2) > 25
            assert is_tipped.mean() < 0.01
            drawn[is_tipped] = drawn_then[is_tipped]
        assert psnr(drawn, drawn_then) > 44


def test_a_version_2_background_picture_stays_sharp():
    Image.fromarray(noise()).save("a.png")
    Path("a.toml").write_text(
        'version = 2\n[[pass]]\neffect = "background"\nimage = "a.png"\nblur = 0.1\nperson = [0, 0, 0]'
    )
    assert np.array_equal(Chain.load("a.toml")(noise(seed=1)), noise())


def test_version_1_keeps_the_clipping_that_it_had_and_saves_it():
    names = ("bloom", "god_rays", "matrix_rain", "digit_matrix", "rain")
    for version, adapt in ((1, 0), (2, 1)):
        Path("look.toml").write_text(f"version = {version}" + "".join(f'\n[[pass]]\neffect = "{n}"' for n in names))
        Chain.load("look.toml").save("again.toml")
        assert [each.adapt for each in Chain.load("again.toml").passes] == [adapt] * 5


@pytest.mark.parametrize(("adapt", "said"), [(0, "Resuming: 1 of 2"), (1, "draws them differently")])
def test_version_1_segments_are_resumed_unless_the_picture_has_changed(caplog, adapt, said):
    shutil.copytree(STORED / "segments-1", ".out.mkv.segments")
    swap = ShaderPass("vec4 effect(vec4 c, vec2 uv) { return c.bgra; }")
    chain = Chain(Invert(opacity=Keyframes([(0, 0), (2, 1)])), Bloom(radius=0.2, adapt=adapt), swap)
    settings = {"size": (32, 18), "fps": 4, "duration": 2, "crf": 0}
    render(chain, "testcard", "out.mkv", resume=True, **settings)
    assert said in caplog.text
    render(chain, "testcard", "whole.mkv", **settings)
    assert difference(pictures("out.mkv"), pictures("whole.mkv")) <= 3


@pytest.mark.parametrize(
    ("effects", "size", "released", "is_same"),
    [
        ("invert bloom", "64x", "d43ea2118884", True),
        ("grain:film=false posterize:keep_hue=false", None, "5d97d75511b2", True),
        ("grain:film=true", None, "cc636c10daf0", True),
        ("grain", None, "ba1b2c7efdf1", False),
        ("rain", None, "24cb93a65b4b", False),
        ("invert", "64x64", "8fe8c13cdec1", False),
        ("overlay:image=invert", None, "99a7c04e9aa4", False),
        ("transform invert:mask=@faces", None, "2267f974959d", False),
    ],
)
def test_a_fingerprint_is_the_releases_only_if_the_picture_is(effects, size, released, is_same):
    chain = Chain(*map(parse_effect, effects.split()))
    assert (of_settings(chain, Options.parse(size=size))[:12] == released) == is_same


@pytest.fixture
def batch_log():
    Image.new("RGB", (8, 8), (200, 40, 60)).save("a.bmp")
    os.utime("a.bmp", (1e9, 1e9))
    os.mkdir("out")
    shutil.copy(STORED / "batch-1/a.png", "out")
    return Path(shutil.copy(STORED / "batch-1/log.jsonl", "out/.postfx-batch.jsonl"))


def test_a_version_1_batch_log_is_upgraded_even_after_a_crash(batch_log):
    batch_log.write_text(batch_log.read_text() + '\n{"version": 1, "outp')
    assert "0 rendered, 1 skipped" in run(BATCH)
    assert "1 rendered" in run(BATCH, "-e grayscale")


def test_a_version_1_batch_log_alone_does_not_prove_the_input(batch_log):
    assert "earlier postfx" in run(BATCH, "-e grayscale", status=1)
    assert "1 rendered" in run(BATCH, "-e grayscale -y")


def test_a_version_2_batch_is_kept_but_for_the_pictures_that_its_release_drew_wrongly():
    shutil.copytree(STORED / "batch-2", ".", dirs_exist_ok=True)
    os.rename("log.jsonl", "out/.postfx-batch.jsonl")
    for each in Path("in").iterdir():
        os.utime(each, (1.7e9, 1.7e9))
    assert difference(pictures("out/deep.png"), pictures("out/plain.png")) > 20
    batch = "batch in --out-dir out --ext png --time 0"
    assert "1 rendered, 1 skipped" in run(batch)
    assert difference(pictures("out/deep.png"), pictures("out/plain.png")) <= 3
    assert "0 rendered, 2 skipped" in run(batch)


def test_a_newer_batch_log_is_refused(batch_log):
    batch_log.write_text('{"version": 3}')
    assert "newer postfx" in run(BATCH, status=1)
