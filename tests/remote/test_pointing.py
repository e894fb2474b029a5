"""Pointing at the picture, with a finger at a phone's size. The copied command must then do the same to the film."""

import shlex
from pathlib import Path

import cv2
import numpy as np
import pytest
from pages import PHONE, button, lies_at, preview, touch
from playwright.sync_api import expect
from pythonosc.udp_client import SimpleUDPClient

from portraits import crowd, features_left, placed
from postfx import Chain, render
from support import difference, flat, pictures, psnr, run, wait_for

LATER = "-e transform:mirror=true -e crop:left=0.2,top=0.1"


def copied(page):
    """The frames that the page's command renders."""
    button(page, "Copy render command").click()
    expect(page.locator("#command-note")).to_have_text("Copied.")
    run(*shlex.split(page.locator("#command-text").input_value())[1:], "-y")
    button(page, "Close").click()
    return np.array([cv2.resize(frame, (640, 360)) for frame in pictures("output.mp4")])


def box_of(is_marked):
    """Its centre and size in uv."""
    left, top, width, height = cv2.boundingRect(np.pad(np.uint8(is_marked[4:-4, 4:-4]), 4))
    return (left + width / 2) / 640, 1 - (top + height / 2) / 360, width / 640, height / 360


@pytest.mark.parametrize("shape", ["Rectangle", "Ellipse"])
def test_a_shape_is_drawn_moved_and_resized_where_it_shows_whatever_comes_later(serve, visit, shape):
    cv2.imwrite("grey.png", flat((40, 40, 40), 360, 640))
    served = serve("-e invert", LATER, source="grey.png")
    page = visit(served, PHONE, "Chain")

    def covers(*expected):
        wait_for(lambda: box_of(preview(page)[..., 0] > 128) == pytest.approx(expected, abs=0.03))
        wait_for(lambda: lies_at(page, "#points .shape") == pytest.approx(expected[:2], abs=0.02))

    page.get_by_label("Show opacity, blend, mask").first.tap()
    button(page, f"{shape} for invert mask").tap()
    touch(page, (0.1, 0.8), (0.2, 0.7), (0.4, 0.4))
    covers(0.25, 0.6, 0.3, 0.4)
    filled = (preview(page)[..., 0] > 128).mean() / (0.3 * 0.4)
    assert filled == pytest.approx(1 if shape == "Rectangle" else np.pi / 4, abs=0.08)
    touch(page, (0.2, 0.6), (0.4, 0.6), (0.6, 0.5))
    covers(0.65, 0.5, 0.3, 0.4)
    touch(page, (0.8, 0.3), (0.85, 0.2), (0.9, 0.1))
    covers(0.7, 0.4, 0.4, 0.6)
    button(page, "Undo").tap()
    covers(0.65, 0.5, 0.3, 0.4)


