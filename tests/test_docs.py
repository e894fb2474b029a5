import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import OpenEXR
import pytest

from portraits import talking
from postfx import Chain
from support import ROOT, ffmpeg

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def test_the_generated_pages_are_current_and_their_pictures_small():
    generate = runpy.run_path(str(ROOT / "docs/generate.py"))
    for name in ("effects", "looks", "tutorial"):
        assert generate[f"{name}_page"](pictures=False) == (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
    reference = runpy.run_path(str(ROOT / "docs/reference.py"))["reference_page"]()
    assert reference == (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert sum(path.stat().st_size for path in (ROOT / "docs/images").iterdir()) < 6e6


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose(page)):
        linked = page.parent / target if target else page
        assert linked.exists()
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_runs(page):
    for code in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("text", blocks(ROOT / "docs/chain-files.md", "toml"))
def test_the_example_chain_files_load(text):
    Path("look.toml").write_text(text)
    assert len(Chain.load("look.toml").passes) == 2


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [line for line in lines if re.match(r"(ffmpeg .*\| )?postfx ", line)]


def make_what_the_manual_names():
    """Small files, under the names that its commands use."""
    ffmpeg("-stream_loop 3 -i", talking(), "-f lavfi -i sine=d=13 -vf setpts=2.5*PTS -r 5 -pix_fmt yuv420p film.mp4")
    os.mkdir("clips")
    for name in ["demo.mp4", "talk.mp4", "street.mp4", "a.mp4", "b.mp4", "anime.mkv", "clips/a.mp4"]:
        ffmpeg("-i film.mp4 -t 5 -c copy", name)
    Path("talk.srt").write_text("1\n00:00:00,000 --> 00:00:02,000\nHello there\n")
    for name in ("me.jpg", "beach.jpg", "cover.png", "glasses.png"):
        ffmpeg("-i film.mp4 -frames:v 1", name)
    for name in ("host.jpg", "witness.jpg"):
        ffmpeg("-i film.mp4 -frames:v 1", name)
    ffmpeg("-f lavfi -i gradients=s=64x36 -frames:v 1 -pix_fmt gray16be depth.png")
    planes = {"RGB": np.full((36, 64, 3), 0.2, np.float32), "Z": np.full((36, 64), 5, np.float32)}
    OpenEXR.File({"type": OpenEXR.scanlineimage}, planes).write("shot.exr")
    ffmpeg("-f lavfi -i sine=d=1 song.mp3")
    Path("samples").symlink_to(ROOT / "samples")
    Path("mine.toml").write_text('version = 3\n[[pass]]\neffect = "invert"')
    Path("cube.glsl").write_text("vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }")
    for name in ("Clamp_Highlights", "Upscale_CNN_x2_M"):
        Path(f"Anime4K_{name}.glsl").write_text(
            "//!HOOK MAIN\n//!BIND HOOKED\nvec4 hook() { return HOOKED_texOff(0); }"
        )
    Path("crt-royale.slangp").write_text("shaders = 1\nshader0 = samples/shaders/Scanlines.slang")


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_manuals_commands_run(page):
    """A live run gets a file for its camera, and ends after a few frames. Microphones have tests of their own."""
    make_what_the_manual_names()
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for command in commands(page):
        command = re.sub(r"\s+#\s.*", "", command).replace(" --mic", "")
        if command.startswith("postfx live -"):
            command = command.replace("live", "live talk.mp4 --no-window --frames 3", 1)
            command += "" if "--record" in command else " --record take.mp4"
        if re.match("postfx (render|live|compare)", command):
            command += " -y"
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, (command, result.stderr)
