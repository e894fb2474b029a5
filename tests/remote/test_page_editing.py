"""Typing, searching and resetting on the page, by real keys."""

import signal
from pathlib import Path

import numpy as np
import pytest
from pages import button, decoded, preview, shows
from playwright.sync_api import expect

from postfx import Chain, render
from postfx.chain.catalog import catalog, search
from support import difference, flat, wait_for
from windows import CORNERS, corners


def retype(page, text, last="Enter"):
    page.keyboard.press("Control+a")
    page.keyboard.type(text)
    page.keyboard.press(last)


def test_a_number_is_typed_beside_its_slider_or_behind_the_dots(serve, visit):
    served = serve("-e invert:opacity=0.9")
    page = visit(served, tab="Chain")
    page.get_by_label("invert opacity as a number").click()
    retype(page, "0,5")
    shows(page.locator("#picture"), np.full((2, 2, 3), 128))
    button(page, "More for invert opacity").click()
    expect(page.locator("#typed")).to_be_focused()
    retype(page, "0", last="Tab")
    expect(page.locator("#typed")).not_to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    shows(page.locator("#picture"), CORNERS)


def test_no_button_behind_the_dots_moves_when_the_run_is_slow_to_answer(serve, visit):
    served = serve("-e invert:opacity=0.9")
    page = visit(served, tab="Chain")
    page.evaluate("""() => {
        const note = () => (window.firstPlace ??= document.getElementById("reset").getBoundingClientRect().y);
        new MutationObserver(note).observe(document.getElementById("signals"), { attributeFilter: ["open"] });
    }""")
    button(page, "More for invert opacity").wait_for()
    served.process.send_signal(signal.SIGSTOP)
    button(page, "More for invert opacity").click()
    served.process.send_signal(signal.SIGCONT)
    expect(button(page, "@lfo")).to_be_visible()
    assert button(page, "Reset").bounding_box()["y"] == page.evaluate("firstPlace")


def test_a_caption_keeps_its_lines_and_the_focus_while_another_client_changes_the_chain(serve, visit):
    served = serve("-e text")
    served.do("set", "text.text", "one\ntwo")
    page = visit(served, tab="Chain")
    page.get_by_label("text text", exact=True).click()
    page.keyboard.press("Control+End")
    page.keyboard.press("Shift+Enter")
    for letter, change in zip(
        "hrs", (("add", "invert"), ("move", "text", 2), ("set", "text.size", "@lfo:1,0.1,0.2")), strict=True
    ):
        served.do(*change)
        page.wait_for_timeout(500)
        page.keyboard.type(letter)
    page.keyboard.press("Enter")
    wait_for(lambda: served.value("text.text") == "one\ntwo\nhrs")
    assert not served.do("status")["hidden"]
    assert not list(Path().glob("postfx-*"))


def test_a_colour_for_a_box_that_was_transparent_shows_and_parts_have_labels(serve, visit):
    page = visit(serve("-e text:MMMM,size=0.3"), tab="Chain")
    expect(page.locator(".row", has_text="position").locator(".slider > span")).to_have_text(["x", "y"])
    before = (preview(page) == (255, 0, 255)).all(axis=2).mean()
    page.get_by_label("text box", exact=True).fill("#ff00ff")
    wait_for(lambda: (np.abs(preview(page) - np.array([255, 0, 255])).max(axis=2) < 20).mean() > before + 0.05)


def test_reset_and_picking_a_look_again_give_the_looks_own_values(serve, visit):
    served = serve("--looks noir")
    page = visit(served, tab="Chain")

    def is_grey():
        return np.ptp(corners(preview(page)), axis=2).max() < 25

    wait_for(is_grey)
    button(page, "color grade").click()
    page.get_by_label("color grade saturation as a number").click()
    retype(page, "1")
    wait_for(lambda: not is_grey())
    button(page, "More for color grade saturation").click()
    button(page, "Reset").click()
    wait_for(is_grey)
    served.do("set", "color_grade.saturation", 1)
    page.get_by_label("noir is on").uncheck()
    shows(page.locator("#picture"), CORNERS)
    page.get_by_role("tab", name="Gallery").click()
    button(page, "noir").click()
    wait_for(is_grey)


@pytest.mark.parametrize(
    ("query", "best"),
    [("grey", "grayscale"), ("cartoon", "comic"), ("flip", "transform"), ("retro", "vhs"), ("color", "color_grade"),
     ("colour", "color_grade"), ("rain", "rain"), ("stabilise", "stabilize"), ("green screen", "chroma_key")],
)  # fmt: skip
def test_the_obvious_effect_comes_first(query, best):
    assert search(catalog(), query)[0].name == best


def test_enter_takes_the_best_match_which_shows_as_its_thumbnail_did_and_escape_leaves(serve, visit):
    served = serve()
    page = visit(served)
    page.keyboard.press("/")
    page.keyboard.type("title")
    expect(page.locator("#found .tile").first).to_have_text("text")
    expect(page.locator("#found .drawn").first).to_be_visible()
    page.keyboard.press("Enter")
    wait_for(lambda: (preview(page)[250:].min(axis=2) > 235).mean() > 0.02 and served.names() == ["text"])
    page.keyboard.press("Escape")
    expect(page.get_by_role("searchbox")).not_to_be_focused()
    button(page, "crop").click()
    wait_for(lambda: served.do("status")["size"] == [360, 360])
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("take a snapshot")


def test_clearing_the_chain_keeps_what_hides(serve, visit):
    served = serve("-e invert -e hide_faces --looks noir")
    page = visit(served, tab="Chain")
    button(page, "Clear chain").click()
    shows(page.locator("#picture"), CORNERS)
    assert (served.names(), served.do("status")["look"]) == (["hide_faces"], "none")


def test_thumbnails_come_back_after_changes_and_a_look_of_ones_own_has_its_own(serve, visit):
    Path("mine.toml").write_text("version = 4\n[[pass]]\neffect = 'invert'")
    served = serve("--looks mine.toml --look none")
    page = visit(served)
    for change in (("add", "vignette"), ("undo",), ("hide", True), ("hide", False)):
        served.do(*change)
        page.wait_for_timeout(650)
    shows(button(page, "mine").locator("div"), 255 - CORNERS)
    shows(button(page, "none").locator("div"), CORNERS)


def test_right_is_one_frame_and_each_refresh_a_new_one(serve, visit):
    render(Chain(), [flat((8 * n,) * 3) for n in range(30)], "in.mkv", codec="ffv1", fps=30)
    served = serve(source="in.mkv")
    page = visit(served)
    button(page, "Pause").click()
    page.get_by_label("Time in the video").fill("0.21")
    for number in (6, 7, 8):
        wait_for(lambda number=number: difference(preview(page)[180, 320], 8 * number) <= 2)
        button(page, "Refresh").click()
        tile = button(page, "none").locator("div")
        wait_for(lambda number=number, tile=tile: difference(decoded(tile.screenshot())[180, 320], 8 * number) <= 2, 8)
        page.get_by_label("Time in the video").press("ArrowRight")


@pytest.mark.slow
def test_a_look_that_takes_seconds_is_said_to_be_prepared(serve, visit):
    served = serve()
    page = visit(served)
    expect(button(page, "noir")).to_be_visible()
    served.process.send_signal(signal.SIGSTOP)
    button(page, "noir").click()
    page.wait_for_timeout(5500)
    expect(page.locator("#preparing")).to_be_visible(timeout=1)
    expect(page.locator("#gone")).to_be_hidden(timeout=1)
    served.process.send_signal(signal.SIGCONT)
    expect(page.locator("#preparing")).to_be_hidden()
