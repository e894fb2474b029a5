"""The page, in Chromium."""

import re
import signal
from pathlib import Path

import numpy as np
import pytest
from pages import LAPTOP, PHONE, button, shows
from playwright.sync_api import expect

from postfx import Chain
from postfx.passes import Text
from support import wait_for
from windows import CORNERS


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_one_tap_in_the_gallery_applies_an_effect_or_a_look(serve, visit, size):
    served = serve()
    page = visit(served, size)
    shows(page.locator("#picture"), CORNERS)
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    assert all(button(page, name).bounding_box()["height"] >= 48 for name in ("Hide", "Record", "Snapshot"))
    button(page, "noir").click()
    wait_for(lambda: served.do("status")["look"] == "noir")
    served.do("look", "none")
    expect(button(page, "none")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("searchbox").fill("INVERT")
    expect(button(page, "noir")).to_be_hidden()
    shows(button(page, "invert").locator("div"), 255 - CORNERS)
    button(page, "invert").click()
    shows(page.locator("#picture"), 255 - CORNERS)
    button(page, "Hide").click()
    for place in (page.locator("#picture"), button(page, "invert").locator("div")):
        shows(place, np.full((2, 2, 3), (22, 24, 30)))


def test_each_control_sets_its_parameter_and_follows_a_change_from_elsewhere(serve, visit):
    served = serve("-e text -e invert")
    page = visit(served)
    page.get_by_role("tab", name="Chain").click()

    def becomes(target, expected):
        wait_for(lambda: served.value(target) == expected)

    markup = "<img src=x onerror=alert(1)>"
    page.get_by_label("text text", exact=True).fill(markup)
    page.keyboard.press("Enter")
    becomes("text.text", markup)
    page.get_by_label("text color", exact=True).fill("#ff0000")
    becomes("text.color", [1, 0, 0, 1])
    page.get_by_label("text bold", exact=True).check()
    becomes("text.bold", True)
    page.get_by_label("text align", exact=True).select_option("left")
    becomes("text.align", "left")
    frame = page.locator("#frame").bounding_box()
    page.locator(".point").drag_to(
        page.locator("#frame"), force=True, target_position={"x": frame["width"] / 4, "y": frame["height"] / 4}
    )
    becomes("text.position", pytest.approx([0.25, 0.75], abs=0.02))
    button(page, "Undo").click()
    becomes("text.position", list(Text().position))

    button(page, "invert").click()
    page.locator(".pass").last.get_by_label("Show opacity, blend, mask").click()
    slider = page.get_by_label("invert opacity", exact=True)
    slider.press("Home")
    becomes("invert.opacity", 0)
    # A key sends the value twice, as a drag and as its end.
    wait_for(lambda: not page.evaluate("import('./run.js').then((run) => run.isSending('invert.opacity'))"))
    served.do("set", "invert.opacity", 0.25)
    expect(slider).to_have_attribute("aria-valuetext", "0.25")
    button(page, "More for invert opacity").click()
    button(page, "@lfo").click()
    becomes("invert.opacity", "@lfo:0.5")
    expect(slider).to_have_value("@lfo:0.5")

    button(page, "Move invert up").press("Enter")
    wait_for(lambda: served.names() == ["invert", "text"])
    expect(button(page, "invert")).to_be_focused()
    page.get_by_label("invert is on").press("Space")
    becomes("invert.enabled", False)
    button(page, "Remove invert").click()
    expect(page.locator(".pass")).to_have_count(1)
    assert page.locator("img[src=x]").count() == 0


def test_files_go_both_ways_and_the_large_buttons_work(serve, visit, plain):
    served = serve("-e invert", source=plain)
    page = visit(served)
    page.get_by_role("tab", name="Gallery").press("ArrowRight")
    with page.expect_download() as download:
        button(page, "Download chain").click()
    assert [type(each).__name__ for each in Chain.load(download.value.path()).passes] == ["Invert"]
    Path("bad.toml").write_text("version = 3\n[[pass]]\neffect = '<b>bloom'")
    page.locator("#file").set_input_files("bad.toml")
    expect(page.locator("#toast")).to_contain_text("'<b>bloom'")
    Path("good.toml").write_text("version = 3\n[[pass]]\neffect = 'bloom'\nintensity = 2")
    page.locator("#file").set_input_files("good.toml")
    wait_for(lambda: served.names() == ["bloom"])
    button(page, "Copy render command").click()
    expect(page.locator("#command-note")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == f"postfx render {plain} output.mp4 -e bloom:intensity=2"
    page.keyboard.press("Escape")

    button(page, "Pause").click()
    page.get_by_label("Time in the video").fill("1.2")
    expect(page.locator("#time")).to_contain_text(re.compile(r"0:01.[12] / 0:02"))
    button(page, "Snapshot").click()
    page.keyboard.press("r")
    wait_for(lambda: list(Path().glob("postfx-*.mp4")) and list(Path().glob("postfx-*.png")))
    button(page, "Stop").click()
    expect(page.locator("#toast")).to_contain_text(".mp4")


@pytest.mark.slow
def test_it_says_when_the_run_has_gone_and_comes_back_with_it(serve, visit):
    served = serve()
    page = visit(served)
    served.process.send_signal(signal.SIGSTOP)
    expect(page.locator("#gone")).to_contain_text("has gone")
    served.process.send_signal(signal.SIGCONT)
    expect(page.locator("#gone")).to_be_hidden()
    shows(page.locator("#picture"), CORNERS)

    served.do("quit")
    served.process.wait(20)
    again = serve("-e invert", serve=str(served.port))
    expect(page.locator("#gone")).to_contain_text("A new run has begun")
    visit(again).close()
    page.wait_for_url(again.url, wait_until="domcontentloaded")
    shows(page.locator("#picture"), 255 - CORNERS)


CARD = np.full((2, 2, 3), (22, 24, 30))


def test_a_double_tap_on_hide_ends_hidden(serve, visit):
    served = serve()
    page = visit(served)
    box = button(page, "Hide").bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + 20, box["y"] + 20)
        page.wait_for_timeout(250)
    expect(button(page, "Show")).to_be_enabled()
    shows(page.locator("#picture"), CARD)
    button(page, "Show").click()
    shows(page.locator("#picture"), CORNERS)


def test_hide_during_a_dropped_connection_is_said_and_then_done(serve, visit):
    served = serve()
    page = visit(served)
    page.context.set_offline(True)
    page.keyboard.press("h")
    expect(page.locator("#toast")).to_contain_text("Not hidden yet")
    assert not served.do("status")["hidden"]
    page.context.set_offline(False)
    served.shows(CARD)


def test_undo_takes_back_a_look_and_an_upload_and_says_so(serve, visit):
    served = serve()
    page = visit(served)
    served.do("add", "hide_faces")
    button(page, "noir").click()
    wait_for(lambda: served.do("status")["look"] == "noir")
    served.do("upload", "version = 4\n[[pass]]\neffect = 'invert'")
    for said, look in (("Undid loading a chain", "noir"), ("Undid choosing the look noir", "none")):
        button(page, "Undo").click()
        expect(page.locator("#toast")).to_have_text(said)
        assert (served.names()[0], served.do("status")["look"]) == ("hide_faces", look)
    shows(page.locator("#picture"), CORNERS)
