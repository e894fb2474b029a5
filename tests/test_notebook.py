import base64
import io
import re
from pathlib import Path

import ipywidgets as widgets
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

from postfx import Chain, ParameterError, ShaderPass, look, read_frames, render, tune
from postfx.chain.names import effects
from postfx.graph.description import describe
from postfx.passes import ColorGrade, Invert, Overlay, Text, Trails, Vignette
from support import ROOT, difference, noise, pictures, psnr, times

SLOW = """import time
def slowly():
    for _ in range(15):
        time.sleep(0.1)
        yield frame
postfx.render(chain, slowly(), "slow.mp4");"""


def decoded(png):
    return np.asarray(Image.open(io.BytesIO(png)))


def embedded(page):
    Path("shown").write_bytes(base64.b64decode(re.search('base64,([^"]+)', page)[1]))
    return "shown"


@pytest.mark.slow
def test_the_sample_runs_in_a_real_kernel():
    notebook, bars = nbformat.read(ROOT / "samples/notebook.ipynb", 4), []
    notebook.cells += [nbformat.v4.new_code_cell(code) for code in ("Bloom?", SLOW)]

    class Client(NotebookClient):
        def process_message(self, message, *arguments):
            bars.append(message["content"].get("data", {}).get("text/html", ""))
            return super().process_message(message, *arguments)

    Client(notebook, timeout=120).execute()
    itself, photo, controls, report = (c.outputs[-1].data for c in notebook.cells[:-2] if c.cell_type == "code")
    assert all(decoded(base64.b64decode(each["image/png"])).std() > 20 for each in (itself, photo))
    assert "application/vnd.jupyter.widget-view+json" in controls
    assert len(times(embedded(report["text/html"]))) == 90
    assert any(re.fullmatch(r"<progress></progress> \d+ frames.*", bar) for bar in bars)


def test_a_picture_of_a_pass_leaves_its_history_alone_and_never_raises():
    seen, unseen = Chain(Trails()), Chain(Trails())
    for chain in (seen, unseen):
        chain(noise(), 0)
    assert decoded(seen._repr_png_()).shape == (270, 480, 3)
    assert np.array_equal(seen(noise() // 4, 0.1), unseen(noise() // 4, 0.1))
    assert ShaderPass("vec4 effect(vec4 c, vec2 uv) { return wrong; }")._repr_png_() is None


@pytest.mark.parametrize("name", ["a<b>.mkv", "a.mov", "a.webm", "a.gif", "a.png", "a.tiff", "%d.png"])
def test_any_report_shows_in_a_browser(plain, name):
    page = render(Invert(), plain, name, **({} if name in ("a.png", "a.tiff") else {"duration": 0.4}))._repr_html_()
    assert re.match('<(video src="data:video/(mp4|webm)|img src="data:image/(png|gif));', page)
    assert "<b>" not in page
    assert psnr(pictures(embedded(page))[0], 255 - pictures(plain)[0]) > 18


def parts(widget):
    return [widget, *(each for child in getattr(widget, "children", ()) for each in parts(child))]


def control(panel, name):
    return next(each for each in parts(panel) if getattr(each, "description", "") == name)


def showing(panel):
    return decoded(next(each for each in parts(panel) if isinstance(each, widgets.Image)).value)


def test_the_picture_follows_the_controls_and_the_time(plain):
    chain = Chain(ColorGrade(), Chain(Vignette(), Text(text="a")))
    panel = tune(chain, plain)
    for name, value in {
        "exposure": -1,
        "gain 2": 0.5,
        "strength": 1,
        "text": "Hi",
        "color": "#ff0000",
        "time": 1,
    }.items():
        control(panel, name).value = value
    grade, (vignette, text) = chain.passes[0], chain.passes[1].passes
    assert (grade.exposure, grade.gain, vignette.strength, text.color) == (-1, (1, 0.5, 1), 1, (1, 0, 0, 1))
    assert difference(showing(panel), next(read_frames(plain, chain, start=1))[1]) <= 1
    control(panel, "time").value = 99
    assert difference(showing(panel), list(read_frames(plain, chain))[-1][1]) <= 1


def test_every_parameter_of_every_effect_has_a_control():
    chain = Chain(*(kind(enabled=False) for kind in effects().values()), look("noir"))
    (accordion,) = (
        each for each in parts(tune(chain, Image.fromarray(noise()))) if isinstance(each, widgets.Accordion)
    )
    for each, rows in zip(chain.passes[:-1], accordion.children, strict=False):
        assert {row.description.split()[0] for row in rows.children} == set(describe(each).parameters)


def test_a_bad_value_is_shown_and_a_large_photo_is_made_smaller():
    panel = tune(Overlay(), noise(900, 2560))
    (message,) = (each for each in parts(panel) if isinstance(each, widgets.HTML))
    assert (showing(panel).shape, "1280x450" in message.value) == ((450, 1280, 3), True)
    control(panel, "image").value = "<i>.png"
    assert "&lt;i&gt;.png" in message.value
    with pytest.raises(ParameterError, match="no file"):
        tune(Invert(), "absent.mp4")