def test_a_point_lies_where_its_effect_shows_also_in_a_mirrored_preview(serve, visit):
    cv2.imwrite("grey.png", flat((40, 40, 40), 360, 640))
    cv2.imwrite("dot.png", flat((255, 255, 255), 20, 20))
    served = serve("-e overlay:dot.png,scale=0.1,position=0.3,0.3 --mirror-preview", LATER, source="grey.png")
    page = visit(served, PHONE, "Chain")
    before = wait_for(lambda: (box := box_of(preview(page)[..., 0] > 128))[2] and box)
    assert lies_at(page, ".point") == pytest.approx(before[:2], abs=0.05)
    touch(page, lies_at(page, ".point"), (0.5, 0.5), (0.6, 0.55))
    wait_for(lambda: box_of(preview(page)[..., 0] > 128)[:2] == pytest.approx((0.6, 0.55), abs=0.05))
    sent = cv2.resize(served.picture(), (640, 360))
    assert box_of(sent[..., 0] > 128)[0] == pytest.approx(0.4, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("mirror", ["", "--mirror"])
def test_a_box_that_follows_on_a_paused_film_that_has_looped_covers_its_thing_all_through(serve, visit, mirror):
    places, thing = [120 + 12 * n for n in range(20)], placed()[60:160, 240:340]
    frames = [flat((90, 110, 130), 360, 640).copy() for _ in places]
    for frame, x in zip(frames, places, strict=True):
        frame[130:230, x : x + 100] = thing
    render(Chain(), frames, "in.mp4", fps=10)
    served = serve("-e color_grade:exposure=-10", mirror, source="in.mp4")
    page = visit(served, PHONE, "Chain")
    wait_for(lambda: served.do("status")["frames"] > 30 and 0.7 < served.do("status")["position"] < 1.4)
    served.do("pause", True)
    x = (places[round(10 * served.do("status")["position"])] + 50) / 640
    x = 1 - x if mirror else x
    page.get_by_label("Show opacity, blend, mask").first.tap()
    button(page, "Rectangle for color grade mask").tap()
    touch(page, (x - 0.08, 0.64), (x, 0.5), (x + 0.08, 0.36))
    page.get_by_label("color grade mask follows").tap()
    wait_for(lambda: served.value("color_grade.mask").startswith("@track"))
    wait_for(lambda: box_of(preview(page).max(axis=2) < 30)[:2] == pytest.approx((x, 0.5), abs=0.02))
    for frame, place in zip(copied(page), places, strict=True):
        assert (frame[:, ::-1] if mirror else frame)[135:225, place + 5 : place + 95].mean() < 20
        assert frame[:60].min() > 70


@pytest.mark.slow
def test_a_tapped_person_is_spared_or_alone_hidden_in_the_preview_and_in_the_film(serve, visit):
    people = [("astronaut.png", 170, 170, 110), ("grace_hopper.jpg", 470, 170, 110)]
    frame, faces = crowd((640, 360), people)[0], [crowd((640, 360), [each])[1] for each in people]
    render(Chain(), [frame] * 6, "in.mp4", fps=5)
    served = serve("-e hide_faces -e transform:mirror=true", source="in.mp4")
    page = visit(served, PHONE, "Chain")
    served.do("pause", True)

    def bare_in(picture):
        return [bool(features_left(frame, picture[:, ::-1], face) > 0.6) for face in faces]

    button(page, "Tap a face for hide faces spare").tap()
    touch(page, (0.5, 0.05))
    expect(page.locator("#toast")).to_contain_text("No face was found there")
    for parameter, bare in (("only", [False, True]), ("spare", [True, False])):
        button(page, f"Tap a face for hide faces {parameter}").tap()
        touch(page, (1 - 170 / 640, 0.53))
        wait_for(lambda bare=bare: bare_in(preview(page)) == bare)
    button(page, "Copy render command").tap()
    expect(page.locator("#command-note")).to_have_text("Copied.")
    command = shlex.split(page.locator("#command-text").input_value())
    served.do("quit")
    served.process.wait(20)
    run(*command[1:])
    assert all(bare_in(each) == [True, False] for each in pictures("output.mp4"))


def test_a_tap_keys_the_screen_as_the_pass_gets_it(serve, visit):
    frame = flat((200, 60, 170), 360, 640).copy()
    frame[:, 320:] = (40, 180, 200)
    cv2.imwrite("in.png", frame[..., ::-1])
    served = serve("-e invert -e chroma_key:key=blue,background=black -e transform:mirror=true", source="in.png")
    page = visit(served, PHONE, "Chain")
    button(page, "chroma key").tap()
    button(page, "Tap a colour for chroma key key").tap()
    touch(page, (0.8, 0.5))
    wait_for(lambda: preview(page)[180, 500].max() < 10)
    assert np.multiply(served.value("chroma_key.key"), 255) == pytest.approx((55, 195, 85), abs=1)
    assert difference(preview(page)[180, 100], (215, 75, 55)) <= 6


def test_a_tap_sets_the_focus(serve, visit):
    checks = np.uint8((np.indices((360, 640)) // 6).sum(axis=0) % 2 * 200)
    cv2.imwrite("in.png", checks)
    cv2.imwrite("depth.png", np.uint8(np.where(np.arange(640) < 320, 30, 250)[None].repeat(360, axis=0)))
    served = serve("-e depth_of_field:radius=0.04 --layer depth=depth.png", source="in.png")
    page = visit(served, PHONE, "Chain")
    for x, sharp, soft in ((0.2, np.s_[:, 40:200], np.s_[:, 440:600]), (0.8, np.s_[:, 440:600], np.s_[:, 40:200])):
        button(page, "Tap a place for depth of field focus").tap()
        touch(page, (x, 0.5))
        wait_for(lambda sharp=sharp, soft=soft: preview(page)[sharp].std() > 3 * preview(page)[soft].std())


@pytest.mark.slow
def test_the_copied_command_has_a_learnt_knob_a_file_and_keys_of_a_clip_that_has_looped(serve, visit):
    render(Chain(), [placed()] * 20, "in.mp4", fps=10)
    cv2.imwrite("logo.png", flat((0, 200, 0), 20, 20))
    served = serve("-e invert:opacity=0 --looks noir --osc 0", source="in.mp4")
    page = visit(served, tab="Chain")
    served.do("add", "overlay", {"image": served.upload("logo.png")["result"], "scale": "0.2"})
    wait_for(lambda: served.do("status")["frames"] > 45 and 0.5 < served.do("status")["position"] < 1.2)
    served.do("pause", True)
    served.do("set", "invert.opacity", "@keys:2,1,20,0")
    served.do("learn", "color_grade.saturation")
    knobs = SimpleUDPClient("127.0.0.1", served.osc_port)
    knobs.send_message("/fader", 0.1)
    wait_for(lambda: str(served.value("color_grade.saturation")).startswith("@osc"))
    dull = preview(page).std(axis=2).mean()
    knobs.send_message("/fader", 0.6)
    wait_for(lambda: preview(page).std(axis=2).mean() > dull + 4)
    page.wait_for_timeout(1000)
    shown, number = served.picture(), round(10 * served.do("status")["position"])
    assert psnr(*(cv2.blur(each, (15, 15)) for each in (copied(page)[number], shown))) > 36
    assert [path.name for path in Path().glob("postfx-*.files/*")] == ["1-logo.png"]
